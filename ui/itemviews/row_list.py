"""The view behind every list in the window."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Generic

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListView, QWidget

from ui.itemviews.row_delegate import RowDelegate
from ui.itemviews.row_model import ROOT, Index, R, RowModel
from ui.style import theme


class RowList(QListView, Generic[R]):
    def __init__(
        self, name: str, source: RowModel[R], parent: QWidget | None = None, *, uniform: bool = True, card: bool = False
    ) -> None:
        super().__init__(parent)
        self.source = source
        source.setParent(self)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformItemSizes(uniform)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        theme.clear_viewport(self)
        self.setItemDelegate(RowDelegate(source, self.row_height, card, self))
        self.setModel(source)

    def row_height(self, row: R) -> int:
        return theme.row_height()

    def dataChanged(self, first: Index, last: Index, roles: Sequence[int] = ()) -> None:
        """A list would lay itself out and paint itself whole. One whose rows can change height sees to that itself."""
        QAbstractItemView.dataChanged(self, first, last, roles)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def row_at(self, index: Index) -> R | None:
        return self.source.rows[index.row()] if index.isValid() else None

    def index_of(self, key: Hashable) -> QModelIndex:
        return next((self.source.index(at, 0) for at, row in enumerate(self.source.rows) if row.key == key), ROOT)

    def selected_rows(self) -> Iterator[R]:
        """By ranges, since Qt would ask the model about every selected cell."""
        selection = self.selectionModel().selection()
        spans = (range(span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.size())))
        return (self.source.rows[at] for at in sorted({at for span in spans for at in span}))
