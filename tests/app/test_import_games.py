"""Characters from D&D Beyond, Foundry pf2e, Pathbuilder and GCS, as they are written and when damaged."""

import copy
import json
import os
import random
from fractions import Fraction

import pytest

from models.errors import BadInput
from models.units import Units
from rulesets.judge import Judge
from tests.app.import_actors import read, stats, with_effect
from tests.builders import CASES, named

ROUNDS = int(os.environ.get("HAVERSACK_FUZZ_ROUNDS", "150"))


def meter(imported):
    first = Judge(imported.party).all()[0].meters[0]
    return imported.party.ruleset, first.value, first.limit


def beyond_item(key, name, weight, quantity=1, inside=1, about=(), **keys):
    definition = {"id": key + 100, "name": name, "weight": weight, "cost": 1, "bundleSize": 1, **dict(about)}
    return {"id": key, "quantity": quantity, "containerEntityId": inside, "definition": definition, **keys}


OX = {"canAttune": True, "grantedModifiers": [{"type": "set", "subType": "strength-score", "value": 19}]}
BEYOND = {
    "id": 1,
    "name": "Maud",
    "stats": [{"id": 1, "value": 12}, {"id": 2, "value": 18}],
    "bonusStats": [{"id": 1, "value": None}],
    "overrideStats": [{"id": 1, "value": None}],
    "race": {"sizeId": 3},
    "modifiers": {"race": [{"type": "bonus", "subType": "strength-score", "value": 2}]},
    "currencies": {"gp": 50},
    "preferences": {"ignoreCoinWeight": False},
    "characterValues": [{"typeId": 22, "valueId": "5", "value": 3}, {"typeId": 8, "valueId": "5", "value": "Old pot"}],
    "customItems": [{"id": 107, "name": "Whistle", "weight": 1}, {"id": 9, "name": "Kite", "weight": 2, "quantity": 2}],
    "inventory": [
        beyond_item(2, "Void", 15, about={"isContainer": True, "weightMultiplier": 0}, currency={"sp": 100}),
        beyond_item(3, "Anvil", 50, inside=2),
        beyond_item(4, "Arrows", 1, 40, about={"bundleSize": 20}),
        beyond_item(5, "Pot", 10),
        beyond_item(6, "Ox gloves", 0, about=OX, equipped=True, isAttuned=False),
        beyond_item(7, "Whistle", 1, about={"isCustomItem": True}),
    ],
}


def test_dnd_beyond():
    imported = read({"success": True, "data": BEYOND})
    assert meter(imported) == ("srd5", 15 + 2 + 3 + 1 + 4 + 1, 210) and stats(imported)["size"] == "small"
    assert named(imported.party, "Silver coin").inside[0].name == "Void" and named(imported.party, "Old pot")
    other = copy.deepcopy(BEYOND) | {"preferences": {"ignoreCoinWeight": True}, "race": {"sizeId": 4}}
    other["inventory"][4]["isAttuned"] = True
    other["modifiers"]["race"].append({"type": "carrying-capacity", "subType": "large"})
    assert meter(read(other)) == ("srd5", 25, 19 * 30)
    assert stats(read(BEYOND | {"overrideStats": [{"id": 1, "value": 7}]}))["strength"] == 7


def pf2e_item(name, kind, bulk, quantity=1, carry="worn", in_slot=False, **keys):
    equipped = {"carryType": carry, "inSlot": in_slot}
    sizes = bulk if isinstance(bulk, dict) else {"value": bulk}
    return {
        "_id": name,
        "name": name,
        "type": kind,
        "system": {"quantity": quantity, "bulk": sizes, "equipped": equipped, **keys},
    }


def slots(*picks):
    return {str(at): {"selected": pick, "value": ["str", "dex"]} for at, pick in enumerate(picks)}


PF2E = {
    "name": "Osric",
    "type": "character",
    "system": {
        "details": {"level": {"value": 5}},
        "build": {"attributes": {"boosts": {"1": ["str"], "5": ["str"], "10": ["str"]}}},
    },
    "items": [
        {"type": "ancestry", "system": {"boosts": slots("str", "dex"), "flaws": {"0": {"value": []}}, "size": "sm"}},
        {"type": "background", "system": {"boosts": slots("str")}},
        {"type": "class", "system": {"keyAbility": {"value": ["str"]}}},
        {"name": "Hefty Hauler", "type": "feat", "system": {"slug": "hefty-hauler"}},
        pf2e_item("Backpack", "backpack", {"value": 0, "heldOrStowed": 0.1, "capacity": 4, "ignored": 2}, in_slot=True),
        pf2e_item("Stove", "equipment", 3, containerId="Backpack"),
        pf2e_item("Shell", "armor", 2, in_slot=True, category="medium"),
        pf2e_item("Spare shell", "armor", 0.1, category="light"),
        pf2e_item("Quarrels", "ammo", 0.1, 25, price={"per": 10, "value": {"sp": 1}}),
        pf2e_item("Gold Pieces", "treasure", 1, 1500, category="coin", price={"value": {"gp": 1}}),
        pf2e_item("Anvil", "equipment", 6, carry="dropped"),
        pf2e_item(
            "Doom ring", "equipment", 0, identification={"status": "unidentified", "unidentified": {"name": "Ring"}}
        ),
    ],
}


