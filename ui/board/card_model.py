"""The item model of one card: its rows in words and figures, what is typed over them, and what a drag carries."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QMimeData, QModelIndex

from app.session.controller import Controller
from app.session.drops import Cargo
from models.errors import BadInput
from models.item import Item
from models.numbers import show
from models.party import Party
from models.units import POUNDS
from rulesets import editing
from rulesets.ledger.facts import Where
from rulesets.ledger.fields import Column
from ui.board.contents import CardData
from ui.board.rows import CardRow
from ui.itemviews import mime
from ui.itemviews.item_look import ESTIMATE, PRICE, VALUE, ItemLook, headings, item_facts
from ui.itemviews.row_model import EDIT_ROLE, Index, RowModel
from ui.style.theme import px
from ui.widgets.row_editor import Cell


class CardModel(RowModel[CardRow]):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._columns: list[Column] = []

    def show_card(self, data: CardData) -> None:
        if not self.rows or self.rows[0].sheet != data.rows[0].sheet:
            self._columns = data.columns
            self.show_headings(headings(data.columns, self._controller.units))
        if data.rows != self.rows:
            self.show(data.rows)

    def look(self, row: CardRow) -> ItemLook:
        return row.look

    def cell(self, row: CardRow, column: int) -> str:
        texts = (row.item.title if row.item else row.title, *row.look.figures)
        return texts[column] if column < len(texts) else ""

    def describe(self, row: CardRow) -> str:
        units, look, item = self._controller.units, row.look, row.item
        parts = [self.cell(row, 0)]
        for at, (amount, column) in enumerate(zip(row.amounts, self._columns, strict=False)):
            about = "about " if self.cell(row, at + 1).endswith(ESTIMATE) else ""
            if amount or column is not VALUE:
                parts.append(("worth " if column is VALUE else "") + about + units.amount(amount, column.unit))
        if item:
            found = self._controller.party.find(item.id) if look.depth > 0 else None
            parts += [f"in {bag.name}" for bag in reversed(found.inside[-look.depth :])] if found else []
            parts += [] if look.folded is None else ["closed" if look.folded else "open"]
            parts += [*(row.load if look.depth < 0 or look.alarm or not item.contents else ()), *_states(item)]
        return ", ".join(filter(None, [*parts, f"warning: {look.note}" if look.alarm else look.note]))

    def explain(self, row: CardRow) -> str:
        controller = self._controller
        found = controller.party.find(row.item.id) if row.item else None
        if found is None:
            return ""
        item, verdict = found.item, controller.judge[found.spot.carrier]
        reach = verdict.reach(item, Where(found.spot.place, found.inside))
        lines = [item.title, *item_facts(item, controller.ruleset, controller.units), ", ".join(_states(item))]
        notes = ", ".join(filter(None, (row.owner, *row.load, *(note for note in row.notes if note != row.alarm))))
        return "\n".join(filter(None, (*lines, row.alarm, notes, f"To reach: {reach.words}" if reach else "")))

    # Dragging.

    def mimeTypes(self) -> list[str]:
        return [mime.ITEMS]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        items = (self.rows[index.row()].item for index in indexes)
        return mime.pack(Cargo.of(self._controller.party, [item.id for item in items if item]))

    # Editing.

    def data(self, index: Index, role: int = 0) -> Any:
        if role == EDIT_ROLE and index.isValid() and (item := self.rows[index.row()].item):
            return next(cell.text for cell in self.cells(item) if cell.key == self.headings[index.column()].key)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = EDIT_ROLE) -> bool:
        item = self.rows[index.row()].item if index.isValid() and role == EDIT_ROLE else None
        return item is not None and self.change(item, {self.headings[index.column()].key: str(value)})

    def _typed_columns(self) -> dict[str, Column]:
        """Weight is asked for under every ruleset, since the others' sizes are estimated from it."""
        shown = (VALUE if column is PRICE else column for column in self._columns)
        return {column.key: column for column in (Column("weight", "Weight", POUNDS, "weight"), *shown)}

    def cells(self, item: Item) -> list[Cell]:
        """What can be typed over. The figures are those of one unit."""
        units, ruleset = self._controller.units, self._controller.ruleset
        cells = [Cell("name", "Name", item.name)]
        if item.stacks:
            cells.append(Cell("quantity", "Quantity", str(item.quantity), px(36), "×"))
        for key, column in self._typed_columns().items():
            own, unit = item.value if column is VALUE else ruleset.nominal(item, column), units.name(column.unit)
            # A weight that nobody knows starts blank, so that typing 0 is an answer.
            text = "" if key == "weight" and item.unread and not own else units.editable(own, column.unit)
            cells.append(Cell(key, f"{column.title} of one, in {unit}", text, px(36), unit))
        return cells

    def change(self, item: Item, texts: dict[str, str]) -> bool:
        """Makes several cells of a row one undo step."""
        columns, units = (
            {"quantity": Column("quantity", "Quantity", "", "quantity"), **self._typed_columns()},
            self._controller.units,
        )

        def edit(party: Party) -> Party:
            changes: dict[str, Any] = {key: text for key, text in texts.items() if text.strip()}
            for key in texts.keys() & columns.keys():
                try:
                    changes[key] = units.read(texts[key], columns[key].unit) if key in changes else None
                except BadInput as error:
                    raise BadInput(f"{columns[key].title}: {error}") from None
            return editing.change_item(party, item.id, changes)

        return self._controller.attempt(f"Edit {item.name}", edit)


def _states(item: Item) -> list[str]:
    """What the marks say."""
    states = (
        item.uses and f"{show(item.uses.left)} of {show(item.uses.most)} uses left",
        item.pinned and "pinned",
        (item.notes or item.gm_notes) and "has notes",
        item.secret and "has a secret",
    )
    return [state for state in states if isinstance(state, str) and state]
