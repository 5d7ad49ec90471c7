import random
from fractions import Fraction

import pytest

from app.imports.quick import Reader
from app.library.catalogue import Catalogue
from app.placing import Piece, place
from app.session.drops import Cargo, transfer, usual_target
from app.storage import gate
from models.errors import BadInput, Refused
from models.item import Item, flatten, total_weight
from models.money import Coin, Money
from models.units import KILOGRAMS_IN_A_POUND, Units
from rulesets import editing, registry
from rulesets.judge import Judge
from tests.builders import census, item, named, party

CATALOGUE = Catalogue()


def typed(*lines, ruleset="srd5", units=Units(), **carrier):  # noqa: B008
    judge = Judge(party(carrier, ruleset=ruleset))
    for line in lines:
        first = judge.party.carriers[0]
        after = Reader(CATALOGUE, units, judge.ruleset, first).read(line).carry_out(judge, first.id)
        gate.check(judge.party, after.party)
        judge = after
    return judge


def layout(judge, at=0):
    carrier = judge.party.carriers[at]
    return [
        (found.item.title, found.inside[-1].name if found.inside else found.spot.place)
        for found in carrier.index.values()
    ]


@pytest.mark.parametrize("ruleset", registry.ids())
@pytest.mark.parametrize(("name", "place"), [("Chain mail", "worn"), ("Halberd", "hands"), ("Backpack", "worn")])
def test_things_go_where_they_belong(ruleset, name, place):
    assert layout(typed(name.lower(), ruleset=ruleset)) == [(name, place)]


def test_what_is_taken_already_is_not_used_twice():
    found = layout(typed("halberd", "dagger", "chain mail", "hide armor", "backpack", "backpack"))
    assert found[1:] == [
        ("Chain mail", "worn"),
        ("Backpack", "worn"),
        ("Dagger", "rig"),
        ("Hide armor", "rig"),
        ("Backpack", "rig"),
    ]


def test_small_things_go_in_their_containers_and_join_their_like():
    judge = typed("2 torches", "backpack, pouch, quiver", "15 gp", "12 arrows", "bell", "3 torches")
    assert {*layout(judge)} >= {
        ("Gold coin ×15", "Pouch"),
        ("Arrow ×12", "Quiver"),
        ("Bell", "Backpack"),
        ("Torch ×5", "rig"),
    }


def test_an_animal_wears_only_tack_and_barding():
    found = layout(typed("chain mail", "saddle", "plate barding", "dagger", kind="animal"))
    assert found == [("Saddle", "worn"), ("Plate barding", "worn"), ("Chain mail", "rig"), ("Dagger", "rig")]


def test_a_cumbersome_thing_given_to_empty_hands_is_held():
    judge, idol = Judge(party({}, ruleset="bands")), Cargo(CATALOGUE.find("Idol").items)
    after = transfer(judge, idol, usual_target(judge.party.carriers[0]))
    assert layout(after) == [("Idol", "hands")]
    with pytest.raises(Refused, match="Cumbersome"):
        transfer(after, idol, usual_target(after.party.carriers[0]))


def test_a_ring_that_is_handed_over_is_packed():
    judge = Judge(party({"worn": [item("Pack", "backpack")]}, {"rig": [item("Ring", "jewellery")]}))
    ring = Cargo.of(judge.party, [named(judge.party, "Ring").item.id])
    assert layout(transfer(judge, ring, usual_target(judge.party.carriers[0])))[1] == ("Ring", "Pack")


