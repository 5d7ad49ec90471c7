"""Paying and shopping for several carriers in one step."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from app.placing import Piece, place
from app.trade import purse, shops
from app.trade.purse import Means
from app.trade.shops import Receipt
from models.carrier import Carrier, Spot
from models.edits import roster
from models.errors import Refused
from models.item import Item
from models.numbers import Exact, tidy
from models.party import Party
from models.trade import Shop
from rulesets import registry


class Backing(NamedTuple):
    """What stands behind every payer whose purse is too light."""

    fund: str | None = None
    on_credit: bool = False
    helpers: tuple[str, ...] = ()
    creditor: str = ""

    @property
    def drawn_on(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.fund, *self.helpers))))

    def of(self, payer: str) -> Means:
        return Means(payer, *self)


def evenly(party: Party, amount: Exact, among: Sequence[str]) -> dict[str, Exact]:
    """To the smallest coin. The odd ones fall to the first."""
    coins = purse.money_of(party).everyday
    purse.in_coins(amount, coins)
    if not among:
        raise Refused("There is nobody else in the party")
    each, odd = divmod(amount // coins[-1].value, len(among))
    return {key: tidy((each + (at < odd)) * coins[-1].value) for at, key in enumerate(among)}


def transfer(
    party: Party, amount: Exact, payers: Sequence[str], takers: Sequence[str], backing: Backing, reason: str = ""
) -> Party:
    """With no payers the money comes from outside the party, and with no takers it goes there."""
    if not payers:
        for taker, part in evenly(party, amount, takers).items():
            party = purse.receive(party, taker, part)
    elif len(takers) > 1:
        for taker, part in evenly(party, amount, takers).items():
            party = transfer(party, part, payers, [taker], backing, reason)
    else:
        party = _pay_evenly(party, amount, payers, backing, next(iter(takers), None), reason)
    return party


def _pay_evenly(
    party: Party, amount: Exact, payers: Sequence[str], backing: Backing, to: str | None, reason: str = ""
) -> Party:
    """A fund that cannot cover all that is lacking comes off the whole bill, or it would help only the first payers."""
    parts = evenly(party, amount, payers)
    if backing.fund and len(payers) > 1 and party.by_id[backing.fund].kind != "character":
        lacking = sum(max(0, part - purse.worth(purse.purse(party, key))) for key, part in parts.items())
        if (held := purse.worth(purse.party_coins(party, backing.fund))) < lacking:
            party, parts = purse.pay(party, Means(backing.fund), held, to), evenly(party, amount - held, payers)
    return _pay_each(party, parts, backing, to, reason)


def _pay_each(party: Party, bills: Mapping[str, Exact], backing: Backing, to: str | None, reason: str = "") -> Party:
    """Whoever is drawn on pays their own bill first, and so helps only with what they can spare."""
    for payer in sorted(bills, key=lambda key: key not in backing.drawn_on):
        party = purse.pay(party, backing.of(payer), bills[payer], to, reason=reason)
    return party


class Ware(NamedTuple):
    """Rows of one thing, which are the shop's or, if `sold`, the customer's; or something from the catalogue."""

    rows: tuple[str, ...] = ()
    sold: bool = False
    items: tuple[Item, ...] = ()
    # An animal or a vehicle, which joins the party.
    carrier: Carrier | None = None


def _units(party: Party, ware: Ware, count: int, holder: Carrier) -> dict[str, int]:
    """So many units of a ware, out of its rows as they are now. `holder` is as it was before the first sale."""
    if holder.shop and holder.shop.endless:
        return {ware.rows[0]: count}
    units, left = {}, party.by_id[holder.id].index
    for key in filter(left.__contains__, ware.rows):
        units[key] = min(count, left[key].item.quantity)
        count -= units[key]
    if count:
        items = [holder.index[key].item for key in ware.rows]
        raise Refused(f"{holder.name} has only {sum(item.quantity for item in items):,} of {items[0].name}")
    return units


def check_out(
    party: Party,
    shop_id: str | None,
    terms: Shop,
    wanted: Mapping[str, Sequence[tuple[Ware, int]]],
    payers: Sequence[str],
    backing: Backing,
) -> Receipt:
    """Settles each customer's wares. Sales come first, so that they can pay for the rest.

    `payers` share the whole bill evenly; with none, each pays for their own. With no shop, the catalogue is the shop.
    """
    shop, tailor = party.by_id[shop_id] if shop_id else None, registry.of(party).tailor
    sold: dict[str, int] = {}
    for customer, lines in wanted.items():
        for ware, count in lines:
            sold |= _units(party, ware, count, party.by_id[customer]) if ware.sold else {}
    party, _, proceeds = shops.sell(party, terms, sold, Spot(shop_id, "rig") if shop_id else None)
    goods: dict[str, list[Item]] = {customer: [] for customer in wanted}
    bills, joining = dict[str, Exact](), list[Carrier]()
    for customer, lines in wanted.items():
        for ware, count in lines:
            if shop and not ware.sold:
                party, taken = shops.take_stock(party, party.by_id[shop.id], _units(party, ware, count, shop))
                goods[customer] += taken
            ordered = (new for one in ware.items for new in one.times(one.quantity * count))
            goods[customer] += [tailor(new, None, party.by_id[customer]) for new in ordered]
        beasts = [ware.carrier.fresh() for ware, count in lines if ware.carrier for _ in range(count)]
        bills[customer] = shops.bill(party, terms, goods[customer]) + sum(price_of(party, terms, one) for one in beasts)
        joining += beasts
    cost = tidy(sum(bills.values()))
    party = _pay_evenly(party, cost, payers, backing, shop_id) if payers else _pay_each(party, bills, backing, shop_id)
    for customer, items in goods.items():
        party = place(party, customer, map(Piece, items))
    return Receipt(roster.add(party, joining), cost, proceeds)


def shortfalls(before: Party, after: Party) -> dict[str, Exact]:
    """What each carrier, by name, has newly come to owe."""
    owed = {one.id: sum(debt.amount for debt in one.debts) for one in before.carriers}
    grown = ((one.name, sum(debt.amount for debt in one.debts) - owed.get(one.id, 0)) for one in after.carriers)
    return {name: tidy(amount) for name, amount in grown if amount > 0}


def price_of(party: Party, terms: Shop, carrier: Carrier) -> Exact:
    """With whatever it comes with."""
    return shops.bill(party, terms, [Item(name=carrier.name, value=carrier.price + carrier.value)])
