from fractions import Fraction

import pytest

from app.imports import cells
from app.imports.layout import Choices
from app.imports.source import Source
from app.library.catalogue import Catalogue
from models.errors import BadInput
from models.units import KILOGRAMS_IN_A_POUND
from tests.workbooks import archive, ods, xlsx

CATALOGUE = Catalogue()
CLEAN = "Item,Qty,Weight,Cost\nTorch,7,1,0.01\nZoë’s urn,2,1.5,1500\nWidget,3,0.125,2\n"
GEAR = [("Torch", 7, 1, Fraction(1, 100)), ("Zoë’s urn", 2, Fraction(3, 2), 1500), ("Widget", 3, Fraction(1, 8), 2)]
CELLS = [["Item", "Qty", "Weight", "Cost"], ["Torch", 7, 1, 0.01], ["Zoë’s urn", 2, 1.5, 1500], ["Widget", 3, 0.125, 2]]
BODY = CLEAN.partition("\n")[2]


@pytest.fixture
def read(tmp_path):
    def run(data, name="gear.csv", **choices):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return Source(path).read(CATALOGUE, Choices(**choices))

    return run


def gear(imported):
    return [(item.name, item.quantity, item.weight, item.value) for item in imported.items]


VARIATIONS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1500", "1.500"),
    "markdown": "| Item | Qty | Weight | Cost |\n|--|--|--|--|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.splitlines()),
    "aligned": CLEAN.replace(",", "    "),
    "title and gaps": "sep=,\nBrenna's gear,,,\n\n" + CLEAN.replace("\n", "\r\n,,,\r\n"),
    "no header": BODY,
    "unknown header": "Chose,Combien,Lourdeur,Tarif\n" + BODY,
    "other words": "ITEM NAME, qty. ,Wt. (lbs),Price (gp)\n" + BODY,
    "totals row": CLEAN + "Total (12 things),12,10.375,3006\n",
    "nameless totals": CLEAN + ",12,10.375,3006\n",
    "sections": CLEAN.replace("Torch", "Weapons,,,\nTorch").replace("Widget", "Item,Qty,Weight,Cost\nWidget"),
    "totals column": "#,Item,Total weight,Qty,Weight,Cost\n1,Torch,7,7,1,1 cp\n2,Zoë’s urn,3,2,1½,1500\n"
    "3,Widget,0.4,3,1/8,2",
    "only totals": "Item,Qty,Total wt,Total cost\nTorch,7,7,0.07\nZoë’s urn,2,3,3000\nWidget,3,0.375,6",
    "units in cells": 'Item,Qty,Weight,Cost\nTorch,x7,1 Ib,1 cp\nZoë’s urn,2,(full) 1 1/2 lbs.,"1,500 gp"\n'
    'Widget,3,2 oz,20 sp',
    "unit column": "Item,Qty,Weight,Unit,Cost\nTorch,7,1,pound,.01\nZoë’s urn,2,24,ounce,1 500\nWidget,3,2,oz,$2",
    "unit in header": "Item,Qty,weight_oz,Cost (sp)\nTorch,7,16,0.1\nZoë’s urn,2,24,15000\nWidget,3,2,20",
    "bundles": "Item,Weight,Cost\nTorch (7),7,7 cp\nZoë’s urn (2),3,3000\nWidget (x3),3/8,6",
}  # fmt: skip


@pytest.mark.parametrize("text", VARIATIONS.values(), ids=VARIATIONS)
def test_variations_give_the_clean_result_as_file_and_as_paste(read, text):
    for imported in (read(text), Source(text).read(CATALOGUE)):
        assert gear(imported) == GEAR
        assert not any(item.unread for item in imported.items)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert gear(read(CLEAN.replace("1.5", "1½").encode(encoding))) == GEAR


def test_a_few_chinese_names_stay_utf8(read):
    text = "Item,Weight\n" + "Trekking poles,1\n" * 30 + "长咯付触" * 4 + ",2"
    assert read(text).items[-1].name == "长咯付触" * 4