@pytest.mark.parametrize("ruleset", registry.ids())
def test_placing_loses_nothing_and_misplaces_nothing(ruleset):
    rng, goods = random.Random(3), [entry for entry in CATALOGUE.entries if entry.items]
    for kind in ("character", "animal", "vehicle", "stash") * 3:
        judge = Judge(party({"kind": kind}, ruleset=ruleset))
        for entry in rng.sample(goods, 25):
            cargo = Cargo(
                tuple(new for one in entry.items for new in one.times(rng.choice((1, 1, 30)) if one.stacks else 1))
            )
            try:
                after = transfer(judge, cargo, usual_target(judge.party.carriers[0]))
            except Refused:
                continue
            gate.check(judge.party, after.party)
            assert census(after.party).total() - census(judge.party).total() == sum(
                one.quantity for one in flatten(cargo.items)
            )
            assert not any(problem.misplaced for problem in after.all()[0].problems)
            judge = after


@pytest.mark.parametrize(
    ("lines", "counts"),
    [
        (["150 gp", "-37 gp"], {"Gold coin": 113}),
        (["150 gp", "− 37 gold"], {"Gold coin": 113}),
        (["10 gp 5 sp"], {"Gold coin": 10, "Silver coin": 5}),
        (["2,500 gp, 3cp", "-500 gp +5 sp"], {"Gold coin": 2000, "Silver coin": 5, "Copper coin": 3}),
        (["10 gp 5 sp", "-1 gp 2 sp"], {"Gold coin": 9, "Silver coin": 3}),
        (["2.5 gp"], {"Gold coin": 2, "Silver coin": 5}),
        (["7 torches", "-2 torches", "+1 torch", "-torch"], {"Torch": 5}),
        (["+1 dagger", "+20 arrows"], {"+1 dagger": 1, "Arrow": 20}),
        (["+12 arrows"], {"Arrow": 12}),
        (["10 gp, 5 sp, 3 torches", "-1 gp, 2 torches"], {"Gold coin": 9, "Silver coin": 5, "Torch": 5}),
        (["3 silver rings"], {"Silver ring": 3}),
        (["200 lb of salt", "-50 lb of salt"], {"Salt": 150}),
        (["48 gallons of water"], {"Water": 48}),
        (["a gallon of ale", "2 quarts oil"], {"Ale": 8, "Oil": 4}),
        (["50 lb anvil"], {"Anvil": 1}),
        (["6 plates", "plate"], {"Dinner plate": 6, "Plate armor": 1}),
        (["2 sacks", "-1 sack"], {"Sack": 1}),
        (["2 whatsits, 1 lb each", "3 whatsit"], {"Whatsits": 5}),
    ],
)
def test_amounts(lines, counts):
    assert census(typed(*lines).party) == counts


def test_an_uneven_amount_keeps_its_total():
    [salt] = typed("100 kg of salt").party.carriers[0].rig
    assert (salt.quantity, total_weight([salt])) == (220, 100 / KILOGRAMS_IN_A_POUND)
    [water] = typed("2 pints of water").party.carriers[0].rig
    assert (water.weight, water.provides.water) == (2, Fraction(1, 4))
    assert typed("3 gallons of mead").party.carriers[0].rig[0].weight == 24


def test_what_is_short_is_refused():
    with pytest.raises(Refused, match="A has only 20 × Gold coin, not 37"):
        typed("20 gp 500 sp", "-37 gp")
    with pytest.raises(Refused, match="Empty Backpack first"):
        typed("backpack", "bell", "-backpack")
    with pytest.raises(BadInput, match="whole coins"):
        typed("0.5 cp")


def test_coins_are_the_settings():
    units = Units(money=Money((Coin("Credit", "cr", 1),)))
    [credits] = typed("2500 credits", "-100 cr", units=units).party.carriers[0].rig
    assert (credits.title, credits.category, credits.value) == ("Credit ×2,400", "coin", 1)


def test_a_weight_changed_to_nothing_and_back_sizes_the_item_again():
    now = typed("100 data chips", ruleset="bands").party
    loads = []
    for weight in (0, 3):
        now = editing.change_item(now, now.carriers[0].rig[0].id, {"weight": weight})
        loads.append(Judge(now).all()[0].meters[0].value)
    assert (loads, now.carriers[0].rig[0].rules) == ([0, 100], {})


