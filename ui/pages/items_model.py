"""The model behind the Items page: its columns, what each cell says, edits, and what a drag carries."""

from collections.abc import Callable, Sequence
from heapq import nlargest
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QMimeData, QModelIndex, QObject, Qt
from PySide6.QtGui import QGuiApplication

from app.session import holdings
from app.session.controller import Controller
from app.session.drops import Cargo
from app.session.holdings import Holding
from models.errors import BadInput
from models.item import PARTY
from models.numbers import Exact, divide
from models.party import Party
from models.units import MONEY, Units
from rulesets import editing
from rulesets.ledger.ledger import AnyRuleset
from ui.itemviews import mime
from ui.itemviews.item_look import ESTIMATE, NOTHING
from ui.itemviews.row_model import ROOT, Index
from ui.style import icons, theme
from ui.style.gear_icons import gear_icon
from ui.widgets import plain

# Looking these up on Qt inside data() would make painting three times slower.
_ROLE = Qt.ItemDataRole
_DISPLAY, _EDIT, _ICON, _ALIGN = (
    role.value for role in (_ROLE.DisplayRole, _ROLE.EditRole, _ROLE.DecorationRole, _ROLE.TextAlignmentRole)
)
_SPOKEN, _TIP = _ROLE.AccessibleTextRole.value, _ROLE.ToolTipRole.value
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_MARKS_ROOM = "\N{EN SPACE}"
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


class TableColumn(NamedTuple):
    # The item's field that it edits, if any.
    key: str
    title: str
    text: Callable[[Holding], str]
    # For a figure: its unit, which may be "", and what one unit of the row has of it.
    unit: str | None = None
    each: Callable[[Holding], Exact] | None = None
    # Keeps words clear of the figures to their left.
    indent: str = ""
    # What the row counts for where it lies, which need not be so many times `each`.
    whole: Callable[[Holding], Exact] | None = None


def _columns(ruleset: AnyRuleset, units: Units) -> list[TableColumn]:
    """In the order of `Holding.keys`."""
    loads = ruleset.columns

    def figure(key: str, title: str, unit: str, at: int | None = None) -> TableColumn:
        """One of the loads, or else the value."""

        def each(row: Holding) -> Exact:
            return row.item.value if at is None else row.loads[at]

        def whole(row: Holding) -> Exact:
            return row.item.value * row.item.quantity if at is None else row.counts[at]

        def text(row: Holding) -> str:
            guessed = key in row.item.estimated if at is None else ruleset.is_estimate(row.item, loads[at])
            return units.figure(whole(row), unit) + ESTIMATE * guessed if whole(row) else NOTHING

        return TableColumn(key, title, text, unit, each, whole=whole)

    def worth(row: Holding) -> str:
        return units.figure(row.worth * per, MONEY) + ESTIMATE * (not row.loads[0]) if row.worth else NOTHING

    first = loads[0].unit
    # One of the unit that is shown, in the unit that is stored.
    per = units.read("1", first)
    return [
        TableColumn("name", "Item", lambda row: row.item.name),
        TableColumn("quantity", "Qty", lambda row: f"{row.item.quantity:,}", ""),
        *(
            figure(key, units.name(unit) if key == "weight" else title, unit, at)
            for at, (key, title, unit, _) in enumerate(loads)
        ),
        figure("value", "Value", MONEY),
        TableColumn("", f"Per {units.name(first).removesuffix('s')}", worth, MONEY),
        TableColumn("", "Carrier", lambda row: row.carrier, indent="   "),
        TableColumn("", "Where", lambda row: row.where),
        TableColumn("owner", "Owner", lambda row: row.owner),
    ]


