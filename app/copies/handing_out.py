"""A players' copy carries the party as it was handed out, so that whatever is done to it can be found later."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Collection
from hashlib import sha256
from typing import NamedTuple

from app.library import settings
from app.storage import files, party_file
from app.trade.purse import money_of
from models.changes import diff
from models.edits import roster
from models.edits.secrets import for_players
from models.errors import BadInput
from models.ids import new_id
from models.journal import Entry, Journal
from models.party import Party, Returned


class Return(NamedTuple):
    """A copy that has come back, with the GM's ids for its carriers."""

    # As it was handed out, or as it was when it was last merged.
    base: Party
    copy: Party
    # Those that the GM's journal has not had yet.
    entries: list[Entry]
    # What the party is to remember once it is merged.
    merged: tuple[Returned, ...]


def hand_out(party: Party, carrier_ids: Collection[str] | None = None) -> Party:
    """Naming a hidden carrier reveals it."""
    copy = for_players(party, carrier_ids or (), carrier_ids)
    # Roles tell of whom the players have yet to meet.
    copy = copy.evolve(setting=copy.setting.having(roles={}))
    # The name sets this copy apart from another of the same party.
    return copy.evolve(handed_out=_packed(copy, name=new_id()))


def _packed(party: Party, name: str = "") -> str:
    """Out of reach of a text editor's search and replace. Of the journal it needs only where that ended."""
    last = Journal([Entry(id=party.journal[-1].id)] if party.journal else ())
    bare = Party(name=name).evolve(carriers=party.carriers, loadouts=party.loadouts, journal=last)
    return b64encode(zlib.compress(party_file.dumps(bare).encode())).decode()


def _unpacked(text: str) -> Party:
    try:
        return party_file.loads(zlib.decompressobj().decompress(b64decode(text), files.MOST_BYTES))
    except (ValueError, zlib.error):
        raise BadInput("its record of how it was handed out is damaged, so its changes cannot be found") from None


def take_back(party: Party, copy: Party) -> Return:
    """One file may have gone to several players, and each may send theirs in more than once."""
    if not copy.handed_out:
        raise BadInput("is not a players' copy, so its changes cannot be found; import it instead")
    original, source = _unpacked(copy.handed_out), sha256(copy.handed_out.encode()).hexdigest()[:16]
    ids = _carrier_ids(party, original)
    entries, ended = list(copy.journal), original.journal[-1].id if original.journal else None
    own = entries[next((at + 1 for at, entry in enumerate(entries) if entry.id == ended), 0) :]
    made = {entry.id for entry in own}
    earlier = [one for one in party.merged if one.source == source]
    # The same player's has the same journal entries; without any, it is the one that differs least.
    if same := next((one for one in reversed(earlier) if not made.isdisjoint(one.entries)), None):
        if made < set(same.entries):
            return Return(copy, copy, [], party.merged)
        base = _unpacked(same.party)
    else:
        options = [*((one, _unpacked(one.party)) for one in reversed(earlier) if not one.entries), (None, original)]
        same, base = min(options, key=lambda option: _distance(option[1], copy))
    had = {*(entry.id for entry in party.journal), *(same.entries if same else ())}
    record = Returned(source=source, entries=tuple(entry.id for entry in own), party=_packed(copy))
    unchanged = not _distance(base, copy) and base.loadouts == copy.loadouts and made <= had
    merged = party.merged if unchanged else (*(one for one in party.merged if one is not same), record)
    # The GM may have renamed the coins meanwhile.
    base, copy = (settings.recoined(_under(one, ids), money_of(copy), money_of(party)) for one in (base, copy))
    return Return(base, copy, [entry for entry in own if entry.id not in had], merged)


def _distance(base: Party, copy: Party) -> int:
    change = diff(base, copy)
    return len(change.changes) + len(change.altered_carriers) + len(change.joined) + len(change.left)


def _carrier_ids(party: Party, original: Party) -> dict[str, str]:
    """A party file that was written by hand without ids gets new ones whenever it is changed, and goes by names."""
    if not original.carriers or not party.by_id.keys().isdisjoint(original.by_id):
        return {}
    ids = {one.id: party.by_name[one.name].id for one in original.carriers if one.name in party.by_name}
    if not ids:
        raise BadInput("is a copy of another party: none of its carriers is in this one")
    return ids


def _under(party: Party, ids: dict[str, str]) -> Party:
    if not ids:
        return party
    ids = {key: key for key in party.by_id} | ids
    return party.evolve(
        carriers=tuple(roster.relinked(one, ids).evolve(id=ids[one.id]) for one in party.carriers), loadouts=()
    )
