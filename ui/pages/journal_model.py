"""The journal as rows, the latest entry first: one for each event, note and session mark."""

import re
from collections.abc import Container, Iterator
from itertools import chain, islice, pairwise, zip_longest
from typing import NamedTuple

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from app.session.controller import Controller
from app.trade.journal_index import JournalIndex
from app.trade.reading import Filter, Share, sentence, shares_in
from models.journal import Entry, Event, direction
from ui.itemviews.row_model import Index, RowModel
from ui.style import paint, theme
from ui.style.theme import px

_MOST_EVENTS, _FIRST_ROWS, _MARGIN = 6, 200, 10


class JournalRow(NamedTuple):
    entry: Entry
    # A line of the entry's title.
    title: str
    # An event, a split's total, or the number of further events that a click would show.
    part: Event | Share | int | None
    first: bool

    @property
    def key(self) -> int:
        return id(self)


def _columns(width: int) -> tuple[int, int, int]:
    """In a row so wide: where the title begins, its room beside events, and its room in a note."""
    start = _MARGIN + theme.small().width("0000-00-00 00:00") + 12
    room = width - start - _MARGIN
    return start, room * 36 // 100 - 10, room - px(20)


def _wrapped(text: str, room: int) -> list[str]:
    width, room = theme.body().width, max(room, px(60))
    if len(text) < 300 and width(text) <= room:
        return [text]
    lines, letters = [""], room // width("W")
    for word in text.split():
        for piece in [word] if len(word) < 300 and width(word) <= room else re.findall(f".{{1,{letters}}}", word):
            if lines[-1] and width(f"{lines[-1]} {piece}") > room:
                lines.append("")
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return lines


def _parts(events: tuple[Event, ...], *, whole: bool) -> list[Event | int]:
    """The cash comes first, and none of it is folded away."""
    cash, goods = [one for one in events if not one.thing], [one for one in events if one.thing]
    if len(goods) <= _MOST_EVENTS or whole:
        return [*cash, *goods]
    goods.sort(key=lambda event: -event.value)
    return [*cash, *goods[:3], len(goods) - 3]


def rows_of(index: JournalIndex, wanted: Filter, opened: Container[str], width: int) -> Iterator[JournalRow]:
    """A session's mark stands above its entries, and is left out if a filter leaves none of them."""
    entries, (_, beside, alone) = index.entries, _columns(width)

    def rows_in(positions: range) -> Iterator[JournalRow]:
        for entry in map(entries.__getitem__, index.candidates(wanted.words, wanted.person, positions)):
            if (events := wanted.events(entry)) is not None:
                titles = _wrapped(entry.heading, beside if events else alone)
                parts: list[Event | Share | int] = [
                    *shares_in(entry, events),
                    *_parts(events, whole=entry.id in opened),
                ]
                for at, (title, part) in enumerate(zip_longest(titles, parts)):
                    yield JournalRow(entry, title or "", part, not at)

    marked = False
    for end, mark in pairwise([len(entries), *reversed(index.marks), -1]):
        rows = rows_in(range(end - 1, mark, -1))
        first = list(islice(rows, 1))
        if mark >= 0 and (first or not any(wanted)):
            marked = True
            yield JournalRow(entries[mark], entries[mark].title, None, True)
        elif first and marked:
            yield JournalRow(Entry(kind="session"), "Before the first session", None, True)
        yield from chain(first, rows)


class JournalLook(NamedTuple):
    kind: str
    first: bool
    when: str
    title: str
    told: str = ""
    amount: str = ""
    tone: theme.Tone = "muted"
    icon: str = ""

    def paint(self, painter: QPainter, rect: QRect) -> None:
        colors, body, small, row = theme.colors(), theme.body(), theme.small(), rect.adjusted(_MARGIN, 0, -_MARGIN, 0)
        if self.kind == "session":
            paint.box(painter, rect.adjusted(4, 1, -4, -1), paint.faded(colors.accent, 0.14))
            taken = paint.text(painter, row, self.when, small, colors.muted, paint.RIGHT)
            paint.text(painter, row.adjusted(0, 0, -taken - 10, 0), self.title, theme.strong(), colors.text)
            return
        if self.first:
            painter.fillRect(row.left(), rect.top() + 1, row.width(), 1, paint.faded(colors.line, 0.7))
        paint.text(painter, row, self.when, small, colors.muted)
        start, beside, _ = _columns(rect.width())
        row.setLeft(rect.left() + start)
        if self.kind == "note":
            if self.icon:
                paint.icon(painter, row.left(), row, self.icon, colors.accent, px(14))
            paint.text(painter, row.adjusted(px(20), 0, 0, 0), self.title, body, colors.text)
            return
        taken = paint.text(painter, row, self.amount, body, colors.named(self.tone), paint.RIGHT)
        paint.text(painter, QRect(row.left(), row.top(), beside, row.height()), self.title, body, colors.text)
        color = {"more": colors.accent, "share": colors.text}.get(self.kind, colors.muted)
        paint.text(painter, row.adjusted(beside + 10, 0, -taken - 10, 0), self.told, body, color)


class JournalModel(RowModel[JournalRow]):
    """Rows are made as they are scrolled to, so that a long journal costs no more than a short one."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        # Those whose money is being followed.
        self.ours: set[str] = set()
        self.as_party = True
        self._coming: Iterator[JournalRow] | None = None

    def begin(self, rows: Iterator[JournalRow], reach: int) -> None:
        """Makes the first of them, to some way past the row `reach`."""
        self._coming = rows
        self.replace(self._next(reach + _FIRST_ROWS))

    def _next(self, count: int | None) -> list[JournalRow]:
        rows = list(islice(self._coming or (), count))
        if len(rows) != count:
            self._coming = None
        return rows

    def canFetchMore(self, parent: Index) -> bool:
        return self._coming is not None and not parent.isValid()

    def fetchMore(self, parent: Index) -> None:
        self.fetch(min(len(self.rows), 10 * _FIRST_ROWS))

    def fetch(self, count: int | None = None) -> None:
        """So many more rows, or all that are left."""
        if rows := self._next(count):
            self.append(rows)

    def look(self, row: JournalRow) -> JournalLook:
        entry, title, event, first = row
        when, money = entry.minute if first else "", self._controller.units.money
        if isinstance(event, int):
            return JournalLook("more", first, "", title, f"Show {event} more")
        if isinstance(event, Share):
            return JournalLook("share", first, when, title, event.text(money))
        if event is None:
            kind = entry.kind if entry.events or entry.kind == "session" else "note"
            return JournalLook(kind, first, when, title, icon=("eye-off" if entry.private else "sticky-note") * first)
        look = JournalLook(entry.kind, first, when, title, sentence(event, money))
        if not (way := direction(event, self.ours, as_party=self.as_party)):
            return look
        if way < 0:
            return look._replace(amount=money.text(-event.value), tone="heavy")
        return look._replace(amount=f"+{money.text(event.value)}", tone="fine")

    def describe(self, row: JournalRow) -> str:
        entry, look = row.entry, self.look(row)
        return ", ".join(
            filter(None, [entry.minute, entry.heading[:2000], look.told, "private to the GM" * entry.private])
        )
