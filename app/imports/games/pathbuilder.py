"""Characters from Pathbuilder 2e's JSON export, which names its gear and gives no figures."""

from functools import cache
from typing import Any

import resources
from app.imports.builder import Builder
from app.imports.games import actor as common
from app.imports.games.actor import GAMES, SIZES, Actor, at, listed, signed, text
from app.imports.games.foundry_pf2e import ARMOR
from app.imports.rows import Position, SourceRow, left_out
from app.library.names import name_key
from models.numbers import exact

_RULESET = GAMES["pathfinder"]["ruleset"]


@cache
def _printed() -> dict[str, dict[str, Any]]:
    groups = resources.table("imports/bulk")["gear"]
    return {
        name_key(name): {key: exact(group[key]) for key in group if key != "names"}
        for group in groups
        for name in group["names"]
    }


def _row(where: Position, name: str, quantity: object, plain_name: str = "") -> SourceRow:
    row = common.new_row(where, name, quantity)
    plain_name = (plain_name or name)[:200]
    spellings = (plain_name, f"{plain_name} Armor", plain_name.removesuffix(" Armor"), plain_name.partition("(")[0])
    if sizes := next(filter(None, (_printed().get(name_key(one)) for one in spellings)), None):
        row.rules = {_RULESET: sizes}
    return row


def read(build: Any, builder: Builder) -> Actor:
    actor = Actor(text(build, "name"), _RULESET)
    bags = given if isinstance(given := at(build, "equipmentContainers"), dict) else {}
    rows: list[tuple[SourceRow, object]] = []
    for number, entry in enumerate(listed(build, "equipment"), 1):
        name, quantity, *rest = [*(entry if isinstance(entry, list) else [entry]), None, None]
        inside = next((one for one in rest if isinstance(one, str) and one in bags), "")
        rows.append((_row(Position("Item", number), str(name or ""), quantity), inside))
        common.count_weeks(rows[-1][0], builder)
    holders = _containers(bags, rows, builder)
    for key in ("weapons", "armor"):
        for number, entry in enumerate(listed(build, key), 1):
            where, name = Position(key.title().removesuffix("s"), number), text(entry, "name")
            if key == "armor" or text(entry, "prof") != "unarmed" or builder.match(name):
                row = _row(where, text(entry, "display") or name, at(entry, "qty"), name)
                row.weight, row.likely = builder.usual(name, "weight"), "weapon_1h"
                row.category = ARMOR.get(text(entry, "prof"), "armor_light") if key == "armor" else None
                row.place = "worn" if at(entry, "worn") is True else "rig"
                rows.append((row, ""))
            else:
                actor.reading.notices.append(left_out(where, name, "an unarmed attack"))
    actor.nest(
        [*rows, *((row, "") for row in common.coins(Position("Money"), at(build, "money") or build, builder))], holders
    )
    builder.equip(actor.reading.top)
    score = signed(at(build, "abilities", "str"))
    actor.set_size(dict(zip("012345", SIZES, strict=True)).get(text(build, "size")))
    actor.set_strength(None if score is None else (score - 10) // 2)
    if any(isinstance(feat, list) and feat[:1] == ["Hefty Hauler"] for feat in listed(build, "feats")):
        actor.set(hefty_hauler=True)
    actor.say("Pathbuilder saves no Bulk or prices: they are found by each thing’s name, or estimated")
    return actor


def _containers(bags: dict[str, Any], rows: list[tuple[SourceRow, object]], builder: Builder) -> dict[str, SourceRow]:
    """A container is the gear of the same name, if there is any; and else no more than a way to sort things."""
    loose: dict[str, list[SourceRow]] = {}
    for row, _ in reversed(rows):
        loose.setdefault(row.name, []).append(row)
    holders, used = dict[str, SourceRow](), {key for _, key in rows}
    for key in sorted(bags, key=lambda key: key not in used):
        name = text(bags[key], "containerName") or "Container"
        if loose.get(name):
            row = loose[name].pop()
        else:
            row = SourceRow(Position("Container"), name, weight=0, value=0, rules={_RULESET: {"bulk": 0}})
            rows.append((row, ""))
        common.as_container(row, builder)
        if at(bags[key], "bagOfHolding") is True and "ignores" not in row.rules.get(_RULESET, {}):
            row.rules = {_RULESET: row.rules.get(_RULESET, {}) | {"holds": 25, "ignores": 25}}
        elif at(bags[key], "backpack") is True and not holders:
            row.category, row.place = "backpack", "worn"
        holders[key] = row
    return holders
