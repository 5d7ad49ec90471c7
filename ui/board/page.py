"""The middle of the window: the board, the drawer for details, and quick add."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.session.controller import Controller
from app.trade.shops import shops_of
from ui.board.board import Board
from ui.board.card_area import GAP
from ui.board.quick_add import PROMPT, QuickAdd
from ui.itemviews.dragging import Dragging

if TYPE_CHECKING:
    from ui.board.drawer import Drawer


class BoardPage(QWidget):
    def __init__(self, controller: Controller, dragging: Dragging) -> None:
        super().__init__()
        self._controller = controller
        self.board = Board(controller, dragging)
        self.quick_add = QuickAdd(controller)
        self.drawer: Drawer | None = None
        foot = QHBoxLayout()
        foot.setContentsMargins(GAP, 6, GAP, GAP)
        foot.addWidget(self.quick_add)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.board, 1)
        self._column.addLayout(foot)
        self.board.stats_wanted.connect(self._toggle_stats)
        # The hint can wait; the frames in which a drag starts and ends are full enough.
        hint = QTimer(self, singleShot=True, interval=150)
        hint.timeout.connect(self._hint_at_modifiers)
        dragging.changed.connect(hint.start)
        self.quick_add.left.connect(self.board.take_focus)

    def open_drawer(self, *, stats: bool) -> None:
        """Shows the carrier's stats, or else the selected item's details."""
        if self.drawer is None:
            from ui.board.drawer import Drawer

            self.drawer = Drawer(self._controller, self.board)
            self._column.insertWidget(1, self.drawer)
        self.drawer.open(stats=stats)
        # Once the drawer has taken its room.
        QTimer.singleShot(0, self, lambda: self.board.select(self.board.selected_ids()))

    def _toggle_stats(self) -> None:
        if self.drawer and self.drawer.isVisible() and self.drawer.stats:
            self.drawer.shut()
        else:
            self.open_drawer(stats=True)

    def _hint_at_modifiers(self) -> None:
        hint = PROMPT
        if cargo := self.board.dragging.cargo:
            # What is from the catalogue is a copy anyway, and a shop's stock has to be bought.
            may_copy = cargo.ids and not shops_of(self._controller.party, cargo.ids)
            hint = f"Hold {'Ctrl to copy, or ' if may_copy else ''}Shift to choose how many. Esc puts it back."
        self.quick_add.setPlaceholderText(hint)