def test_animals_join_the_party():
    assert list(typed("mule", "2 ponies").party.by_name) == ["A", "Mule", "Pony", "Pony 2"]


@pytest.mark.parametrize("size", [6, 7])
def test_a_size_renames_a_bag_that_is_named_for_it(size):
    judge = typed(f"rucksack, {size} slots", ruleset="degrees")
    [(bag, _, _)] = judge.party.carriers[0].index.values()
    assert (bag.name, judge.ruleset.size(bag).values.slots) == (f"Rucksack, size {size}", size)


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_weight_of_nothing_is_no_more_than_a_very_small_one(ruleset):
    nothing, little = (typed(f"100 data chips, {weight} kg").party for weight in ("0", "0.0001"))
    loads = [Judge(one, ruleset).all()[0].meters[0].pool.value for one in (nothing, little)]
    assert loads[0] <= loads[1] and not nothing.carriers[0].rig[0].unread
    assert Judge(nothing, "bands").all()[0].meters[0].value == 0


def test_a_full_container_passes_the_rest_on():
    judge = typed("backpack, quiver, sack", "30 arrows", "20 rations")
    assert {*layout(judge)} >= {
        ("Arrow ×20", "Quiver"),
        ("Arrow ×10", "Backpack"),
        ("Rations ×14", "Backpack"),
        ("Rations ×6", "Sack"),
    }
    assert judge.all()[0].legal
    assert {*layout(typed("explorer's pack", "bell", "anvil"))} >= {("Bell", "Backpack"), ("Anvil", "rig")}
    assert layout(typed("pouch", "1000 gp"))[1:] == [("Gold coin ×300", "Pouch"), ("Gold coin ×700", "rig")]


def placed(crew, *things):
    after = place(crew, crew.carriers[0].id, [Piece(Item(**thing)) for thing in things])
    return {
        row.item.name: row.item.hand or after.carriers[0].spot_title(row.spot)
        for row in after.carriers[0].index.values()
    }


def test_what_a_fight_needs_stays_out_of_a_pack_that_is_slow_to_open():
    things = item("Arrow", "ammunition"), item("Cure", "potion"), item("Soap")
    for ruleset, quick in (("degrees", "Rig"), ("srd5", "Pack")):
        found = placed(party({"worn": [item("Pack", "backpack")]}, ruleset=ruleset), *things)
        assert [found[name] for name in ("Arrow", "Cure", "Soap")] == [quick, quick, "Pack"]


def test_the_first_weapon_goes_in_the_right_hand():
    assert placed(party({}), item("Sword", "weapon_1h"), item("Buckler", "shield")) == {
        "Sword": "right",
        "Buckler": "Hands",
    }


def test_an_overfull_pack_takes_nothing_new():
    pack = item("Pack", "backpack", rules={"srd5": {"holds": 30}}, contents=[item("Anvil", weight=54)])
    assert placed(party({"worn": [pack]}, ruleset="srd5"), item("Tent", weight=20))["Tent"] == "Rig"


def test_a_weapon_that_follows_a_shield_is_in_the_right_hand_too():
    assert placed(party({}), item("Buckler", "shield"), item("Sword", "weapon_1h"))["Sword"] == "right"


@pytest.mark.parametrize(
    ("line", "category"),
    [
        ("marble statue of a queen, 140 lb, 900 gp", "treasure"),
        ("3 star garnets, 0.02 lb, 120 gp", "treasure"),
        ("dwarven crown with runes, 500 gp", "jewellery"),
        ("garnet polisher, 2 gp", "gear"),
        ("straw statue, 3 lb", "gear"),
    ],
)
def test_a_priced_thing_is_treasure_by_its_noun(line, category):
    assert [row.item.category for row in typed(line).party.carriers[0].index.values()] == [category]


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_stash_holds_nothing_in_hands(ruleset):
    stash = typed("longsword", "shield", ruleset=ruleset, kind="stash").party.carriers[0]
    assert (len(stash.hands), len(stash.rig)) == (0, 2)
