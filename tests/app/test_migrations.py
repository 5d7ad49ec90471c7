"""All that release 1.0 stored still opens whole. The files in tests/cases/format-1* are its own, and never edited."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from app.copies.handing_out import take_back
from app.copies.merging import merge
from app.imports.source import Source
from app.library.catalogue import Catalogue, item_entries
from app.npcs import library
from app.session import recovery
from app.storage import house_rules, migrations, party_file, setting_file
from app.storage.own_catalogue import UserCatalogue
from app.storage.preferences import Preferences
from models.edits import loadouts
from models.item import Item, flatten
from models.party import Party
from rulesets.judge import Judge
from tests.builders import CASES, anonymous, census, named

FORMAT_1 = CASES / "format-1.haversack"
GAINED = ("id", "stands_for", "tags", "capacity", "provides", "uses")


@pytest.fixture
def old_home(home):
    return shutil.copytree(CASES / "format-1-home", home)


def without(data, *keys):
    if isinstance(data, dict):
        return {
            key: without(entry, *keys) if key != "stats" else entry for key, entry in data.items() if key not in keys
        }
    return [without(entry, *keys) for entry in data] if isinstance(data, list) else data


@pytest.mark.parametrize("version", range(1, migrations.FORMAT + 1))
def test_every_format_has_a_file_that_opens_and_a_step_to_the_next(version):
    path = CASES / f"format-{version}.haversack"
    assert (json.loads(path.read_bytes())["format"], bool(party_file.load(path).carriers)) == (version, True)
    assert version == migrations.FORMAT or (migrations.ITEM_STEPS[version] and migrations.PARTY_STEPS[version])


def test_the_present_format_is_saved_as_it_was_read():
    path = CASES / f"format-{migrations.FORMAT}.haversack"
    assert party_file.dumps(party_file.load(path)) == path.read_text("utf-8")


@pytest.mark.parametrize("path", [FORMAT_1, CASES / "format-1-sample.haversack"], ids=["features", "sample"])
def test_a_party_keeps_all_that_it_said(path):
    saved, old = json.loads(party_file.dumps(party_file.load(path))), json.loads(path.read_bytes())
    for key in ("name", "ruleset", "options", "loadout", "carriers"):
        assert without(saved.get(key), *GAINED) == without(old.get(key), "tag")
    assert without(saved["loadouts"], "item", "inside") == without(old["loadouts"], "tag", "inside")


def test_its_figures_are_exact_and_what_the_catalogue_knows_is_filled_in():
    party = party_file.load(FORMAT_1)
    torch = named(party, "Torch").item
    assert (torch.weight, torch.provides.light) == (Fraction(1, 3), 1)
    assert [meter.value for meter in Judge(party).all()[0].meters] == [118, 4, 7, 3]


@pytest.mark.parametrize("name", ["Town", "March", "Delve"])
def test_its_loadouts_put_each_thing_where_they_did(name):
    path = CASES / "format-1-sample.haversack"
    old = next(one for one in json.loads(path.read_bytes())["loadouts"] if one["name"] == name)
    party, gone = loadouts.apply(party_file.load(path), name)
    rows = [(one.name, found) for one in party.carriers for found in one.index.values()]
    assert sorted((who, row.spot.place, row.item.name, row.item.quantity) for who, row in rows) == sorted(
        (one["carrier"], one["place"], one["name"], one.get("quantity", 1)) for one in old["placements"]
    )
    assert (gone, all(verdict.legal for verdict in Judge(party).all())) == ({}, True)


def test_a_bow_in_its_quiver_still_fits():
    contents = [
        {"name": "Shortbow", "category": "weapon_2h"},
        {"name": "Arrow", "category": "ammunition", "quantity": 20},
    ]
    quiver = {"name": "Quiver", "category": "holder", "contents": contents}
    party = party_file.loads(json.dumps({"format": 1, "ruleset": "srd5", "carriers": [{"name": "A", "rig": [quiver]}]}))
    assert (named(party, "Quiver").item.capacity.units, Judge(party).all()[0].legal) == (21, True)


def test_the_users_catalogue(old_home):
    before = json.loads((old_home / "catalogue.json").read_bytes())["entries"]
    catalogue = UserCatalogue()
    assert (catalogue.complaint, catalogue.find("torch").items[0].provides.light) == ("", 1)
    catalogue.amend(item_entries([Item(name="Charm")]))
    after = json.loads((old_home / "catalogue.json").read_bytes())
    assert (after["format"], without(after["entries"], *GAINED)) == (2, [*before, {"name": "Charm"}])


def test_a_role(old_home):
    role = library.named("zoe", Catalogue()).role
    items = {
        item.name: item
        for line in (*role.essentials, *role.extras)
        for one in line.walk()
        for item in flatten(one.item)
    }
    assert items.keys() == census(Party(carriers=party_file.load(FORMAT_1).carriers[:1])).keys()
    assert (items["Torch"].weight, items["Torch"].provides.light) == (Fraction(1, 3), 1)


def test_house_rules_our_csv_and_preferences(old_home):
    party = party_file.load(FORMAT_1)
    assert house_rules.load(Party(), old_home / "house-rules.toml").options == party.options
    imported = Source(old_home / "party.csv").read(Catalogue()).party
    assert anonymous(imported) == anonymous(party)
    assert anonymous(loadouts.apply(imported, "March").party) == anonymous(loadouts.apply(party, "March").party)
    preferences, complaint = Preferences.load()
    stored = json.loads((old_home / "settings.json").read_bytes())
    assert (complaint, {key: getattr(preferences, key) for key in stored}) == ("", stored)


def test_a_recovery_copy(home, qapp):
    (home / "recovery").mkdir(parents=True)
    shutil.copy(FORMAT_1, home / "recovery" / "0123456789abcdef.haversack")
    (home / "recovery" / "0123456789abcdef.origin").write_text('["mine.haversack", [1, 2]]')
    [copy] = recovery.orphans()
    assert (party_file.load(copy.path), copy.origin().stamp) == (party_file.load(FORMAT_1), (1, 2))


def test_a_format_2_campaign_opens_whole_and_takes_back_its_copy():
    """The files tests/cases/format-2-* are frozen too. The copy was handed out from the campaign, and then played."""
    path = CASES / "format-2-campaign.haversack"
    party, copy = party_file.load(path), party_file.load(CASES / "format-2-copy.haversack")
    assert json.loads(party_file.dumps(party)) == json.loads(path.read_bytes())
    assert all(
        (party.journey, party.journal, party.merged, party.loadouts, party.setting.rules, party.by_name["Dock"].shop)
    )
    result = merge(party, take_back(party, copy))
    assert (result.conflicts, result.party.by_name["Ash"].cash - party.by_name["Ash"].cash) == ([], -25)
    assert setting_file.load(Party(), CASES / "format-2-setting.toml").setting == party.setting


def test_a_format_2_deal_keeps_its_terms():
    party = party_file.load(path := CASES / "format-2-deal.haversack")
    terms = party.journal[-1].terms
    assert (terms.buys_at * 100, terms.categories["jewellery"].buys_at) == (20, 1)
    assert json.loads(party_file.dumps(party)) == json.loads(path.read_bytes())


def test_a_party_of_an_older_format_outlasts_every_save(tmp_path):
    path = Path(shutil.copy(FORMAT_1, tmp_path / "old.haversack"))
    for name in ("One", "Two", "Three"):
        party_file.save(party_file.load(path).evolve(name=name), path)
    kept = {file.name: file.read_bytes() == FORMAT_1.read_bytes() for file in tmp_path.glob("old.*")}
    assert kept == {"old.haversack": False, "old.haversack.bak": False, "old.haversack.format-1": True}
