"""Things that are used up: a waterskin's fill, a wand's charges, an opened ration, spent arrows."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from models.carrier import Carrier
from models.edits import moves
from models.errors import Refused
from models.item import Item
from models.numbers import LARGEST, Exact, divide, tidy
from models.party import Party
from models.traits import Uses

# The tag of a unit that had no uses until part of it was taken.
OPENED = "opened"
_POUNDS_IN_A_DAYS_WATER = 8
# Of a full vessel that does not say, at most this much is its contents.
_CONTENTS = Fraction(4, 5)
_FOUND_AGAIN = Fraction(1, 2)


def fill(item: Item) -> Exact:
    """How full one unit is, from 0 to 1."""
    uses = item.uses
    return divide(uses.left, uses.most) if uses and uses.left != uses.most else 1


def is_vessel(item: Item) -> bool:
    """Whether it can be refilled with water."""
    holds_water = item.provides and item.provides.water and item.uses and item.uses.most
    return bool(holds_water) and OPENED not in item.tags and item.category != "potion"


def outlasts_its_uses(item: Item) -> bool:
    if not item.uses or OPENED in item.tags:
        return False
    return is_vessel(item) or not (item.provides and (item.provides.food or item.provides.feed or item.provides.water))


def _weight_of_a_use(item: Item, uses: Uses) -> Exact | None:
    if uses.weight is not None or not uses.most:
        return uses.weight
    if item.provides and is_vessel(item):
        usual = divide(_POUNDS_IN_A_DAYS_WATER * item.provides.water, uses.most)
        return min(usual, divide(_CONTENTS * item.weight, uses.left)) if uses.left else usual
    return None if outlasts_its_uses(item) or not uses.left else divide(item.weight, uses.left)


def with_left(item: Item, left: Exact) -> Item:
    """Each unit with so many uses left, and as much lighter or heavier as that makes it."""
    if item.uses is None:
        item = item.evolve(uses=Uses(left=1, most=1), tags=(*item.tags, OPENED))
    assert item.uses
    left, each = tidy(max(0, min(left, item.uses.most))), _weight_of_a_use(item, item.uses)
    if left == item.uses.left:
        return item
    weight = tidy(max(0, item.weight + (each or 0) * (left - item.uses.left)))
    return item.evolve(uses=item.uses.evolve(left=left, weight=each), weight=weight)


def drawn(party: Party, item: Item, fills: Exact) -> tuple[Item, ...]:
    """The rows that are left when so many full units' worth is taken, one unit after another."""
    emptied, part = divmod(fills, fill(item))
    rest = item.quantity - int(emptied) - bool(part)
    rows = [item.evolve(quantity=rest)] if rest else []
    if part:
        rows.append(with_left(item, (fill(item) - part) * (item.uses.most if item.uses else 1)).evolve(quantity=1))
    if emptied and outlasts_its_uses(item):
        rows.append(with_left(item, 0).evolve(quantity=int(emptied)))
    if not rows:
        return () if item.uses and not item.contents else (item.evolve(quantity=int(not item.stacks)),)
    return (rows[0], *(moves.piece(party, row, row.quantity).evolve(hand=None, shared_with=None) for row in rows[1:]))


def restacked(party: Party, rows: dict[str, tuple[Item, ...]]) -> Party:
    """Puts rows in the place of others. One with uses joins its like beside it, so that empty skins stay one row."""
    merges: dict[str, tuple[Item, ...]] = {}
    for key, item in ((key, item) for key, new in rows.items() for item in new if item.uses and item.id not in merges):
        spot = party.locate(key).spot
        before = () if spot[1:] == ("hands", None) else party.by_id[spot.carrier].items_at(spot)
        beside = (one for old in before for one in rows.get(old.id, (old,)))
        same = [one for one in beside if one.name == item.name and one.is_like(item)]
        if len(same) > 1 and sum(one.quantity for one in same) <= LARGEST:
            whole = same[0]
            for other in same[1:]:
                whole, merges[other.id] = moves.merged(party, whole, other), ()
            merges[whole.id] = (whole,)
    rows = {key: tuple(one for item in new for one in merges.pop(item.id, (item,))) for key, new in rows.items()}
    return moves.substitute(party, rows | merges)


def adjust(party: Party, ids: Iterable[str], change: Exact) -> Party:
    """Spends or restores uses of one unit of each row."""
    rows: dict[str, tuple[Item, ...]] = {}
    for item in (party.locate(key).item for key in ids):
        if item.uses and item.quantity and (new := with_left(item, item.uses.left + change)) is not item:
            rest = [moves.piece(party, item, item.quantity - 1).evolve(hand=None)] if item.quantity > 1 else []
            rows[item.id] = (new.evolve(quantity=1), *rest)
    if not rows:
        raise Refused("It has no uses left" if change < 0 else "It is full")
    return restacked(party, rows)


def low_vessels(carrier: Carrier) -> list[Item]:
    """Those that it has with it."""
    rows = (row for row in carrier.index.values() if row.item.uses and row.spot.place != "dropped")
    return [row.item for row in rows if is_vessel(row.item) and fill(row.item) < 1]


def filled(party: Party, vessels: Sequence[Item]) -> Party:
    return restacked(party, {item.id: (with_left(item, LARGEST),) for item in vessels}) if vessels else party


def refill(party: Party, carrier_ids: Iterable[str]) -> Party:
    return filled(party, [item for key in carrier_ids for item in low_vessels(party.by_id[key])])


def recover(party: Party, carrier_ids: Iterable[str], share: Exact = _FOUND_AGAIN) -> Party:
    """After a fight: this share of the spent ammunition, rounded down, is found again."""
    spent = [row.item for key in carrier_ids for row in party.by_id[key].index.values() if row.item.spent]
    if not spent:
        raise Refused("No ammunition has been spent")
    found = (item.evolve(quantity=min(LARGEST, item.quantity + int(item.spent * share)), spent=0) for item in spent)
    return moves.replace(party, *found)
