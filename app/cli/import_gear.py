"""`haversack import`: a party from a table, a note, a typed list or another tool's character."""

import argparse
import codecs
import sys
from pathlib import Path

from app import DONE, UNMET
from app.cli.arguments import add_output, add_ruleset, catalogue_of, under
from app.imports import cells, columns, landing, words
from app.imports.imported import LIST, TABLE, Imported
from app.imports.layout import Choices, Layout
from app.imports.rows import clean_title
from app.imports.source import Source
from app.library.names import fold
from app.storage import files, party_file
from models.carrier import KINDS
from models.errors import BadInput
from models.party import Party
from models.units import Units, listed
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.explain import problem_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "a table, workbook, note or list; a Foundry, D&D Beyond, Pathbuilder or GCS character; or a party"
    parser.add_argument("source", metavar="SOURCE", type=Path, help=about)
    add_output(parser)
    add_ruleset(parser)
    parser.add_argument("--sheet", help="the workbook's sheet, by name or number")
    parser.add_argument(
        "--columns",
        metavar="ROLE=COLUMN,…",
        help=f"such as name=Item,weight=C,value=none; a column is a header, letter or number; "
        f"roles: {', '.join(columns.ROLES)}",
    )
    parser.add_argument("--header", metavar="ROW", type=int, help="the header's row, or 0 if there is none")
    parser.add_argument("--unit", type=_unit, choices=list(cells.POUNDS_IN), help="of weights that name none")
    parser.add_argument("--weights", choices=("each", "stack"), help="whether they are for one unit or for the row")
    parser.add_argument("--parts", metavar="N,…", help="the tables, lists or carriers to take, by number or name")
    parser.add_argument("--decimal", choices=("point", "comma"), help="the decimal mark")
    parser.add_argument("--as", dest="form", choices=(TABLE, LIST), help="how to read plain text")
    parser.add_argument("--encoding", type=_encoding, help="of text, where the guess is wrong")
    parser.add_argument("--kind", choices=KINDS, help="put all the gear on one carrier of this kind")
    parser.add_argument("--name", type=clean_title, help="put all the gear on one carrier of this name")


def _unit(text: str) -> str:
    return words.WEIGHTS.get(text.lower(), text)


def _encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name.replace("-sig", "")
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no encoding “{name}”") from None


def run(options: argparse.Namespace) -> int:
    source, meant_for = Source(options.source), under(Party(), options.ruleset)
    if files.same(options.output, options.source):
        raise BadInput(f"{options.output}: is the source itself; name another file to write")
    catalogue = catalogue_of(meant_for)

    def read(choices: Choices) -> Imported:
        return source.read(catalogue, choices, registry.units(meant_for), meant_for if options.ruleset else None)

    marks: dict[str, cells.Mark] = {"point": ".", "comma": ","}
    form = options.form or (TABLE if options.columns else None)
    stacks = options.weights and options.weights == "stack"
    choices = Choices(
        options.sheet, None, options.header, options.unit, marks.get(options.decimal), form, options.encoding, stacks
    )
    imported = read(choices)
    if options.parts:
        imported = read(choices := choices._replace(parts=_parts(options.parts, imported)))
    if options.columns:
        if imported.layout is None:
            raise BadInput(f"{options.source}: has no columns to choose")
        imported = read(choices._replace(columns=_columns(options.columns, imported.layout)))
    if cause := imported.why_empty:
        for remark in imported.remarks()[:20]:
            print(remark, file=sys.stderr)
        hint = "; see --parts" if imported.parts else "; see --columns and --header" if imported.layout else ""
        raise BadInput(f"{options.source}: {cause}{hint}")
    party = under(imported.party, options.ruleset)
    if (options.kind or options.name) and party.carriers:
        party = landing.as_one(party, options.name or party.carriers[0].name, options.kind or party.carriers[0].kind)
    party, suits = landing.armored(Party(), party, imported)
    party_file.save(party, options.output)
    _report(imported, options.output, registry.units(party))
    if suits:
        print(f"  Taken as worn: {listed([one.name for one in suits], 3)}")
    illegal = [verdict for verdict in Judge(party).all() if not verdict.legal]
    for verdict in illegal:
        print(f"  ! {verdict.carrier.name}: {problem_text(verdict.problems[0], registry.units(party))}")
    return UNMET if illegal else DONE


def _parts(text: str, imported: Imported) -> dict[int, bool]:
    known = {fold(part.title.rpartition(" (")[0] or part.title): at for at, part in enumerate(imported.parts, 1)}
    known |= {fold(part.title): at for at, part in enumerate(imported.parts, 1)}
    known |= {str(at): at for at in range(1, max(1, len(imported.parts)) + 1)}
    if wrong := next((one for one in text.split(",") if fold(one) not in known), None):
        raise BadInput(f"--parts: there is no part “{wrong}” (there are {_listed(imported) or 'none'})")
    return dict.fromkeys(known.values(), False) | {known[fold(one)]: True for one in text.split(",") if one}


def _listed(imported: Imported) -> str:
    parts = enumerate(imported.parts[:30], 1)
    return "; ".join(f"{at} {part.title}{'' if part.taken else ', left out'}" for at, part in parts)


def _columns(text: str, layout: Layout) -> dict[str, int | None]:
    known: dict[str, int | None] = {"none": None, "": None}
    for at in range(len(layout.titles)):
        known |= {str(at + 1): at, columns.letter(at).lower(): at}
    known |= {fold(title) or title: at for at, title in reversed(list(enumerate(layout.titles)))}
    chosen = {}
    for pair in text.split(","):
        role, equals, column = (part.strip() for part in pair.partition("="))
        if not equals or role.lower() not in columns.ROLES:
            raise BadInput(f"--columns: “{pair}” should be ROLE=COLUMN, with one of {', '.join(columns.ROLES)}")
        if (key := fold(column) or column) not in known:
            raise BadInput(f"--columns: there is no column “{column}” (there are {', '.join(layout.titles)})")
        chosen[role.lower()] = known[key]
    return chosen


def _report(imported: Imported, output: Path, units: Units) -> None:
    doubts = imported.doubts
    for doubt in doubts[:20]:
        print(doubt, file=sys.stderr)
    print(f"Wrote {output}: {imported.summary(units)}")
    if layout := imported.layout:
        print(f"Columns: {layout.describe()}" + f"; weights with no unit are in {layout.unit}" * layout.has("weight"))
    if imported.parts:
        print(f"Parts: {_listed(imported)}")
    for remark in imported.remarks()[min(20, len(doubts)) :]:
        print(remark, file=sys.stderr)
