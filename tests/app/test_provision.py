"""What Provision buys, against trying everything, and who gets to carry it."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from app.journey import bill, supplies
from app.journey.days import Trip, forecast
from app.journey.play import goods_in
from app.journey.provision import Order, _loot, provision, read_room, with_one_more
from app.session import starting
from models.carrier import Spot
from models.edits import moves
from models.item import Item
from models.journey import Leg
from rulesets import registry
from rulesets.judge import Judge
from tests.app.autopack_parties import fifth, strong
from tests.app.shipped import every_ruleset
from tests.app.test_game_figures import catalogue_of
from tests.app.test_journeys import CATALOGUE, GOODS, HUNGRY, barrel, skins
from tests.benchmarks.campaign import TWELVE_DAYS, tight
from tests.builders import item, party, salt_road

GREEN = {"water": True, "grazing": True}


def best_by_trying_all(whole, goods):
    """The most days played with nobody short and then the least cost, over every load that each can bear."""

    def loads(carrier):
        for counts in product(range(5), repeat=len(goods)):
            items = [one for good, count in zip(goods, counts, strict=True) if count for one in good.times(count)]
            verdict = Judge(moves.put(whole, items, Spot(carrier.id, "rig")))[carrier.id]
            if verdict.legal and not verdict.level:
                yield counts, verdict.carrier

    # The party's stores are shared, so one way to carry each purchase is enough.
    purchases = {}
    for picks in product(*map(loads, whole.carriers)):
        counts, carriers = zip(*picks, strict=True)
        purchases[tuple(map(sum, zip(*counts, strict=True)))] = carriers
    found = []
    for counts, carriers in purchases.items():
        days = forecast(Judge(whole.with_carriers(*carriers)), Trip())
        reach = next((number for number, day in enumerate(days) if day.short), len(days))
        found.append((-reach, sum(good.value * count for good, count in zip(goods, counts, strict=True))))
    return min(found)


def some_case(rng, wanted):
    def good(name, supply, **keys):
        figures = {"weight": rng.randrange(10, 18), "value": rng.randrange(1, 9)}
        return Item(name=name, provides={supply: rng.randint(1, 3)}, **figures, **keys)

    def leg():
        dry = {"water": rng.random() < 0.3, "heat": rng.random() < 0.2, "grazing": rng.random() < 0.3}
        return {"days": rng.randint(1, 2), **dry}

    vessel = {"uses": {"left": 4, "most": 4, "weight": 2}}
    goods = {
        "food": [good("Biscuit", "food"), good("Pemmican", "food")],
        "water": [good("Skin", "water", **vessel), good("Cask", "water", **vessel)],
        "feed": [good("Oats", "feed"), good("Hay", "feed")],
        "all": [good("Biscuit", "food"), good("Skin", "water", **vessel), good("Oats", "feed")],
    }[wanted]
    needs = {supply: 1 for supply in ("food", "water", "feed") if wanted in (supply, "all")}
    own = [skins(1) | {"pinned": True}] * (rng.random() < 0.4)
    walker = strong(rng.randrange(12, 49), needs=needs | {"feed": 0}, rig=own)
    other = strong(rng.randrange(12, 49), needs=needs, kind="animal" if "feed" in needs else "character")
    legs = [leg() for _ in range(3)]
    return party(walker, other, ruleset="srd5", options={"srd5": {"variant": False}}, journey=legs), goods


@pytest.mark.parametrize("wanted", ["food", "water", "feed", "all"])
@pytest.mark.parametrize("seed", range(12))
def test_provisioning_equals_exhaustive_search(wanted, seed):
    whole, goods = some_case(Random(f"{wanted} {seed}"), wanted)
    plan = provision(whole, Order(Trip(goods=goods)))
    assert (-plan.reach, plan.cost, plan.over) == (*best_by_trying_all(whole, goods), ())


def trekkers():
    walkers = [{"stats": {"srd5": {"strength": 12}}, "rig": [item("Kit", weight=20), skins(1)]} for _ in range(4)]
    green = {"water": True, "grazing": True}
    legs = [{"days": 4, **green}, {"days": 3, "heat": True}, {"days": 5, **green}]
    return party(*walkers, ruleset="srd5", options={"srd5": {"variant": True}}, journey=legs)


def test_a_desert_trek_needs_the_mule():
    whole, order, mule = trekkers(), Order(Trip(goods=GOODS)), CATALOGUE.find("Mule").carrier
    alone = provision(whole, order)
    assert (alone.met, alone.days, alone.over) == (False, 12, ())
    helped = with_one_more(whole, order, mule)
    assert helped.reach >= alone.reach >= 4
    assert with_one_more(helped.party, order, mule).reach > alone.reach
    assert with_one_more(helped.party, order._replace(level=1), mule).met
    assert provision(whole, order._replace(room=60)).reach < alone.reach


def test_each_carries_their_own_and_the_rest_goes_where_there_is_room():
    def walker(strength, kit):
        return {"stats": {"srd5": {"strength": strength}}, "rig": [item("Kit", weight=kit, pinned=True)]}

    legs = [{"days": 4, **GREEN}, {"days": 3, "water": True}, {"days": 5, **GREEN}]
    members = walker(8, 49), walker(10, 27), walker(16, 85), strong(420, kind="animal")
    whole = party(*members, ruleset="srd5", options={"srd5": {"variant": True}}, journey=legs)
    plan = provision(whole, Order(Trip(goods=GOODS), level=1))
    *people, mule = verdicts = Judge(plan.party).all()
    held = [supplies.stores(plan.party, [one.carrier]) for one in verdicts]
    assert plan.met and [one.level for one in verdicts] == [one.level for one in Judge(whole).all()]
    assert all(supplies.stock(own, "food") >= 3 for own in held[:-1]) and supplies.stock(held[-1], "feed") == 3
    assert all(one.meters[0].headroom.amount >= one.meters[0].value * Fraction(1, 10) for one in (*people, mule))


def test_equals_carry_equal_shares():
    plan = provision(party(*[strong(300, **HUNGRY)] * 4, ruleset="srd5"), Order(Trip(goods=GOODS), 20))
    assert max(one.quantity for one, _ in plan.bought) <= 24


@pytest.mark.parametrize("ruleset", ["age", "degrees", "knave", "wwn"])
def test_a_tight_party_is_repacked_to_make_room(ruleset):
    plan = provision(tight(1, ruleset, 2), TWELVE_DAYS)
    assert plan.met and plan.moves


@every_ruleset
def test_room_for_loot_is_in_the_games_own_unit(ruleset_id):
    whole = party({}, ruleset=ruleset_id)
    ruleset, units = registry.of(whole), registry.units(whole)
    column = ruleset.columns[0]
    room = read_room(f"100 {column.unit.lower()}", ruleset, units)
    loot = _loot(ruleset, room)
    assert room == ruleset.nominal(loot, column) * loot.quantity == 100


def test_nobody_lugs_a_cask_or_is_repacked_to_save_a_few_coins_and_the_lines_add_up():
    catalogue, whole = catalogue_of("pf2e"), starting.found("pf2e", {})
    for name, strength, kit in (("Ann", 4, "Fighter's kit"), ("Bo", 0, "Wizard's kit")):
        whole = starting.enlist(whole, starting.Recruit(name, {"strength": strength}, catalogue.find(kit)))
    plan = provision(whole, Order(Trip(goods=supplies.staples(goods_in(catalogue))), 8))
    assert plan.met and not plan.moves and {one.name for one, _ in plan.bought} == {"Rations", "Waterskin"}
    assert sum(line.cost for line in bill.lines(plan)) == plan.cost


def test_with_casks_on_the_mule_each_still_has_a_days_water():
    whole = party(strong(120), strong(120), strong(900, kind="animal"), ruleset="srd5")
    plan = provision(whole, Order(Trip(goods=GOODS), 5))
    assert "Water cask" in {one.name for one, _ in plan.bought}
    assert all(supplies.days_left(Judge(plan.party), [one])["water"] for one in plan.party.carriers[:2])


@pytest.mark.parametrize("ruleset", ["bx", "pf2e"])
def test_rations_that_add_no_load_are_still_shared_by_strength(ruleset):
    whole = salt_road().evolve(ruleset=ruleset, journey=(Leg(days=10, **GREEN),))
    whole = whole.evolve(carriers=whole.carriers[:3])
    plan = provision(whole, Order(Trip(goods=supplies.staples(goods_in(catalogue_of(ruleset)))), level=2))
    brenna, jen, hans = (sum(one.quantity for one, spot in plan.bought if spot.carrier == key) for key in whole.by_id)
    assert plan.met and jen <= min(brenna, hans) + 2 and max(brenna, hans) <= 10


def with_a_barrel(**leg):
    """Someone who may bear 50 lb at no penalty, and eats 2 lb and drinks 8 lb a day."""
    return fifth(strong(50, rig=[barrel()])).evolve(journey=(Leg(**leg),))


@pytest.mark.parametrize(
    ("leg", "room", "reach", "poured"),
    [({"days": 7, "water": True}, 20, 7, 0), ({"days": 3}, 10, 3, 24), ({"days": 30}, 0, 4, 32)],
)
def test_vessels_take_only_the_water_that_gets_them_furthest(leg, room, reach, poured):
    plan = provision(with_a_barrel(**leg), Order(Trip(goods=GOODS), room=room))
    assert (plan.reach, plan.poured, plan.over) == (reach, poured, ())
