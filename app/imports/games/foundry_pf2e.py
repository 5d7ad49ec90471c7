"""Actors exported from Foundry VTT's pf2e system."""

from collections.abc import Iterator
from typing import Any

from app.imports import cells
from app.imports.builder import Builder
from app.imports.games import actor as common
from app.imports.games.actor import FOUNDRY_SIZES, GAMES, Actor, at, body_of, listed, scaled, signed, text, values
from app.imports.rows import Position, SourceRow
from models.carrier import Kind
from models.categories import Category
from models.numbers import Exact

_RULESET = GAMES["pathfinder"]["ruleset"]
_GEAR_TYPES = ("weapon", "armor", "shield", "equipment", "consumable", "ammo", "backpack", "treasure", "book")
_KINDS: dict[str, Kind] = {"vehicle": "vehicle", "loot": "stash", "party": "stash", "familiar": "animal"}
ARMOR: dict[str, Category] = {
    "unarmored": "clothing",
    "light": "armor_light",
    "medium": "armor_medium",
    "heavy": "armor_heavy",
    "shield": "shield",
}
_LIKELY: dict[str, Category] = {
    "potion": "potion",
    "elixir": "potion",
    "scroll": "book",
    "book": "book",
    "treasure": "treasure",
}


def read(document: Any, builder: Builder) -> Actor:
    actor = Actor(text(document, "name"), _RULESET, _KINDS.get(text(document, "type"), "character"))
    entries = listed(document, "items")
    gear = [(number, one) for number, one in enumerate(entries, 1) if text(one, "type") in _GEAR_TYPES]
    actor.skipped(len(entries) - len(gear))
    gear += [(number, part) for number, one in gear for part in listed(body_of(one), "subitems")]
    rows = [(entry, _row(Position("Item", number), entry, builder)) for number, entry in gear]
    holders = {text(entry, "_id"): row for entry, row in rows if text(entry, "type") == "backpack"}
    actor.nest(((row, _plain(body_of(entry), "containerId")) for entry, row in rows), holders)
    if actor.kind in ("character", "animal"):
        builder.equip(actor.reading.top)
        _read_body(actor, document)
    else:
        for row in actor.reading.top:
            row.place = "rig"
    return actor


def _plain(body: dict[str, Any], key: str) -> Any:
    """Older versions wrap each field as {"value": …}."""
    found = body.get(key)
    return found.get("value") if isinstance(found, dict) else found


def _price(body: Any, builder: Builder) -> Exact | None:
    if not isinstance(given := at(body, "price", "value"), dict):
        return builder.measures.price(str(given or ""))
    return cells.storable(
        sum(scaled(given.get(one), builder.measures.coins[one].value) or 0 for one in common.COINS if one in given)
    )


