from contextlib import suppress
from random import Random

import pytest

import resources
from app.library import starters
from app.library.catalogue import Catalogue
from app.npcs import batch, capture, library, role, writing
from app.npcs.fitting import Unfit
from app.npcs.outfit import Terms
from app.storage import party_file, setting_file
from models import syntax
from models.errors import BadInput
from models.party import Party
from models.units import POUND
from rulesets import registry
from tests.builders import CASES, anonymous, item, party

CATALOGUE = Catalogue()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("essentials = [\n'Club'\n'Hat']", "not valid TOML.*line 4"),
        ("about =\xa0'Rough'", "line 2, column 8., at “<U.00A0>'Rough'”"),
        ("esentials = []", "“esentials” is not a known key .did you mean “essentials”"),
        ("extras = ['Hat', 'Dager']", "extras › entry 2 › item: the catalogue has no “Dager” .did you mean “Dagger”"),
        ("extras = [{ item = 'Hat', quantity = '2d' }]", "entry 1 › quantity: “2d” is not"),
        ("extras = [{ item = 'Hat', quantity = -1 }]", "negative"),
        ("extras = [{ item = 'Hat', chance = 0.5 }]", "chance: is a percentage: write 50"),
        ("extras = [{ item = 'Hat', chance = 101 }]", "above 100"),
        ("extras = [{ item = 'Hat', place = 'head' }]", "place: “head” should be"),
        ("extras = [{ item = 'Hat', into = 'Box' }]", "no line gives a container named “Box”"),
        ("extras = [{ item = 'Hat', contents = ['Key'] }]", "not one container"),
        ("extras = [{ item = 'Sack', contents = [{ item = 'Key', place = 'rig' }] }]", "takes no “place”"),
        ("extras = [{ item = 'Hat', one_of = ['Key'] }]", "exactly one of"),
        ("extras = [{ one_of = [] }]", "exactly one of"),
        ("extras = [{ one_of = [{ item = 'Hat', odds = 0 }] }]", "odds: must be more than 0"),
        ("extras = [{ item = { name = 'Rock', weight = nan } }]", "item: weight: “NaN” is not a number"),
        ("extras = [{ item = { use = 'Day pack' } }]", "is a kit"),
        ("extras = ['Mule']", r"belongs under \[\[animals\]\]"),
        ("extras = [{ item = 'Sack', quantity = 1000000 }]", "more than 1,000 rows"),
        ("extras = [" + "{ all_of = [" * 40 + "'Hat'" + "] }" * 40 + "]", "more than 32 deep"),
        ("extras = " + "[" * 5000, "more than 32 deep"),
        ("build = 'huge'", "there is no build “huge”"),
        ("stats.srd5.strenght = 1", "did you mean “strength”"),
        ("stats.slots.packcraft = '1d6'", "6 is above 4, and “1d6” can roll 6"),
        ("[[animals]]\nuse = 'Hat'", "not an animal"),
        ("[[animals]]\nridden = true", "needs “use”"),
        ("format = 3", "newer Haversack"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_place(tmp_path, text, words):
    path = tmp_path / "thug.toml"
    path.write_text(f"name = 'Thug'\n{text}")
    with pytest.raises(BadInput, match=f"(?s)thug.toml: .*{words}"):
        library.load(path, CATALOGUE)


def test_a_file_from_notepad_reads_the_same(tmp_path):
    path, text = tmp_path / "role.toml", library.read_text(library.TEMPLATE)
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert anonymous(library.load(path, CATALOGUE)) == anonymous(role.parse(text, CATALOGUE))
    path.write_bytes(text.encode("utf-16"))
    with pytest.raises(BadInput, match="save it as UTF-8"):
        library.load(path, CATALOGUE)


def test_a_catalogue_item_can_be_changed():
    found = role.parse(
        "name = 'A'\nessentials = [{ item = { use = 'dagger', name = 'Fang', value = 0.1 } }]", CATALOGUE
    )
    (fang,) = found.essentials[0].item
    assert (fang.name, fang.category, fang.value * 10) == ("Fang", "weapon_1h", 1)


def test_own_roles_replace_ours_and_a_broken_one_stops_no_other():
    library.save("guard", "name = 'My guard'", CATALOGUE)
    (library.own_folder() / "Broken One.TOML").write_text("name = ")
    listed = {one.key: one for one in library.listing(CATALOGUE)}
    assert (listed["guard"].role.name, listed["guard"].own, listed["bandit"].role.name) == ("My guard", True, "Bandit")
    assert "Broken One.TOML" in listed["broken-one"].problem
    library.discard(path := library.own_path("guard"))
    assert path.with_name(f"{path.name}.bak").read_text() == "name = 'My guard'"
    assert library.named("Guard", CATALOGUE).path.parent == library.SHIPPED


def test_a_name_never_leads_out_of_the_roles_folder():
    assert library.own_path(library.key_of("../../a/b")) == library.own_folder() / "a-b.toml"


def layout(carrier):
    def row(one):
        return one.spot.place, [bag.name for bag in one.inside], syntax.to_json(one.item.evolve(contents=()))

    return sorted(map(row, carrier.index.values()))


def test_a_saved_carrier_comes_back_with_its_custom_items_and_stats():
    relic = item('Relic "#1"', weight="1/3", value=0.1, quantity=2, notes="a\nb", rules={"bulk": {"bulk": "1/7"}})
    bags = [item("Bag", "bag", contents=[relic]), item("Bag", "bag", contents=[item("Key", pinned=True)])]
    carrier = party(
        {
            "stats": {"degrees": {"strength": 9, "fatigue": 20}, "bulk": {"stunts": {"strong_back": 1}}},
            "hands": [item("Wand", hand="right")],
            "worn": [item("Pack", "backpack", contents=[relic, item("Tin", "pouch", contents=[relic])]), *bags],
            "rig": [CATALOGUE.find("Dagger").items[0].given()],
            "dropped": [relic],
        }
    ).carriers[0]
    text = capture.role_text(carrier, "Hermit", CATALOGUE)
    (copy,) = batch.roll(role.parse(text, CATALOGUE), Terms(Party()), "1", 1)[0].carriers
    assert layout(copy) == layout(carrier)
    assert copy.stats == {"degrees": {"strength": 9}, "bulk": {"stunts": {"strong_back": 1}}}
    assert 'item = "Dagger"' in text


def test_any_carrier_can_be_saved_as_a_role():
    carriers = [carrier for path in CASES.glob("*.haversack") for carrier in party_file.load(path).carriers]
    for carrier in carriers:
        assert role.parse(capture.role_text(carrier, "Copy", CATALOGUE), CATALOGUE).kind == carrier.kind
    assert len(carriers) > 20


def fuzz(seed, rounds):
    """Gives how many mangled roles still rolled. Anything but that or a clean refusal fails."""
    rng, rolled = Random(seed), 0
    texts = [library.read_text(path) for path in (library.TEMPLATE, *sorted(library.SHIPPED.glob("*.toml")))]
    values = ["0", "-1", "1e999", "nan", "true", "[]", "{}", "[[]]", '""', '"9d9"', "1979-05-27", '"Sack"', '"Mule"']
    for _ in range(rounds):
        parts = rng.choice(texts).split('"')
        at = rng.randrange(1, len(parts), 2)
        text = '"'.join(parts[:at]) + rng.choice(values) + '"'.join(parts[at + 1 :])
        with suppress(BadInput, Unfit):
            npcs = batch.roll(role.parse(text, CATALOGUE), Terms(Party(ruleset="srd5")), "1", 1)
            rolled += len(npcs)
    return rolled


@pytest.mark.parametrize("path", sorted(library.SHIPPED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_role_that_is_written_out_reads_back_the_same(path):
    data = syntax.parse_toml(path.read_text("utf-8")) | {"about": 'a\n"b" \\ \x7f\x01 é 🜁', "odd key": {}}
    assert syntax.parse_toml(writing.as_text(data)) == data


def test_mangled_roles_roll_or_are_refused_cleanly():
    assert 10 < fuzz(3, 200) < 190


def test_the_manuals_example_rolls():
    example = (resources.DOCS / "npcs.md").read_text("utf-8").split("```")[1].removeprefix("toml")
    npcs = batch.roll(role.parse(example, CATALOGUE), Terms(Party()), "1", 10)
    assert {len(npc.carriers) for npc in npcs} == {1, 2}


@pytest.mark.parametrize(
    ("starter", "stats", "rolled"),
    [
        ("by-weight", 'build = "hardy"', {12, 13, 14, 15}),
        ("by-slots", 'build = "hardy"', {1, 2}),
        ("by-slots", 'build = "slight"', {-1, 0}),
        ("by-weight", 'stats.srd5.strength = "1d2+16"', {17, 18}),
        ("by-slots", 'build = "hardy"\nstats.custom.strength = "1d2+5"', {6, 7}),
        ("by-slots", 'build = "hardy"\nstats.custom.STR = "1d2+5"', {6, 7}),
    ],
)
def test_a_role_gives_its_strength_to_a_partys_own_rules(tmp_path, starter, stats, rolled):
    whole = setting_file.with_rules(Party(), starters.start(Party(), starter, POUND).text)
    (path := tmp_path / "porter.toml").write_text(f'name = "Porter"\n{stats}')
    npcs = batch.roll(library.load(path, CATALOGUE), Terms(whole), "1", 30)
    assert {registry.of(whole).stats(one.carriers[0]).strength for one in npcs} == rolled
