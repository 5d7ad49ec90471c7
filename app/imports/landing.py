"""Putting what was imported into a party. Every row is kept as it came: none is merged or refused."""

from collections import Counter
from collections.abc import Container, Mapping
from typing import Literal

from app.imports.imported import LIST, PARTY, TABLE, Imported
from app.library.names import name_key
from app.placing import would_wear
from models import progress
from models.carrier import AT_HAND, PLACES, USUAL_PLACES, Carrier, Kind, Located, Place
from models.categories import BODY_ARMOR, MAY_HOLD
from models.edits import groups, moves, roster
from models.errors import Refused
from models.frozen import Facts, with_facts
from models.ids import new_id
from models.item import Item
from models.party import MOST_ROWS, Party

# How gear goes to a carrier that has some: beside it; changing the rows that match; or also removing those that do not.
Mode = Literal["add", "update", "replace"]
# What only one of our own files can say of a row.
_OURS = ("category", "tags", "capacity", "provides", "uses", "personal", "pinned", "estimated", "rules", "notes")


def into_carrier(carrier: Carrier, imported: Party) -> Carrier:
    """Each thing goes to the place that it had, if the carrier has that place free, and else to the rig."""
    places: dict[str, list[Item]] = {place: list(carrier.at(place)) for place in PLACES}
    for source in progress.each(imported.carriers, "Copying"):
        for place in PLACES:
            free = place in USUAL_PLACES[carrier.kind] and not (place == "hands" and places[place])
            for item in progress.each(source.at(place), "Copying"):
                copy = item.template()
                places[place if free else "rig"].append(copy.having(hand=item.hand, home=item.home) if free else copy)
    return carrier.evolve(stats=_stats(carrier, imported), **{place: tuple(items) for place, items in places.items()})


def _stats(carrier: Carrier, imported: Party) -> Facts:
    stats = carrier.stats
    if len(imported.carriers) == 1 and imported.carriers[0].kind == carrier.kind:
        for ruleset_id, given in imported.carriers[0].stats.items():
            stats = with_facts(stats, ruleset_id, given)
    return stats


def without(imported: Imported, item_ids: Container[str]) -> Imported:
    """Less the rows that the user leaves out, and whatever is in them."""
    party, changed = imported.party, list[Carrier]()
    # Carrier by carrier, since finding a row in a party takes a look at each of them.
    for carrier in party.carriers:
        if gone := [key for key in carrier.index if key in item_ids]:
            changed += moves.remove(party.evolve(carriers=(carrier,)), gone).carriers
    return imported._replace(party=party.with_carriers(*changed)) if changed else imported


def namesakes(party: Party, imported: Imported) -> dict[str, Carrier]:
    """The party's carriers that the imported ones are copies of, by the imported ids."""
    carriers = imported.party.carriers if imported.named else ()
    return {one.id: same for one in carriers if (same := party.by_id.get(one.id) or party.by_name.get(one.name))}


def namesake(party: Party, imported: Imported) -> Carrier | None:
    """The same, for an import of one carrier."""
    return next(iter(namesakes(party, imported).values()), None) if len(imported.party.carriers) == 1 else None


def update_each(party: Party, imported: Imported) -> Party:
    """Updates those that the party has, and adds the others. What is struck out goes if it can only be one's."""
    same = namesakes(party, imported)
    had = Counter(key for one in same.values() for key in {name_key(row.item.name) for row in one.index.values()})
    notices = [notice for notice in imported.notices if notice.gone and had[name_key(notice.name)] == 1]
    updated: dict[str, Carrier] = {}
    for one in progress.each([one for one in imported.party.carriers if one.id in same], "Updating"):
        own, old = imported._replace(party=imported.party.evolve(carriers=(one,)), notices=notices), same[one.id]
        updated[old.id] = _updated(updated.get(old.id, old), own, keep_rest=True)
    return join(party.with_carriers(*updated.values()), roster.remove(imported.party, *same))


def as_one(imported: Party, name: str, kind: Kind) -> Party:
    """All the gear on one new carrier."""
    return imported.evolve(carriers=(into_carrier(Carrier(name=name, kind=kind), imported),), loadouts=(), loadout="")


def give(party: Party, imported: Imported, carrier_id: str, mode: Mode = "add") -> Party:
    carrier = party.by_id[carrier_id]
    carrier = into_carrier(carrier, imported.party) if mode == "add" else _updated(carrier, imported, mode == "update")
    return _within_limit(party.with_carriers(carrier))


def tally(before: Carrier, after: Carrier) -> str:
    """ "2 changed, 1 added, 3 removed"."""
    old, new = (
        {key: (one.item.evolve(contents=()), one.spot) for key, one in side.index.items()} for side in (before, after)
    )
    changed = sum(old[key] != new[key] for key in old.keys() & new.keys())
    counts = {"changed": changed, "added": len(new.keys() - old.keys()), "removed": len(old.keys() - new.keys())}
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "nothing changes"


def _pairs(carrier: Carrier, rows: list[Located]) -> dict[str, Item]:
    """By imported id, the row that the carrier has for it: by id, else by name, in a like container first."""
    left = dict(carrier.index)
    pairs = {found.item.id: left.pop(found.item.id).item for found in rows if found.item.id in left}
    for deep in (1, 0):
        waiting: dict[object, list[Item]] = {}
        for item, _, inside in reversed(left.values()):
            waiting.setdefault((name_key(item.name), *(bag.name for bag in inside[-1:] * deep)), []).append(item)
        for item, _, inside in rows:
            like = waiting.get((name_key(item.name), *(bag.name for bag in inside[-1:] * deep)))
            if like and item.id not in pairs:
                pairs[item.id] = left.pop(like.pop().id).item
    return pairs


