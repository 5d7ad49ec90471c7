import random
from fractions import Fraction
from itertools import product

import pytest

from app.library.catalogue import Catalogue
from app.session import advice
from models.item import Item, total_weight
from rulesets import registry
from rulesets.judge import Judge
from tests.builders import census, item, named, party, seeded_party


def ways(crew, meter=0):
    judge = Judge(crew)
    first = judge.all()[0]
    found = advice.ways_down(judge, first.carrier.id, first.meters[meter])
    return [(way.kind, sorted(one.title for one in way.items)) for way in found]


def test_just_enough_of_what_is_worth_least_goes():
    rig = [item("Gold bar", quantity=4, weight=5, value=250), item("Brick", quantity=10, weight=2, value="0.01")]
    assert ways(party({"rig": rig})) == [("set down", ["Brick ×3"])]


def test_what_is_pinned_stays_and_what_is_worn_goes_last():
    rig = [item("Brick", weight=10, pinned=True), item("Ruby", weight=6, value=900)]
    assert ways(party({"rig": rig, "worn": [item("Coat", "clothing", weight=20)]})) == [("set down", ["Ruby"])]


def test_large_things_go_where_a_few_cheap_ones_would_not_do():
    rig = [item(f"Crumb {at}", weight=1, value="0.01") for at in range(5)]
    rig += [item(f"Anvil {at}", weight=60, value=50) for at in range(4)]
    assert [len(things) for _, things in ways(party({"rig": rig}, ruleset="srd5"))] == [2]


def test_nobody_is_handed_what_would_cost_them_a_level():
    crew = party({"rig": [item("Anvil", weight=20), item("Rock", weight=20)]}, {"rig": [item("Log", weight=30)]})
    assert [kind for kind, _ in ways(crew)] == ["set down"]


def test_a_free_hand_is_found_before_anything_is_given_up():
    rig = [item(name, rules={"degrees": {"slots": 3}}) for name in ("Spear", "Pole", "Oar")]
    assert ways(party({"rig": rig}), meter=1)[0][0] == "stow"


@pytest.mark.parametrize("ruleset", registry.ids())
def test_every_way_lowers_the_level_and_loses_nothing(ruleset):
    found = burdened = 0
    for seed in range(0, 24, 2):
        judge = Judge(seeded_party(seed, 2, 12 + 3 * seed, ruleset))
        verdict = judge.all()[0]
        burdened += verdict.level > 0 or not verdict.legal
        for meter in verdict.meters:
            for way in advice.ways_down(judge, verdict.carrier.id, meter):
                found += 1
                after = way.after[verdict.carrier.id]
                assert after.level < verdict.level or len(after.problems) < len(verdict.problems)
                assert census(way.after.party) == census(judge.party)
    assert found or not burdened


def test_a_pack_of_small_things_goes_before_the_armor():
    pack = item("Pack", "rucksack", contents=[item(f"Tin {at}", weight=2) for at in range(15)])
    worn = [item("Mail", "armor_heavy", weight=30), pack]
    assert ways(party({"worn": worn})) == [("set down", ["Pack"])]


def test_weapons_go_before_the_armor_that_is_worn():
    def bulky(name, category, bulk, **keys):
        return item(name, category, rules={"bulk": {"bulk": bulk}}, **keys)

    hands = [bulky("Bow", "weapon_1h", 1, value=25), bulky("Knife", "weapon_1h", "1/4", value=2)]
    hans = {"stats": {"bulk": {"load": 6}}, "hands": hands, "worn": [bulky("Mail", "armor_heavy", 6)]}
    assert ways(party(hans, ruleset="bulk")) == [("set down", ["Bow", "Knife"])]


def test_the_last_of_a_supply_is_spared():
    torches = item("Torch", quantity=4, weight=1, value="0.01", provides={"light": 1})
    rations = item("Rations", quantity=17, weight=2, value="0.5", provides={"food": 1})
    assert ways(party({"rig": [torches, rations]})) == [("set down", ["Rations ×2"])]