def test_a_last_row_with_no_name_is_kept_unless_it_could_be_the_sum(read):
    assert "no name" in read("Item,Weight\nUrn,5\nPot,3\n,1").items[-1].unread


@pytest.mark.parametrize(("write", "name"), [(xlsx, "gear.xlsx"), (ods, "gear.ods")])
def test_workbooks(read, write, name):
    data = write(
        {"Story": [["Once upon a time"]], "Gear": [["Kit"], *CELLS], "Loot": [["Item", "Wt"], ["Urn", 0.1 + 0.05]]}
    )
    imported = read(data, name)
    assert gear(imported) == GEAR and "not Story, Loot" in imported.remarks()[0]
    assert gear(read(data, name, sheet="loot")) == gear(read(data, name, sheet="3")) == [("Urn", 1, Fraction(3, 20), 0)]
    with pytest.raises(BadInput, match=r"no sheet “Mule”.*Gear"):
        read(data, name, sheet="Mule")


def test_a_workbooks_numbers_are_the_ones_meant(read):
    rows = [["Item", "Weight"], ["A", 1 / 3], ["B", 1.125], ["C", "0,5"], ["D", "2,5"], ["E", "#DIV/0!"]]
    imported = read(xlsx({"Gear": rows}), "gear.xlsx")
    assert [item.weight for item in imported.items[:3]] == [Fraction(1, 3), Fraction(9, 8), Fraction(1, 2)]
    assert "#DIV/0!" in imported.items[-1].unread


@pytest.mark.parametrize("cell", ["heavy", "-2", "NaN", "1/0", "1e999999999", "2 stone", "2024-01-02", "1-2", "?"])
def test_an_unreadable_weight_is_reported_and_its_item_kept(read, cell):
    imported = read(f"Item,Weight\n\nTorch,{cell}\nUrn,2")
    [notice] = imported.notices
    assert str(notice.where) == "Row 3" and cell in notice.text
    assert cell in imported.items[0].unread and imported.weight == 2


def test_the_catalogue_fills_only_what_the_source_lacks(read):
    imported = read("Item,Weight,Cost\nDagger,,9\nDagger,-,\nDagger,4,\nWhatsit,,")
    assert [(item.weight, item.value) for item in imported.items] == [(1, 9), (0, 2), (4, 2), (0, 0)]
    assert [bool(item.unread) for item in imported.items] == [False, False, False, True]
    assert imported.items[0].category == "weapon_1h"


def test_a_table_with_no_weights_says_so(read):
    imported = read(",Item,Cost\n0,Arrows (20),1 gp\n1,Whatsit,2 gp")
    assert imported.weight == 1
    assert (
        imported.remarks()[0]
        == "There is no weight column: the catalogue gives the weight of 1 row, and has none for 1"
    )


def test_a_quantity_of_none_is_kept_and_weighs_nothing(read):
    imported = read("Item,Qty,Weight\nBackpack,0,5\nUrn,0,2\nBackpack,2,5")
    assert [item.quantity for item in imported.items] == [0, 0, 1, 1] and imported.weight == 10


def test_an_ambiguous_comma_is_not_guessed(read):
    text = "Item;Weight (kg)\nUrn;1,500"
    assert "could be 1500 or 1.500" in read(text).items[0].unread
    assert read(text, decimal=",").weight == Fraction(3, 2) / KILOGRAMS_IN_A_POUND
    assert read(text, decimal=".", unit="lb").weight == 1500


def test_rows_that_slipped_are_marked(read):
    assert "more cells than the header" in read("Item,Weight\nRope, silk,5").items[0].unread
    assert "quotation mark" in read('Item,Weight\n"Urn,5\nIdol",2').items[0].unread


