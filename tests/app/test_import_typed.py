import os
import random
import subprocess
import sys
from fractions import Fraction

import pytest

from app.imports.source import Source
from app.imports.typed import parse_list
from app.library.catalogue import Catalogue
from app.storage import party_file
from models.carrier import Carrier
from models.errors import BadInput
from models.item import flatten, total_weight
from models.party import Party
from models.units import KILOGRAM, KILOGRAMS_IN_A_POUND, Units
from tests.builders import anonymous

CATALOGUE = Catalogue()
# Set HAVERSACK_FUZZ_ROUNDS for a longer run.
ROUNDS = int(os.environ.get("HAVERSACK_FUZZ_ROUNDS", "1500"))


def parse(text):
    return parse_list(text, CATALOGUE)


def shape(items):
    return [(item.title, shape(item.contents)) if item.contents else item.title for item in items]


@pytest.mark.parametrize(
    "text",
    ["3 torches", "3x torch", "3 x Torch", "3×torch", "torch x3", "Torch ×3", "torch (3)", "Torch (x3)", "torch 3x",
     "Torch: 3", "torch, 3", "torches 3", "three torches", "- 3 torches", "• torch x3", "1. 3 torches",
     "* [x] 3 torches", "3 torches (3 lb)", "3 torches, 1 lb each", "**3 torches**"],
)  # fmt: skip
def test_ways_to_count(text):
    [item] = parse(text)
    assert anonymous(item) == anonymous(CATALOGUE.find("torch").items[0].evolve(quantity=3))


@pytest.mark.parametrize(
    ("text", "title", "weight", "value"),
    [
        ("Whatsit, 50 lbs", "Whatsit", 50, 0),
        ("2 whatsits (4 lb each)", "Whatsits ×2", 4, 0),
        ("3 whatsits, 1 lb total", "Whatsits ×3", Fraction(1, 3), 0),
        ("whatsit - 1½ lb - 1,500 gp", "Whatsit", Fraction(3, 2), 1500),
        ("50-lb whatsit worth 5 sp", "Whatsit", 50, Fraction(1, 2)),
        ("whatsit 2 lb 4 oz", "Whatsit", Fraction(9, 4), 0),
        ("whatsit 0,5 kg", "Whatsit", Fraction(1, 2) / KILOGRAMS_IN_A_POUND, 0),
        ("Whatsits (20), 1 lb", "Whatsits ×20", Fraction(1, 20), 0),
        ("3 100 gp whatsits, 1 lb each", "Whatsits ×3", 1, 100),
        ("2 silver whatsits (2 lb each) worth 10 gp each", "Silver whatsits ×2", 2, 10),
        ("3 gold whatsits, 1 lb each, 25 gp each", "Gold whatsits ×3", 1, 25),
        ("whatsit of 3 copper rings, 1 lb, 9 gp", "Whatsit of 3 copper rings", 1, 9),
        ("Torch, 9 lb", "Torch", 9, Fraction(1, 100)),
        ("3,000 coins", "Gold coin ×3,000", Fraction(1, 50), 1),
        ("20 arrows", "Arrow ×20", Fraction(1, 20), Fraction(1, 20)),
        ("2 Arrows (20)", "Arrow ×40", Fraction(1, 20), Fraction(1, 20)),
    ],
)
def test_figures(text, title, weight, value):
    [item] = parse(text)
    assert (item.title, item.weight, item.value, item.unread) == (title, weight, value, "")


@pytest.mark.parametrize("text", ["10-foot pole", "50 ft rope", "rope (50 feet)", "+1 dagger", "block and tackle"])
def test_sizes_are_not_quantities(text):
    [item] = parse(text)
    assert item.quantity == 1 and item.weight and not item.unread


def test_every_catalogue_name_can_be_counted():
    for entry in CATALOGUE.entries:
        for text in (f"20 {entry.name}", f"{entry.name} x20") if entry.items else ():
            assert total_weight(parse(text)) == 20 * total_weight(entry.items), text


def test_containers_and_kits_are_fresh_rows():
    assert shape(parse("2 backpacks")) == ["Backpack", "Backpack"]
    kit = CATALOGUE.find("explorer's pack").items
    items = parse("2 explorer's packs")
    assert anonymous(items) == anonymous(kit * 2)
    assert len({item.id for item in flatten([*items, *kit])}) == 3 * len(list(flatten(kit)))


def test_nesting_headings_and_totals():
    text = "Weapons\n  dagger\nBackpack\n  - 3 torches\n  - pouch\n\t15 gp, 3 sp\n  - bell\n"
    text += "Sack: 2 daggers, bell\nTotal: 9 lb"
    assert shape(parse(text)) == [
        "Dagger",
        ("Backpack", ["Torch ×3", ("Pouch", ["Gold coin ×15", "Silver coin ×3"]), "Bell"]),
        ("Sack", ["Dagger ×2", "Bell"]),
    ]
    assert shape(parse("Backpack:\n- torch\n\nbell\n  dagger")) == [("Backpack", ["Torch"]), "Bell", "Dagger"]


