"""Playing a day, and offering the road's upkeep in a menu."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from app.journey import play, supplies
from app.session.controller import Controller
from app.session.upkeep import PlannedEdit, perform
from models.edits.uses import low_vessels
from models.errors import BadInput, Refused
from models.numbers import Exact
from rulesets.judge import Judge
from ui.widgets.previews import PreviewMenu

_TITLE = "Next day"
_SHARES: dict[str, Exact] = {
    "Half": Fraction(1, 2),
    "All": 1,
    "Three quarters": Fraction(3, 4),
    "A quarter": Fraction(1, 4),
    "None": 0,
}


def _plan(controller: Controller, group: str | None) -> PlannedEdit:
    day = play.tomorrow(controller, group)
    return PlannedEdit(_TITLE, day.judge.party, " ".join(play.events(day, controller.units)) or "all have enough")


def planned(controller: Controller, group: str | None = None) -> PlannedEdit | None:
    try:
        return _plan(controller, group)
    except (Refused, BadInput):
        return None


def pass_day(controller: Controller, group: str | None = None) -> None:
    try:
        day = play.tomorrow(controller, group)
    except (Refused, BadInput) as refusal:
        controller.refuse(str(refusal))
        return
    news = play.news(controller.judge, day, controller.units)
    if controller.party.journey and not day.judge.party.journey:
        news += " The journey is over."
    step = f"{_TITLE}: {day.leg.title}" if day.leg.title else _TITLE
    controller.apply(step, day.judge.party, news=f"A day passes{f' for {group}' if group else ''}. {news}")


def offer_day(menu: PreviewMenu, group: str | None, *, at_once: bool) -> None:
    """To those who have supplies, or a road ahead."""
    controller, party = menu.controller, menu.controller.party
    if not (party.journey and group is None) and not supplies.stores(party, supplies.company(party, group)):
        return
    if not at_once:
        menu.offer_unplanned(_TITLE, partial(_plan, controller, group), partial(pass_day, controller, group))
        return
    try:
        day = play.tomorrow(controller, group)
    except (Refused, BadInput) as refusal:
        menu.refuse(_TITLE, str(refusal))
    else:
        news = play.news(controller.judge, day, controller.units)
        menu.offer(_TITLE, news, day.judge, partial(pass_day, controller, group))


def offer_upkeep(menu: PreviewMenu, carrier_ids: Sequence[str], *, at_once: bool) -> None:
    controller, party = menu.controller, menu.controller.party

    def offer_shares(submenu: PreviewMenu) -> None:
        for title, share in _SHARES.items():
            edit = play.recovered(party, carrier_ids, share)
            submenu.offer(title, edit.outcome, Judge(edit.party), partial(perform, controller, edit))

    if any(low_vessels(party.by_id[key]) for key in carrier_ids):
        refill = partial(play.refilled, party, carrier_ids)
        if at_once:
            menu.offer_planned(refill())
        else:
            menu.offer_unplanned(play.REFILL, refill, lambda: perform(controller, refill()))
    if rows := play.spent(party, carrier_ids):
        menu.nest("Recover ammunition", offer_shares, f"{sum(item.spent for item in rows):,} spent")
