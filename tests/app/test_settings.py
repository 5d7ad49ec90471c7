import json

import pytest

from app.library import settings, starters
from app.library.catalogue import Catalogue
from app.npcs import batch, library
from app.npcs.outfit import Terms
from app.session.document import new_party
from app.storage import party_file, setting_file
from app.storage.own_catalogue import UserCatalogue
from models.edits.secrets import for_players, with_secrets_of
from models.errors import BadInput
from models.party import Party
from models.traits import Needs
from models.units import KILOGRAM, POUND
from rulesets import editing, registry
from rulesets.judge import Judge
from tests.builders import item, party

EXAMPLE = setting_file.load(Party(), setting_file.EXAMPLE)
FORCE_FIELD = {"name": "Shield", "category": "shield", "weight": 1, "notes": "Force field"}


def gear(role, party):
    npcs = batch.roll(role, Terms(party), "seed", 20)
    return [found.item for npc in npcs for carrier in npc.carriers for found in carrier.index.values()]


def test_a_namesake_never_gets_into_our_roles_nor_a_setting_s_into_the_user_s():
    party = settings.amended(Party(ruleset="srd5"), {"spear": {"name": "Spear", "notes": "Laser"}})
    catalogue = UserCatalogue(party.setting)
    catalogue.amend({"shield": FORCE_FIELD})
    library.save("mine", 'name = "Mine"\nessentials = ["Shield", "Spear"]', catalogue)
    guards, mine = (gear(library.named(key, catalogue).role, party) for key in ("guard", "mine"))
    assert {item.weight for item in guards if item.name == "Shield"} == {6}
    assert not {item.notes for item in guards} & {"Force field", "Laser"}
    assert {item.notes for item in mine} & {"Force field", "Laser"} == {"Force field"}


def test_the_example_is_a_world_of_its_own():
    catalogue = UserCatalogue(EXAMPLE.setting)
    catalogue.amend({"shield": FORCE_FIELD})
    assert len(catalogue.entries) > 40 and not catalogue.find("Shield") and not catalogue.find("Gold coin")
    assert catalogue.find("drone").carrier.weight == 35 * KILOGRAM.pounds
    assert catalogue.find("Crew starting kit").items[0].weight * 10 == 9 * KILOGRAM.pounds
    listed = library.listing(catalogue)
    assert [one.key for one in listed] == ["marshal", "salvager", "smuggler"]
    for one in listed:
        assert {item.name for item in gear(one.role, EXAMPLE)} <= {entry.name for entry in catalogue.entries}
    assert setting_file.loads(Party(), setting_file.dumps(EXAMPLE)) == EXAMPLE


@pytest.mark.parametrize("comment", ['"quoted" \\', "'''", "ends so ''", "\u200b"])
def test_long_texts_are_exported_as_they_were_written(comment):
    party = settings.with_role(EXAMPLE, "two words", f'\nname = "A" # {comment}')
    text = setting_file.dumps(party)
    assert 'title = "Far Haul"\nid = "far-haul"' in text and setting_file.loads(Party(), text) == party


def test_a_setting_s_roles_stand_before_the_built_in_ones():
    party = settings.with_role(Party(), "guard", 'name = "Robot"')
    listed = library.listing(Catalogue(party.setting))
    assert listed[0].title == "Robot" and len(listed) == len(library.paths())


def test_no_note_or_secret_leaves_in_a_setting():
    ring = {"name": "Ring", "gm_notes": "CURSED", "secret": {"name": "CURSED ring"}}
    party = settings.amended(EXAMPLE, {"ring": ring, "box": {"name": "Box", "items": [ring]}})
    role = 'name = "Lich"\nextras = [{ item = { name = "Ring", gm_notes = "CURSED" } }]'
    party = settings.with_role(settings.with_role(party, "lich", role), "broken", role + "\n[")
    exported = setting_file.dumps(party)
    assert "CURSED" not in exported + party_file.dumps(for_players(party))
    back = setting_file.loads(Party(), exported)
    assert library.named("lich", Catalogue(back.setting)).role.extras[0].item[0].name == "Ring"
    assert with_secrets_of(for_players(party), party).setting is party.setting


def test_npc_takes_a_setting_s_roles_gear_and_units(haversack, tmp_path):
    out, under = tmp_path / "out.haversack", ("--ruleset", setting_file.EXAMPLE)
    status, printed, _ = haversack("npc", "Marshal", "--count", 3, "-o", out, *under)
    assert status == 0 and " kg" in printed and party_file.load(out).setting == EXAMPLE.setting
    assert "bandit" not in haversack("npc", "--list", *under)[1]
    status, _, error = haversack("npc", "bandit", "-o", out, *under)
    assert status == 2 and "no role “bandit” (there are marshal, salvager, smuggler)" in error


def test_import_takes_a_setting_s_gear_and_units(haversack, tmp_path):
    source, out = tmp_path / "gear.csv", tmp_path / "out.haversack"
    source.write_text("Item,Qty,Weight,Cost\nVacuum suit,1,,\nProbe,2,3,40 cr\n")
    status, printed, _ = haversack("import", source, "-o", out, "--ruleset", setting_file.EXAMPLE)
    party = party_file.load(out)
    assert status == 0 and "15 kg" in printed and party.ruleset == "far-haul"
    assert Judge(party).all()[0].meters[0].value == 15 * KILOGRAM.pounds
    assert party.carriers[0].rig[1].value == 40 and registry.units(party).money.base.symbol == "cr"


@pytest.mark.parametrize(
    "entries, cause",
    [(3, "malformed"), ([3], "malformed"), ([{"name": "A", "use": "B"}], "has no “B”"), ([], "no gear")],
)
def test_a_bad_catalogue_file_is_refused(haversack, tmp_path, entries, cause):
    (source := tmp_path / "catalogue.json").write_text(json.dumps({"format": 2, "entries": entries}))
    status, _, error = haversack("import", source, "-o", tmp_path / "out.haversack")
    assert status == 2 and cause in error


def test_a_carrier_s_own_needs_start_from_the_setting_s():
    party = settings.with_need(new_party("degrees"), "character", "water", 3)
    key = party.carriers[0].id
    assert editing.change_carrier(party, key, {"needs.food": 2}).carriers[0].needs == Needs(food=2, water=3)
    assert editing.change_carrier(party, key, {"needs.water": 1}).carriers[0].needs == Needs(food=1, water=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Longswrd = 1", "did you mean “longsword”"), ("Mace = -1", "prices › Mace"), ("Mace = []", "prices › Mace")],
)
def test_a_mistake_in_the_rules_prices_is_named(line, cause):
    with pytest.raises(BadInput, match=cause):
        setting_file.with_rules(Party(), f'title = "Mine"\n[meters.weight]\nlimit = 9\n[prices]\n{line}')


def test_carried_coins_follow_a_new_name_in_the_partys_own_rules():
    old = starters.start(Party(), "by-slots", POUND).text
    new = old + '\n[[money]]\nname = "Crown"\nsymbol = "cr"\nvalue = 1\n'
    whole = setting_file.rewritten(party({"rig": [item("Gold coin", "coin", value=1, quantity=9)]}), old, new)
    assert whole.carriers[0].rig[0].title == "Crown ×9"
