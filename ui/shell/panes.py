"""The three panes across the window. The side ones fold away when asked, or when the boards need their room."""

from typing import Literal

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from ui.board.card_area import GAP, narrowest_card
from ui.style.theme import FRAME_MS, px

Pane = Literal["sidebar", "meters"]
_NARROWEST: dict[Pane, int] = {"sidebar": 225, "meters": 255}


class Panes(QSplitter):
    folded = Signal()

    def __init__(self, sidebar: QWidget, middle: QWidget, meters: QWidget) -> None:
        super().__init__()
        self._panes: dict[Pane, QWidget] = {"sidebar": sidebar, "meters": meters}
        self._boards = 1
        # What the user has asked for, until the number of boards changes.
        self._wishes: dict[Pane, bool] = {}
        self.setChildrenCollapsible(False)
        self.setHandleWidth(1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for position, (pane, stretch) in enumerate(((sidebar, 0), (middle, 1), (meters, 0))):
            self.addWidget(pane)
            self.setStretchFactor(position, stretch)

    def shows(self, pane: Pane) -> bool:
        return not self._panes[pane].isHidden()

    def wish(self, pane: Pane, shown: bool) -> None:
        self._wishes[pane] = shown
        self.fit()

    def toggle(self, pane: Pane) -> None:
        self.wish(pane, not self.shows(pane))

    def draw_sidebar_next(self) -> None:
        """Leaves this frame to the board and the meters. Called after a change, it would blank what had changed."""
        sidebar = self._panes["sidebar"]
        sidebar.setUpdatesEnabled(False)
        QTimer.singleShot(FRAME_MS, sidebar, lambda: sidebar.setUpdatesEnabled(True))

    def make_room(self, boards: int) -> None:
        self._boards, self._wishes = boards, {pane: False for pane, shown in self._wishes.items() if not shown}
        self.fit()

    def fit(self) -> None:
        """The sidebar has first call on what the boards leave, since a board can show its own meters."""
        needed = self._boards * (narrowest_card() + 2 * GAP)
        room = self.width() - needed - sum(px(_NARROWEST[pane]) for pane, shown in self._wishes.items() if shown)
        for name, pane in self._panes.items():
            least = px(_NARROWEST[name])
            shown = self._wishes.get(name, least <= room)
            room -= least if shown and name not in self._wishes else 0
            pane.setMinimumWidth(least)
            if shown != self.shows(name):
                pane.setVisible(shown)
                self.folded.emit()
        if middle := self.widget(1):
            middle.setMinimumWidth(max(1, needed + min(0, room) - 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()
        super().resizeEvent(event)
