"""Edits on items: add, move, split, change, remove, share. Each gives a new party or raises Refused."""

from collections.abc import Iterable, Sequence

from models.carrier import Located, Spot
from models.categories import MAY_HOLD
from models.errors import Refused
from models.ids import new_id
from models.item import DEEPEST, Hand, Item
from models.numbers import LARGEST
from models.party import Party


def outermost(party: Party, ids: Iterable[str]) -> list[Located]:
    """The items, less those inside another of them: a bag's contents go wherever the bag goes."""
    chosen = dict.fromkeys(ids)
    found = map(party.locate, chosen)
    return [one for one in found if not (one.inside and any(container.id in chosen for container in one.inside))]


def piece(party: Party, item: Item, count: int) -> Item:
    """So many of a stack's units as a row of their own, which loadouts still know."""
    return item.evolve(id=new_id(), quantity=count, spent=0, stands_for=party.lineage(item))


def merged(party: Party, stack: Item, other: Item) -> Item:
    known = dict.fromkeys(key for key in (*stack.stands_for, *party.lineage(other)) if key != stack.id)
    spent = min(LARGEST, stack.spent + other.spent)
    return stack.evolve(quantity=stack.quantity + other.quantity, spent=spent, stands_for=tuple(known))


def _with_items(party: Party, spot: Spot, items: Iterable[Item]) -> Party:
    return party.with_carriers(party.by_id[spot.carrier].with_items(spot, tuple(items)))


def substitute(party: Party, replacements: dict[str, tuple[Item, ...]]) -> Party:
    """Puts any number of rows, or none, in the place of each item. One that stays keeps its contents' changes."""
    rows = [party.locate(item_id) for item_id in replacements]
    around = {container.id for found in rows for container in found.inside}

    def visit(items: tuple[Item, ...]) -> tuple[Item, ...]:
        kept = [new for old in items for new in replacements.get(old.id, (old,))]
        if around:
            kept = [item.evolve(contents=visit(item.contents)) if item.id in around else item for item in kept]
        return tuple(kept)

    places: dict[str, dict[str, tuple[Item, ...]]] = {}
    for carrier_id, place in dict.fromkeys(found.spot[:2] for found in rows):
        places.setdefault(carrier_id, {})[place] = visit(party.by_id[carrier_id].at(place))
    return party.with_carriers(*(party.by_id[key].evolve(**lists) for key, lists in places.items()))


def take(party: Party, ids: Iterable[str], count: int | None = None) -> tuple[Party, list[Item]]:
    """Takes the items out, or at most `count` units of each."""
    taken: list[Item] = []
    left: dict[str, tuple[Item, ...]] = {}
    for item, _, _ in outermost(party, ids):
        if count is None or count >= item.quantity:
            taken.append(item)
            left[item.id] = ()
        elif count > 0:
            taken.append(piece(party, item, count))
            left[item.id] = (item.evolve(quantity=item.quantity - count),)
    return substitute(party, left), taken


def put(party: Party, items: Iterable[Item], spot: Spot, before: str | None = None, hand: Hand | None = None) -> Party:
    """Puts items that are not in the party at `spot`, ahead of the row `before` or last. Like stacks merge."""
    carrier = party.by_id[spot.carrier]
    path = carrier.path(spot)
    if path and (path[-1].category not in MAY_HOLD or path[-1].quantity != 1):
        raise Refused(f"{path[-1].title} cannot hold things")
    held = spot.place == "hands" and not path
    rows = list(carrier.items_at(spot))
    at = next((position for position, row in enumerate(rows) if row.id == before), len(rows))
    arriving: list[Item] = []
    stacks: dict[str, list[tuple[list[Item], int]]] = {}
    for position, row in enumerate(rows):
        stacks.setdefault(row.name, []).append((rows, position))
    for item in items:
        if len(path) + item.depth > DEEPEST:
            raise Refused(f"Containers may go {DEEPEST} deep, and no deeper")
        if item.hand or item.home or item.shared_with or hand:
            partner = item.shared_with if held and item.shared_with != carrier.id else None
            item = item.evolve(hand=hand if held else None, home=None, shared_with=partner)
        namesakes = stacks.setdefault(item.name, [])
        # What comes back to its owner is like what never left.
        homed = item.evolve(owner=None) if item.owner == carrier.id else item
        for group, position in () if held or not item.stacks else namesakes:
            stack = group[position]
            if (
                stack.is_like(item) or (homed is not item and stack.is_like(homed))
            ) and stack.quantity + item.quantity <= LARGEST:
                group[position] = merged(party, stack, item)
                break
        else:
            namesakes.append((arriving, len(arriving)))
            arriving.append(item)
    return _with_items(party, spot, rows[:at] + arriving + rows[at:])


