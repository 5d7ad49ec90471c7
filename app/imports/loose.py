"""Sources that people write as they please, sheets and notes and lists, read into a party."""

from collections.abc import Iterator, Sequence

from app.imports import cells, evidence, outline
from app.imports.builder import Builder
from app.imports.imported import LIST, TABLE, Imported
from app.imports.layout import Choices, Layout, chosen, find_tables, measures_for
from app.imports.markdown import Block, Note
from app.imports.outline import Piece
from app.imports.purses import read_purse
from app.imports.rows import NOWHERE, Line, Notice, Position, Reading, SourceRow, coin_row, left_out
from app.imports.sheets import Sheet
from app.imports.tables import read_table
from models import progress
from models.carrier import USUAL_PLACES, Carrier
from models.party import Party
from models.units import POUNDS, counted


def read_note(note: Note, name: str, builder: Builder, choices: Choices) -> Imported:
    """A sheet or a plain list is a note of one block."""
    notices, pieces = list(note.notices), list[Piece]()
    for block in progress.each(note.blocks, "Reading"):
        for piece in _pieces(block, builder, choices, alone=len(note.blocks) == 1):
            if piece.reading.rows or piece.layout:
                pieces.append(piece)
            else:
                # It may still state the total of the rest.
                notices += piece.reading.notices
                if piece.reading.totals and pieces:
                    count = len(pieces[-1].reading.rows)
                    pieces[-1].reading.totals += [one._replace(spans=((0, count),)) for one in piece.reading.totals]
                elif piece.reading.totals:
                    pieces.append(piece)
    parts, _ = outline.choose(pieces, builder, choices.parts)
    tables = [(not part.taken, piece.layout) for piece, part in zip(pieces, parts, strict=True) if piece.layout]
    lead = min(tables, key=lambda pair: pair[0])[1] if tables else None
    if lead and (choices.columns or choices.unit):
        pieces = [_corrected(piece, lead, builder, choices) for piece in pieces]
        lead = chosen(lead, choices, builder)
    parts, dropped = outline.choose(pieces, builder, choices.parts)
    taken = [
        piece
        for piece, part in zip(pieces, parts, strict=True)
        if part.taken or not (piece.reading.rows or piece.layout)
    ]
    # One character's table is still theirs when the other's is left out.
    usual = zip(pieces, parts, outline.choose(pieces, builder, {})[0], strict=True) if choices.parts else ()
    unticked = [piece for piece, part, would_be in usual if would_be.taken and not part.taken]
    readings = [*(piece.reading for piece in taken), _front_matter(note.front_matter, builder)]
    notices += [
        *dropped,
        *outline.apply_headings([*taken, *unticked], builder),
        *evidence.settle(readings[:-1], builder),
    ]
    notices += [*_borrowed(taken, builder), *(notice for reading in readings for notice in reading.notices)]
    rows = outline.by_carrier(readings, builder)
    party = Party(name=name).evolve(carriers=tuple(_carriers(rows, name, builder)))
    sized = next((row.size_key for reading in readings for row in reading.rows if row.size_key), None)
    party = party.evolve(ruleset=sized[0]) if sized else party
    return Imported(
        TABLE if lead else LIST, party, notices, any(rows), lead, parts=parts if len(parts) > 1 or dropped else ()
    )


def _pieces(block: Block, builder: Builder, choices: Choices, *, alone: bool) -> Iterator[Piece]:
    if not isinstance(sheet := block.content, Sheet):
        if numbers := [line.number for line in sheet if line.text.strip()]:
            from app.imports import typed

            yield Piece(Position("Line", numbers[0], numbers[-1]), block.headings, typed.read_list(sheet, builder))
        return
    layouts = find_tables(sheet, builder, choices.header if alone else None)
    for at, row in enumerate(sheet.rows[: max(0, layouts[0].header - 1)]):
        if text := " ".join(row).strip():
            builder.notices.append(left_out(sheet.position(at), text, "it is above the header"))
    for layout in layouts:
        where = sheet.position(max(0, layout.header - 1), layout.body.stop - 1)
        if purse := _purse(layout, builder):
            yield Piece(where, block.headings, purse)
            continue
        yield Piece(where, block.headings, read_table(layout, builder, choices), layout)