class ItemsModel(QAbstractTableModel):
    """It sorts and filters a list itself, which is many times quicker than a proxy that calls back into Python."""

    def __init__(self, controller: Controller, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        self._ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
        self.columns: list[TableColumn] = []
        self.rows: list[Holding] = []
        self._given: list[Holding] = []
        self._sorted: list[Holding] = []
        self._query, self._by, self._descending = "", -1, False

    def show(self, rows: list[Holding]) -> None:
        self._given = rows
        self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Column -1 is the order of the board."""
        self._by, self._descending = column, order == Qt.SortOrder.DescendingOrder
        self._arrange()

    def filter(self, query: str) -> None:
        self._query = query
        self._present()

    def _arrange(self) -> None:
        rows, by = self._given, self._by
        sortable = rows and 0 <= by < len(rows[0].keys)
        self._sorted = sorted(rows, key=lambda row: row.keys[by], reverse=self._descending) if sortable else rows
        self._present()

    def _present(self) -> None:
        self.beginResetModel()
        self.columns = _columns(self._controller.ruleset, self._controller.units)
        self.rows = holdings.filtered(self._sorted, self._query)
        self.endResetModel()

    def longest(self, at: int) -> str:
        """Of the largest figure and a sample of the rest: a small sum in three coins may be the longer."""
        rows = [*nlargest(1, self._given, key=lambda row: row.keys[at]), *self._given[:: 1 + len(self._given) // 60]]
        return max(map(self.columns[at].text, rows), key=len, default="")

    def names(self) -> tuple[list[str], list[str]]:
        """What stands under Carrier, and under Owner."""
        carriers, owners = {row.carrier for row in self._given}, {row.owner for row in self._given}
        return [f"   {name}" for name in ("↓ Carrier", *carriers)], ["↓ Owner", *owners]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        order = self._descending if section == self._by else None
        if role == _DISPLAY:
            # The style's own arrow would cover the end of a title that stands on the right.
            return column.indent + {None: "", True: "↓ ", False: "↑ "}[order] + column.title
        if role == _SPOKEN:
            return column.title + {None: "", True: ", sorted descending", False: ", sorted ascending"}[order]
        if role == _TIP and column.unit == MONEY and not column.key:
            return "Value for its own size, wherever it is. With *, it has none, and is ranked as if it had a coin's"
        return (_LEFT if column.unit is None else _RIGHT) if role == _ALIGN else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGN, _ICON, _EDIT, _SPOKEN, _TIP) or not index.isValid():
            return None
        row, column = self.rows[index.row()], self.columns[index.column()]
        if role == _DISPLAY:
            text = column.text(row)
            # Digits line up, whether or not a mark follows them.
            return column.indent + text + ("" if column.unit is None or text.endswith(ESTIMATE) else _MARKS_ROOM)
        if role == _ALIGN:
            return _LEFT if column.unit is None else _RIGHT
        if role == _ICON:
            return self._icon(row) if column.key == "name" else None
        if role == _EDIT:
            return self._editable(row, column)
        return self._spoken(row, column) if role == _SPOKEN else plain.tooltip(self._spoken(row, column))

    def _icon(self, row: Holding) -> Any:
        item, colors = row.item, theme.colors()
        alarm = item.unread and (item.weight or self._controller.ruleset.counts_weight)
        name = "triangle-alert" if alarm else gear_icon(item.name, item.category)
        return icons.pixmap(name, colors.danger if alarm else colors.muted, self._ratio, theme.px(16))

    def _spoken(self, row: Holding, column: TableColumn) -> str:
        units, item = self._controller.units, row.item
        if column.key == "name":
            return "\n".join(filter(None, (item.title, item.unread, item.notes[:400])))
        if column.each is None or column.unit is None:
            return f"{item.name}, {column.title}: {column.text(row)}"
        whole, each = (units.amount(column.each(row) * count, column.unit) for count in (item.quantity, 1))
        text = f"{item.title}: {whole}" + (f", {each} each" if item.quantity != 1 else "")
        if column.whole and (here := column.whole(row)) != column.each(row) * item.quantity:
            text += f". Where it is, it counts as {units.amount(here, column.unit)}"
        return text

    def _editable(self, row: Holding, column: TableColumn) -> str | None:
        item = row.item
        if column.each is None or column.unit is None:
            return {"name": item.name, "quantity": str(item.quantity), "owner": item.owner}.get(column.key)
        if column.key == "weight" and item.unread and not item.weight:
            return ""
        return self._controller.units.editable(column.each(row) * max(1, item.quantity), column.unit)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        row, column, ruleset = self.rows[index.row()], self.columns[index.column()], self._controller.ruleset
        if column.key == "quantity" and not row.item.stacks:
            return _FIXED
        for load, each in zip(ruleset.columns, row.loads, strict=False):
            # A share of a lot is the rules' doing, and no figure of the item's.
            if load.key == column.key and each != ruleset.nominal(row.item, load):
                return _FIXED
        return _EDITABLE if column.key else _FIXED

    def owners(self) -> list[tuple[str | None, str]]:
        people = ((one.id, one.name) for one in self._controller.party.carriers if one.kind == "character")
        return [(None, "Whoever has it"), (PARTY, holdings.THE_PARTY), *people]

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        """A figure is typed as it is shown: for the whole row."""
        if role != _EDIT or not index.isValid() or value == self.data(index, _EDIT):
            return False
        item, column = self.rows[index.row()].item, self.columns[index.column()]

        def change(party: Party) -> Party:
            new = value
            if column.unit is not None:
                try:
                    new = self._controller.units.read(
                        value.replace(",", "") if column.key == "quantity" else value, column.unit
                    )
                except BadInput as error:
                    raise BadInput(f"{column.title}: {error}") from None
                new = divide(new, max(1, item.quantity)) if column.each else new
            return editing.change_item(party, item.id, {column.key: new})

        return self._controller.attempt(f"Edit {item.name}", change)

    def cargo(self, rows: Sequence[Holding]) -> Cargo:
        return Cargo.of(self._controller.party, (row.item.id for row in rows))

    def supportedDragActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction | Qt.DropAction.CopyAction

    def mimeTypes(self) -> list[str]:
        return [mime.ITEMS, "text/plain"]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return mime.pack(
            self.cargo([self.rows[at] for at in dict.fromkeys(index.row() for index in indexes)]),
            self._controller.party,
        )
