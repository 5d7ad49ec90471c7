"""The party file: JSON with one item to a line, so that it reads and diffs well."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from app.library import settings
from app.storage import files, migrations, references
from app.storage.migrations import FORMAT
from models import links
from models.carrier import PLACES
from models.errors import BadInput
from models.frozen import Frozen
from models.ids import seeded_ids
from models.item import DEEPEST, Item
from models.journal import Entry, Journal
from models.party import MOST_ROWS, Party
from models.setting import Setting
from models.syntax import TOO_DEEP, parse_json, to_json
from rulesets.checking import validate

SUFFIX = ".haversack"
_OTHER_SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods", ".pdf", ".md", ".txt")
_LISTS = frozenset({*PLACES, "contents", "carriers", "loadouts", "placements"})
_LAST = ("journey", "setting", "journal", "merged", "handed_out")


def load(path: Path) -> Party:
    data = files.read(path)
    try:
        return loads(data)
    except BadInput as error:
        backup = files.beside(path, ".bak")
        if path.suffix.lower() in _OTHER_SUFFIXES:
            raise BadInput(f"{path}: is not a party file; import it instead") from None
        hint = f" (the version before it is {backup.name})" if files.exists(backup) else ""
        raise BadInput(f"{path}: {error}{hint}") from None


def save(party: Party, path: Path, *, backup: bool = True) -> None:
    if path.suffix.lower() in _OTHER_SUFFIXES:
        raise BadInput(f"{path}: a party file ends in {SUFFIX}; export writes the other formats")
    data = dumps(party).encode()
    if len(data) > files.MOST_BYTES or party.row_count > MOST_ROWS:
        raise BadInput(f"{path}: cannot be saved: the party is past the limit of 32 MB or {MOST_ROWS:,} rows")
    if backup and os.path.isfile(path):  # noqa: PTH113
        _keep_older_format(path)
    files.write(path, data, backup=backup)


def _keep_older_format(path: Path) -> None:
    """An older release cannot open what is saved now, and the usual backup lasts for only one save."""
    with suppress(BadInput, RecursionError, OSError):
        data = files.read(path)
        document = None if data.startswith(b'{"format": %d,' % FORMAT) else parse_json(data)
        version = migrations.version_of(document) if isinstance(document, dict) and "format" in document else FORMAT
        if version < FORMAT and not files.exists(copy := files.beside(path, f".format-{version}")):
            files.copy(path, copy)


def loads(data: bytes | str) -> Party:
    """The same party gives the same ids each time, even those that it leaves out."""
    try:
        with _collector_paused():
            document = parse_json(data)
            with seeded_ids(document):
                party = from_document(document)
            # Or the collector's first search would go over all of it.
            del document
    except RecursionError:
        raise BadInput(TOO_DEEP) from None
    # For the gate: no less than it would take to save, with the ids and traits that it may have gained.
    party.memo["bytes"] = 4 * len(data) + 500 * party.row_count
    return party


def from_document(document: object) -> Party:
    """The party in parsed JSON of any format, which is changed on the way."""
    if not isinstance(document, dict) or "format" not in document:
        raise BadInput("is not a party file: it has no “format” key")
    version = migrations.version_of(document)
    del document["format"]
    check_size(document.get("carriers"))
    migrations.upgrade_party(document, version)
    references.resolve(document)
    # Built first, a row's checks serve within the party's too; else they are built twice.
    Item.model_rebuild()
    party: Party = validate(Party, document)
    settings.check(party)
    links.check_roster(party)
    links.check_gear(party, party.carriers)
    return party


@contextmanager
def _collector_paused() -> Iterator[None]:
    """It would go over the growing party again and again, and find nothing to free."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def check_size(entries: object) -> None:
    """Refuses too many rows or too deep a nest before any time goes into checking them."""
    rows = 0
    level = [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    if len(level) > MOST_ROWS:
        raise BadInput(f"has more than {MOST_ROWS:,} carriers")
    for depth in range(DEEPEST + 2):
        lists = (entry.get(key) for entry in level for key in (("contents",) if depth else PLACES))
        level = [entry for items in lists if isinstance(items, list) for entry in items if isinstance(entry, dict)]
        if (rows := rows + len(level)) > MOST_ROWS:
            raise BadInput(f"has more than {MOST_ROWS:,} rows")
    if level:
        raise BadInput(f"“{level[0].get('name')}” is more than {DEEPEST} containers deep")


def dumps(party: Party) -> str:
    head = {"format": FORMAT, "name": party.name, "ruleset": party.ruleset}
    names = {carrier.id: carrier.name for carrier in party.carriers}
    fields = {**head, **party.given(), "carriers": party.carriers}
    tail = {key: _spread(fields.pop(key), "  ") for key in _LAST if key in fields}
    parts = [_block(fields, "", names)[:-1], *(f'  "{key}": {text}' for key, text in tail.items())]
    return ",\n".join(parts) + "}\n"


def _entry_line(entry: Entry) -> str:
    """Kept on the entry, since a long journal is written again with every save."""
    if "line" not in entry.memo:
        entry.memo["line"] = to_json(entry.stored())
    return str(entry.memo["line"])


def _spread(value: Any, indent: str) -> str:
    """A line for each key, and for each entry of a list."""
    if isinstance(value, Setting):
        value = value.stored()
    if isinstance(value, Journal):
        lines, brackets = list(map(_entry_line, value)), "[]"
    elif isinstance(value, dict):
        lines, brackets = [f"{to_json(key)}: {_spread(entry, indent + '  ')}" for key, entry in value.items()], "{}"
    elif isinstance(value, list | tuple):
        lines, brackets = list(map(to_json, value)), "[]"
    else:
        return to_json(value)
    return brackets[0] + ",".join(f"\n{indent}  {line}" for line in lines) + f"\n{indent}{brackets[1]}"


def _block(fields: dict[str, Any], indent: str, names: dict[str, str]) -> str:
    """The plain fields on one line, then each list with a line for every entry."""
    if _LISTS.isdisjoint(fields):
        return indent + to_json(fields)
    parts = [to_json({key: value for key, value in fields.items() if key not in _LISTS})[:-1]]
    parts += [
        f'{indent}  "{key}": {_rows(rows, indent + "  ", names)}' for key, rows in fields.items() if key in _LISTS
    ]
    return indent + ",\n".join(parts) + "}"


def _rows(rows: Iterable[Frozen], indent: str, names: dict[str, str]) -> str:
    lines = ",\n".join(_block(references.as_stored(row, names), indent + "  ", names) for row in rows)
    return f"[\n{lines}\n{indent}]" if lines else "[]"
