"""The proposal's lists. In that of the moves, each can be unticked, or its row pinned."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QSize, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeView, QWidget

from app.autopack import Plan, Wishes
from app.autopack.request import site
from ui.itemviews.row_model import ROOT, Index
from ui.style import icons, theme
from ui.style.gear_icons import gear_icon
from ui.widgets import plain

_ROLE = Qt.ItemDataRole
TICK, PIN = 0, 3


class PlanRow(NamedTuple):
    icon: str
    cells: tuple[str, ...]


class PlanTable(QAbstractTableModel):
    def __init__(self, titles: tuple[str, ...], parent: QWidget, *, figures: bool = False) -> None:
        """With `figures`, every column but the first is set to the right."""
        super().__init__(parent)
        self._titles, self._figures = titles, figures
        self.lines: list[PlanRow] = []

    def show(self, lines: list[PlanRow]) -> None:
        self.beginResetModel()
        self.lines = lines
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._titles)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self._figures and column else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self._titles):
            return None
        if role == _ROLE.TextAlignmentRole:
            return self._alignment(section)
        return self._titles[section] if role == _ROLE.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if not index.isValid():
            return None
        icon, cells = self.lines[index.row()]
        if role == _ROLE.DisplayRole:
            return cells[index.column()]
        if role == _ROLE.ToolTipRole:
            return plain.tooltip(cells[index.column()])
        if role == _ROLE.DecorationRole and not index.column():
            return icons.icon(icon)
        if role == _ROLE.SizeHintRole:
            return QSize(0, theme.row_height())
        return self._alignment(index.column()) if role == _ROLE.TextAlignmentRole else None


class MoveTable(PlanTable):
    """What the user has ruled out stays listed, so that it can be allowed again."""

    overruled = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(("Move", "From", "To", "Pin"), parent)
        self.wishes = Wishes()
        # For each line, the row's id and the site that it goes to.
        self.keys: list[tuple[str, str]] = []

    def forget(self) -> None:
        self.wishes, self.keys = Wishes(), []
        self.show([])

    def present(self, plan: Plan) -> None:
        lines = [pair for pair in zip(self.keys, self.lines, strict=True) if not self._is_made(pair[0])]
        for move in plan.moves:
            cells = plan.what(move), plan.where(move.source), plan.where(move.target), ""
            lines.append(
                ((move.item.id, site(move.target)), PlanRow(gear_icon(move.item.name, move.item.category), cells))
            )
        order = {key: at for at, key in enumerate(key for one in plan.before.carriers for key in one.index)}
        lines = sorted((pair for pair in lines if pair[0][0] in order), key=lambda pair: order[pair[0][0]])
        self.keys = [key for key, _ in lines]
        self.show([line for _, line in lines])

    def _is_made(self, key: tuple[str, str]) -> bool:
        return key not in self.wishes.declined and key[0] not in self.wishes.pinned

    def flags(self, index: Index) -> Qt.ItemFlag:
        ticks = index.isValid() and index.column() in (TICK, PIN)
        return super().flags(index) | (Qt.ItemFlag.ItemIsUserCheckable if ticks else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = 0) -> Any:
        if not index.isValid():
            return None
        key, column = self.keys[index.row()], index.column()
        if role == _ROLE.CheckStateRole and column in (TICK, PIN):
            ticked = self._is_made(key) if column == TICK else key[0] in self.wishes.pinned
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        if role == _ROLE.ForegroundRole and not self._is_made(key):
            return theme.colors().muted
        if role in (_ROLE.ToolTipRole, _ROLE.AccessibleTextRole) and column == PIN:
            return "Pin it where it is (P)"
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if role != _ROLE.CheckStateRole or self.data(index, role) in (None, Qt.CheckState(value)):
            return False
        self.toggle(index.row(), index.column())
        return True

    def toggle(self, row: int, column: int) -> None:
        key, pinned, declined = self.keys[row], self.wishes.pinned, self.wishes.declined
        if column == PIN:
            pinned ^= {key[0]}
        elif self._is_made(key):
            declined |= {key}
        else:
            pinned, declined = pinned - {key[0]}, declined - {key}
        self.wishes = Wishes(pinned=pinned, declined=declined)
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.lines) - 1, PIN))
        self.overruled.emit()


def table_view(model: PlanTable, name: str, *, figures: bool = False) -> QTreeView:
    view = QTreeView()
    view.setModel(model)
    view.setAccessibleName(name)
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setAllColumnsShowFocus(True)
    header = view.header()
    header.setSectionsMovable(False)
    header.setStretchLastSection(False)
    for column in range(1 if figures else model.columnCount()):
        header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
    if isinstance(model, MoveTable):
        header.setSectionResizeMode(PIN, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(PIN, theme.body().width("Pin") + 24)
    return view
