"""Groups of NPCs: falling, fleeing, and being copied or joined as a whole."""

import pytest

from models.edits import groups, loot, roster
from models.errors import Refused
from tests.builders import item, party


def camp():
    band = {"group": "Bandits", "hidden": True}
    return party(
        {"name": "Jen"},
        {"name": "Cutter", "rig": [item("Knife")], "on": "Nag", **band},
        {"name": "Boss", "rig": [item("Sabre")], "on": "Charger", **band},
        {"name": "Nag", "kind": "animal", **band},
        {"name": "Charger", "kind": "animal", **band},
        {"name": "Camp", "kind": "stash", **band},
    )


def test_some_fall_the_rest_flee_and_the_camp_is_there_to_take():
    whole = camp()
    half = loot.defeat(whole, "Bandits", [whole.by_name["Cutter"].id])
    assert [one.name for one in half.carriers if not one.hidden] == ["Jen", "Loot"]
    assert len(loot.defeat(half, "Bandits").by_name["Loot"].index) == 2
    after = groups.take(loot.flee(half, "Bandits"), [whole.by_name["Nag"].id])
    assert [(one.name, one.group, one.hidden) for one in after.carriers[2:]] == [
        ("Nag", "", False),
        ("Camp", "Bandits", True),
    ]


def test_a_group_is_duplicated_renamed_and_joined_as_a_whole():
    whole = groups.duplicate(camp(), "Bandits")
    assert (whole.groups, whole.by_id[whole.by_name["Boss 2"].on].name) == (["Bandits", "Bandits 2"], "Charger 2")
    with pytest.raises(Refused, match="already"):
        groups.rename(whole, "Bandits", "Bandits 2")
    after = groups.join(groups.rename(whole, "Bandits", "Raiders"), [whole.by_name["Camp 2"].id], "Raiders")
    assert [one.group for one in after.carriers] == ["", *["Raiders"] * 6, *["Bandits 2"] * 4]
    assert roster.remove(after, *(one.id for one in groups.members(after, "Raiders"))).groups == ["Bandits 2"]
