"""A journal entry as a deal: what each thing in it fetched, and whose money moves back if it is undone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import ceil
from typing import NamedTuple, TypeVar

from app.trade.purse import money_of
from models.item import Item
from models.journal import GEAR, OTHERS, Entry, Event
from models.numbers import Exact, divide, tidy
from models.party import Party
from models.trade import Shop

# The names of the coins' bearer and of the purse that they count in, which is empty for the party's on a character.
Purse = tuple[str, str]
_Sharer = TypeVar("_Sharer")


def is_goods(event: Event) -> bool:
    is_lumped = event.thing in (GEAR, OTHERS) and not event.item
    return event.kind in ("gained", "lost", "consumed", "handed") and not event.is_cash and not is_lumped


class Deal(NamedTuple):
    # All but the money that came, went or was owed, by their places in the entry.
    events: dict[int, Event]
    # Less than nothing for what was received.
    paid: dict[Purse, Exact]
    # By debtor and creditor.
    owed: dict[tuple[str, str], Exact]
    # Of one unit of an event. Less than nothing for a sale.
    prices: dict[int, Exact]
    # Who was paid for each sale, if that is known.
    sellers: dict[int, Purse]
    # Whether no entry has its sum, so that its prices are only the shops' terms.
    is_estimate: bool = False

    def bills(self, least: Exact) -> dict[tuple[str, bool], Exact]:
        """By customer, and whether they bought. A part of the smallest coin goes to the shop."""
        sums: dict[tuple[str, bool], Exact] = defaultdict(int)
        for at, price in self.prices.items():
            event = self.events[at]
            sums[event.target if price > 0 else event.source, price > 0] += price * event.units
        return {key: least * ceil(divide(amount, least)) for key, amount in sums.items()}

    def without(self, at: int, units: Exact, party: Party) -> "Deal":
        """As it would have been with so many units fewer. A refund goes first to what was left owing."""
        event, least = self.events[at], money_of(party).least
        rest = event.units - units
        left = event._replace(units=tidy(rest), value=tidy(divide(event.value * rest, event.units)))
        after = self._replace(events=self.events | {at: left}, paid=defaultdict(int, self.paid), owed=dict(self.owed))
        amount = sum(self.bills(least).values()) - sum(after.bills(least).values())
        if not amount:
            return after
        if self.is_estimate:
            customer = event.target if amount > 0 else event.source
            shares = [((customer, customer), amount)]
        else:
            shares = self._payers(event.target, amount, party) if amount > 0 else self._payees(at, amount, least)
        for purse, share in shares:
            for debt in (key for key in after.owed if key[0] == purse[1] and share > 0):
                after.owed[debt] -= (part := min(share, after.owed[debt]))
                share -= part
            after.paid[purse] -= share
        return after

    def _payees(self, at: int, amount: Exact, least: Exact) -> list[tuple[Purse, Exact]]:
        name, paid = self.events[at].source, {key: -one for key, one in self.paid.items() if one < 0}
        if (owner := self.sellers.get(at)) and owner in self.paid:
            return [(owner, amount)]
        if not paid or (name, name) in self.paid or (name, True) in self.bills(least):
            return [((name, name), amount)]
        return list(shared(amount, paid, least))

    def _payers(self, name: str, amount: Exact, party: Party) -> list[tuple[Purse, Exact]]:
        """The customer, a fund that made up the rest, or all who shared the bill."""
        least = money_of(party).least
        bills, outlay, own = self.bills(least), defaultdict[Purse, Exact](int, self.paid), (name, name)
        for (debtor, _), owed in self.owed.items():
            outlay[debtor, debtor] += owed
        for (customer, bought), bill in bills.items():
            outlay[customer, customer] -= 0 if bought else bill
        helped = bills[name, True] - sum(one for key, one in outlay.items() if key[1] == name)
        others = {key: one for key, one in outlay.items() if key[1] != name and one > bills.get((key[1], True), 0)}
        characters = {one.name for one in party.carriers if one.kind == "character"}
        if helped < 0 or (helped and any(purse in characters for _, purse in others)):
            return list(shared(amount, {key: one for key, one in outlay.items() if one > 0}, least))
        owing = sum(one for key, one in self.owed.items() if key[0] == name)
        lent = max(0, min(helped, amount - owing)) if others else 0
        return [(own, amount - lent), *shared(lent, others, least)]

    def standing(self) -> Iterator[Event]:
        yield from (one for one in self.events.values() if (one.value if one.is_cash else one.units))
        yield from (cash_event(purse, -amount) for purse, amount in self.paid.items() if amount)
        yield from (Event("owed", 0, "", tidy(amount), *names) for names, amount in self.owed.items() if amount)


def cash_event(purse: Purse, received: Exact) -> Event:
    way = -1 if received > 0 else 1
    ends, owners = (purse[0], "")[::way], (purse[1], "")[::way]
    event = Event("gained" if received > 0 else "lost", 0, "", tidy(-way * received), ends[0], ends[1])
    return event if ends == owners else event._replace(owners=(owners[0], owners[1]))


def shared(amount: Exact, weights: Mapping[_Sharer, Exact], least: Exact) -> Iterator[tuple[_Sharer, Exact]]:
    rest = sum(weights.values())
    for sharer, weight in weights.items():
        share = least * (divide(amount * weight, rest) // least)
        yield sharer, share
        amount, rest = amount - share, rest - weight


def _by_name(*sides: Party) -> dict[str, Item]:
    return {row.item.name: row.item for side in sides for one in side.carriers for row in one.index.values()}


def _price(event: Event, terms: Shop, items: Mapping[str, Item], *, sold: bool) -> Exact:
    rate = terms.rate(items.get(event.thing) or Item(name=GEAR), buying=sold)
    return divide(event.value, event.units) * (-rate if sold else rate)


def estimate(events: dict[int, Event], base: Party, *sides: Party) -> Deal:
    """For moves that were folded into a total, or are in no journal. Whose money has not changed paid nothing."""
    shops = {one.name: one.shop for side in (base, *sides) for one in side.carriers if one.shop}
    pairs = ((base.by_id.get(one.id), one) for side in sides for one in side.carriers)
    payers = {new.name for old, new in pairs if not old or (old.cash, old.debts) != (new.cash, new.debts)}
    at_shops = {at: one for at, one in events.items() if (one.source in shops) != (one.target in shops)}
    items, prices = _by_name(base, *sides) if at_shops else {}, dict[int, Exact]()
    for at, event in at_shops.items():
        sold = event.target in shops
        shop, customer = (event.target, event.source) if sold else (event.source, event.target)
        if is_goods(event) and event.units and customer in payers:
            prices[at] = _price(event, shops[shop], items, sold=sold)
    return Deal(events, {}, {}, prices, {}, is_estimate=True)


def deal_of(entry: Entry, party: Party, base: Party) -> Deal:
    """The prices are by the entry's own terms, or else by whichever shop's, now or then, come nearest to its sum."""
    deal = Deal({}, defaultdict(int), defaultdict(int), {}, {})
    for at, event in enumerate(entry.events):
        if event.kind == "owed":
            deal.owed[event.source, event.target] += event.value
        elif event.is_cash and event.kind == "lost":
            deal.paid[event.source, event.purses[0]] += event.value
        elif event.is_cash and event.kind == "gained":
            deal.paid[event.target, event.purses[1]] -= event.value
        else:
            deal.events[at] = event
    shops = [(one.name, one.shop) for side in (party, base) for one in side.carriers if one.shop]
    named = [entry.terms] if entry.terms else [terms for name, terms in shops if name in entry.names]
    if not (named or deal.paid or deal.owed):
        return deal
    outside, least = {"", *(name for name, _ in shops)}, money_of(party).least
    crossing = {at: one for at, one in deal.events.items() if (one.source in outside) != (one.target in outside)}
    goods = {at: one for at, one in crossing.items() if is_goods(one) and one.kind != "consumed" and one.units}
    # Coins in a bag that is traded go at their value.
    coins = sum(one.value * (1 if one.target in outside else -1) for one in crossing.values() if one.is_cash)
    net = sum(deal.paid.values()) + sum(deal.owed.values()) + coins
    items = _by_name(party, base)
    for at, one in goods.items():
        bearer = base.by_name.get(one.source)
        for row in (row for row in bearer.index.values() if row.item.name == one.thing) if bearer else ():
            owner = base.owner_of(row)
            deal.sellers[at] = (owner.name, owner.name) if owner else (one.source, "")

    def priced(terms: Shop) -> Deal:
        prices = ((at, _price(one, terms, items, sold=one.target in outside)) for at, one in goods.items())
        return deal._replace(prices={at: each for at, each in prices if each})

    def gap(one: Deal) -> Exact:
        return net - sum(one.bills(least).values())

    deal = min(map(priced, named or [*(terms for _, terms in shops), Shop()]), key=lambda one: max(gap(one), -gap(one)))
    # A mount that was bought is in the sum, but is no event.
    has_mounts = any(one.price and one.id not in base.by_id for one in party.carriers)
    if not gap(deal) or (named and has_mounts and gap(deal) > 0):
        return deal
    # No terms give the sum, so some were haggled: those of the sales if there are any, else of the purchases.
    has_sales = any(price < 0 for price in deal.prices.values())
    haggled = {at: price for at, price in deal.prices.items() if (price < 0) == has_sales}
    due = net - sum(bill for (_, bought), bill in deal.bills(least).items() if bought and has_sales)
    listed = sum(price * deal.events[at].units for at, price in haggled.items())
    if due * listed <= 0:
        return deal if named and net else deal._replace(prices={})
    return deal._replace(prices=deal.prices | {at: price * divide(due, listed) for at, price in haggled.items()})
