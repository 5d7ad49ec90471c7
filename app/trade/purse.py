"""Paying, receiving and owing. Coins are items, so each of these is an edit of where they lie."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from app.placing import Piece, place
from models.carrier import Carrier, Located, Spot
from models.edits import moves, roster
from models.errors import Refused
from models.item import PARTY, Item
from models.money import Coin, Money
from models.numbers import LARGEST, Exact, tidy, total
from models.party import Party
from models.trade import Debt
from rulesets import registry

FUND = "Party fund"


class Means(NamedTuple):
    """Who pays, and what is to happen if their purse is too light."""

    payer: str
    # A carrier whose `party_coins` make up the rest.
    fund: str | None = None
    # Whether what is still lacking is noted as a debt.
    on_credit: bool = False
    # Who makes up, in turn, what the fund leaves: with their own coins too.
    helpers: tuple[str, ...] = ()
    # Who is owed, where it is no carrier that is paid.
    creditor: str = ""


class TooLight(Refused):
    def __init__(self, party: Party, means: Means, amount: Exact, has: Exact, to: str | None = None) -> None:
        """`party` is as the attempt left it, with every purse that was tried empty."""
        text, drawn = money_of(party).text, " with what is drawn" * bool(means.fund or means.helpers)
        super().__init__(f"{party.by_id[means.payer].name} has {text(has)}{drawn}, and needs {text(amount - has)} more")
        self.means, self.lacking, self.left, self.to = means, amount - has, party, to


def money_of(party: Party) -> Money:
    return registry.units(party).money


def _cash(party: Party, carrier: Carrier) -> dict[str, list[Located]]:
    """Its coins, by their owner's id or PARTY. A coin for which no change can be given is a curio, not cash."""
    least = money_of(party).least
    known: tuple[Exact, dict[str, list[Located]]] | None = carrier.memo.get("cash")
    if known is None or known[0] != least:
        known = carrier.memo["cash"] = least, dict[str, list[Located]]()
        for row in carrier.index.values():
            if row.item.category == "coin" and row.item.quantity and row.item.value and not row.item.value % least:
                known[1].setdefault(owner.id if (owner := party.owner_of(row)) else PARTY, []).append(row)
    return known[1]


def _kept_by_others(party: Party) -> dict[str, list[Located]]:
    """By their owner's id. Listing every purse would otherwise search the whole party for each."""
    kept: dict[str, list[Located]] | None = party.memo.get("cash")
    if kept is None:
        kept = {}
        for carrier in (one for one in party.carriers if one.cash and not one.hidden and not one.shop):
            for key, rows in _cash(party, carrier).items():
                if key != carrier.id:
                    kept.setdefault(key, []).extend(rows)
        party.memo["cash"] = kept
    return kept


def purse(party: Party, carrier_id: str) -> list[Located]:
    """A carrier's own coins, those on it first. For any but a character, the party's coins on it are its own too."""
    carrier = party.by_id[carrier_id]
    held = _cash(party, carrier)
    common = () if carrier.kind == "character" else held.get(PARTY, ())
    return [*common, *held.get(carrier_id, ()), *elsewhere(party, carrier_id)]


def elsewhere(party: Party, carrier_id: str) -> Sequence[Located]:
    """Its coins that others hold."""
    return _kept_by_others(party).get(carrier_id, ())


def worth(rows: Iterable[Located]) -> Exact:
    return total((row.item.value, row.item.quantity) for row in rows)


def party_coins(party: Party, carrier_id: str) -> list[Located]:
    """What anyone may draw from this carrier."""
    carrier = party.by_id[carrier_id]
    return list(_cash(party, carrier).get(PARTY, ())) if carrier.kind == "character" else purse(party, carrier_id)