def test_headings_name_places():
    [carrier] = Source("Worn:\n- chain mail\nIn hand: dagger\nOther:\n- torch").read(CATALOGUE).party.carriers
    assert (shape(carrier.worn), shape(carrier.hands), shape(carrier.rig)) == (["Chain mail"], ["Dagger"], ["Torch"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("whatsit", "No weight"), ("torch, -5 lb", "negative"), ("torch 1/0 lb", "zero"), ("1e99 torches", "too large")],
)
def test_what_cannot_be_read_is_marked(text, cause):
    [item] = parse(text)
    assert cause in item.unread


def test_part_of_a_unit_keeps_the_total():
    [item] = parse("2.5 rations")
    assert (item.quantity, item.weight) == (1, 5) and "not whole" in item.unread


def test_estimates_follow_the_source_of_each_figure():
    guessed = next(one for one in CATALOGUE.entries if {"weight", "value"} <= set(one.data.get("estimated", ())))
    [item] = parse(f"{guessed.name}, 3 lb")
    assert "weight" not in item.estimated and "value" in item.estimated
    assert "weight" in parse("dagger (silvered)")[0].estimated


def test_a_bare_weight_is_in_the_users_unit():
    assert parse_list("2 whatsits, 3", CATALOGUE, Units(KILOGRAM))[0].weight == 3 / KILOGRAMS_IN_A_POUND


def test_limits():
    assert parse("\n".join(" " * at + "sack" for at in range(33)))[0].depth == 32
    with pytest.raises(BadInput, match="32 containers deep"):
        parse("\n".join(" " * at + "sack" for at in range(2000)))
    with pytest.raises(BadInput, match="100,000 rows"):
        parse("torch\n" * 100_001)
    with pytest.raises(BadInput, match="100 at a time"):
        parse("1000000 explorer's packs")
    assert shape(parse("1,000,000 sacks")) == ["Sack ×1,000,000"]


def test_quick_add_loads_no_table_library():
    code = "import sys, app.imports.typed; print({'python_calamine', 'chardet', 'markdown_it'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


_PIECES = [
    "torch", "backpack", "pouch", "arrows", "rope", "whatsit", "explorer's pack", "x", "×", "lb", "lbs.", "kg", "oz",
    "gp", "sp", "each", "total", "of", "and", "a", "two", "worn", "Item", "Weight", "Qty", "(20)", "9" * 90,
    "0", "1", "3", "20", "101", "1,500", "1.500,5", ".5", "0,5", "1/2", "1/0", "1½", "²", "٣", "1e9", "1e999999999",
    "1e-40", "999999999999", "0.30000000000000004", "NaN", ", ", ": ", "\n", "\n", "\n  ", "\n    ", "\r\n", "\t",
    *"-–()[]:;,|\"'#*=+@~/.\0\ud800\u202e\ufeff\x85",
]  # fmt: skip


def test_fuzzed_text_gives_a_party_that_saves_or_a_clean_refusal():
    rng, read = random.Random(7), 0
    for _ in range(ROUNDS):
        text = "".join(rng.choice(_PIECES) + rng.choice(("", " ", " ")) for _ in range(rng.randint(1, 16)))
        try:
            if rng.random() < 0.7:
                party = Party(carriers=(Carrier(name="A").evolve(rig=tuple(parse(text))),))
            else:
                header = rng.choice(("", "Item,Qty,Weight,Container\n", "Item\tTotal weight\tCarrier\n"))
                party = Source(header + text).read(CATALOGUE).party
        except BadInput:
            continue
        read += 1
        assert party_file.loads(party_file.dumps(party).encode()) == party, text
    assert read > 0.9 * ROUNDS


def test_a_character_sheets_way_with_words():
    text = "Main Hand: Longsword (1d8 slashing)\nOff hand: Shield (+2 AC)\nRanged: Javelin\nRations (10 days)\n"
    text += "Healer's kit (10 uses)\nPouch (15 gold pieces)\nPouch (5 sp)"
    imported = Source(text).read(CATALOGUE)
    [carrier] = imported.party.carriers
    assert [item.weight for item in carrier.hands] == [3, 6] and not any(item.unread for item in imported.items)
    assert shape(carrier.rig) == [
        "Javelin",
        "Rations ×10",
        "Healer's kit (10 uses)",
        ("Pouch", ["Gold coin ×15"]),
        "Pouch",
    ]


def test_what_stands_under_a_heading_of_another_kind_is_left_out():
    imported = Source("Spells:\n- Shield\n- Light\n\nCrowbar\nSkills: tools, rope\nSold:\nAnvil\nGear:\nBell").read(
        CATALOGUE
    )
    assert shape(imported.items) == ["Crowbar", "Bell"] and "Line 2, “Shield”: left out" in imported.remarks()[1]


@pytest.mark.parametrize(("pounds", "sized"), [(5, False), (50, False), (90, True), (200, False)])
def test_the_catalogues_guess_at_a_size_is_only_for_a_thing_of_about_its_weight(pounds, sized):
    [anvil] = parse(f"anvil, {pounds} lb")
    assert (anvil.weight, "bulk" in anvil.rules, "bulk" in anvil.estimated) == (pounds, sized, sized)
