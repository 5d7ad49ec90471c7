"""Items on the clipboard and in a drag: whole for another Haversack window, and as plain text for anything else."""

import os
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QMimeData

from app.session.drops import Cargo
from app.storage import party_file
from models import syntax
from models.edits.secrets import all_as_known
from models.errors import BadInput
from models.item import Item
from models.numbers import spell
from models.party import Party
from rulesets.checking import validate

ITEMS = "application/x-haversack-items"
# The id of a carrier in the party, and the name of one in the catalogue.
CARRIER = "application/x-haversack-carrier"
READY_MADE = "application/x-haversack-ready-made"
# Whole carriers, as a party file.
CARRIERS = "application/x-haversack-carriers"
_PROCESS = os.urandom(8).hex()


def _origin(cargo: Cargo) -> str:
    """Tells these very rows from their twins, ids and all, in another window on a copy of the party."""
    return f"{_PROCESS} {[id(item) for item in cargo.items]}"


def pack(cargo: Cargo, party: Party | None = None) -> QMimeData:
    """With `party`, the plain text leaves out what its hidden carriers have, unless that is all there is."""
    data = QMimeData()
    data.setData(ITEMS, syntax.to_json({"origin": _origin(cargo), "ids": cargo.ids, "items": cargo.items}).encode())
    hidden = {key for one in party.carriers if one.hidden for key in one.index} if party else ()
    known = [item for item in cargo.items if item.id not in hidden]
    data.setText("\n".join(_lines(all_as_known(known or cargo.items), "")))
    return data


def pack_carriers(band: Party) -> QMimeData:
    """With no plain text, since they keep their secrets."""
    return naming(CARRIERS, party_file.dumps(band))


def unpack_carriers(data: QMimeData) -> Party | None:
    try:
        return party_file.loads(named(data, CARRIERS)) if data.hasFormat(CARRIERS) else None
    except BadInput:
        return None


def naming(kind: str, name: str) -> QMimeData:
    data = QMimeData()
    data.setData(kind, name.encode())
    return data


def named(data: QMimeData, kind: str) -> str:
    return bytes(data.data(kind).data()).decode(errors="replace")


def _lines(items: Iterable[Item], indent: str) -> Iterator[str]:
    for item in items:
        count, each = ("", "") if item.quantity == 1 else (f"{item.quantity}x ", " each")
        yield f"{indent}{count}{item.name}" + (f" ({spell(item.weight)} lb{each})" if item.weight else "")
        yield from _lines(item.contents, indent + "  ")


def unpack(data: QMimeData, party: Party | None = None) -> Cargo | None:
    """With `party`, items that are its own come as ids, and can be moved."""
    if not data.hasFormat(ITEMS):
        return None
    try:
        sent = syntax.parse_json(bytes(data.data(ITEMS).data()))
        if (
            party
            and sent["ids"]
            and all(map(party.find, sent["ids"]))
            and _origin(own := Cargo.of(party, sent["ids"])) == sent["origin"]
        ):
            return own
        return Cargo(tuple(validate(Item, item) for item in sent["items"]))
    except (BadInput, KeyError, TypeError):
        return None
