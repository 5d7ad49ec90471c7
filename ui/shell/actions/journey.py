"""Commands for the road. What does the work is loaded on first use, since the first window needs none of it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from app.journey.supplies import group_of
from app.session.controller import Controller
from app.session.upkeep import PlannedEdit
from ui.board.board import Board
from ui.board.uses import spend_uses
from ui.widgets.previews import PreviewMenu


def _group(controller: Controller) -> str | None:
    return group_of(controller.party, controller.carrier)


def planned_day(controller: Controller) -> PlannedEdit | None:
    from ui.journey import next_day

    return next_day.planned(controller, _group(controller))


def pass_day(controller: Controller) -> None:
    from ui.journey import next_day

    next_day.pass_day(controller, _group(controller))


def offer_upkeep(menu: PreviewMenu, carrier_ids: Sequence[str], *, everyone: bool, at_once: bool) -> None:
    from ui.journey import next_day

    if everyone:
        next_day.offer_day(menu, _group(menu.controller), at_once=at_once)
    next_day.offer_upkeep(menu, carrier_ids, at_once=at_once)


def open_provision(controller: Controller, parent: QWidget) -> None:
    from ui.journey import provision_dialog

    provision_dialog.open_provision(controller, parent, _group(controller))


def has_uses(board: Board) -> bool:
    return any(item.uses for item in board.selected_items())


def use(controller: Controller, board: Board, change: int) -> None:
    spend_uses(controller, [item for item in board.selected_items() if item.uses], change)
