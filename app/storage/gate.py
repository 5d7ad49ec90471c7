"""The one gate: an edit's result passes the checks that a file passes on opening, for all that the edit touched."""

from operator import itemgetter
from typing import Any

from app.library import settings
from app.storage import files, party_file
from models import links, progress
from models.carrier import PLACES
from models.categories import MAY_HOLD
from models.changes import Diff, diff
from models.errors import BadInput
from models.frozen import Frozen
from models.item import Item
from models.journal import MOST_ENTRIES
from models.party import MOST_ROWS, Party
from models.setting import Setting
from models.syntax import to_json
from rulesets.checking import FactChecker, validate

# More than the id, the indent and the punctuation around any one row's keys.
_BYTES_AROUND_A_ROW = 300


def check(before: Party, after: Party) -> Diff:
    """What the edit did. Raises BadInput unless `after` would save and reopen equal, given that `before` does."""
    change, facts = diff(before, after), FactChecker()
    touched = [new for _, new in change.carriers.values() if new]
    grown = 0
    if own := change.fields.keys() - {"loadouts", "journal"}:
        grown += _check_fields(after, facts, *(set(Party.FIELDS) - own))
        settings.check(after)
    if "journal" in change.fields:
        grown += _check_entries(before, after)
    for loadout in change.fields.get("loadouts", ()):
        if not any(loadout is known for known in before.loadouts):
            grown += _check_fields(loadout, facts) + len(loadout.placements) * _BYTES_AROUND_A_ROW
    altered = [*change.joined, *(after.by_id[key] for key in change.altered_carriers)]
    for carrier in altered:
        grown += _check_fields(carrier, facts, *PLACES)
    passed: dict[object, int] = {}
    for key, (old, new) in progress.each(change.rows.items(), "Checking"):
        if new and (old is None or old.item is not new.item):
            if old is None:
                grown += _check_fields(new.item, facts, "contents")
            elif names := change.rewritten[key]:
                grown += _check_row(new.item, names, facts, passed)
            if new.item.contents and (new.item.category not in MAY_HOLD or new.item.quantity != 1):
                raise BadInput(f"{new.item.title} cannot hold things")
    if altered or change.order is not None or len(after.by_id) != len(after.carriers):
        links.check_roster(after)
    links.check_gear(after, after.carriers if change.left else touched)
    links.check_loadouts(after)
    _check_ids(after, change)
    _check_room(before, after, grown)
    return change


def check_journal(before: Party, after: Party) -> None:
    """For parties that differ in nothing else."""
    _check_room(before, after, _check_entries(before, after))


def _check_entries(before: Party, after: Party) -> int:
    if len(after.journal) > MOST_ENTRIES:
        raise BadInput(f"The journal holds {MOST_ENTRIES:,} entries at most: fold the old ones")
    return sum(_check_fields(entry, FactChecker()) for entry in after.journal.since(before.journal))


def _check_fields(part: Frozen, facts: FactChecker, *lists: str) -> int:
    """Checks all but its `lists`, whose entries get their own turn. Gives the most bytes that it adds to the file."""
    given: dict[str, Any] = {key: value for key, value in part.given().items() if key not in lists}
    if "id" in part.FIELDS:
        given["id"] = vars(part)["id"]
    read = validate(type(part), _plain(given), facts)
    for name in part.FIELDS:
        if name not in lists and getattr(read, name) != getattr(part, name):
            raise BadInput(f"{name}: {str(getattr(part, name))[:60]} would not be read back as it is")
    return len(to_json(_plain(given)).encode(errors="replace")) + _BYTES_AROUND_A_ROW


def _check_row(item: Item, names: tuple[str, ...], facts: FactChecker, passed: dict[object, int]) -> int:
    """Of a row that has passed before, only what has changed is checked, and each such change only once."""
    # The first two are checked against each other.
    names = ("category", "quantity", *names)
    values = itemgetter(*names)(vars(item))
    if (key := (names, repr(values))) not in passed:
        passed[key] = _check_fields(Item(name="Row").evolve(**dict(zip(names, values, strict=True))), facts, "contents")
    return passed[key]


def _plain(value: Any) -> Any:
    """Without models, which pydantic would take on trust."""
    if isinstance(value, Frozen):
        value = value.stored() if isinstance(value, Setting) else value.given()
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _check_ids(party: Party, change: Diff) -> None:
    """An id can only have come to stand twice on a row that the edit brought to a carrier."""
    pairs = change.carriers.values()
    arrived = {key for old, new in pairs if new and old for key in new.index.keys() - old.index.keys()}
    arrived.update(key for carrier in change.joined for key in (carrier.id, *carrier.index))
    if arrived:
        found = sum(len(carrier.index.keys() & arrived) + (carrier.id in arrived) for carrier in party.carriers)
        if found > len(arrived):
            raise BadInput("two things would have the same id")


def _check_room(before: Party, after: Party, grown: int) -> None:
    """The file's size is measured only when a running bound on it comes near the limit."""
    if after.row_count > MOST_ROWS or len(after.carriers) > MOST_ROWS:
        raise BadInput(f"A party holds {MOST_ROWS:,} rows at most")
    size = before.memo.get("bytes", files.MOST_BYTES) + grown
    if size >= files.MOST_BYTES and (size := len(party_file.dumps(after).encode())) > files.MOST_BYTES:
        raise BadInput("The party would be past the limit of 32 MB")
    after.memo["bytes"] = size