def move(
    party: Party,
    ids: Sequence[str],
    spot: Spot,
    before: str | None = None,
    count: int | None = None,
    hand: Hand | None = None,
) -> Party:
    carrier = party.by_id[spot.carrier]
    for container in carrier.path(spot):
        if container.id in ids:
            raise Refused(f"{container.name} cannot go inside itself")
    if before in ids:
        # The row that marks the position is leaving, so the next one that stays marks it.
        rows = [row.id for row in carrier.items_at(spot)]
        later = rows[rows.index(before) :] if before in rows else []
        before = next((row for row in later if row not in ids), None)
    party, items = take(party, ids, count)
    return put(party, items, spot, before, hand)


def remove(party: Party, ids: Iterable[str]) -> Party:
    return take(party, ids)[0]


def replace(party: Party, *items: Item) -> Party:
    """Swaps in changed copies of items, which have kept their ids."""
    for item in items:
        if item.contents and item.category not in MAY_HOLD:
            raise Refused(f"Empty {item.name} first: only a container holds things")
        if item.quantity != 1 and not item.stacks:
            raise Refused("Containers do not stack: each has its own row")
    return substitute(party, {item.id: (item,) for item in items})


def adjust_quantity(party: Party, ids: Iterable[str], change: int) -> Party:
    """Spends or adds units. A row stays at 0, ready to be restocked."""
    stacks = [item for item, _, _ in map(party.locate, ids) if item.stacks]
    if not stacks:
        raise Refused("Containers do not stack: each has its own row")

    def adjusted(item: Item) -> Item:
        quantity = min(LARGEST, max(0, item.quantity + change))
        spent = min(LARGEST, max(0, item.spent + item.quantity - quantity)) if item.category == "ammunition" else 0
        return item.evolve(quantity=quantity, spent=spent)

    return substitute(party, {item.id: (adjusted(item),) for item in stacks})


def split(party: Party, item_id: str, count: int) -> Party:
    """Makes `count` units a row of their own, just below."""
    item = party.locate(item_id).item
    if not 0 < count < item.quantity:
        raise Refused(f"{item.title} cannot be split that way")
    rest = item.evolve(quantity=item.quantity - count)
    return substitute(party, {item_id: (rest, piece(party, item, count).evolve(hand=None))})


def share_evenly(party: Party, item_id: str, carrier_ids: Sequence[str]) -> Party:
    """Deals a stack out. The odd units go to those who have fewest, and each share joins its like."""
    item, source, _ = party.locate(item_id)
    if not item.stacks or not carrier_ids:
        raise Refused("Only a stack can be shared, and among at least one carrier")
    each, odd = divmod(item.quantity, len(carrier_ids))

    def has(carrier_id: str) -> int:
        gear = (found.item for found in party.by_id[carrier_id].index.values())
        return sum(other.quantity for other in gear if other.name == item.name and other is not item)

    shares = {carrier_id: each + (position < odd) for position, carrier_id in enumerate(sorted(carrier_ids, key=has))}
    kept = shares.pop(source.carrier, 0) if source.place != "dropped" else 0
    party = substitute(party, {item_id: (item.evolve(quantity=kept),) if kept else ()})
    for carrier_id, share in shares.items():
        gear = party.by_id[carrier_id].index.values()
        like = (spot for other, spot, _ in gear if spot.place in ("worn", "rig") and other.is_like(item))
        if share:
            party = put(party, [piece(party, item, share)], next(like, Spot(carrier_id, "rig")))
    return party