def test_whoever_is_carried_can_be_put_down():
    assert ways(party({"stats": {"bulk": {"load": 4}}}, {"on": "A"}, ruleset="bulk")) == [("put down", [])]


def test_there_is_a_way_back_under_a_hard_limit_in_a_game_with_no_levels():
    rig = [item(f"Rock {at}", value=1 + at, rules={"knave": {"slots": 1}}) for at in range(13)]
    judge = Judge(party({"stats": {"knave": {"constitution": 11}}, "rig": rig}, ruleset="knave"))
    [first] = judge.all()
    assert not first.legal
    assert [way.after.all()[0].legal for way in advice.ways_down(judge, first.carrier.id, first.meters[0])] == [True]


def test_nothing_is_handed_to_a_cart_that_nobody_pulls():
    crew = party({"rig": [item("Anvil", weight=20), item("Rock", weight=20)]}, {"kind": "vehicle"})
    assert [kind for kind, _ in ways(crew)] == ["set down"]


def test_all_the_light_is_not_given_up_while_other_gear_can_go():
    rig = [
        item("Torch", quantity=7, weight=1, value="0.01", provides={"light": 1}),
        item("Rations", quantity=8, weight=2, value="0.5", provides={"food": 1}),
        item("Skin", weight=5, value="0.2", provides={"water": 1}),
        item("Idol", weight=Fraction(196, 10), value=500),
    ]
    assert ways(party({"rig": rig})) == [("set down", ["Rations ×5", "Torch ×3"])]


def test_things_go_into_a_pack_that_eases_them_before_they_are_left():
    def bulky(name, category="gear", bulk=2, **keys):
        return item(name, category, rules={"bulk": {"bulk": bulk}}, **keys)

    hikers = Catalogue().find("Hiker's pack").items[0].given()
    worn = [bulky("Sack", "backpack", 1, contents=[bulky(name) for name in "abcde"]), hikers]
    assert ways(party({"stats": {"bulk": {"load": 7}}, "worn": worn}, ruleset="bulk"))[0][0] == "stow"


def test_what_is_handed_to_a_mule_goes_in_its_bags():
    mule = {"kind": "animal", "worn": [item("Bags", "saddlebags")]}
    judge = Judge(party({"rig": [item("Anvil", weight=200)]}, mule, ruleset="srd5"))
    way = advice.ways_down(judge, judge.party.carriers[0].id, judge.all()[0].meters[0])[0]
    assert [bag.name for bag in named(way.after.party, "Anvil").inside] == ["Bags"]


def test_the_few_units_that_begin_a_stack_go_first():
    arrows = item("Arrow", quantity=21, value="0.1", rules={"age": {"stack": "own", "lot": 20}})
    torches = item("Torch", quantity=7, value="0.1", rules={"age": {"stack": "own", "lot": 6}})
    rig = [arrows, torches, item("Idol", quantity=8, value=99, rules={"age": {"items": 1}})]
    things = dict(ways(party({"stats": {"age": {"capacity": 10}}, "rig": rig}, ruleset="age")))["set down"]
    assert sorted(things) == ["Arrow", "Torch"]


def test_what_a_pack_bears_for_nothing_is_not_given_up():
    def bulky(name, bulk):
        return item(name, rules={"bulk": {"bulk": bulk}})

    pack = Catalogue().find("Traveler's pack").items[0].given() | {"contents": [bulky("Anvil", 3)]}
    hans = {"stats": {"bulk": {"load": 4}}, "worn": [pack], "rig": [bulky(name, 2) | {"value": 50} for name in "abc"]}
    assert not any("Anvil" in things for _, things in ways(party(hans, ruleset="bulk")))


def kitted(ruleset, *names):
    catalogue = Catalogue()
    rig = [catalogue.find(name).items[0].times(count)[0].given() for name, count in names]
    return party({"rig": rig}, ruleset=ruleset)


def test_begun_stacks_go_together_with_the_cheapest_whole_thing():
    crew = kitted("age", ("Torch", 7), ("Arrow", 25), ("Dagger", 7), ("Hempen rope", 1))
    crew = crew.with_carriers(crew.carriers[0].evolve(stats={"age": {"capacity": 9}}))
    assert sorted(dict(ways(crew))["set down"]) == ["Arrow ×5", "Hempen rope", "Torch"]


