"""The delegate of every list in the window. A row that looks as one did before is not drawn again, only copied."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem

from ui.itemviews.row_model import Index, Look, R, RowModel
from ui.style import paint, theme

# A row's picture and its selection stop this short of the sides, clear of a card's border.
INSET = 4


@lru_cache(maxsize=32)
def _easel(size: tuple[int, int], ratio: float) -> QPixmap:
    """Painting on a new pixmap makes a new paint engine, which takes longer than to copy from this one."""
    image = QPixmap((QSize(size[0] - 2 * INSET, size[1] - 2) * ratio).expandedTo(QSize(1, 1)))
    image.setDevicePixelRatio(ratio)
    return image


@lru_cache(maxsize=400, typed=True)
def picture(
    look: Look, size: tuple[int, int], ratio: float, selected: bool, focused: bool, on_card: bool, edition: int
) -> QPixmap:
    """A pure function of its arguments, in which `edition` stands for the theme."""
    colors, rect, image = theme.colors(), QRect(0, 0, *size), _easel(size, ratio)
    image.fill(colors.card if on_card else colors.window)
    with QPainter(image) as painter:
        painter.translate(-INSET, -1)
        if selected or focused:
            inner = rect.adjusted(INSET, 1, -INSET, -1)
            paint.box(painter, inner, colors.wash if selected else None, colors.accent if focused else None)
        look.paint(painter, rect)
    return image.copy()


class RowDelegate(QStyledItemDelegate, Generic[R]):
    def __init__(self, model: RowModel[R], height: Callable[[R], int], on_card: bool, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._model, self._height, self._on_card, self._view = model, height, on_card, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        # The view is asked, since the option's state would have QStyle built for the first window.
        rect, view, model = option.rect, self._view, self._model
        image = picture(
            model.look(model.rows[index.row()]),
            (rect.width(), rect.height()),
            view.devicePixelRatioF(),
            view.selectionModel().isSelected(index),
            view.hasFocus() and view.currentIndex() == index,
            self._on_card,
            theme.edition(),
        )
        painter.drawPixmap(rect.x() + INSET, rect.y() + 1, image)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(40, self._height(self._model.rows[index.row()]))
