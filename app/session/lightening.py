"""A starting kit cut down to what its bearer sets out with in this game. The rest is left on the ground."""

from bisect import bisect_left
from operator import attrgetter

from app.session.shedding import last_of
from models.carrier import Located, Spot
from models.categories import WEAPONS
from models.edits import moves
from models.item import Item
from models.numbers import Exact
from models.party import Party
from rulesets.judge import Judge
from rulesets.ledger.ledger import Verdict

# So many of each supply come before any tools.
_FEW = 3


def lightened(party: Party, carrier_id: str) -> Party:
    """Legal, and at the level of the game's NPCs, or that of the armor, the arms in hand and a meal if it is higher."""
    carrier, whole = party.by_id[carrier_id], Judge(party)[carrier_id]
    if whole.legal and whole.level <= whole.ruleset.npc_level:
        return party
    rows = [row for row in carrier.index.values() if row.item.stacks]

    def judged(counts: dict[str, int]) -> Verdict:
        def cut(item: Item) -> Item:
            return item.having(quantity=counts.get(item.id, item.quantity))

        return Judge(party.evolve(carriers=(carrier.map_items(cut),)))[carrier_id]

    kept = {row.item.id: _needed(row) for row in rows}
    if not judged(kept).legal:
        kept = dict.fromkeys(kept, 0)
    level = max(whole.ruleset.npc_level, judged(kept).level)

    def most(key: str, wanted: int, beside: dict[str, int]) -> int:
        def is_too_many(count: int) -> bool:
            verdict = judged(kept | beside | {key: count})
            return not verdict.legal or verdict.level > level

        if wanted <= kept[key] or not is_too_many(wanted):
            return max(wanted, kept[key])
        return kept[key] + bisect_left(range(kept[key] + 1, wanted), True, key=is_too_many)

    bows = [row.item.id for row in rows if "bow" in row.item.tags]
    dearest = max((row.item.value for row in rows if not _is_on(row) and row.item.category not in WEAPONS), default=0)
    wishes = (wish for row in rows for wish in _wishes(row, dearest))
    for _, item, count in sorted(wishes, key=lambda wish: (wish[0], -wish[1].value)):
        if item.category != "ammunition" or not bows or any(kept[key] for key in bows):
            lacking = (some for some in _to_light(item, rows) if not any(kept[one.id] for one in some))
            beside = {min(some, key=attrgetter("weight")).id: 1 for some in lacking}
            if (units := most(item.id, min(count, item.quantity), beside)) > kept[item.id]:
                kept |= beside | {item.id: units}
    left: list[Item] = []
    for item in (row.item for row in rows):
        party, taken = moves.take(party, [item.id], item.quantity - kept[item.id])
        left += taken
    return moves.put(party, left, Spot(carrier_id, "dropped"))


def _to_light(item: Item, rows: list[Located]) -> list[list[Item]]:
    """What a light is of no use without, where the kit has it: one thing from each list."""
    lights = [row.item for row in rows if row.item.category == "light" and row.item.quantity]
    lamps, fuel = ([one for one in lights if tag in one.tags] for tag in ("lamp", "fuel"))
    tinder = [one for one in lights if "tinder" in last_of(one, True)]
    if item not in lights or item in tinder:
        return []
    return [some for some in (tinder, lamps * (item in fuel), fuel * (item in lamps)) if some]


def _is_on(row: Located) -> bool:
    return not row.inside and row.spot.place in ("hands", "worn")


def _needed(row: Located) -> int:
    provides = row.item.provides
    return min(row.item.quantity, int(_is_on(row) or bool(provides and (provides.food or provides.water))))


def _wishes(row: Located, dearest: Exact) -> list[tuple[int, Item, int]]:
    """Counts of its units, each with its rank among what is worth taking. The dearest thing is the trade's tool."""
    item = row.item
    if _is_on(row):
        return [(0, item, item.quantity)]
    if item.category == "ammunition":
        return [(3, item, item.quantity)]
    if item.provides:
        return [(1, item, 1), (4, item, _FEW), (7, item, item.quantity)]
    first = 2 if item.category in WEAPONS else 1 if item.value == dearest else 4 if item.category == "light" else 5
    return [(first, item, 1), (6, item, item.quantity)]