def _corrected(piece: Piece, lead: Layout, builder: Builder, choices: Choices) -> Piece:
    """Chosen columns are for the first table and those like it; a chosen unit is for all."""
    if piece.layout is None:
        return piece
    alike = (piece.layout.titles, piece.layout.span) == (lead.titles, lead.span)
    layout = chosen(piece.layout, choices if alike else choices._replace(columns=None), builder)
    return piece._replace(reading=read_table(layout, builder, choices), layout=layout)


def _purse(layout: Layout, builder: Builder) -> Reading | None:
    """A table with a column for each coin, and one row."""
    sheet, measures = layout.sheet, measures_for(layout, builder)
    filled = [
        at
        for at, row in enumerate(sheet.rows[max(0, layout.header - 1) : layout.body.stop][:5])
        if "".join(row).strip()
    ]
    if len(filled) != 2:
        return None
    first, second = (at + max(0, layout.header - 1) for at in filled)
    pairs = [(title, cell) for title, cell in zip(sheet.rows[first], sheet.rows[second], strict=False) if title.strip()]
    rows = [coin_row(sheet.position(second), coin, 0) for title, _ in pairs if (coin := measures.coin(title))]
    if not 1 < len(rows) == len(pairs):
        return None
    for row, (_, cell) in zip(rows, pairs, strict=True):
        row.quantity = row.read("quantity", cells.count, cell) or 0
    rows = [row for row in rows if row.quantity or row.unread]
    return Reading(rows, list(rows))


def _front_matter(lines: Sequence[Line], builder: Builder) -> Reading:
    """Only its coins are gear."""
    reading = Reading()
    for line in lines:
        reading.top += read_purse(line.text.strip(), Position("Line", line.number), builder) or ()
    if lines:
        where = Position("Line", 1, lines[-1].number + 1)
        reading.notices.append(left_out(where, "", "front matter" + (", but for its coins" if reading.top else "")))
    return reading


def _borrowed(pieces: Sequence[Piece], builder: Builder) -> Iterator[Notice]:
    """Says which rows of a table have the catalogue's weight."""
    known, unknown = 0, 0
    for piece in pieces:
        for row in piece.reading.rows if piece.layout else ():
            if row.size_key and row.size is None and not piece.reading.weighed:
                yield Notice(row.where, row.name, "it has no size, so it takes the ruleset’s usual one")
            if row.weight is not None or (row.size_key and not piece.reading.weighed):
                continue
            usual = builder.usual(row.name, "weight")
            if piece.reading.weighed and usual:
                yield Notice(
                    row.where,
                    row.name,
                    f"it has no weight, so it takes the catalogue’s {builder.units.amount(usual, POUNDS)}",
                )
            elif not piece.reading.weighed:
                known, unknown = known + (usual is not None), unknown + (usual is None)
    if known or unknown:
        said = f"There is no weight column: the catalogue gives the weight of {counted(known, 'row')}"
        yield Notice(NOWHERE, "", said + (f", and has none for {unknown:,}" if unknown else ""))


def _carriers(rows: dict[str, list[SourceRow]], source_name: str, builder: Builder) -> Iterator[Carrier]:
    spare = next(
        name for name in (source_name, *(f"Unassigned {at}" for at in range(len(rows) + 1))) if name not in rows
    )
    for name, some in progress.each(rows.items(), "Looking up the gear"):
        # A mule or a cart is what the catalogue says.
        if name and (entry := builder.catalogue.find(name)) and entry.carrier:
            carrier = Carrier(name=name, kind=entry.carrier.kind).evolve(
                stats=entry.carrier.stats, weight=entry.carrier.weight
            )
            for row in some if carrier.kind != "character" else ():
                row.place = row.place if row.place in USUAL_PLACES[carrier.kind] else "rig"
        else:
            on_a_body = name or any(row.place != "rig" for row in some)
            carrier = Carrier(name=name or spare, kind="character" if on_a_body else "stash")
        yield carrier.evolve(**builder.places(some))