def with_fund(party: Party) -> tuple[Party, Carrier]:
    """The stash that takes the party's share of a split. It is founded if there is none."""
    stashes = [one for one in party.carriers if one.kind == "stash" and party.is_ours(one)]
    owners = {row.item.owner for one in party.carriers for row in one.index.values()} if stashes else set()
    known = (one for one in stashes if one.id in owners or "fund" in one.name.casefold().split())
    if fund := min(known, key=lambda one: one.name != FUND, default=None):
        return party, fund
    party = roster.add(party, [fund := Carrier(name=FUND, kind="stash")])
    return party, party.by_id[fund.id]


def _is_patron(party: Party, fund_id: str, payer_id: str) -> bool:
    """A beast or a stash has no money of its own, so a character's will do."""
    return party.by_id[fund_id].kind == "character" and party.by_id[payer_id].kind != "character"


def funds(party: Party, payer_id: str, *, anyones: bool = False) -> dict[str, Exact]:
    """What this payer could draw from whom: the party's coins before anyone's own, and the richest first.

    With `anyones`, one character may draw on another's purse.
    """
    payer, held = party.by_id[payer_id], dict[str, tuple[bool, Exact]]()
    side = (one for one in party.carriers if one.group == payer.group and one.hidden <= payer.hidden and not one.shop)
    for one in side:
        is_own = one.kind == "character" and (anyones or _is_patron(party, one.id, payer_id))
        if amount := worth([*party_coins(party, one.id), *(purse(party, one.id) if is_own else ())]):
            held[one.id] = is_own, amount
    return {key: held[key][1] for key in sorted(held, key=lambda key: (held[key][0], -held[key][1]))}


def _is_plain(item: Item) -> bool:
    return not (item.pinned or item.notes or item.gm_notes or item.secret)


def is_plain_coin(party: Party, item: Item) -> bool:
    """Whether it is as good as any other of its value."""
    return item.category == "coin" and _is_plain(item) and any(item.value == one.value for one in money_of(party).coins)