def _row(where: Position, entry: Any, builder: Builder) -> SourceRow:
    body, kind = body_of(entry), text(entry, "type")
    row = common.new_row(where, text(entry, "name"), _plain(body, "quantity"))
    sort = str(_plain(body, "category") or _plain(body, "armorType") or _plain(body, "consumableType"))
    per = max(1, (signed(at(body, "price", "per")) or 1) // 1)
    row.value, row.lots = row.read("value", _price, body, builder), {"value": per} if per > 1 else {}
    if text(body, "identification", "status") == "unidentified":
        row.weight = builder.usual(row.name, "weight")
        row.value, row.lots = row.read("value", cells.share, row.value or 0, per), {}
        common.conceal(row, text(body, "identification", "unidentified", "name") or f"Unusual {kind}")

    def bulk(*given: Any) -> Exact | None:
        return row.read("Bulk", cells.size, str(next((one for one in given if one not in (None, "")), "")))

    carried, in_slot = text(body, "equipped", "carryType"), at(body, "equipped", "inSlot") is True
    worn_bulk = _plain(body, "equippedBulk") if kind == "armor" else None
    sizes = {"bulk": bulk(at(body, "bulk", "value"), worn_bulk, _plain(body, "weight")) or 0, "per": per}
    row.likely = _LIKELY.get(sort) or _LIKELY.get(kind, "gear")
    if sort == "coin" or _plain(body, "stackGroup") == "coins":
        coin = next((one for one in builder.measures.coins.values() if one.value == row.value), None)
        row.category, sizes = "coin", {"bulk": 1, "per": 1000}
        row.name, row.weight = (coin.name, coin.weight) if coin else (row.name, None)
    elif kind == "backpack":
        common.as_container(row, builder)
        stowed = bulk(at(body, "bulk", "heldOrStowed"))
        sizes["bulk"] = sizes["bulk"] if stowed is None or (in_slot and builder.category(row) != "backpack") else stowed
        sizes["ignores"] = bulk(at(body, "bulk", "ignored"), _plain(body, "negateBulk")) or 0
        if holds := bulk(at(body, "bulk", "capacity"), _plain(body, "bulkCapacity")):
            sizes["holds"] = holds
    elif kind == "weapon":
        two = at(body, "equipped", "handsHeld") == 2 or "two-hands" in text(body, "usage", "value")
        row.category = "weapon_2h" if two else "weapon_1h"
    elif "ammo" in (kind, sort):
        row.category = "ammunition"
    elif kind in ("armor", "shield"):
        row.category = ARMOR.get(sort, "shield" if kind == "shield" else "armor_light")
    row.rules = {_RULESET: sizes}
    common.count_weeks(row, builder)
    if carried == "dropped":
        row.place = "dropped"
    elif (carried == "held" and row.category in ("weapon_1h", "weapon_2h", "shield")) or (
        carried == "worn" and in_slot
    ):
        row.place = "worn"
    return row


def _picks(slots: list[Any]) -> Iterator[Any]:
    """What each slot gives: the player's choice, or the only one that it offers."""
    for slot in slots:
        offered = listed(slot, "value")
        yield at(slot, "selected") or (offered[0] if len(offered) == 1 else None)


def _built_strength(body: Any, items: dict[str, Any]) -> Exact:
    """The modifier is not stored, but rebuilt from boosts and flaws. From +4 on it takes two boosts to gain one."""
    ancestry = items.get("ancestry")
    if alternate := listed(ancestry, "alternateAncestryBoosts"):
        boosts, flaws = list(alternate), []
    else:
        boosts, flaws = list(_picks(values(ancestry, "boosts"))), list(_picks(values(ancestry, "flaws")))
    boosts += [at(ancestry, "voluntary", "boost"), *_picks(values(items.get("background"), "boosts"))]
    boosts += _picks([at(items.get("class"), "keyAbility")])
    level = signed(at(body, "details", "level", "value")) or 1
    for reached in (1, 5, 10, 15, 20):
        for key in ("attributes", "abilities") if reached <= level else ():
            boosts += listed(body, "build", key, "boosts", str(reached))
    gained = boosts.count("str") - [*flaws, *listed(ancestry, "voluntary", "flaws")].count("str")
    return gained if gained <= 4 else 4 + (gained - 4) // 2


def _read_body(actor: Actor, document: Any) -> None:
    body, entries = body_of(document), listed(document, "items")
    items = {text(one, "type"): body_of(one) for one in entries}
    strength, score = signed(at(body, "abilities", "str", "mod")), signed(at(body, "abilities", "str", "value"))
    if strength is None and score is not None and at(body, "build") is None:
        strength = (score - 10) // 2
    elif strength is None and ("ancestry" in items or at(body, "build")):
        strength = _built_strength(body, items)
        apexes = (at(body_of(one), "apex") for one in entries if at(body_of(one), "equipped", "invested"))
        if any(at(apex, "attribute") == "str" and at(apex, "selected") for apex in apexes):
            strength = max(4, strength + 1)
    actor.set_size(FOUNDRY_SIZES.get(text(items.get("ancestry"), "size") or text(body, "traits", "size", "value")))
    actor.set_strength(strength)
    for entry in entries:
        about = body_of(entry)
        if about.get("slug") == "hefty-hauler" or at(entry, "name") == "Hefty Hauler":
            actor.set(hefty_hauler=True)
        elif any(text(rule, "path").startswith("inventory.bulk.") for rule in listed(about, "rules")):
            known = text(about, "identification", "status") != "unidentified"
            name = cells.quoted(text(entry, "name")) if known else "An unidentified item"
            actor.say(f"{name} changes its Bulk limits, and is not applied", grave=True)
