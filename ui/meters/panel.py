"""The status list, a button for each of the ruleset's play actions, and the reasons."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from app.session import upkeep
from app.session.controller import Controller
from app.session.upkeep import PlannedEdit
from ui.meters.looks import MARGIN
from ui.meters.status import StatusList
from ui.meters.supplies import SupplyList
from ui.meters.why import WhyList
from ui.style import theme
from ui.widgets import plain
from ui.widgets.previews import HoverPreview, carry_out
from ui.widgets.row_editor import finish_typing
from ui.widgets.side_heading import SideHeading


class UpkeepButtons(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._titles: list[str] = []
        self.buttons: list[QToolButton] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(MARGIN, 6, MARGIN, 0)
        self._grid.setSpacing(4)
        controller.changed.connect(self._refresh)
        self._refresh()

    def _planned(self, position: int) -> PlannedEdit | None:
        carrier = self._controller.carrier
        edits = upkeep.play_edits(self._controller.judge, [carrier.id]) if carrier else []
        return edits[position] if position < len(edits) else None

    def _press(self, position: int) -> None:
        finish_typing()
        if planned := self._planned(position):
            carry_out(self._controller, planned, self)

    def _refresh(self) -> None:
        carrier = self._controller.carrier
        titles = [action.title for action in upkeep.actions(self._controller.judge, carrier.id)] if carrier else []
        if titles == self._titles:
            return
        self._titles = titles
        for position in range(len(self.buttons), len(titles)):
            button = QToolButton(self)
            button.setFont(theme.small().font)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(partial(self._press, position))
            HoverPreview(self._controller, button, partial(self._planned, position))
            self.buttons.append(button)
        cell = 0
        for position, button in enumerate(self.buttons):
            self._grid.removeWidget(button)
            button.setVisible(position < len(titles))
            if position < len(titles):
                span = min(3, theme.small().width(titles[position]) // theme.px(72) + 1)
                cell += -cell % 3 if cell % 3 + span > 3 else 0
                button.setText(plain.menu_text(titles[position]))
                self._grid.addWidget(button, cell // 3, cell % 3, 1, span)
                cell += span
        for column in range(3):
            self._grid.setColumnStretch(column, 1)


class LoadPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.status, self.upkeep, self.why = StatusList(controller), UpkeepButtons(controller), WhyList(controller)
        self.status.asked.connect(self.why.ask)
        self.supplies = SupplyList(controller)
        # Where the status has to scroll, its last row is cut at this line.
        self.fold = QFrame(frameShape=QFrame.Shape.HLine)
        self.fold.hide()
        self.fold.setForegroundRole(QPalette.ColorRole.Mid)
        self.status.verticalScrollBar().rangeChanged.connect(lambda _, most: self.fold.setVisible(most > 0))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 10)
        column.setSpacing(0)
        column.addWidget(self.status, 1000)
        column.addWidget(self.fold)
        column.addWidget(self.supplies)
        column.addWidget(SideHeading("Why"))
        column.addWidget(self.why, 1)
        # At the foot, where a preview's longer list of effects cannot push a button from under the pointer.
        column.addWidget(self.upkeep)
        self.supplies.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The penalties are most numerous just when the ways down are wanted, and may not crowd them out."""
        self.why.setMinimumHeight(max(3 * theme.row_height(), (self.height() - 6 * theme.row_height()) // 4))
