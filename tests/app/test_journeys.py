import json
from fractions import Fraction
from random import Random

import pytest

from app.journey import play, supplies
from app.journey.days import Trip, forecast, lasts, next_day
from app.library import settings
from app.library.catalogue import Catalogue
from app.session.bookkeeping import commit
from app.storage import party_file
from models.carrier import Spot
from models.edits import moves, uses
from models.errors import Refused
from models.journey import Leg
from models.units import KILOGRAM
from rulesets import registry
from rulesets.judge import Judge
from tests.app.test_money import coins
from tests.builders import anonymous, item, named, party, seeded_party

CATALOGUE = Catalogue()
GOODS = supplies.staples(one for entry in CATALOGUE.entries for one in entry.items)
HUNGRY = {"needs": {"food": 1}}


def rations(count, **keys):
    return item("Rations", "food", weight=2, quantity=count, provides={"food": 1}, **keys)


def skins(count):
    return item("Waterskin", weight=5, quantity=count, provides={"water": "1/2"}, uses={"most": 4})


def quantities(day, name="Rations"):
    rows = (one.index.values() for one in day.judge.party.carriers)
    return [sum(row.item.quantity for row in own if row.item.name == name) for own in rows]


def test_all_eat_their_own_and_then_from_the_most_laden_but_never_anothers_personal_store():
    laden = {**HUNGRY, "rig": [rations(2), item("Anvil", weight=100)]}
    whole = party(HUNGRY, {**HUNGRY, "rig": [rations(2)]}, laden, {**HUNGRY, "rig": [rations(9, personal=True)]})
    days = forecast(judge := Judge(whole), Trip(), 2)
    assert [quantities(day) for day in days] == [[0, 1, 0, 8], [0, 0, 0, 7]]
    assert days[1].short == {"food": [whole.carriers[0].id, whole.carriers[2].id]}
    assert (
        lasts(judge, Trip(), days)
        == lasts(judge, Trip(), [])
        == {"food": 1, "water": None, "feed": None, "light": None}
    )


def test_a_waterskin_gets_lighter_stays_when_empty_and_refills():
    legs = [{"days": 1}, {"days": 1, "heat": True}, {"days": 1, "water": True}, {"days": 1}]
    whole = party({"needs": {"water": "0.25"}, "rig": [skins(2)]}, journey=legs)
    days = forecast(Judge(whole), Trip())
    assert [sorted((one.weight, one.quantity) for one in day.judge.party.carriers[0].rig) for day in days] == [
        [(3, 1), (5, 1)],
        [(1, 1), (3, 1)],
        [(5, 2)],
        [(3, 1), (5, 1)],
    ]
    assert not days[-1].judge.party.journey


def test_half_a_ration_is_kept_for_tomorrow():
    days = forecast(Judge(party({"needs": {"food": "0.5"}, "rig": [rations(1)]})), Trip(), 3)
    assert [sum(one.weight * one.quantity for one in day.judge.party.carriers[0].rig) for day in days] == [1, 0, 0]
    assert [bool(day.short) for day in days] == [False, False, True]


def test_oil_gives_light_only_with_a_lamp():
    oil = item("Oil", quantity=2, provides={"light": 6}, tags=["fuel"])
    for gear, hours in (([oil], 0), ([oil, item("Lamp", tags=["lamp"])], 3)):
        assert lasts(Judge(party({"rig": gear})), Trip(beyond=Leg(light=4)), [])["light"] == hours


def test_charges_and_arrows_are_spent_and_half_the_arrows_found():
    whole = party({"rig": [item("Wand", weight=1, uses={"most": 7}), item("Arrow", "ammunition", quantity=20)]})
    wand, arrows = whole.carriers[0].rig
    after = uses.recover(moves.adjust_quantity(uses.adjust(whole, [wand.id], -9), [arrows.id], -7), whole.by_id)
    assert [(one.weight, one.quantity, one.uses and one.uses.left) for one in after.carriers[0].rig] == [
        (1, 1, 0),
        (0, 16, None),
    ]


