import random
import re
from fractions import Fraction

import pytest

from app.library import starters
from app.library.catalogue import built_in
from app.library.draft import Draft
from app.storage import gate, setting_file
from models.edits import roster
from models.errors import BadInput
from models.item import Item
from models.syntax import parse_toml
from models.units import KILOGRAM, POUND
from rulesets import editing, registry
from rulesets.judge import Judge
from tests.builders import salt_road

PARTY = salt_road()
STARTS = list(starters.titles(PARTY))


def begun(key="by-slots"):
    return Draft(starters.start(PARTY, key, POUND).text)


def readings(party):
    return [(one.level, one.legal, [(m.value, m.limit) for m in one.meters]) for one in Judge(party).all()]


@pytest.mark.parametrize("key", [key for key in STARTS if key in registry.ids()])
def test_a_copy_judges_as_the_original_does(key):
    original = editing.set_options(PARTY.evolve(ruleset=key), {"variant": True} if key == "srd5" else {})
    text, party = starters.start(original, key, POUND)
    copy, later = setting_file.with_rules(party, text), [built_in().find("Warhorse").carrier.fresh()]
    gate.check(original, copy)
    assert readings(roster.add(copy, later)) == readings(roster.add(original, later))


@pytest.mark.parametrize("key", ["by-slots", "by-weight"])
@pytest.mark.parametrize("unit", [POUND, KILOGRAM])
def test_a_plain_start_is_in_the_party_s_unit(key, unit):
    text, party = starters.start(PARTY, key, unit)
    assert registry.units(setting_file.with_rules(party, text)).weight == unit


@pytest.mark.parametrize("key", STARTS)
def test_what_the_form_does_not_cover_survives_it(key):
    text = re.sub(r"(?m)^\[", lambda found: f"# note {found.start()}\n[", begun(key).text)
    draft, rng, before = Draft(text), random.Random(key), parse_toml(text)
    for turn in range(12):
        draft.add_stat(f"Grit {turn}")
        draft.put(("stats", rng.choice(draft.keys("stats")), "short"), rng.choice(["", f"S{turn}"]), "text")
        draft.remove(("stats", f"grit_{turn}"))
        draft.add_level()
        draft.put(("levels", rng.choice(draft.rows("levels")), "effects"), rng.choice(["", 'a "b" \\ # c']), "text")
        draft.remove_level(rng.choice(draft.rows("levels")[1:]))
        draft.put_capacity(rng.choice(["12", "3 if riders else 4", "7.5"]))
        if draft.size:
            draft.add_size()
            draft.remove(("sizes", rng.choice([at for at in draft.sizes() if not draft.singled_out(at)])))
        after = parse_toml(draft.text)
        assert after.keys() >= before.keys() and len(after["levels"]) == len(before["levels"])
        assert all(after[part] == before[part] for part in before.keys() - {"stats", "levels", "meters", "sizes"})
        assert [row for row in after.get("sizes", ()) if "name" in row] == [
            row for row in before.get("sizes", ()) if "name" in row
        ]
        for name, meter in before["meters"].items():
            assert all(after["meters"][name][part] == meter[part] for part in meter.keys() - {"limit", "steps"})
    assert sorted(re.findall(r"# note \d+", draft.text)) == sorted(re.findall(r"# note \d+", text))


def test_steps_follow_their_states():
    draft = begun()
    draft.put((*draft.meter, "steps", 1, "level"), "2")
    draft.add_level()
    draft.remove_level(1)
    data = parse_toml(draft.text)
    assert [level["name"] for level in data["levels"]] == ["Light", "Stuck", "Level 3"]
    assert data["meters"]["slots"]["steps"] == [{"above": "limit + 5", "level": 1}, {"above": "3 * limit"}]


def test_the_capacity_on_the_form_is_a_character_s():
    draft = begun()
    assert draft.capacity == "10 + STR"
    draft.put_capacity("")
    draft.put_capacity("4 if STR < 1 else 20")
    judge, party = Judge(party := setting_file.with_rules(PARTY, draft.text)), party
    assert [judge[party.by_name[name].id].meters[0].limit for name in ("Jen", "Mule")] == [4, 20]


def test_a_bare_stat_keeps_its_meaning_when_it_gets_another_key():
    draft = Draft("[stats]\nspeed = 30  # feet\n")
    assert draft.shown(("stats", "speed", "default")) == "30"
    draft.put(("stats", "speed", "least"), "−5")
    assert parse_toml(draft.text) == {"stats": {"speed": {"default": 30, "short": "Speed", "least": -5}}}
    assert "# feet" in draft.text


@pytest.mark.parametrize("name", ["Strength", "3rd", "…"])
def test_a_stat_needs_a_new_name(name):
    with pytest.raises(BadInput, match="needs a new name"):
        begun().add_stat(name)


def test_by_slots_tells_what_is_too_light_to_weigh_from_what_was_never_weighed():
    text, party = starters.start(PARTY, "by-slots", POUND)
    ruleset = registry.of(setting_file.with_rules(party, text))
    singles = (entry.items[0] for entry in built_in().entries if len(entry.items) == 1)
    assert {ruleset.size(one).values.slots for one in singles if not one.weight} == {0, Fraction(1, 4)}
    assert ruleset.size(Item(name="Fen lantern")).values.slots == 1
