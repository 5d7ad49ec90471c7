"""What a table does on the road, as edits that can be previewed: the next day, refilling, recovering ammunition."""

from collections.abc import Sequence

from app.journey import supplies
from app.journey.days import Day, Trip, next_day, short_text
from app.journey.needs import RESTOWED, restowed
from app.library.catalogue import Catalogue
from app.session.controller import Controller
from app.session.outcomes import Outcome
from app.session.upkeep import PlannedEdit
from models.edits import uses
from models.item import Item
from models.numbers import Exact
from models.party import Party
from models.units import MONEY, Units
from rulesets import editing
from rulesets.judge import Judge

REFILL = "Refill water"


def goods_in(catalogue: Catalogue) -> list[Item]:
    """Every supply that can be bought by itself."""
    entries = (entry for entry in catalogue.entries if "provides" in entry.data or "use" in entry.data)
    return [item for entry in entries for item in entry.items if item.provides and item.stacks]


def trip_of(controller: Controller, group: str | None = None) -> Trip:
    return Trip(group, goods=supplies.staples(goods_in(controller.catalogue)))


def events(day: Day, units: Units) -> list[str]:
    """Sentences on who goes short, what follows, and what is bought."""
    sufferers: dict[str, list[str]] = {}
    for action in day.consequences:
        sufferers.setdefault(action.brief, []).append(action.carrier.name)
    told = [
        short_text(day),
        *(f"{', '.join(names)}: {brief}." for brief, names in sufferers.items()),
        f"Restocked for {units.amount(day.spent, MONEY)}." if day.spent else "",
    ]
    return list(filter(None, told))


def news(before: Judge, day: Day, units: Units) -> str:
    outcomes = (Outcome(before[one.carrier.id], one) for one in day.judge.all())
    changed = (one for one in outcomes if one.gravity)
    told = [*events(day, units), *(f"{one.after.carrier.name} is {one.verdict_text}." for one in changed)]
    return " ".join(told) or "All have enough."


def tomorrow(controller: Controller, group: str | None = None) -> Day:
    """Raises Refused, or BadInput if a stat cannot take what going short adds to it."""
    return next_day(controller.judge, trip_of(controller, group))


def refilled(party: Party, carrier_ids: Sequence[str]) -> PlannedEdit:
    after, moved = restowed(Judge(party), uses.refill(party, carrier_ids), carrier_ids)
    return PlannedEdit(REFILL, editing.followed(party, after), RESTOWED if moved else "")


def spent(party: Party, carrier_ids: Sequence[str]) -> list[Item]:
    return [row.item for key in carrier_ids for row in party.by_id[key].index.values() if row.item.spent]


def recovered(party: Party, carrier_ids: Sequence[str], share: Exact) -> PlannedEdit:
    after, rows = uses.recover(party, carrier_ids, share), spent(party, carrier_ids)
    found = sum(after.locate(item.id).item.quantity - item.quantity for item in rows)
    outcome = f"{found:,} of {sum(item.spent for item in rows):,} found"
    return PlannedEdit("Recover ammunition", editing.followed(party, after), outcome)
