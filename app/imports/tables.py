"""One table as people keep it, with titles, gaps, headings and totals, read into rows of gear."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from app.imports import cells, columns, evidence, words
from app.imports.builder import FAR_HEAVIER, Builder
from app.imports.columns import FIGURE_ROLES
from app.imports.layout import Choices, Layout, is_repeated, measures_for
from app.imports.purses import read_purse
from app.imports.rows import (
    FIGURES,
    NOWHERE,
    TOO_MANY,
    Notice,
    Reading,
    SourceRow,
    Total,
    coin_row,
    is_gone,
    is_total,
    left_out,
    says_gone,
    struck_out,
)
from app.imports.sizes import size_key
from app.library.names import fold
from models import progress
from models.errors import BadInput
from models.numbers import Exact
from models.party import MOST_ROWS

_NESTED = re.compile(r"(?:(?:[↳└├╰→>]|->)[─-]* *)+(?=\w)")
_GEAR, _TOTAL, _HEADING = "gear", "total", "heading"


@dataclass(slots=True)
class _Line:
    kind: str
    row: SourceRow
    text: str
    # Whether it is set off as a heading would be.
    marked: bool = False
    # How many arrows stand before its name.
    depth: int = 0


def read_table(layout: Layout, builder: Builder, choices: Choices) -> Reading:
    if "name" not in layout.columns:
        return Reading()
    rows, span = layout.sheet.rows, layout.span
    filled = [at for at in layout.body if "".join(rows[at][span.start : span.stop]).strip()]
    if len(filled) > MOST_ROWS + 1:
        raise BadInput(TOO_MANY)
    reader = _Reader(layout, builder, choices.decimal)
    struck = (at for at, column in layout.sheet.struck if at in layout.body and column in span)
    for at in progress.each(sorted({*filled, *struck}), "Reading"):
        reader.add(at)
    reading = reader.finish()
    for what in FIGURES:
        if what in layout.columns and not words.EACH.intersection(columns.title_words(layout.title(what))):
            evidence.weigh_stacks(reading, what, builder, choices.stacks if what != "value" else None)
    evidence.check_scale(reading, builder)
    return reading


class _Reader:
    def __init__(self, layout: Layout, builder: Builder, decimal: cells.Mark | None) -> None:
        self._layout, self._builder, self._sheet = layout, builder, layout.sheet
        self._header = layout.sheet.rows[layout.header - 1] if layout.header else []
        self._measures = measures = measures_for(layout, builder)
        self._marks = self._find_marks(decimal)
        self._reading = Reading(weighed=layout.has("weight"))
        self._lines: list[_Line] = []
        self._strange_kinds: dict[str, None] = {}
        self._has_figures = not layout.columns.keys().isdisjoint(FIGURE_ROLES)
        self._in_coins = layout.unit == "cn" and not layout.has("size")
        self._size_key = None
        if layout.has("size") or self._in_coins:
            self._size_key = size_key("coins" if self._in_coins else layout.title("size"), builder)
        coin = columns.unit_in(layout.title("value"), measures.coins) or "coin"
        readers: dict[str, tuple[Callable[..., Exact | None], tuple[Any, ...]]] = {
            "weight": (measures.weight, (layout.unit,)),
            "value": (measures.price, (coin,)),
            "size": (cells.size, ()),
        }
        self._readers = {
            what: one for what, one in readers.items() if layout.has(what) and (what != "size" or self._size_key)
        }

    def _find_marks(self, chosen: cells.Mark | None) -> dict[str, cells.Mark]:
        layout = self._layout
        texts = {role: set(layout.cells(at)) for role, at in layout.columns.items() if role in FIGURE_ROLES}
        overall = cells.decimal_mark(cell for column in texts.values() for cell in column)
        marks: dict[str, cells.Mark] = {}
        for role, column in texts.items():
            mark = chosen or cells.decimal_mark(column)
            if mark == "?" and "weight" in role:
                metric = layout.unit == "kg" or any("kg" in cell.lower() for cell in column)
                mark = overall if overall != "?" or metric or layout.sheet.separator == ";" else "."
            elif mark == "?":
                # Nobody counts or prices to three decimals.
                mark = "." if any(re.search(r"\d,\d{3}", cell) for cell in column) or overall == "?" else overall
            marks[role] = mark
        return marks

    def add(self, at: int) -> None:
        layout, whole, where = self._layout, self._sheet.rows[at], self._sheet.position(at)
        raw, notices = whole[layout.span.start : layout.span.stop], self._reading.notices
        cell = {role: whole[column].strip() for role, column in layout.columns.items() if column < len(whole)}
        name, text, key = cell.get("name", ""), " ".join(raw), (at, layout.columns["name"])
        if key in self._sheet.struck:
            return notices.append(struck_out(where, self._sheet.struck[key]))
        if not re.search(r"\w", text):
            return None
        if name.lower() == layout.titles[key[1]].lower() and is_repeated(whole, self._header):
            return notices.append(left_out(where, text, "the header again"))
        depth = 0
        if nested := _NESTED.match(name):
            depth, name = len(nested[0].split()), name[nested.end() :]
        row = SourceRow(where, name, notes=cell.get("notes", ""), size_key=self._size_key)
        label, _, sum_given = (name or next(one for one in raw if one.strip())).partition(":")
        if is_total(label):
            self._read_figures(row, cell | ({"weight": sum_given} if sum_given.strip() else {}), raw)
            return self._lines.append(_Line(_TOTAL, row, label))
        if not name and not any(re.search(r"\d", cell.get(role, "")) for role in FIGURE_ROLES):
            return notices.append(left_out(where, text, "it has no name or figures"))
        if is_gone(name) or any(says_gone(cell[role]) for role in ("notes", "place", "carrier") if cell.get(role)):
            return notices.append(left_out(where, text, "it is no longer had"))
        self._read_figures(row, cell)
        self._read_words(row, cell, whole)
        counted = bool(cell.get("quantity"))
        strong = key in self._sheet.strong
        marked = not counted and self._has_figures and (strong or _is_set_off(name))
        if not name:
            bare = not any(text for role, text in cell.items() if role not in (*FIGURE_ROLES, "unit"))
            return self._lines.append(_Line(_GEAR, row, text, marked=bare))
        if self._has_figures and not any(re.search(r"\w", cell.get(role, "")) for role in FIGURE_ROLES):
            alone, known = sum(1 for one in raw if one.strip()) == 1, self._builder.match(name)
            on_top = alone and not (self._lines or self._header or known)
            # In doubt it is an item, and so is marked.
            if on_top or (marked and (alone or strong or not known)):
                return self._lines.append(_Line(_HEADING, row, name))
        return self._lines.append(_Line(_GEAR, row, name, marked and not depth, depth))

    def _read_figures(self, row: SourceRow, cell: dict[str, str], spare: list[str] | None = None) -> None:
        if text := cell.get("quantity"):
            quantity = row.read("quantity", cells.count, text, self._marks["quantity"], instead=1)
            # A dash among counts means that the thing is not counted, not that there is none.
            row.quantity = quantity if quantity or (quantity == 0 and re.search(r"\w", text)) else 1
        for what, (reader, unit) in self._readers.items():
            one, lot = cell.get(what), cell.get(summed := f"total-{what}")
            # In a row of totals, the sum is in the column of sums.
            role = summed if lot and (spare or not one) else what
            if not (text := cell.get(role, "")):
                continue
            if what == "weight" and cell.get("unit") and text[-1].isnumeric():
                text += " " + cell["unit"]
            figure = row.read(what, reader, text, *unit, self._marks.get(role, "."))
            setattr(row, what, figure)
            if role == summed or "total" in text:
                row.lots[what] = row.quantity
            elif lot and figure is not None:
                with suppress(BadInput):
                    self._check_line(row, what, reader(lot, *unit, self._marks[summed]), lot)
            elif row.quantity > 1 and figure and "ea" not in text:
                row.doubted[what] = row.quantity
        if self._in_coins and row.weight is not None and self._size_key:
            row.size = row.read("size", cells.storable, row.weight / cells.POUNDS_IN["cn"])
            row.lots |= {"size": row.lots["weight"]} if "weight" in row.lots else {}

    def _check_line(self, row: SourceRow, what: str, stated: Exact | None, text: str) -> None:
        if stated is not None and not evidence.agrees(float(getattr(row, what) * row.quantity), stated):
            said = f"its total {cells.quoted(text)} is not its quantity times its {what}, and is not used"
            self._reading.notices.append(Notice(row.where, row.name, said))

    def _read_words(self, row: SourceRow, cell: dict[str, str], raw: list[str]) -> None:
        if separator := self._sheet.separator:
            if self._header and "".join(raw[len(self._header) :]).strip():
                row.unread.append("it has more cells than the header, so they may have slipped")
            if "\n" in row.name and separator in row.name:
                row.unread.append('a stray quotation mark (") seems to have joined several rows')
        if (text := cell.get("category")) and (category := words.CATEGORIES.get(fold(text), "gear")) != "gear":
            row.category = category
        elif text and (likely := words.kind_of(text)):
            row.likely = likely
        elif text and not self._builder.match(row.name):
            self._strange_kinds[text] = None
        if (text := cell.get("worn")) and (fold(text) in words.YES or text in "✓✔☑✅"):
            row.place = "worn"
        row.owner, row.kept_in = cell.get("carrier", ""), cell.get("place", "")

    def finish(self) -> Reading:
        """Tells headings and totals from gear, by their sums where their looks do not say."""
        reading, lines = self._reading, self._lines
        what = next((what for what in ("weight", "size", "value") if what in self._readers), "weight")
        self._find_nameless_totals(what)
        self._find_subtotals(what)
        place, start, since, heading = "", 0, 0, None
        bags: list[SourceRow] = []
        for line in (*lines, None):
            end = len(reading.rows)
            if line and line.kind == _GEAR:
                if place and not line.row.kept_in:
                    line.row.kept_in, line.row.under_heading = place, True
                reading.rows += (gear := self._as_gear(line.row))
                del bags[line.depth :]
                (bags[-1].contents if bags else reading.top).extend(gear)
                bags += gear[-1:]
                continue
            if heading and end > start:
                self._add_totals(heading, ((start, end),), local=True)
            heading, bags = None, []
            if line and line.kind == _HEADING:
                title = line.text.strip("#-=: ")
                is_place = fold(title) in words.PLACES or self._builder.holds(title)
                place, start, heading = title if is_place else "", end, line
                reading.notices.append(Notice(line.row.where, line.text, "taken as a heading"))
            elif line:
                spans = ((0, end), (since, end), (start, end)) if end else ((0, MOST_ROWS),)
                self._add_totals(line, spans)
                reading.notices.append(left_out(line.row.where, line.text, "a total"))
                since = end
        self._fill_owners()
        self._name_unused()
        return reading

    def _add_totals(self, line: _Line, spans: tuple[tuple[int, int], ...], *, local: bool = False) -> None:
        for what in self._readers:
            if stated := getattr(line.row, what):
                self._reading.totals.append(Total(line.row.where, line.text, what, stated, spans, local))

    def _as_gear(self, row: SourceRow) -> list[SourceRow]:
        self._builder.unbundle(row)
        match = self._builder.match(row.name)
        # An abbreviation means what it does in the table's language.
        may_be_coin = match.entry.category == "coin" if match else len(row.name) == 2
        coin = self._measures.coin(row.name) or self._measures.coin(row.name.partition("(")[0]) if may_be_coin else None
        if coin and row.weight is None and row.value is None:
            if row.unread:
                self._reading.notices.append(left_out(row.where, row.name, f"its {row.unread[0]}"))
            purse = [] if row.unread else [coin_row(row.where, coin, row.quantity)]
        elif coin and row.quantity == 1 and (row.weight or 0) > FAR_HEAVIER * coin.weight and row.value != coin.value:
            # One row for all the money, whose notes may count it.
            purse = read_purse(row.notes, row.where, self._builder) or [row]
            row.category, row.value, count = "treasure", row.value or 0, sum(one.quantity for one in purse)
            for one in purse:
                one.weight, one.lots["weight"] = row.weight, count
        else:
            if coin and len(row.name) == 2 and row.value in (None, coin.value, coin.value * row.quantity):
                row.name = coin.name
            return [row]
        for one in purse:
            one.owner, one.kept_in, one.under_heading = row.owner, row.kept_in, row.under_heading
        return purse

    def _find_nameless_totals(self, what: str) -> None:
        """A row of bare figures is a total if it adds up; or, at the end, if it is no less than any row above."""
        count, heaviest, sums = 0, 0.0, (0.0, 0.0)
        for line in self._lines if any(not line.row.name for line in self._lines) else ():
            stated = getattr(line.row, what)
            if line.kind == _GEAR and line.marked and not line.row.name and count > 1:
                last = line is self._lines[-1] and (stated is None or heaviest <= stated)
                if last or (stated and any(evidence.agrees(one, stated) for one in sums)):
                    line.kind, count, heaviest, sums = _TOTAL, 0, 0.0, (0.0, 0.0)
            elif line.kind == _GEAR:
                each, lot = evidence.sums([line.row], what)
                count, heaviest, sums = count + 1, max(heaviest, stated or 0), (sums[0] + each, sums[1] + lot)

    def _find_subtotals(self, what: str) -> None:
        """A heading may carry the sum of the rows below it."""
        lines = [line for line in self._lines if line.kind != _TOTAL]
        marks = [at for at, line in enumerate(lines) if line.kind == _HEADING or (line.marked and line.row.name)]
        groups = [
            (lines[at], [line.row for line in lines[at + 1 : end]])
            for at, end in zip(marks, [*marks[1:], len(lines)], strict=False)
        ]
        adding_up = [
            (stated := getattr(line.row, what))
            and any(evidence.agrees(one, stated) for one in evidence.sums(rows, what))
            for line, rows in groups
        ]
        # Where some add up, the others that look the same are headings whose sums are out of date.
        habit = any(adds and len(rows) > 1 for adds, (_, rows) in zip(adding_up, groups, strict=True))
        for adds, (line, rows) in zip(adding_up, groups, strict=True):
            section = fold(line.text) in words.SECTIONS
            known = not section and self._builder.match(line.text)
            if rows and ((adds and habit) or (not known and (habit or section))):
                line.kind = _HEADING
        stated = [getattr(line.row, what) for line in self._lines if line.kind == _TOTAL]
        heads = evidence.unmarked_subtotals([line.row for line in lines], what, stated)
        unmarked = [lines[at] for at in heads if not lines[at].marked]
        # Small whole numbers, such as slots, add up like this by chance.
        chance = any(line.row.quantity != 1 or self._is_a_thing(line.text) for line in unmarked)
        for at in heads if set(heads) >= set(marks) and not chance else ():
            lines[at].kind = _HEADING

    def _is_a_thing(self, name: str) -> bool:
        """A heading may be called after a container, but after nothing else that the catalogue has."""
        known = self._builder.match(name) is not None
        return known and not self._builder.holds(name) and fold(name) not in (*words.SECTIONS, *words.CATEGORIES)

    def _fill_owners(self) -> None:
        """An owner who is named once, on top of their rows, has those rows."""
        rows = self._reading.rows
        named = [row.owner for row in rows if row.owner]
        if rows and rows[0].owner and len(named) < len(rows) and len(set(named)) == len(named):
            for above, row in pairwise(rows):
                row.owner = row.owner or above.owner
            self._reading.notices.append(
                Notice(NOWHERE, "", "A row that names no carrier is given to the one above it")
            )

    def _name_unused(self) -> None:
        layout, notices = self._layout, self._reading.notices
        used = {at for role, at in layout.columns.items() if self._size_key or not role.endswith("size")}
        if unused := [at for at in layout.span[:200] if at not in used and any(map(str.strip, layout.cells(at)))]:
            titles = ", ".join(cells.quoted(layout.titles[at]) for at in unused)
            where = self._sheet.position(layout.header - 1) if layout.header and self._sheet.lines else NOWHERE
            notices.append(Notice(where, "", f"{'Columns' if len(unused) > 1 else 'Column'} not used: {titles}"))
        if kinds := list(self._strange_kinds):
            named = ", ".join(map(cells.quoted, kinds[:8])) + ", …" * (len(kinds) > 8)
            notices.append(Notice(NOWHERE, "", f"Not known as a category, and so taken as gear: {named}"))
        if not layout.sure:
            cause = "The header has no word that is known" if layout.header else "No header was found"
            notices.append(Notice(NOWHERE, "", f"{cause}, so the columns are a guess", grave=True))


def _is_set_off(name: str) -> bool:
    shouted = len(name) > 3 and name.isupper()
    return shouted or name.startswith(("#", "--", "==")) or name.endswith(":") or fold(name) in words.SECTIONS