def test_foundry_pf2e():
    imported = read(PF2E)
    assert meter(imported) == ("pf2e", 1 + 2 + 1 + 1, 11)
    assert "rows, 5 Bulk carried" in imported.summary(Units())
    assert stats(imported) == {"size": "small", "strength": 4, "hefty_hauler": True}
    assert named(imported.party, "Quarrels").item.value == Fraction(1, 100)
    assert named(imported.party, "Ring").item.secret.name == "Doom ring"
    older = copy.deepcopy(PF2E)
    older["system"]["details"]["level"]["value"] = 10
    assert stats(read(older))["strength"] == 5
    assert stats(read(PF2E | {"system": {"abilities": {"str": {"mod": -1}}}}))["strength"] == -1


PATHBUILDER = {
    "name": "Wren",
    "ancestry": "Human",
    "size": 2,
    "abilities": {"str": 14},
    "feats": [["Hefty Hauler", None, "Skill Feat", 2]],
    "equipmentContainers": {"a": {"containerName": "Backpack", "backpack": True}, "b": {"containerName": "Odds"}},
    "equipment": [["Backpack", 1, "Invested"], ["Cookware", 1, "a", "Invested"], ["Torch", 5, "b"], ["Arrows", 50]],
    "weapons": [{"name": "Longsword", "display": "+1 Longsword", "qty": 1}, {"name": "Fist", "prof": "unarmed"}],
    "armor": [{"name": "Full Plate", "qty": 1, "prof": "heavy", "worn": True}],
    "money": {"gp": 3},
}


def test_pathbuilder():
    imported = read({"success": True, "build": PATHBUILDER})
    assert meter(imported) == ("pf2e", 1 + 1 + 4, 9) and imported.party.row_count == 8
    assert [named(imported.party, name).inside[0].name for name in ("Cookware", "Torch")] == ["Backpack", "Odds"]
    assert "an unarmed attack" in imported.remarks()[-1]


def test_pathfinders_rations_last_a_week():
    imported = read({"build": {"name": "Ezren", "ancestry": "Human", "abilities": {}, "equipment": [["Rations", 2]]}})
    assert named(imported.party, "Rations").item.provides.food == 7
    assert any("7 days of food" in line for line in imported.remarks())


def gcs_item(name, weight, whole, quantity=1, **keys):
    return {
        "description": name,
        "quantity": quantity,
        "calc": {"value": 5, "weight": weight, "extended_weight": whole},
        **keys,
    }


HALVED = [{"type": "contained_weight_reduction", "reduction": "50%"}]
GCS = {
    "version": 5,
    "profile": {"name": "Hale"},
    "attributes": [{"attr_id": "st", "calc": {"value": 11}}],
    "calc": {"basic_lift": "34 lb", "lifting_st_bonus": 2},
    "equipment": [
        gcs_item("Flask", "0.5 lb", "5 lb", 2, children=[gcs_item("Brandy", "1 kg", "2 lb")]),
        gcs_item("Charmed sack", "1 lb", "11 lb", features=HALVED, children=[gcs_item("Brick", "4 lb", "20 lb", 5)]),
        {"description": "Old helm", "quantity": 2, "weight": "4 lb", "calc": {"extended_weight": "6 lb"}},
    ],
    "other_equipment": [gcs_item("Pony", "1,000 lb", "1,000 lb")],
}


def test_gcs():
    imported = read(GCS)
    assert meter(imported) == ("lift", 22, 34) and not imported.doubts
    assert named(imported.party, "Pony").spot.place == "dropped"
    assert meter(read(GCS | {"calc": {"basic_lift": "25 lb"}}))[2] == 25
    assert "the sheet says 9 lb" in read(GCS | {"equipment": [gcs_item("Urn", "2 lb", "9 lb")]}).doubts[0]


_ODD = [
    None,
    True,
    -1,
    0,
    0.5,
    101,
    10**12,
    1e300,
    1e-29,
    "",
    "x",
    "-3",
    "50%",
    "\ud800",
    "a" * 2000,
    [],
    [[]],
    [1],
    {},
    {"value": {}},
]
_FOUNDRY = [
    json.loads((CASES / "imports" / f"{name}.json").read_bytes()) for name in ("galley", "metric", "unidentified")
]


def _spots(data):
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from _spots(data[key])


@pytest.mark.parametrize("document", [BEYOND, PF2E, PATHBUILDER, GCS, with_effect(), *_FOUNDRY], ids=range(8))
def test_fuzzed_characters_give_a_party_that_saves_or_a_clean_refusal(document):
    rng, taken = random.Random(5), 0
    for _ in range(ROUNDS):
        changed = copy.deepcopy(document)
        for holder, key in rng.sample(list(_spots(changed)), 3):
            holder[key] = copy.deepcopy(rng.choice(_ODD))
        try:
            Judge(read(changed).party).all()
        except BadInput as error:
            assert str(error).startswith("The pasted text: "), changed
        else:
            taken += 1
    assert taken > ROUNDS / 2
