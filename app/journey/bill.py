"""A plan of provisions, paid for, and its lines as they are shown and printed."""

from collections.abc import Sequence
from typing import NamedTuple

from app.journey.provision import Provisions
from app.trade import purse, shops
from app.trade.together import shortfalls
from models.carrier import Spot
from models.item import Item
from models.numbers import Exact
from models.party import Party
from models.trade import Shop

# In place of a payer's id.
TOGETHER = ""


class Line(NamedTuple):
    item: Item
    target: Spot
    # None for what is bought.
    source: Spot | None
    cost: Exact


def lines(plan: Provisions) -> list[Line]:
    """By who gets them, in the party's order."""
    found = [Line(item, spot, None, shops.bill(plan.party, Shop(), [item])) for item, spot in plan.bought]
    found += [Line(move.item.evolve(quantity=move.units), move.target, move.source, 0) for move in plan.moves]
    order = list(plan.party.by_id)
    return sorted(found, key=lambda line: order.index(line.target.carrier))


def paid(party: Party, cost: Exact, payer: str | None, member_ids: Sequence[str]) -> Party:
    """With no payer it is free. Raises Refused."""
    if payer is None or not cost:
        return party
    return purse.pay(party, purse.Means(payer), cost) if payer else purse.pay_together(party, member_ids, cost)


def who_pays(before: Party, after: Party, cost: Exact) -> str:
    """Sentences on whose coins go, and who is left owing."""
    text, debts = purse.money_of(before).text, shortfalls(before, after)
    had, has = (
        {one.name: purse.worth(purse.purse(party, one.id)) for one in party.carriers} for party in (before, after)
    )
    parts = {name: had[name] - has[name] for name in had}
    # Those that a character carries are in nobody's purse.
    common = cost - sum(parts.values()) - sum(debts.values())
    paying = [f"{name} pays {text(part)}" for name, part in (("The party", common), *parts.items()) if part]
    owing = [f"{name} owes {text(amount)}" for name, amount in debts.items()]
    told = [f"{', '.join(paying)}."] if paying else []
    if debts:
        told.append(f"The purses lack {text(sum(debts.values()))}, so {', '.join(owing)}.")
    return " ".join(told)


def owed(party: Party) -> Exact:
    return sum(debt.amount for one in party.carriers for debt in one.debts)
