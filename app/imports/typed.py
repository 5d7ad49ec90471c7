"""Lists as people type them in a note, a chat or the quick-add box: "3x torch", "Anvil, 50 lbs"."""

import re
from collections.abc import Sequence
from contextlib import suppress

from app.imports import words
from app.imports.builder import Builder
from app.imports.cells import NUMBER
from app.imports.purses import read_purse
from app.imports.rows import (
    Line,
    Notice,
    Position,
    Reading,
    SourceRow,
    Total,
    holder_category,
    is_gone,
    is_total,
    left_out,
    lines_of,
    plain_text,
)
from app.imports.things import caseless, figures_in, names_things, read_figure, read_line, split_count
from app.library.catalogue import Catalogue
from app.library.names import fold
from models import progress
from models.carrier import Place
from models.errors import BadInput
from models.item import Item
from models.party import MOST_ROWS
from models.units import Units
from rulesets import editing

_BULLET = caseless(r"^(?:[•◦▪▫‣·●○■□☐☑✓→]+ ?|[-*+–—>]+ |[-*](?=[^\W\d])|\d{1,6}[.)] |\[[ x]?\] ?)+")
_EMPTY_FIELD = caseless(r"\w [-–—]$|: (?:none|nothing|empty|n/a)(?:$|[.;])")
_SUMMED_HEADING = re.compile(r"([^()]+) \(\d[^()]*\)")
_WORDED = re.compile(r"\w")
# Words, and what follows from the first digit on.
_FIGURE_LINE = re.compile(r"(\D*[^\d :=~–—-])[ :=~–—-]*((?:\d.*)?)")


def parse_list(text: str, catalogue: Catalogue, units: Units = Units(), *, sized: bool = False) -> list[Item]:  # noqa: B008
    """Fresh items. What cannot be read is marked on its item; only passing a limit raises BadInput."""
    builder = Builder(catalogue, units)
    builder.all_sized = sized
    made = [(row, item) for row in read_list(lines_of(text), builder).top for item in builder.items(row)]
    return [editing.weightless(item) if row.weight == 0 and not item.unread else item for row, item in made]


def read_list(lines: Sequence[Line], builder: Builder) -> Reading:
    """What is indented under a container goes inside it."""
    reading = Reading()
    # The containers that are still open, each with the indent that a line must pass to go inside.
    holders: list[tuple[float, SourceRow]] = []
    place: Place = "rig"
    section, since = 0, 0
    # Under a heading such as "Spells:", and whether any line has been left out for it.
    aside = skipped = False
    # A line alone, as in quick add, is always meant as a thing.
    several = len(lines) > 1
    for number, raw, prose in progress.each(lines, "Reading"):
        line = " ".join(plain_text(raw).replace("**", "").split())
        if not _WORDED.search(line):
            aside = aside and not skipped
            holders = [pair for pair in holders if pair[0] % 1 == 0]
            continue
        where, indent = Position("Line", number), len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))
        heading = line.endswith(":") or (line[0] == "#" and line.lstrip("#")[:1] == " ")
        body, end = _BULLET.sub("", line).lstrip("# ").rstrip(": "), len(reading.rows)
        figure = _FIGURE_LINE.fullmatch(body[:200])
        if figure and is_total(figure[1]):
            spans = ((0, end), (since, end), (section, end)) if end else ((0, MOST_ROWS),)
            reading.totals += _totals(where, figure[1], figure[2], spans, builder)
            reading.notices.append(left_out(where, body, "a total"))
            since = end
            continue
        if several and (why := _why_no_thing(line, body, figure)):
            reading.notices.append(left_out(where, body, why))
            continue
        if several and (heading or body == line) and (summed := _SUMMED_HEADING.fullmatch(body)):
            body = summed[1] if fold(summed[1]) in words.SECTIONS and not builder.match(summed[1]) else body
            heading |= body == summed[1]
        heading |= several and body == line and fold(body) in words.SECTIONS
        while holders and indent - heading / 2 <= holders[-1][0]:
            holders.pop()
        label, colon, rest = body.partition(": ")
        other = (heading or bool(colon)) and several and fold(label.partition("(")[0]) in words.NOT_GEAR
        aside, skipped = (other, False) if heading else (aside, aside)
        if aside or other:
            reading.notices.append(left_out(where, body, "its heading is not one for gear"))
            continue
        inline = bool(colon) and _heads_its_line(label, rest, builder)
        purse = read_purse(body, where, builder)
        labelled = colon and (fold(label) in words.SECTIONS or builder.measures.coin(label))
        if purse is None and labelled and not builder.holds(label):
            purse = read_purse(rest, where, builder)
        if purse is not None:
            (holders[-1][1].contents if holders else reading.top).extend(purse)
            reading.rows += purse
            reading.notices += [] if purse else [left_out(where, body, "it counts no coins")]
            continue
        rows = read_line(label if inline else body, where, builder)
        inside = (read_purse(rest, where, builder) or read_line(rest, where, builder)) if inline else []
        if prose and not (heading or inline or any(builder.is_gear(row) for row in rows)):
            reading.notices.append(left_out(where, body, "it names no gear that is known, and is in no list"))
            continue
        last = rows[-1]
        title, holds = fold(label if inline else body) if heading or inline else "", builder.holds(last.name)
        bare = not holds and last.weight is None and last.quantity == 1
        if (heading or inline) and (bare or title in words.SECTIONS):
            here, rows, section = words.PLACES.get(title, place if inline else "rig"), inside, end
            place = place if inline else here
            if title not in words.PLACES:
                reading.notices.append(Notice(where, label if inline else body, "taken as a heading"))
        else:
            last.contents += inside
            here = place
        for row in rows:
            row.place = here
        (holders[-1][1].contents if holders else reading.top).extend(rows)
        reading.rows += [*rows, *last.contents]
        if rows and rows[-1] is last and holds:
            # "Backpack:" also takes the lines level with it, up to a blank line or the next heading.
            holders.append((indent - heading / 2, last))
            last.likely = (holder_category(last.name) or "gear") if heading else "gear"
    for what in ("weight", "value"):
        reading.assumed += [(what, notice) for notice in _by_habit(reading.rows, what)]
    return reading


