"""What is asked: which rows may move, where they may go, and whose verdicts count."""

from collections.abc import Iterator
from typing import NamedTuple

from models.carrier import AT_HAND, Carrier, Located, Spot
from models.categories import PACKS
from models.errors import Refused
from models.item import Item
from models.ownership import is_personal
from models.party import Party
from rulesets import registry
from rulesets.ledger.facts import Where
from rulesets.ledger.ledger import AnyRuleset

# How unwillingly a person puts something there, other things being equal.
PACKED, LOOSE, TUCKED, HELD, SHEATHED, LEFT = 0, 2, 4, 12, 16, 32
# Added to those: a load is best on wheels, and better on a beast than on a person.
_BY_KIND = {"vehicle": 0, "animal": 1, "character": 4}
GROUND = ""


class Destination(NamedTuple):
    spot: Spot
    awkwardness: int


def site(spot: Spot) -> str:
    """The carrier's id, or GROUND."""
    return GROUND if spot.place == "dropped" else spot.carrier


class Wishes(NamedTuple):
    """What the user allows and rules out, whatever the question."""

    # Whether personal gear may change hands, or be left behind.
    all_gear: bool = False
    # The ids of rows to be pinned where they are.
    pinned: frozenset[str] = frozenset()
    # A row's id with a site to which it is not to go.
    declined: frozenset[tuple[str, str]] = frozenset()
    # Whether a vehicle with no team moves by itself, as a boat does.
    self_propelled: bool = False
    # Whether worn armor may be left behind, where nothing less would lighten its wearer enough.
    armor: bool = False


class Request(NamedTuple):
    party: Party
    rows: list[Located]
    targets: list[Destination]
    # The ids of the carriers who should end up legal, and at `level` or below.
    judged: list[str]
    wishes: Wishes = Wishes()
    # None asks for levels as low as they go.
    level: int | None = None
    # The stash whose rows are loot.
    stash: str | None = None
    # The vehicles that are going nowhere, and so are given nothing.
    parked: frozenset[str] = frozenset()

    def is_loot(self, row: Located) -> bool:
        return row.spot.carrier == self.stash

    def keeper(self, row: Located) -> str | None:
        """The id of the character whose personal gear this is, if it is anyone's."""
        owner = self.party.owner_of(row)
        return owner.id if owner and is_personal(self.party, row) else None

    def closed_to(self, row: Located) -> frozenset[str]:
        """The sites that the row may not go to. Personal gear stays with whoever has it, or goes home."""
        closed = {place for key, place in self.wishes.declined if key == row.item.id}
        closed |= self.parked - {row.spot.carrier}
        if not self.wishes.all_gear and (keeper := self.keeper(row)):
            closed |= {GROUND, *self.judged} - {keeper, row.spot.carrier}
        return frozenset(closed)


def _sealed(item: Item) -> bool:
    return item.pinned or bool(item.shared_with)


def movable(carrier: Carrier, ruleset: AnyRuleset) -> Iterator[Located]:
    for found in carrier.index.values():
        item, spot, inside = found
        if not item.quantity or not item.stacks or _sealed(item):
            continue
        if not inside:
            # Empty armor with pockets serves as a container, except where nobody has it on them.
            if spot.place == "rig" and (carrier.kind == "stash" or not ruleset.opens(item)):
                yield found
        elif spot.place in AT_HAND and inside[-1].category != "holder" and not any(map(_sealed, inside)):
            yield found


def why_it_stays(row: Located) -> str:
    """Empty for what a haul may take. An empty container is taken as a thing, and is not counted on to hold any."""
    if any(map(_sealed, (row.item, *row.inside))):
        return "pinned" if any(one.pinned for one in (row.item, *row.inside)) else "shared"
    if row.spot.place not in AT_HAND:
        return "not stored"
    return "holds things" if row.item.contents else ""


def is_idle(carrier: Carrier) -> bool:
    return carrier.kind == "vehicle" and not carrier.on


def targets(carrier: Carrier, ruleset: AnyRuleset) -> Iterator[Destination]:
    base = _BY_KIND[carrier.kind]
    for item, spot, inside in carrier.index.values():
        if ruleset.opens(item) and Where(spot.place, inside).at_hand and not any(map(_sealed, (*inside, item))):
            roomy = item.category in PACKS or item.category == "chest"
            awkwardness = SHEATHED if item.category == "holder" else PACKED if roomy else TUCKED
            yield Destination(Spot(carrier.id, spot.place, item.id), base + awkwardness)
    yield Destination(Spot(carrier.id, "rig"), base + (LOOSE if carrier.has_body else PACKED))
    if carrier.hand_count:
        yield Destination(Spot(carrier.id, "hands"), base + HELD)


def _is_borne(party: Party, stash: Carrier, by: set[str]) -> bool:
    return not stash.shop and any(bearer.id in by for bearer in party.bearers(stash))


def to_balance(party: Party, wishes: Wishes, carrier_id: str | None = None, group: str | None = None) -> Request:
    ruleset = registry.of(party)
    if carrier_id is None:
        bearers = party.company(group)
        ids = {carrier.id for carrier in bearers}
        # What lies in a stash weighs on nobody, unless the stash is itself carried.
        givers = [
            one for one in party.carriers if one.id in ids or (one.kind == "stash" and _is_borne(party, one, ids))
        ]
    else:
        bearers = givers = [party.by_id[carrier_id]]
        if bearers[0].kind == "stash":
            raise Refused(f"{bearers[0].name} is a stash, which has no limits to meet")
    rows = [row for carrier in givers for row in movable(carrier, ruleset) if row.item.id not in wishes.pinned]
    places = [target for carrier in bearers for target in targets(carrier, ruleset)]
    parked = frozenset(one.id for one in bearers if is_idle(one) and not wishes.self_propelled)
    return Request(party, rows, places, [carrier.id for carrier in bearers], wishes, parked=parked)


def to_haul(party: Party, wishes: Wishes, stash_id: str, level: int, group: str | None = None) -> Request:
    stash, request = party.by_id[stash_id], to_balance(party, wishes, group=group)
    if stash.kind != "stash":
        raise Refused(f"{stash.name} is not a stash")
    if stash.shop:
        raise Refused(f"{stash.name} is a shop: its things have to be bought")
    if not request.judged:
        raise Refused("There is nobody to carry anything: the party has only stashes")
    listed = {row.item.id for row in request.rows} | wishes.pinned
    loot = [
        row for key, row in stash.index.items() if row.item.quantity and key not in listed and not why_it_stays(row)
    ]
    return request._replace(rows=request.rows + loot, level=level, stash=stash_id)


def to_lighten(party: Party, wishes: Wishes, carrier_id: str, level: int) -> Request:
    request = to_balance(party, wishes, carrier_id)
    return request._replace(targets=[*request.targets, Destination(Spot(carrier_id, "dropped"), LEFT)], level=level)


def with_empties_as_things(request: Request) -> Request | None:
    """Spare bags and chests may then be left, but not filled: the program cannot move what it also packs into."""
    rows = (row for key in request.judged for row in request.party.by_id[key].index.values())
    empties = {
        row.item.id: row
        for row in rows
        if row.item.is_container and row.item.quantity and row.item.id not in request.wishes.pinned
        if (row.inside[-1].category != "holder" if row.inside else row.spot.place == "rig") and not why_it_stays(row)
    }
    if not empties:
        return None
    others = [row for row in request.rows if row.item.id not in empties]
    places = [target for target in request.targets if target.spot.container not in empties]
    return request._replace(rows=[*others, *empties.values()], targets=places)
