"""Reading our own CSV back, as a spreadsheet may have changed it."""

import re
from collections.abc import Sequence
from typing import Any

from app.exports.own_csv import DETAILS, GM_NOTES, HEADER, ROW, shown
from app.imports import cells, words
from app.imports.rows import NOWHERE, Notice, Position, SourceRow
from app.library.names import fold
from app.storage import party_file
from models import syntax
from models.carrier import PLACES
from models.errors import BadInput
from models.item import DEEPEST
from models.numbers import Exact, exact
from models.party import Party

# The byte-order mark, to a spreadsheet that has taken the file for Windows-1252.
_GARBLED_MARK = "ï»¿"


def header_row(rows: Sequence[Sequence[str]]) -> int | None:
    """Where our header is, if the table is ours."""
    return next((at for at, row in enumerate(rows[:30]) if fold(DETAILS) in map(fold, row)), None)


def has_gm_notes(rows: Sequence[Sequence[str]]) -> bool:
    return fold(GM_NOTES) in map(fold, rows[header_row(rows) or 0])


def from_rows(rows: Sequence[Sequence[str]]) -> tuple[Party, list[Notice]]:
    """The party in a table of ours. Cells that were edited in a spreadsheet win over the details."""
    start = header_row(rows) or 0
    titles = {fold(title): title for title in (*HEADER, GM_NOTES, ROW, DETAILS)}
    header = [titles.get(fold(cell.removeprefix(_GARBLED_MARK)), "") for cell in rows[start]]
    if missing := [title for title in HEADER if title not in header]:
        raise BadInput(f"row {start + 1}: the column “{missing[0]}” is missing")
    records = [
        (number, {title: cell.strip().removeprefix("'") for title, cell in zip(header, row, strict=False)})
        for number, row in enumerate(rows[start + 1 :], start + 2)
    ]
    reader = _Reader(cells.decimal_mark(one.get(key, "") for _, one in records for key in ("Weight (lb)", "Value")))
    if rows[start][0].startswith(_GARBLED_MARK):
        reader.notices.append(
            Notice(NOWHERE, "", "The CSV was not opened as UTF-8, so any accented letters are garbled")
        )
    for number, record in records:
        try:
            reader.add(Position("Row", number), dict.fromkeys(titles.values(), "") | record)
        except BadInput as error:
            raise BadInput(f"row {number}: {error}") from None
    return party_file.loads(syntax.to_json(reader.document())), reader.notices


def _details(text: str) -> dict[str, Any]:
    try:
        details = syntax.parse_json(text) if text else {}
    except BadInput as error:
        raise BadInput(f"“{DETAILS}” {error}") from None
    if not isinstance(details, dict) or not {*PLACES, "contents", "carriers"}.isdisjoint(details):
        raise BadInput(f"“{DETAILS}” is damaged")
    return details


def _rounds_to(figure: Exact, cell: Exact) -> bool:
    """Whether the cell could be the figure, as a spreadsheet has rounded it once or twice."""
    return max(cell - figure, figure - cell) * 10**9 <= max(1, figure) or any(
        cell == exact(f"{float(figure):.{digits}g}") for digits in range(6, 10)
    )


