"""Menus and buttons that show their result in the meters while the pointer is on them."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import monotonic

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QFocusEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.session.controller import Controller
from app.session.outcomes import party_outcome
from app.session.upkeep import PlannedEdit, perform, planned_outcome
from models.errors import BadInput, Refused
from models.numbers import Numeric
from rulesets.judge import Judge
from ui.widgets import plain
from ui.widgets.menu import Menu
from ui.widgets.row_editor import finish_typing

_SECONDS_TO_FILL = 0.02
# The focus also comes back by itself, after a dialog or a menu.
BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason, Qt.FocusReason.ShortcutFocusReason)


def _entry(title: str, outcome: str) -> str:
    """The outcome stands where a shortcut would."""
    return plain.menu_text(title, 40) + (f"\t{plain.menu_text(outcome)}" if outcome else "")


def carry_out(controller: Controller, planned: PlannedEdit, parent: QWidget) -> None:
    """Performs the edit, having asked for the amount if it needs one."""
    if planned.asks:
        question, answered = planned.asks
        if not (text := plain.ask_text(parent, planned.title.rstrip("…"), question, "1")):
            return
        try:
            planned = answered(Numeric().read(controller.units.read(text, "")) or 0)
        except (BadInput, Refused) as refusal:
            controller.refuse(str(refusal))
            return
    perform(controller, planned)


class PreviewMenu(Menu):
    """Filled by `fill` each time it opens."""

    def __init__(
        self, controller: Controller, title: str, fill: Callable[["PreviewMenu"], None], parent: QWidget
    ) -> None:
        super().__init__(title, parent)
        self.controller, self._fill = controller, fill
        self._ghosts: dict[QAction, Judge | None] = {}
        self._unplanned: dict[QAction, Callable[[], PlannedEdit]] = {}
        self._due = 0.0
        self.setToolTipsVisible(True)
        self.aboutToShow.connect(self.refill)
        self.aboutToHide.connect(self._clear_preview)
        self.hovered.connect(self._preview)

    def refill(self) -> None:
        finish_typing()
        self.clear()
        self._ghosts.clear()
        self._unplanned.clear()
        self._due = monotonic() + _SECONDS_TO_FILL
        for submenu in self.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        self._fill(self)

    def offer(self, title: str, outcome: str, ghost: Judge | None, run: Callable[[], object]) -> QAction:
        """With no ghost the entry is refused, and `outcome` is the reason."""
        action = self.addAction(_entry(title, outcome))
        action.setEnabled(ghost is not None)
        action.setToolTip(plain.tooltip(outcome))
        action.triggered.connect(lambda: run())
        self._ghosts[action] = ghost
        return action

    def refuse(self, title: str, reason: str) -> None:
        self.offer(title, reason, None, lambda: None)

    def offer_edit(self, title: str, step: str, edit: Callable[[], Judge]) -> None:
        """Offers `edit` as the undo step `step`, or shows why it is refused."""
        try:
            after = edit()
        except Refused as refusal:
            self.refuse(title, str(refusal))
        else:
            outcome = party_outcome(self.controller.judge, after, 2) or "no level changes"
            self.offer(title, outcome, after, lambda: self.controller.apply(step, after.party))

    def offer_unplanned(self, title: str, plan: Callable[[], PlannedEdit], run: Callable[[], object]) -> QAction:
        """Its outcome waits for the pointer."""
        self._unplanned[action := self.addAction(_entry(title, ""), run)] = cache(plan)
        return action

    def offer_planned(self, planned: PlannedEdit, *, at_once: bool = True) -> QAction:
        def run() -> None:
            carry_out(self.controller, planned, self.window())

        if not at_once:
            return self.offer_unplanned(planned.title, lambda: planned, run)
        try:
            # What is refused whatever the amount should not first ask for one.
            after = Judge((planned.asks[1](0) if planned.asks else planned).party)
        except Refused as refusal:
            return self.offer(planned.title, str(refusal), None, lambda: None)
        return self.offer(planned.title, planned_outcome(self.controller, planned, after), after, run)

    def offer_if_time(self, title: str, plan: Callable[[], PlannedEdit]) -> QAction:
        """For an edit that may be long to work out. Once the menu's time is up, that waits for the pointer."""
        plan = cache(plan)

        def run() -> None:
            try:
                perform(self.controller, plan())
            except Refused as refusal:
                self.controller.refuse(str(refusal))

        if monotonic() > self._due:
            return self.offer_unplanned(title, plan, run)
        try:
            after = Judge(plan().party)
        except Refused as refusal:
            return self.offer(title, str(refusal), None, run)
        return self.offer(title, planned_outcome(self.controller, plan(), after, 2), after, run)

    def nest(self, title: str, fill: Callable[["PreviewMenu"], None], outcome: str = "") -> None:
        self.addMenu(PreviewMenu(self.controller, _entry(title, outcome), fill, self))

    def _preview(self, action: QAction) -> None:
        if plan := self._unplanned.pop(action, None):
            with suppress(Refused, BadInput):
                after = self._ghosts[action] = Judge(plan().party)
                action.setToolTip(plain.tooltip(planned_outcome(self.controller, plan(), after)))
        # Qt also tells a menu of what is hovered in its submenus.
        if action in self.actions():
            self.controller.preview(self._ghosts.get(action))

    def _clear_preview(self) -> None:
        self.controller.preview(None)


class HoverPreview(QObject):
    """Makes a button preview its edit, in the meters and in its tooltip."""

    def __init__(self, controller: Controller, button: QWidget, planned: Callable[[], PlannedEdit | None]) -> None:
        super().__init__(button)
        self._controller, self._button, self._planned = controller, button, planned
        button.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Enter, QEvent.Type.FocusIn, QEvent.Type.ToolTip) and (planned := self._planned()):
            after = Judge(planned.party)
            outcome = planned_outcome(self._controller, planned, after)
            self._button.setToolTip(plain.tooltip(f"{planned.title}: {outcome}"))
            self._button.setAccessibleDescription(outcome)
            if not isinstance(event, QFocusEvent) or event.reason() in BY_KEYBOARD:
                self._controller.preview(after)
        elif kind in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._controller.preview(None)
        return False