def _changed(old: Item, new: Item, imported: Imported) -> Item:
    """With what the source states. Its id, its owner and the GM's part stay."""
    unstated = imported.unstated.get(new.id, ())
    figures = {what: getattr(new, what) for what in ("weight", "value") if what not in unstated}
    item = old.evolve(
        **figures, quantity=new.quantity, secret=new.secret or old.secret, gm_notes=new.gm_notes or old.gm_notes
    )
    if imported.form == PARTY:
        item = item.evolve(name=new.name, unread=new.unread, **{field: getattr(new, field) for field in _OURS})
    else:
        sizes = {
            key: old.rules.get(key, {}) | new.rules[key] for key in imported.sized.get(new.id, ()) if key in new.rules
        }
        guessed = tuple(what for what in old.estimated if what not in figures and what not in sizes)
        item = item.evolve(rules=old.rules | sizes, estimated=guessed, notes=old.notes or new.notes)
        item = item.having(provides=old.provides or new.provides)
        item = item.evolve(unread=new.unread) if "weight" in figures else item
    if (old.contents or new.contents) and item.category not in MAY_HOLD:
        item = item.evolve(category=new.category if new.contents else old.category)
    return (
        item
        if item.quantity == 1 or not (item.is_container or old.contents or new.contents)
        else item.evolve(quantity=1)
    )


def _updated(carrier: Carrier, imported: Imported, keep_rest: bool) -> Carrier:
    rows = [found for source in imported.party.carriers for found in source.index.values()]
    pairs = _pairs(carrier, rows)
    # A flat list says nothing of where things are, so they stay put.
    placed = imported.form == PARTY or any(found.inside or found.spot.place != "rig" for found in rows)
    ids = {found.item.id: pairs[found.item.id].id if found.item.id in pairs else new_id() for found in rows}
    staying, struck = set(ids.values()), {name_key(notice.name) for notice in imported.notices if notice.gone}
    # By id, each row with its container's id or its place.
    tree: dict[str, tuple[Item, str]] = {}
    hands_taken = any(found.spot.place == "hands" for found in rows)
    for key, (item, spot, inside) in carrier.index.items():
        if key in staying or (keep_rest and name_key(item.name) not in struck):
            holder = next((bag.id for bag in reversed(inside) if bag.id in tree), None)
            unsettled = (spot.place == "hands" and hands_taken) or (inside and spot.place in AT_HAND)
            tree[key] = item, holder or ("rig" if unsettled else spot.place)
    for new, spot, inside in progress.each(rows, "Updating"):
        key, old = ids[new.id], pairs.get(new.id)
        item = _changed(old, new, imported) if old else new.evolve(contents=()).template().evolve(id=key)
        if placed or not old:
            place = spot.place if spot.place in USUAL_PLACES[carrier.kind] else "rig"
            tree[key] = item.evolve(hand=new.hand, home=new.home), ids[inside[-1].id] if inside else place
        else:
            tree[key] = item, tree[key][1]
    inside_of: dict[str, list[Item]] = {}
    for item, parent in tree.values():
        inside_of.setdefault(parent, []).append(item)
    gear = {str(place): _built(inside_of, place, place) for place in PLACES}
    return carrier.evolve(stats=_stats(carrier, imported.party), **gear)


def _built(inside_of: Mapping[str, list[Item]], parent: str, place: Place | None) -> tuple[Item, ...]:
    items = (item.having(contents=_built(inside_of, item.id, None)) for item in inside_of.get(parent, ()))
    items = (item if place == "hands" else item.having(hand=None, shared_with=None) for item in items)
    return tuple(item if place == "dropped" else item.having(home=None) for item in items)


def join(party: Party, imported: Party) -> Party:
    """Adds the imported carriers, under free names and in groups of their own."""
    return _within_limit(groups.add(party, roster.copies(imported.carriers)))


def armored(before: Party, after: Party, imported: Imported) -> tuple[Party, list[Item]]:
    """Where a source says nothing of what is worn, a character with no armor on puts on the one suit that it brings.

    Gives the suits too. Among several, there is no telling which is loot.
    """
    says = any(one.worn for one in imported.party.carriers) or (imported.layout and "worn" in imported.layout.columns)
    dressed, suits = list[Carrier](), list[Item]()
    for one in after.carriers if imported.form in (LIST, TABLE) and not says else ():
        had = before.by_id[one.id].index if one.id in before.by_id else {}
        new = [item for item in one.rig if item.category in BODY_ARMOR and item.id not in had]
        if one.kind == "character" and len(new) == 1 and would_wear(new[0], one, one.worn):
            dressed.append(
                one.evolve(worn=(*one.worn, *new), rig=tuple(item for item in one.rig if item is not new[0]))
            )
            suits += new
    return after.with_carriers(*dressed) if dressed else after, suits


def _within_limit(party: Party) -> Party:
    if party.row_count > MOST_ROWS:
        raise Refused(f"A party holds {MOST_ROWS:,} rows at most")
    return party