class _Reader:
    def __init__(self, mark: cells.Mark) -> None:
        self.notices: list[Notice] = []
        self._mark: cells.Mark = mark
        self._carriers: dict[str, dict[str, Any]] = {}
        self._pieces: list[tuple[int, str]] = []
        self._items: list[tuple[Position, dict[str, str], dict[str, Any]]] = []

    def add(self, where: Position, record: dict[str, str]) -> None:
        name = record["Carrier"]
        if record[DETAILS].startswith("party|"):
            self._pieces.append((cells.whole(cells.count(record[ROW]) or 0), record[DETAILS][6:-1]))
        elif record["Item"] and (name or record["Place"] or fold(record["Item"]) not in ("total", "totals")):
            self._items.append((where, record, self._item(where, record)))
        elif (name and fold(name) not in ("total", "totals")) or (name and record[DETAILS]):
            if record["Place"]:
                raise BadInput("the item has no name")
            self._carrier(name).update(self._texts(record, _details(record[DETAILS])))
        elif any(record.values()):
            self.notices.append(Notice(where, "", "left out, as it names no item or carrier"))

    def _carrier(self, name: str) -> dict[str, Any]:
        return self._carriers.setdefault(name, {"name": name})

    @staticmethod
    def _texts(record: dict[str, str], data: dict[str, Any]) -> dict[str, Any]:
        for title, key in (("Item", "name"), ("Notes", "notes"), (GM_NOTES, "gm_notes")):
            cell = record[title].replace("\r\n", "\n")
            if shown(str(data.get(key, ""))) != cell:
                data[key] = cell
        return data

    def _item(self, where: Position, record: dict[str, str]) -> dict[str, Any]:
        data, row = self._texts(record, _details(record[DETAILS])), SourceRow(where, record["Item"])
        data["category"] = words.CATEGORIES.get(fold(record["Category"]), record["Category"].lower() or "gear")
        quantity = row.read("quantity", cells.count, record["Quantity"], "," if self._mark == "," else ".", instead=1)
        weight = row.read("weight", cells.measures().weight, record["Weight (lb)"], "lb", self._mark)
        value = row.read("value", cells.measures().price, record["Value"], "coin", self._mark)
        if not record["Category"] and (coin := cells.measures().coin(row.name)) and value in (None, coin.value):
            data["category"], value = "coin", coin.value
        if weight is None:
            row.unread.append("no weight is given")
        for key, cell in (("quantity", 1 if quantity is None else quantity), ("weight", weight), ("value", value)):
            if key not in data or not (cell == exact(data[key]) or _rounds_to(exact(data[key]), cell or 0)):
                data[key] = cell or 0
        if row.unread:
            data["unread"] = "; ".join(row.unread)
            self.notices += [Notice(where, row.name, text, True) for text in row.unread]
        return data

    def document(self) -> dict[str, Any]:
        head = {"format": 1} | _details("".join(piece for _, piece in sorted(self._pieces)))
        holders: dict[tuple[str, str], dict[str, Any]] = {}
        for _, record, data in self._items:
            holders.setdefault((record["Carrier"], record["Item"]), data)
            holders[record["Carrier"], "#" + record[ROW].removesuffix(".0").replace(",", "")] = data
        parents: dict[int, dict[str, Any]] = {}
        for where, record, data in self._items:
            carrier, inside = self._carrier(record["Carrier"] or "Unassigned"), record["Inside"]
            key = numbered[0] if (numbered := re.search(r"#\d+$", inside)) else inside
            if inside and (holder := holders.get((record["Carrier"], key))):
                holder.setdefault("contents", []).append(data)
                parents[id(data)] = holder
                continue
            if inside:
                self.notices.append(Notice(where, record["Item"], f"its carrier has no {cells.quoted(inside)}"))
            if (place := words.PLACES.get(fold(record["Place"]) or "rig")) is None:
                places = ", ".join(PLACES)
                raise BadInput(
                    f"row {where.number}: the place {cells.quoted(record['Place'])} should be one of {places}"
                )
            carrier.setdefault(place, []).append(data)
        for where, _, data in self._items:
            for _ in range(DEEPEST + 1):
                if (data := parents.get(id(data), {})) == {}:
                    break
            else:
                raise BadInput(f"row {where.number}: it is inside itself, or more than {DEEPEST} containers deep")
        order = head.pop("order", None)
        ranks = {str(name): at for at, name in enumerate(order)} if isinstance(order, list) else {}
        return head | {"carriers": sorted(self._carriers.values(), key=lambda one: ranks.get(one["name"], len(ranks)))}