def _why_no_thing(line: str, body: str, figure: re.Match[str] | None) -> str:
    """`body` is the line without its bullet."""
    if figure and figure[2] and words.STATS.issuperset(fold(figure[1]).split() or [""]):
        return "a figure, and no thing"
    if (":" in line or line[-1] in "-–—") and _EMPTY_FIELD.search(line):
        return "it lists nothing"
    return "it is no longer had" if is_gone(body) else ""


def _heads_its_line(label: str, rest: str, builder: Builder) -> bool:
    """ "Worn: helmet", "Sack: 2 daggers", "Ranged: javelin"."""
    if fold(label) in words.SECTIONS or builder.holds(label):
        return names_things(rest, builder)
    return (
        label.isalpha() and not builder.match(label) and builder.match(split_count(rest[:200], builder)[1]) is not None
    )


def _by_habit(rows: list[SourceRow], what: str) -> list[Notice]:
    """A figure that may be for each or for all is taken as most of the others on the list are written."""
    doubted = [row for row in rows if what in row.doubted]
    told = [what in row.lots for row in rows if row.quantity > 1 and getattr(row, what) and what not in row.doubted]
    said = f"the {what} is taken as for each; add “total” if it is not"
    if sum(told) > max(1, len(told) / 2):
        said = f"the {what} is taken as for all of them, as on the other lines; add “each” if it is not"
        for row in doubted:
            row.lots[what] = row.doubted[what]
    return [Notice(row.where, row.name, said) for row in doubted]


def _totals(
    where: Position, label: str, text: str, spans: tuple[tuple[int, int], ...], builder: Builder
) -> list[Total]:
    """ "Total: 43.5 / 150 lb" states a weight, and "Total: 9 lb, 20 gp" a value too."""
    text = re.sub(rf" ?(?:/|of) ?{NUMBER}", "", text) if re.search(r"/ ?\d\d|of \d", text) else text
    figures = {
        "weight" if found["weight"] else "value": found
        for found in reversed(list(figures_in(builder.measures).finditer(text)))
    }
    texts = {what: found[what] for what, found in figures.items()}
    if not texts and (bare := re.match(NUMBER, text)):
        what = (
            "size"
            if re.search("(?i)bulk|slot", label + text)
            else "value"
            if re.search("(?i)value|cost", label)
            else "weight"
        )
        texts = {what: bare[0]}
    found = []
    for what, cell in texts.items():
        with suppress(BadInput):
            if stated := read_figure(what, cell, builder):
                found.append(Total(where, label.strip(" :"), what, stated, spans))
    return found
