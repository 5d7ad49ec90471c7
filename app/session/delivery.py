"""A drop as the user meets it: first what it would do, then the undo step."""

from typing import NamedTuple

from app.session.controller import Controller
from app.session.drops import Cargo, Target, arrivals, deal_of, transfer
from app.session.means import refuse_with_offers
from app.session.outcomes import Outcome
from app.trade.purse import TooLight, purse, worth
from app.trade.shops import at_shop
from models.errors import Refused
from models.item import flatten
from rulesets.judge import Judge


class Prospect(NamedTuple):
    """The party after a drop, or None if it is refused; and the outcome or the reason in words."""

    judge: Judge | None
    text: str
    # Whether it is refused, or would be illegal.
    warning: bool = True
    # Why it is refused, if that is for lack of money: the fund or a debt may still do.
    short: TooLight | None = None

    @classmethod
    def of(cls, controller: Controller, after: Judge, carrier_id: str) -> "Prospect":
        outcome = Outcome(controller.judge[carrier_id], after[carrier_id])
        return cls(after, outcome.text(controller.units), outcome.new_problem is not None)


def prospect(
    controller: Controller, cargo: Cargo, target: Target, *, copy: bool = False, count: int | None = None
) -> Prospect:
    try:
        after = transfer(controller.judge, cargo, target, copy=copy, count=count)
    except Refused as refusal:
        return Prospect(None, str(refusal), short=refusal if isinstance(refusal, TooLight) else None)
    deal = None if copy else deal_of(controller.party, cargo, target)
    if deal is None:
        return Prospect.of(controller, after, target.spot.carrier)
    before, money = controller.party, controller.units.money
    customer = before.locate(cargo.ids[0]).spot.carrier if deal.selling else target.spot.carrier
    there, payer = Prospect.of(controller, after, customer), target.means.payer if target.means else customer
    paid = sum(one.cash - before.by_id[one.id].cash for one in after.party.carriers if not one.shop)
    left = money.text(worth(purse(after.party, payer)))
    secret = " (has a secret)" * any(item.secret for item in flatten(cargo.items))
    return there._replace(text=f"{'+' * (paid > 0)}{money.text(paid)}{secret}, leaving {left}; {there.text}")


def deliver(
    controller: Controller, cargo: Cargo, target: Target, *, copy: bool = False, count: int | None = None
) -> list[str]:
    there = prospect(controller, cargo, target, copy=copy, count=count)
    return land(controller, cargo, target, there, copy=copy, count=count)


def land(
    controller: Controller, cargo: Cargo, target: Target, there: Prospect, *, copy: bool, count: int | None = None
) -> list[str]:
    """The rows that the cargo ended up in; none if the drop was refused."""
    if there.short:
        refuse_with_offers(
            controller, there.short, lambda means: deliver(controller, cargo, target._replace(means=means), count=count)
        )
        return []
    if there.judge is None:
        controller.refuse(there.text)
        return []
    verb = "Add" if not cargo.ids else "Copy" if copy else "Move"
    title = f"{verb} {cargo.title}"
    if not copy and (deal := deal_of(controller.party, cargo, target)):
        title = f"{'Sell' if deal.selling else 'Buy'} {cargo.title}{at_shop(deal.shop)}"
    if (change := controller.apply(title, there.judge.party)) is None:
        return []
    rows = arrivals(change, target) or list(cargo.ids)
    if controller.is_shown(target.spot.carrier):
        controller.delivered.emit(rows)
    return rows