def _count_out(rows: Sequence[Located], amount: Exact) -> list[tuple[Located, int]]:
    """The largest coins first. Where that will not come out even, the smallest coin that covers the rest."""
    ranked = sorted(rows, key=lambda row: -row.item.value)
    counts = []
    for row in ranked:
        counts.append(min(row.item.quantity, amount // row.item.value))
        amount -= counts[-1] * row.item.value
    if amount:
        spare = [at for at, row in enumerate(ranked) if counts[at] < row.item.quantity]
        broken = min(spare, key=lambda at: ranked[at].item.value)
        counts[broken] += 1
        over = ranked[broken].item.value - amount
        for at in range(broken + 1, len(ranked)):
            counts[at] -= (back := min(counts[at], over // ranked[at].item.value))
            over -= back * ranked[at].item.value
    return [(row, count) for row, count in zip(ranked, counts, strict=True) if count]


def _choose(party: Party, rows: Sequence[Located], amount: Exact) -> list[tuple[Located, int]]:
    """From what is at hand, then elsewhere, then on the ground; and from plain coins before any that are marked."""
    plain = [row for row in rows if is_plain_coin(party, row.item)]
    borne = [row for row in plain if row.spot.place != "dropped"]
    near = [row for row in borne if row.spot.carrier == rows[0].spot.carrier]
    return _count_out(next(some for some in (near, borne, plain, rows) if worth(some) >= amount), amount)


def in_coins(amount: Exact, coins: Sequence[Coin], like: Iterable[Item] = ()) -> list[Item]:
    """The fewest of these coins. Each is a copy of one of `like` if it can be, so that it joins that stack."""
    known = {item.value: item for item in reversed(list(like)) if _is_plain(item)}
    made, rest = list[Item](), amount
    for coin in coins:
        count, rest = divmod(rest, coin.value)
        if count > LARGEST:
            raise Refused("That is more coins than a row can hold")
        if count:
            made += known.get(coin.value, coin.item).template().times(count)
    if rest:
        raise Refused(
            f"{Money(tuple(coins)).text(amount)} cannot be made up: the smallest coin is {coins[-1].amount(1)}"
        )
    return made


def _give(
    party: Party, carrier_id: str, items: Iterable[Item], owner: str | None = None, at: Spot | None = None
) -> Party:
    """`owner` is a character's id or PARTY; None is the bearer."""
    usual = carrier_id if party.by_id[carrier_id].kind == "character" else PARTY
    mark = None if owner in (usual, carrier_id) else owner
    return place(party, carrier_id, [Piece(item.having(owner=mark), at=at) for item in items])


def _held(party: Party, carrier_id: str) -> list[Item]:
    return [row.item for row in party.by_id[carrier_id].index.values() if row.item.category == "coin"]


def receive(party: Party, carrier_id: str, amount: Exact, owner: str | None = None) -> Party:
    coins = in_coins(amount, money_of(party).everyday, _held(party, carrier_id))
    return _give(party, carrier_id, coins, owner) if coins else party


def spend(party: Party, rows: Sequence[Located], amount: Exact) -> tuple[Party, list[Item]]:
    """Takes `amount` out of rows that hold enough, and puts the change back. Gives coins worth just that much."""
    everyday = money_of(party).everyday
    even = in_coins(amount, everyday, (row.item for row in rows))
    if not amount:
        return party, []
    chosen = _choose(party, rows, amount)
    left = {row.item.id: row.item.evolve(quantity=row.item.quantity - count) for row, count in chosen}
    handed = [moves.piece(party, row.item, count) for row, count in chosen]
    after = moves.substitute(party, {key: (item,) if item.quantity else () for key, item in left.items()})
    if not (change := total((item.value, item.quantity) for item in handed) - amount):
        return after, handed
    source = chosen[-1][0]
    owner = party.owner_of(source)
    coins = in_coins(change, everyday, _held(party, source.spot.carrier))
    return _give(after, source.spot.carrier, coins, owner.id if owner else PARTY, source.spot), even


def pay(party: Party, means: Means, amount: Exact, to: str | None = None, *, reason: str = "") -> Party:
    """Pays a carrier, or with `to` None someone outside the party. `reason` is noted on a debt. Raises TooLight."""
    if amount < 0:
        raise Refused("An amount cannot be negative")
    if to == means.payer:
        raise Refused(f"{party.by_id[to].name} would be paying themselves")
    in_coins(amount, money_of(party).everyday)
    after, due, coins = party, amount, list[Item]()
    patron = means.fund if means.fund and _is_patron(party, means.fund, means.payer) else None
    helping = ((source, key) for key in means.helpers for source in (party_coins, purse))
    for source, key in ((purse, means.payer), (party_coins, means.fund), (purse, patron), *helping):
        if key and due:
            rows = source(after, key)
            after, paid = spend(after, rows, part := min(due, worth(rows)))
            due, coins = due - part, coins + paid
    if due and not means.on_credit:
        raise TooLight(after, means, amount, amount - due, to)
    if due:
        creditor = party.by_id[to].name if to else means.creditor
        after = owe(after, means.payer, Debt(amount=tidy(due), to=creditor, notes=reason))
    return _give(after, to, coins) if to and coins and not party.by_id[to].shop else after


def owe(party: Party, debtor_id: str, debt: Debt) -> Party:
    """It joins a debt to the same creditor."""
    debtor = party.by_id[debtor_id]
    same = [one for one in debtor.debts if (one.to, one.notes) == (debt.to, debt.notes)]
    whole = debt.evolve(amount=tidy(sum(one.amount for one in (debt, *same))))
    return party.with_carriers(debtor.evolve(debts=(*(one for one in debtor.debts if one not in same), whole)))


def forgive(party: Party, debtor_id: str, debt: Debt) -> Party:
    debts = list(party.by_id[debtor_id].debts)
    debts.remove(debt)
    return party.with_carriers(party.by_id[debtor_id].evolve(debts=tuple(debts)))


def settle(party: Party, means: Means, debt: Debt) -> Party:
    """With `on_credit`, as much of it as can be."""
    creditor = party.by_name.get(debt.to)
    to = creditor.id if creditor and creditor.id != means.payer else None
    return pay(forgive(party, means.payer, debt), means._replace(creditor=debt.to), debt.amount, to, reason=debt.notes)


def settle_all(party: Party, debtor_ids: Sequence[str]) -> Party:
    """Each debt that its debtor's purse can pay in full, if need be with what another has just repaid."""
    before = None
    while party is not before:
        before = party
        for key, debt in [(one, owed) for one in debtor_ids for owed in party.by_id[one].debts]:
            with suppress(Refused):
                party = settle(party, Means(key), debt)
    return party


def change_up(party: Party, carrier_id: str, *, odd: bool = False, gems: Iterable[Item] = ()) -> Party:
    """Each owner's plain coins on this carrier become the fewest: gems first, and with `odd` platinum too."""
    money, carrier = money_of(party), party.by_id[carrier_id]
    coins = [coin for coin in money.coins if not coin.odd or (odd and coin.value > money.everyday[0].value)]
    stones = sorted((gem for gem in gems if gem.value and not gem.value % coins[-1].value), key=lambda gem: -gem.value)
    dearest = max(coins[0].value, stones[0].value if stones else 0)
    by_owner: dict[str, list[Located]] = {}
    for row in carrier.index.values():
        # What is worth more than the dearest that it could become would only be changed down.
        if is_plain_coin(party, row.item) and row.item.value <= dearest:
            owner = party.owner_of(row)
            by_owner.setdefault(owner.id if owner else PARTY, []).append(row)
    before = party
    for key, rows in by_owner.items():
        rest, made = worth(rows), list[Item]()
        for gem in stones:
            count, rest = divmod(rest, gem.value)
            made += gem.times(count) if count else ()
        made += in_coins(rest, coins, (row.item for row in rows))
        if sum(item.quantity for item in made) < sum(row.item.quantity for row in rows):
            # Where most of their worth lay, which is the purse rather than the bottom of the pack.
            spot = max(rows, key=lambda row: row.item.worth).spot
            party = _give(moves.remove(party, (row.item.id for row in rows)), carrier_id, made, key, spot)
    if party is before:
        raise Refused(f"{carrier.name} has no coins that could be changed for fewer")
    return party


def _common_purses(party: Party, carrier_ids: Sequence[str]) -> list[str]:
    """These carriers, and then the stashes of their side: those with only coins before any hoard."""
    members = [party.by_id[key] for key in carrier_ids]
    groups = {one.group for one in members} | {"" for one in members if party.is_ours(one)}
    hidden = all(one.hidden for one in members)
    stashes = (one for one in party.carriers if one.kind == "stash" and one.group in groups and not one.shop)
    ranked = sorted((one for one in stashes if one.hidden <= hidden), key=lambda one: bool(one.goods))
    return [*carrier_ids, *(one.id for one in ranked)]


def pay_together(party: Party, carrier_ids: Sequence[str], amount: Exact) -> Party:
    """The party's coins go first. Characters bear the rest as evenly as they can, in coins and then in debts."""
    least = money_of(party).least
    for key in _common_purses(party, carrier_ids):
        if amount and (rows := party_coins(party, key)):
            party, _ = spend(party, rows, part := min(amount, worth(rows)))
            amount -= part
    payers = [key for key in carrier_ids if party.by_id[key].kind == "character"] or list(carrier_ids[:1])
    has = {key: worth(purse(party, key)) for key in payers}
    # Nobody owes while another has coins left, so then every purse is emptied, and who paid least owes most.
    is_short = amount > sum(has.values())
    payers.sort(key=has.__getitem__, reverse=is_short)
    for sharing, key in zip(range(len(payers), 0, -1), payers, strict=True):
        even = amount // (least * sharing) * least
        part = max(even, has[key]) if is_short else min(even, has[key])
        party, amount = pay(party, Means(key, on_credit=True), tidy(part)), amount - part
    return party
