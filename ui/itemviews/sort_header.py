"""The headings above a list of gear. A click sorts, a second turns the order round, and a third gives it up."""

from typing import Any, NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QWidget

from ui.itemviews.item_look import MARGIN, VALUE, column_widths
from ui.itemviews.row_model import RowModel
from ui.style import paint, theme
from ui.style.theme import px


class Order(NamedTuple):
    # A heading's.
    key: str
    descending: bool


class SortHeader(QHeaderView):
    # An Order, or None.
    chosen = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self._source: RowModel[Any] | None = None
        self._order: Order | None = None
        self._shown: object = None
        self.setAccessibleName("Sort by")
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(1)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        theme.clear_viewport(self)
        self.sectionClicked.connect(self._cycle)
        self.sectionDoubleClicked.connect(self._cycle)

    def sizeHint(self) -> QSize:
        return QSize(100, theme.small().height + 5)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_for(self, source: RowModel[Any], order: Order | None) -> None:
        if (state := (source, source.headings, order, theme.edition())) == self._shown:
            return
        self._shown, self._source, self._order = state, source, order
        self.setModel(source)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        last = len(source.headings) - 1
        for section, width in enumerate(column_widths(last, source.headings[-1].key == VALUE.key), 1):
            self.resizeSection(section, width + (MARGIN + 1) * (section == last))
        # Left until later, that costs a second paint.
        self.executeDelayedItemsLayout()
        self.resizeSections()

    def _cycle(self, section: int) -> None:
        if self._source:
            first = Order(self._source.headings[section].key, descending=section > 0)
            second = first._replace(descending=not first.descending)
            self.chosen.emit(second if self._order == first else None if self._order == second else first)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if self._source is None or section >= len(self._source.headings):
            return
        colors, (key, text, _) = theme.colors(), self._source.headings[section]
        order = self._order if self._order and self._order.key == key else None
        color = colors.accent if order else colors.muted
        room = rect.adjusted(0 if section else MARGIN + px(22), 0, -(MARGIN + 1) * (section == self.count() - 1), 0)
        taken = paint.text(painter, room, text, theme.small(), color, paint.RIGHT if section else paint.LEFT)
        if order:
            x = room.right() - taken - px(12) if section else room.left() + taken + 2
            paint.icon(painter, x, room, "arrow-down" if order.descending else "arrow-up", color, px(12))