def test_the_rules_consequences_follow():
    stat = lambda day, key: getattr(day.judge.all()[0].stats, key)  # noqa: E731
    assert stat(forecast(Judge(party(HUNGRY, ruleset="cairn")), Trip(), 3)[-1], "fatigue") == 3
    starving = party(HUNGRY, setting={"hardship": {"starvation": 2}})
    assert stat(forecast(Judge(starving), Trip(), 2)[-1], "starvation") == 4
    load = [item("Rock", rules={"bands": {"slots": 1}}, quantity=14)]
    laden = party(
        {"needs": {}, "stats": {"bands": {"capacity": 10}}, "rig": load}, ruleset="bands", journey=[{"days": 2}]
    )
    assert [stat(day, "stress") for day in forecast(Judge(laden), Trip())] == [0, 1]


def test_the_slowest_walker_sets_the_pace():
    slow = {"needs": {}, "rig": [item("Gold coin", "coin", quantity=700)]}
    assert len(forecast(Judge(party({"needs": {}}, slow, ruleset="bx", journey=[{"miles": 30}])), Trip())) == 3
    with pytest.raises(Refused, match="gives no pace"):
        next_day(Judge(party({}, journey=[{"miles": 30}])), Trip())


def test_a_town_restocks_for_the_next_stretch_and_is_paid():
    whole = party({**HUNGRY, "rig": [rations(2), *coins(gp=10)]}, journey=[{"days": 2, "town": True}, {"days": 4}])
    days = forecast(Judge(whole), Trip(goods=GOODS))
    assert not any(day.short for day in days)
    assert (days[1].spent, days[-1].judge.party.carriers[0].cash) == (2, 8)


@pytest.mark.parametrize("ruleset", registry.ids())
def test_forecast_and_play_agree(ruleset):
    rng, whole = Random(ruleset), seeded_party(4, 4, 40, ruleset)
    for carrier in whole.carriers:
        whole = moves.put(
            whole, [one for good in GOODS for one in good.times(rng.randrange(6))], Spot(carrier.id, "rig")
        )
    legs = (Leg(days=2, water=rng.random() < 0.5, heat=rng.random() < 0.5, light=rng.randrange(3)) for _ in range(3))
    whole = whole.evolve(journey=tuple(legs))
    for day in forecast(Judge(whole), Trip()):
        played = next_day(Judge(whole), Trip())
        entries = len(whole.journal)
        whole = party_file.loads(party_file.dumps(commit(whole, played.judge.party, "Next day")[0]))
        assert (played.short, anonymous(whole.carriers)) == (day.short, anonymous(day.judge.party.carriers))
        assert len(whole.journal) <= entries + 1


def test_the_command_line_provisions_and_forecasts(haversack, tmp_path):
    party_file.save(party({"rig": [rations(3), *coins(gp=9)]}, {}, ruleset="srd5"), path := tmp_path / "p.haversack")
    status, text, _ = haversack("journey", path, "--days", 2, "--json")
    told = json.loads(text)
    assert (status, told["lasts"]) == (1, {"food": 1, "water": 0, "feed": None, "light": None})
    assert told["days"][1]["short"] == {"food": ["B"], "water": ["A", "B"]}
    assert haversack("provision", path, "-o", path, "--days", 2, "--light", 3, "--from", "A")[0] == 0
    assert party_file.load(path).carriers[0].cash == 9 - Fraction("0.5") - Fraction("1.6") - Fraction("0.06")
    assert haversack("journey", path, "--days", 2, "--light", 3, "-o", path)[0] == 0
    assert named(party_file.load(path), "Waterskin").item.uses.left == 0
    assert haversack("journey", path, "--days", 0)[0] == 2


def test_room_for_loot_is_in_the_partys_unit_of_weight(haversack, tmp_path):
    alone, statuses = party({}, ruleset="srd5"), []
    for one in (alone, settings.weighed_in(alone, KILOGRAM)):
        party_file.save(one, path := tmp_path / "p.haversack")
        statuses.append(haversack("provision", path, "-o", path, "--days", 1, "--room", 100)[0])
    assert statuses == [0, 1]


def test_vessels_stay_empty_along_a_river_until_the_day_before_a_dry_one():
    legs = [{"days": 1}, {"days": 3, "water": True}, {"days": 1}]
    days = forecast(Judge(party({"needs": {"water": 1}, "rig": [skins(2)]}, journey=legs)), Trip())
    assert [day.judge.party.carriers[0].rig[0].weight for day in days] == [1, 1, 1, 5, 1]


