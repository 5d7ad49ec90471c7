"""Someone leaves the party: they take what is theirs, and nothing that is another's."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from app.placing import Piece, place
from models.carrier import Carrier
from models.edits import moves, roster
from models.item import PARTY
from models.numbers import Exact, total
from models.party import Party


def _held_by_others(party: Party, owner: Carrier) -> list[str]:
    """The rows that are marked as this one's on other carriers and in stashes, as far as it could know of them."""
    holders = (one for one in party.carriers if one is not owner and one.hidden <= owner.hidden and not one.shop)
    rows = (row for one in holders for row in one.index.values() if row.item.owner == owner.id)
    return [row.item.id for row in rows if row.item.quantity and row.spot.place != "dropped"]


def _given(party: Party, ids: Sequence[str], taker_id: str) -> Party:
    party, items = moves.take(party, ids)
    return place(party, taker_id, [Piece(item, "pack") for item in items])


def _returned(party: Party, bearer: Carrier, leaving: Container[str]) -> Party:
    """To its owner, and the party's to a beast or cart if there is one. Inner rows go first, out of their bags."""
    staying = [one for one in party.company(bearer.group) if one.id not in leaving and one.hidden <= bearer.hidden]
    common = min(staying, key=lambda one: (one.kind == "character", one.kind == "vehicle" and not one.on), default=None)
    for row in reversed(bearer.index.values()):
        owner = common if row.item.owner == PARTY else party.by_id.get(row.item.owner or "")
        if owner and owner.id not in leaving and owner.hidden <= bearer.hidden and row.spot.place != "dropped":
            # What is the bearer's own stays with them, even out of a borrowed bag.
            if own := [one.id for one in party.locate(row.item.id).item.contents]:
                party = moves.move(party, own, row.spot)
            party = _given(party, [row.item.id], owner.id)
    return party


def settled_up(party: Party, carrier_id: str) -> Party:
    """With all that is this character's in their own bags, and nothing else."""
    if due := _held_by_others(party, party.by_id[carrier_id]):
        party = _given(party, due, carrier_id)
    return _returned(party, party.by_id[carrier_id], {carrier_id})


class Parting(NamedTuple):
    party: Party
    handed_back: bool
    # The worth of what was theirs and stays with others, and the debts that go with them.
    forfeited: Exact
    owing: Exact


def remove(party: Party, carriers: Sequence[Carrier]) -> Parting:
    """The party's characters first return what they carry for others. What others hold for them is then the party's."""
    leaving, after = {one.id for one in carriers}, party
    ours = [one for one in carriers if one.kind == "character" and party.is_ours(one)]
    for one in ours:
        after = _returned(after, one, leaving)
    handed_back, rows = after is not party, [after.locate(key) for one in ours for key in _held_by_others(after, one)]
    held = [row.item for row in rows if row.spot.carrier not in leaving]
    after = moves.replace(after, *(item.evolve(owner=PARTY) for item in held))
    forfeited = total((item.value, item.quantity) for item in held)
    owing = total((debt.amount, 1) for one in ours for debt in one.debts)
    return Parting(roster.remove(after, *leaving), handed_back, forfeited, owing)