def test_carriers_places_and_containers(read):
    rows = "Bo,Urn,2,backpack\nBo,Backpack,5,Worn\nAl,Idol,4,under the bed\nAl,Sack,1,Sack"
    bo, al = read("Owner,Item,Weight,Location\n" + rows).party.carriers
    assert [item.name for item in bo.worn[0].contents] == ["Urn"]
    assert al.rig[0].notes == "Kept in: under the bed" and "inside itself" in al.rig[1].unread


def test_chosen_columns_replace_the_guess(read):
    assert gear(read("Urn,3,4", columns={"weight": 1, "value": 2})) == [("Urn", 1, 3, 4)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "is a document"),
        (b"PK\x03\x04 torn", "cannot be read as a workbook"),
        (archive({"notes.txt": "hello"}), "cannot be read as a workbook"),
        (b"Item,Weight\nUrn\0,2\nIdol,3\n", "NUL"),
        (b'Item,Weight\nUrn,1\n"Idol,2\nPot,3', "row 3: .*never closed"),
        (b"Item,Weight\n" + b"Urn,1\n" * 100_002, "100,000 rows"),
        (archive({"xl/big.xml": " " * (32 * 2**20 + 1)}), "32 MB once unpacked"),
        (xlsx({"Gear": {1: ["Item"], 1_000_000: ["stray"]}}), "row 1,000,000"),
        (xlsx({"Gear": {1: ["Item"], 90_000: [""] * 16_000 + ["stray"]}}), "5,000,000 cells"),
        (ods({"Gear": [["Item"], 1_000_000, ["stray"]]}), "100,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(read, data, cause):
    with pytest.raises(BadInput, match=f"gear.csv: .*{cause}"):
        read(data)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("0.15000000000000002", "0.15"),
        ("0.333333333333333", "1/3"),
        ("1234.5677999999998", "1234.5678"),
        ("1e-7", "1e-7"),
    ],
)
def test_float_noise(text, meant):
    assert cells.measures().weight(text) == Fraction(meant)


def test_common_words_for_a_category_are_understood_and_others_are_named(read):
    rows = "Gaff,weapon,4\nTear,Gems,1\nZarg,Martial melee weapon,2\nGreatsword,weapon,6\nBlip,whatsit,1\n"
    imported = read("Name,Category,Weight\n" + rows)
    assert [one.category for one in imported.items] == ["weapon_1h", "treasure", "weapon_1h", "weapon_2h", "gear"]
    assert ["whatsit" in one.text for one in imported.notices] == [True]


@pytest.mark.parametrize(
    ("row", "days", "said"),
    [
        ("Rations,,2,3", 1, ""),
        ("Ale,food,1,3", 0, ""),
        ("Elven rations,,1,3", 1, "1 day of food"),
        ('"Rations, dwarven",,3,3', 1, "1 day of food"),
        ("Rations (week),,14,3", 7, "7 days of food"),
        ("Rations (2 weeks),food,28,3", 14, "14 days of food"),
        ("Elven rations,,1,2.5", Fraction(5, 2), "2.5 days of food"),
        ("Rations,,2,2.5", Fraction(5, 2), "one lot"),
        ("Smoked eel,food,1,3", Fraction(1, 2), "by its weight"),
        ("Dwarven mead,food,2,3", 0, "feeds nobody"),
        ("Waybread,food,0,3", 0, "feeds nobody"),
        ("Ration tin,,1,3", 0, ""),
    ],
)
def test_food_feeds_and_no_guess_is_silent(read, row, days, said):
    imported = read(f"Item,Category,Weight (lb),Qty\n{row}\n")
    [item], told = imported.items, " ".join(imported.remarks())
    assert (item.provides.food if item.provides else 0) == days
    assert said in told if said else "food" not in told and "feeds" not in told


def test_a_treasure_with_a_weight_of_its_own_borrows_no_value(read):
    assert gear(read("Item,Weight\nStatue,30\nRuby,0.1\n")) == [
        ("Statue", 1, 30, 0),
        ("Ruby", 1, Fraction(1, 10), 2500),
    ]