@pytest.mark.parametrize("last", [{"water": True}, {"town": True}])
@pytest.mark.parametrize(("later", "left"), [([{"water": True}], 0), ([{}], 4)])
def test_vessels_are_filled_only_for_a_dry_stretch(last, later, left):
    skin = skins(1) | {"uses": {"most": 4, "left": 0}}
    whole = party({"rig": [skin]}, journey=[{"days": 1, **leg} for leg in (last, *later)])
    assert named(next_day(Judge(whole), Trip()).judge.party, "Waterskin").item.uses.left == left


def test_casks_that_would_slow_their_bearer_stay_empty_at_the_end_of_the_road():
    empty = {"uses": {"most": 4, "left": 0, "weight": 1}, "weight": 1}
    cask = skins(1) | {
        "name": "Cask",
        "weight": 2,
        "provides": {"water": 5},
        "uses": {"most": 40, "left": 0, "weight": 1},
    }
    whole = party({"rig": [cask, skins(1) | empty]}, journey=[{"days": 1, "water": True}])
    after = next_day(Judge(whole), Trip()).judge.party
    assert [named(after, name).item.uses.left for name in ("Cask", "Waterskin")] == [0, 4]


def barrel():
    """Empty. It holds 40 days' water, which weigh 320 lb."""
    return item("Barrel", weight=10, provides={"water": 40}, uses={"most": 40, "left": 0, "weight": 8})


@pytest.mark.parametrize(("strength", "left"), [(10, 3), (30, 40)])
def test_before_a_dry_stretch_a_barrel_that_would_slow_its_bearer_takes_only_what_is_needed(strength, left):
    bearer = {"needs": {"water": 1}, "rig": [barrel()], "stats": {"srd5": {"strength": strength}}}
    whole = party(bearer, ruleset="srd5", journey=[{"days": 1, "water": True}, {"days": 3}])
    days = forecast(Judge(whole), Trip())
    assert named(days[0].judge.party, "Barrel").item.uses.left == left and not any(day.short for day in days)


def test_the_last_day_by_water_fills_vessels_for_the_days_with_no_legs():
    skin = skins(2) | {"uses": {"most": 4, "left": 0}}
    whole = party({"needs": {"water": 1}, "rig": [skin]}, journey=[{"days": 1, "water": True}])
    assert ["water" in day.short for day in forecast(Judge(whole), Trip(), 3)] == [False, False, True]


def with_skins_in_a_tight_pack(ruleset, **keys):
    """The pack has room for one of the two when they are full."""
    skin = skins(2) | {"weight": 1, "uses": {"most": 4, "left": 0, "weight": 1}, **keys}
    pack = item("Backpack", "backpack", weight=2, capacity={"weight": 9}, contents=[item("Rock", weight=2), skin])
    bearer = {"needs": {"water": 1}, "worn": [pack]}
    return party(bearer, ruleset=ruleset, journey=[{"days": 1, "water": True}, {"days": 1}])


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_skin_that_gets_too_heavy_for_its_pack_moves_out(ruleset):
    whole = with_skins_in_a_tight_pack(ruleset)
    first, second = forecast(Judge(whole), Trip())
    by_hand = play.refilled(whole, [whole.carriers[0].id])
    assert not second.short
    for after in (first.judge.party, by_hand.party):
        [verdict] = Judge(commit(whole, after, "Refill")[0]).all()
        rows = [row for row in verdict.carrier.index.values() if row.item.name == "Waterskin"]
        assert verdict.legal
        assert {(len(row.inside), row.item.quantity, row.item.uses.left) for row in rows} == {(0, 1, 4), (1, 1, 4)}
    assert "water moved out" in by_hand.outcome
    assert "A: water moved out" in play.news(Judge(whole), first, registry.units(whole))


def test_a_pinned_skin_stays_in_its_pack_and_the_day_says_what_is_wrong():
    whole = with_skins_in_a_tight_pack("srd5", pinned=True)
    day = next_day(Judge(whole), Trip())
    assert play.news(Judge(whole), day, registry.units(whole)) == "A is illegal: Backpack is too full."