def test_no_unit_goes_that_the_rest_make_needless():
    rig = [item("Crumb", quantity=4, weight=1, value="0.01"), item("Anvil", weight=10, value=1)]
    rig += [item("Idol", weight=148, value=900, pinned=True)]
    assert ways(party({"rig": rig}, ruleset="srd5")) == [("set down", ["Anvil", "Crumb ×2"])]


@pytest.mark.parametrize("ruleset", registry.ids())
def test_what_is_offered_against_a_hard_limit_gets_under_it(ruleset):
    for seed in range(4):
        judge = Judge(seeded_party(seed, 4, 100, ruleset))
        for verdict in judge.all():
            for at, meter in enumerate(verdict.meters):
                if advice.broken_cap(verdict, meter):
                    for way in advice.ways_down(judge, verdict.carrier.id, meter):
                        after = way.after[verdict.carrier.id]
                        assert not advice.broken_cap(after, after.meters[at])


def test_a_lower_level_does_not_pass_for_legal():
    rig = [item("Torch", quantity=40, value="0.01", rules={"slots": {"slots": 1}})]
    judge = Judge(party({"rig": rig}, ruleset="slots"))
    [verdict] = judge.all()
    assert not verdict.legal
    [way] = advice.ways_down(judge, verdict.carrier.id, verdict.meters[0])
    assert way.after.all()[0].legal


def test_stacks_that_promise_too_much_do_not_cost_the_last_light():
    crew = kitted("age", ("Torch", 7), ("Torch", 10), ("Arrow", 21), ("Mess kit", 1), ("Shovel", 12))
    crew = crew.with_carriers(crew.carriers[0].evolve(stats={"age": {"capacity": 13}}))
    judge = Judge(crew)
    way = advice.ways_down(judge, crew.carriers[0].id, judge.all()[0].meters[0])[0]
    assert sum(one.quantity for one in way.items if one.name == "Torch") <= 14


def loss(rows, counts):
    pairs = [(row, count) for row, count in zip(rows, counts, strict=True) if count]
    return sum((row.value or 1) * count + (1 if count == row.quantity else Fraction(1, 4)) for row, count in pairs)


@pytest.mark.parametrize("ruleset", ["age", "bands", "cairn", "knave", "pf2e", "srd5", "wwn"])
def test_what_is_set_down_is_within_a_coin_and_a_tenth_of_the_cheapest_that_would_do(ruleset):
    things = ["Dagger", "Shovel", "Crowbar", "Piton", "Hempen rope", "Hammer", "Javelin", "Sledgehammer"]
    compared, anchor = 0, Catalogue().find("Crowbar").items[0].fresh(name="Anchor", pinned=True)
    for seed in range(12):
        dice = random.Random(seed)
        crew = kitted(ruleset, *zip(dice.sample(things, 4), dice.sample([1, 2, 3, 7], 4), strict=True))
        [hans] = crew.carriers

        def carrying(ballast, gone=(0, 0, 0, 0), crew=crew, hans=hans):
            rows = [row.evolve(quantity=row.quantity - count) for row, count in zip(hans.rig, gone, strict=True)]
            return Judge(crew.with_carriers(hans.evolve(rig=(*rows, anchor.evolve(quantity=ballast)))))

        ballast = dice.randint(0, 2) + next(
            n for n in range(99) if (one := carrying(n)[hans.id]).level or not one.legal
        )
        judge = carrying(ballast)
        before = judge[hans.id]
        meter = max(before.meters, key=lambda one: (bool(advice.broken_cap(before, one)), one.level))
        at, needed = before.meters.index(meter), advice.relief(before, meter)
        enough = [
            gone
            for gone in product(*(range(row.quantity + 1) for row in hans.rig))
            if needed.excess.met_by(meter.pool.value - carrying(ballast, gone)[hans.id].meters[at].pool.value)
        ]
        for way in advice.ways_down(judge, hans.id, meter):
            if way.kind == "set down":
                compared += 1
                counts = [sum(one.quantity for one in way.items if one.id == row.id) for row in hans.rig]
                assert loss(hans.rig, counts) <= 1 + 1.1 * min(loss(hans.rig, gone) for gone in enough), seed
    assert compared > 6


