"""The item model behind every list in the window. It is given new rows, and signals what differs."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, count, islice
from operator import ne
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QSignalBlocker, Qt
from PySide6.QtGui import QPainter, QStandardItemModel

from ui.widgets import plain

Index = QModelIndex | QPersistentModelIndex

# Looking these up on Qt inside data() would make painting three times slower.
_DISPLAY_ROLE = Qt.ItemDataRole.DisplayRole.value
_SPOKEN_ROLE = Qt.ItemDataRole.AccessibleTextRole.value
_TIP_ROLE = Qt.ItemDataRole.ToolTipRole.value
EDIT_ROLE = Qt.ItemDataRole.EditRole.value
ROOT = QModelIndex()
# Past this many changed rows, or separate runs of new or lost ones, starting afresh is quicker.
_MOST_RUNS = 40


class Keyed(Protocol):
    @property
    def key(self) -> Hashable: ...


class Look(Protocol):
    """All that is drawn of a row, as a plain value that paints itself from its own fields and the theme."""

    def __hash__(self) -> int: ...
    def paint(self, painter: QPainter, rect: QRect) -> None: ...


class Heading(NamedTuple):
    key: str
    # As it stands above the column, and in full.
    text: str
    title: str


R = TypeVar("R", bound=Keyed)


def runs(positions: Iterable[int]) -> list[list[int]]:
    """[first, last] of each run of neighbours."""
    found: list[list[int]] = []
    for position in positions:
        if found and found[-1][1] == position - 1:
            found[-1][1] = position
        else:
            found.append([position, position])
    return found


class RowModel(QStandardItemModel, Generic[R]):
    """A list shows the first column, whose look and spoken text stand for the whole row.

    Qt's model holds no items, only the counts: the hundreds of indexes and flags in a frame then need no Python.
    Each view says for itself what may be dragged and edited.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(0, 1, parent)
        # Connected before any view is, so that `rows` has followed by the time that they hear.
        self.rowsInserted.connect(self._take_rows)
        self.rowsRemoved.connect(self._drop_rows)
        self._arriving: Sequence[R] = ()
        self.rows: list[R] = []
        self.headings: tuple[Heading, ...] = (Heading("name", "Name", "Name"),)

    def look(self, row: R) -> Look:
        raise NotImplementedError

    def describe(self, row: R) -> str:
        """The row in words, for screen readers."""
        raise NotImplementedError

    def explain(self, row: R) -> str:
        """Its tooltip."""
        return self.describe(row)

    def cell(self, row: R, column: int) -> str:
        return self.describe(row)

    def data(self, index: Index, role: int = _DISPLAY_ROLE) -> Any:
        if not index.isValid():
            return None
        row = self.rows[index.row()]
        if role == _DISPLAY_ROLE:
            return self.cell(row, index.column())
        if role == _SPOKEN_ROLE:
            return self.describe(row)
        return plain.tooltip(self.explain(row)) if role == _TIP_ROLE else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY_ROLE) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.headings):
            return None
        _, text, title = self.headings[section]
        if role == _TIP_ROLE:
            return plain.tooltip(f"Sort by: {title}")
        return text if role == _DISPLAY_ROLE else title if role == _SPOKEN_ROLE else None

    def show_headings(self, headings: tuple[Heading, ...]) -> None:
        """Columns come and go at the end, so that the rows keep their selection."""
        if headings != self.headings:
            # No column is ever without its heading.
            self.setColumnCount(min(len(headings), len(self.headings)))
            self.headings = headings
            self.setColumnCount(len(headings))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headings) - 1)

    def _take_rows(self, _: QModelIndex, first: int, last: int) -> None:
        self.rows[first:first] = self._arriving[first : last + 1]

    def _drop_rows(self, _: QModelIndex, first: int, last: int) -> None:
        del self.rows[first : last + 1]

    def append(self, rows: Sequence[R]) -> None:
        self._arriving = [*self.rows, *rows]
        self.insertRows(len(self.rows), len(rows))

    def replace(self, rows: Sequence[R]) -> None:
        self.beginResetModel()
        with QSignalBlocker(self):
            self.setRowCount(len(rows))
        self.rows = list(rows)
        self.endResetModel()

    def show(self, rows: Sequence[R]) -> None:
        """Rows keep their selection by key, wherever they move."""
        old, new = [row.key for row in self.rows], [row.key for row in rows]
        if old != new and not self._rearrange(rows, old, new):
            self.replace(rows)
            return
        changed = list(islice(compress(count(), map(ne, self.rows, rows)), _MOST_RUNS))
        self.rows = list(rows)
        for first, last in runs(changed) if len(changed) < _MOST_RUNS else [[0, len(rows) - 1]]:
            self.dataChanged.emit(self.index(first, 0), self.index(last, len(self.headings) - 1))

    def _rearrange(self, rows: Sequence[R], old: list[Hashable], new: list[Hashable]) -> bool:
        staying = set(old).intersection(new)
        lost = runs(at for at, key in enumerate(old) if key not in staying)
        gained = runs(at for at, key in enumerate(new) if key not in staying)
        repeats = len(set(old)) < len(old) or len(set(new)) < len(new)
        if repeats or not staying or len(lost) + len(gained) > _MOST_RUNS:
            return False
        for first, last in reversed(lost):
            self.removeRows(first, last + 1 - first)
        order = {key: at for at, key in enumerate(key for key in new if key in staying)}
        if [row.key for row in self.rows] != list(order):
            self.layoutAboutToBeChanged.emit()
            held = self.persistentIndexList()
            moved = [self.index(order[self.rows[one.row()].key], one.column()) for one in held]
            self.changePersistentIndexList(held, moved)
            self.rows.sort(key=lambda row: order[row.key])
            self.layoutChanged.emit()
        self._arriving = rows
        for first, last in gained:
            self.insertRows(first, last + 1 - first)
        return True
