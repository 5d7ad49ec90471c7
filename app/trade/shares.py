"""Splitting things by value. A share is a mark of ownership: nothing moves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import lcm
from typing import NamedTuple
from zlib import crc32

from app.trade import purse
from app.trade.dividing import Lot, divide_lots
from models import progress
from models.carrier import Located
from models.edits import moves
from models.errors import Refused
from models.item import PARTY, Item
from models.numbers import Exact, divide, tidy, total
from models.party import Party

_NO_CLAIMS: Mapping[str, str] = {}
# With fewer coins of a kind than this for each sharer, they are not dealt round.
_HANDFUL = 10


class Shares(NamedTuple):
    party: Party
    # By sharer: a character's id, or PARTY for the fund.
    values: dict[str, Exact]
    things: dict[str, list[Item]]
    # Between the largest share and the smallest, each divided by its weight.
    gap: Exact
    proven: bool


def usual_sharers(party: Party) -> dict[str, Exact]:
    return {one.id: 1 for one in party.carriers if one.kind == "character" and party.is_ours(one)}


def remembered(party: Party, weights: Mapping[str, Exact]) -> Party:
    """With these weights kept for the next split."""
    usual, fund, changed = usual_sharers(party), purse.with_fund(party)[1], []
    for key, weight in weights.items():
        if one := party.by_id.get(fund.id if key == PARTY else key):
            changed.append(one.having(share=None if weight == usual.get(key, 0) else weight))
    return party.with_carriers(*changed)


def any_given(party: Party) -> bool:
    """Whether anyone still has something from a split."""
    marked = [row for one in party.carriers for row in one.index.values() if row.item.owner]
    return len(unshared(party, marked)) < len(marked)


def split(
    party: Party,
    ids: Iterable[str],
    weights: Mapping[str, Exact],
    claims: Mapping[str, str] = _NO_CLAIMS,
    *,
    make_change: bool = False,
) -> Shares:
    """Divides these rows, each without its contents. One that is claimed, or marked as someone's, is of that share.

    With `make_change` a few coins are broken, so that they level the shares to the smallest coin.
    """
    sharers = [key for key, weight in weights.items() if weight > 0]
    rows = unshared(party, [row for row in map(party.locate, ids) if row.item.quantity])
    if not sharers or not rows:
        raise Refused("There is nothing left to split" if sharers else "There is nobody to share it")
    # Shares of a hoard that the players did not know of could be neither seen nor spent.
    found = (party.by_id[key] for key in {row.spot.carrier for row in rows})
    party = party.with_carriers(*(one.evolve(hidden=False) for one in found if one.hidden and one.kind == "stash"))
    sharers = _in_line(party, sharers, rows)
    parts: dict[str, dict[str, int]] = defaultdict(dict)
    values: dict[str, Exact] = dict.fromkeys(sharers, 0)
    by_value: dict[Exact, list[Located]] = defaultdict(list)
    cash, least = list[Located](), purse.money_of(party).least
    for row in rows:
        item = row.item
        if (claimant := claims.get(item.id, item.owner or None)) is not None:
            parts[item.id][claimant] = item.quantity
            values[claimant] = values.get(claimant, 0) + item.value * item.quantity
        elif make_change and purse.is_plain_coin(party, item) and not item.value % least:
            cash.append(row)
        else:
            by_value[item.value].append(row)
    stock = {value: sum(row.item.quantity for row in same) for value, same in by_value.items()}
    if cash:
        stock[least] = stock.get(least, 0) + purse.worth(cash) // least

    priced = sorted(filter(None, stock), key=lambda value: (float(value), value), reverse=True)
    fine = lcm(*(value.denominator for value in (*priced, *values.values())))
    even = lcm(*(weights[key].denominator for key in sharers))
    division = divide_lots(
        [Lot(int(value * fine), stock[value]) for value in priced],
        [int(weights[key] * even) for key in sharers],
        [int(values[key] * fine) for key in sharers],
    )
    due = {
        value: dict(zip(sharers, counts, strict=True)) for value, counts in zip(priced, division.counts, strict=True)
    }
    # What has no price is dealt round.
    each, odd = divmod(stock.get(0, 0), len(sharers))
    due[0] = {key: each + (at < odd) for at, key in enumerate(sharers)}
    for key in sharers:
        values[key] = total([(values[key], 1), *((value, counts[key]) for value, counts in due.items())])
    for value, counts in progress.each(due.items(), "Dividing"):
        parts |= _drawn(counts, by_value[value])

    things: dict[str, list[Item]] = {key: [] for key in values}
    marks = {key: key for key in values}
    if PARTY in values:
        party, fund = purse.with_fund(party)
        marks[PARTY] = fund.id
    dealt = progress.each(rows, "Marking the shares")
    marked = {row.item.id: _marked(party, row.item, parts.get(row.item.id, {}), marks, things) for row in dealt}
    for key, coin, part in _deal_coins(party, cash, due[least]) if cash else ():
        marked[key] += _marked(party, coin, part, marks, things)
    heights = [divide(values[key], weights[key]) for key in sharers]
    ordered = {key: values[key] for key in (*weights, *values) if key in values}
    return Shares(moves.substitute(party, marked), ordered, things, tidy(max(heights) - min(heights)), division.proven)


def unshared(party: Party, rows: list[Located]) -> list[Located]:
    """What an earlier split gave out is no claim on this one, or whoever had spent theirs would be paid again."""
    given: set[tuple[str, str]] = set()
    for entry in party.journal if any(row.item.owner for row in rows) else ():
        if entry.is_split:
            given |= {(event.target, event.thing) for event in entry.events if event.kind == "allotted"}

    def is_share(item: Item) -> bool:
        thing = "" if item.category == "coin" else item.name
        return bool(item.owner) and (party.by_id[item.owner or ""].name, thing) in given

    rest = [row for row in rows if not is_share(row.item)]
    if len(rest) == len(rows):
        return rows
    return [row for row in rest if row.item.owner != PARTY or party.by_id[row.spot.carrier].kind == "character"]


def _in_line(party: Party, sharers: list[str], rows: list[Located]) -> list[str]:
    """First for an odd unit is whoever has been allotted least so far; after that, the hoard itself draws lots."""
    had: dict[str, Exact] = defaultdict(int)
    for event in (event for entry in party.journal for event in entry.events if event.kind == "allotted"):
        had[event.target] += event.value
    turn = crc32(ascii([(row.item.name, row.item.quantity) for row in rows]).encode()) % len(sharers)
    line = sharers[turn:] + sharers[:turn]
    return sorted(line, key=lambda key: (key == PARTY, 0 if key == PARTY else had[party.by_id[key].name]))


def _deal_coins(party: Party, cash: list[Located], due: dict[str, int]) -> list[tuple[str, Item, dict[str, int]]]:
    """Everyone gets their part of each plentiful kind, and only coins that fit nobody's due are broken. No value moves.

    `due` is in the smallest coin, and adds up to the cash. Gives stacks, each with the row where it lies and its part.
    """
    money, whole, rest = purse.money_of(party), sum(due.values()), dict(due)
    stock = Counter[int]()
    for item, _, _ in cash:
        stock[item.value // money.least] += item.quantity
    counts = {
        each: Counter({key: units * due[key] // whole for key in due if units >= _HANDFUL * len(due)})
        for each, units in stock.items()
    }
    for each, part in counts.items():
        for key in part:
            rest[key] -= part[key] * each
    for each in sorted(stock, reverse=True):
        while (odd := stock[each] - counts[each].total()) and rest[key := max(rest, key=rest.__getitem__)] >= each:
            counts[each][key] += (count := min(odd, rest[key] // each))
            rest[key] -= count * each
    parts, broken = dict[str, Counter[str]](), list[tuple[Located, int]]()
    for each, left in counts.items():
        rows = sorted((row for row in cash if row.item.value == each * money.least), key=lambda row: -row.item.quantity)
        parts |= _drawn(left, rows)
        broken += [(row, (row.item.quantity - parts[row.item.id].total()) * each) for row in rows]
    stacks = {(row.spot, row.item.value): (row.item.id, row.item, parts[row.item.id]) for row in cash}
    dealt = [(row.item.id, row.item, parts[row.item.id]) for row in cash]
    for row, amount in broken:
        for key, count in _draw(rest, amount).items():
            for coin in purse.in_coins(count * money.least, money.everyday):
                if (row.spot, coin.value) not in stacks:
                    dealt.append(stacks.setdefault((row.spot, coin.value), (row.item.id, coin, Counter())))
                stacks[row.spot, coin.value][2][key] += coin.quantity
    return [(key, item, +part) for key, item, part in dealt]


def _drawn(due: dict[str, int], rows: list[Located]) -> dict[str, Counter[str]]:
    """Like things, dealt out as far as they are due. Everyone first keeps what they carry."""
    parts = {row.item.id: Counter[str]() for row in rows}
    for item, spot, _ in rows:
        if kept := min(item.quantity, due.get(spot.carrier, 0)):
            parts[item.id][spot.carrier] = kept
            due[spot.carrier] -= kept
    for item, _, _ in rows:
        parts[item.id].update(_draw(due, min(item.quantity - parts[item.id].total(), sum(due.values()))))
    return parts


def _draw(due: dict[str, int], units: int) -> dict[str, int]:
    """From those who are owed most, so that a row is divided as seldom as may be."""
    part = {}
    while units:
        key = max(due, key=due.__getitem__)
        part[key] = count = min(units, due[key])
        due[key] -= count
        units -= count
    return part


def _marked(
    party: Party, whole: Item, part: dict[str, int], marks: dict[str, str], things: dict[str, list[Item]]
) -> tuple[Item, ...]:
    """A row for each owner. The first keeps the id."""
    rows: list[Item] = []
    for key, count in part.items():
        item = moves.piece(party, whole, count).evolve(hand=None) if rows else whole.having(quantity=count)
        rows.append(item.having(owner=marks[key]))
        things[key].append(rows[-1].having(contents=()))
    return tuple(rows)
