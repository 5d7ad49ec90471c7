"""A row of a card, as plain facts. Its look is made from those alone, and only if it comes into sight."""

from typing import NamedTuple

from models.carrier import Spot
from models.item import Item
from models.numbers import Exact, show
from models.units import Units
from rulesets.ledger.fields import Column
from rulesets.ledger.ledger import AnyRuleset
from ui.itemviews.item_look import ESTIMATE, NOTHING, PRICE, VALUE, ItemLook
from ui.style.gear_icons import gear_icon

# An item's id; or a place or hand, in a tuple so that no id can be mistaken for it.
Key = str | tuple[str]


class Sheet(NamedTuple):
    """What all the rows of a board have in common."""

    ruleset: AnyRuleset
    units: Units
    columns: list[Column]
    # Whether the last column is money.
    priced: bool
    # Whether it is a shop that never runs out.
    endless: bool


class CardRow(NamedTuple):
    """The first row of a card is its heading: a place, or the container itself."""

    key: Key
    item: Item | None
    title: str
    # The list that the item is in.
    spot: Spot
    sheet: Sheet
    # One for each column, contents and all.
    amounts: tuple[Exact, ...]
    # -1 for a heading.
    depth: int
    dim: bool
    notes: tuple[str, ...] = ()
    # What is wrong with it.
    alarm: str = ""
    # "Jen's", where that is not what one would assume.
    owner: str = ""
    estimated: bool = False
    # Whether its contents are hidden; None if it has none to hide.
    folded: bool | None = None
    # For a container: how full it is, and "12 of 30 lb" for each of its limits.
    fill: float | None = None
    load: tuple[str, ...] = ()
    # For a place: how many rows lie directly in it.
    size: int = 0

    @property
    def look(self) -> ItemLook:
        if (item := self.item) is None:
            # A single row is its own total.
            figures = _figures(self) if self.size > 1 and PRICE not in self.sheet.columns else ()
            priced, filled = self.sheet.priced, bool(self.size)
            return ItemLook(self.spot.place, self.title, figures, priced, -1, dim=self.dim, special=filled)
        known: tuple[CardRow, ItemLook] | None = item.memo.get("look")
        if known is None or known[0] != self:
            known = item.memo["look"] = self, _look(self, item)
        return known[1]


def _uses_mark(item: Item) -> str:
    if not item.uses:
        return ""
    left, most = show(item.uses.left), show(item.uses.most)
    # Two thirds of one use must not read 2/3/1.
    return f" {left}/{most}" if "/" not in left else f" {left} left" if most == "1" else f" {left} of {most}"


def _look(row: CardRow, item: Item) -> ItemLook:
    marks = {"pin": item.pinned, "sticky-note": item.notes or item.gm_notes, "eye-off": item.secret, "user": row.owner}
    number = "" if row.sheet.endless else item.count_mark.lstrip()
    notes = (row.owner, *(row.load if row.depth >= 0 and item.contents else ()), *row.notes)
    return ItemLook(
        gear_icon(item.name, item.category),
        item.name,
        _figures(row),
        row.sheet.priced,
        row.depth,
        number + _uses_mark(item),
        tuple([mark for mark, has in marks.items() if has]),
        row.alarm or ", ".join(filter(None, notes)),
        bool(row.alarm),
        row.dim,
        row.folded,
        row.spot.place == "dropped",
        row.depth < 0,
        row.fill,
    )


def _figures(row: CardRow) -> tuple[str, ...]:
    units, figures = row.sheet.units, []
    for amount, column in zip(row.amounts, row.sheet.columns, strict=True):
        # What will be asked is not rounded.
        words = units.amount if column is PRICE else units.figure
        figures.append(words(amount, column.unit) + ESTIMATE * _is_estimate(row, column) if amount else NOTHING)
    return tuple(figures)


def _is_estimate(row: CardRow, column: Column) -> bool:
    if row.item is None or row.depth < 0:
        return False
    if column.key == VALUE.key:
        return VALUE.key in row.item.estimated
    return row.estimated and row.sheet.ruleset.is_estimate(row.item, column)