def test_an_archer_keeps_some_arrows():
    crew = kitted("age", ("Arrow", 20), ("Shovel", 11))
    crew = crew.with_carriers(crew.carriers[0].evolve(stats={"age": {"capacity": 11}}))
    assert ways(crew)[-1] == ("set down", ["Shovel"])


def test_the_last_rations_go_before_a_fortune():
    rations = item("Rations", quantity=3, weight=2, value="0.5", provides={"food": 1})
    rig = [rations, item("Gold bar", quantity=6, weight=5, value=250)]
    assert ways(party({"rig": rig})) == [("set down", ["Rations"])]


@pytest.mark.parametrize(("tool", "fed"), [("Hooded lantern", "Oil"), ("Shortbow", "Arrow")])
def test_what_burns_the_oil_or_shoots_the_arrows_is_kept(tool, fed):
    crew = kitted("srd5", (tool, 1), (fed, 1), ("Spyglass", 1), ("Silk rope", 1))
    [hans] = crew.carriers
    anvil = Item(name="Anvil", weight=152 - total_weight(hans.rig), pinned=True)
    assert ways(crew.with_carriers(hans.evolve(rig=(*hans.rig, anvil)))) == [("set down", ["Silk rope"])]


@pytest.mark.parametrize(("kind", "kinds"), [("animal", ["hand over", "set down"]), ("character", ["set down"])])
def test_a_beast_is_slowed_as_far_as_the_giver_still_is_before_anything_is_left(kind, kinds):
    def laden(slots):
        rig = [item("Rock", quantity=slots, rules={"bands": {"slots": 1}})]
        return {"stats": {"bands": {"capacity": 12}}, "rig": rig}

    crew = party(laden(13), laden(6) | {"kind": kind}, ruleset="bands")
    assert [verdict.level for verdict in Judge(crew).all()] == [2, 0]
    assert [kind for kind, _ in ways(crew)] == kinds


def test_a_dragged_load_that_counts_twice_is_shed_once():
    held = [item("Sword", "weapon_1h", weight=3, value=15), item("Shield", "shield", weight=6, value=10)]
    rig = [item("Tent", weight=20, value=2)]
    crew = party({"hands": held, "rig": rig, "dragged": [item("Anvil", weight=70, value=1)]})
    judge = Judge(crew)
    assert "doubled without both hands" in judge.all()[0].remarks[named(crew, "Anvil").item.id]
    assert advice.relief(judge.all()[0], judge.all()[0].meters[0]).excess.amount == 29
    assert ways(crew) == [("set down", ["Anvil"])]


def test_the_mule_is_handed_the_anvil_before_the_torches():
    rig = [item("Torch", quantity=12, weight=1, value="0.01", provides={"light": 1}), item("Anvil", weight=25, value=9)]
    assert ways(party({"rig": rig}, {"kind": "animal"}))[0] == ("hand over", ["Anvil"])


def test_all_of_a_stack_may_go_where_a_part_of_it_was_cheapest_but_too_little():
    def thing(name, bulk, value, **keys):
        return item(name, value=value, rules={"bulk": {"bulk": bulk}}, **keys)

    rig = [thing("Rope", 1, 1), thing("Crowbar", "1/2", 2), thing("Kit", "1/10", "1/5"), thing("Idol", 3, 900)]
    rig += [thing("Rations", "1/4", "1/2", quantity=5, provides={"food": 1}), thing("Ruby", "1/2", 800)]
    rig += [thing("Anvil", "13/2", 0, pinned=True)]
    crew = party({"rig": rig, "stats": {"bulk": {"load": "71/10"}}}, ruleset="bulk")
    assert ways(crew)[-1] == ("set down", ["Crowbar", "Idol", "Rations ×5", "Rope"])
