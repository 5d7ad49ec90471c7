"""What each game prints for gear, armor, going short and setting out."""

from fractions import Fraction
from random import Random

import pytest

from app.journey.days import Trip, forecast
from app.library import settings
from app.library.catalogue import Catalogue
from app.npcs import shop_stock, tables
from app.npcs.fitting import make
from app.npcs.hoard import hoard
from app.npcs.line import RoleLine
from app.npcs.outfit import Terms
from app.npcs.role import parse
from app.session import starting
from models.item import flatten
from models.money import Coin, Money
from models.party import Party
from models.setting import Setting
from rulesets import registry
from rulesets.judge import Judge
from tests.app.shipped import every_ruleset
from tests.builders import item, party

COINS = [("Crown", "cr", 1), ("Shilling", "s", "1/20"), ("Penny", "d", "1/240")]


def catalogue_of(game, setting=None):
    catalogue = Catalogue()
    catalogue.set_setting(setting or Setting(), registry.get(game))
    return catalogue


@pytest.mark.parametrize(
    ("game", "name", "weight", "value", "estimated"),
    [
        ("d20", "Chain mail", 40, 150, set()),
        ("d20", "Leather armor", 15, 10, set()),
        ("d20", "Plate armor", 50, 1500, set()),
        ("d20", "Ring mail", 40, 30, {"weight", "value"}),
        ("lift", "Chain mail", 55, 75, {"weight", "value"}),
        ("knave", "Chain mail", 55, 12, set()),
        ("knave", "Ring mail", 40, 3, {"value"}),
        ("bx", "Plate armor", 65, 60, set()),
        ("wwn", "Longsword", 3, 10, set()),
        ("srd5", "Chain mail", 55, 75, set()),
    ],
)
def test_gear_has_its_games_figures_or_is_marked(game, name, weight, value, estimated):
    (one,) = catalogue_of(game).find(name).items
    assert (one.weight, one.value, {"weight", "value"} & set(one.estimated)) == (weight, value, estimated)


@every_ruleset
def test_a_games_figures_name_entries_that_can_then_be_built(ruleset_id):
    settings.check_figures(registry.get(ruleset_id).figures)
    assert all(entry.items or entry.carrier for entry in catalogue_of(ruleset_id).entries)


@pytest.mark.parametrize("game", ["degrees", "pf2e"])
def test_built_in_prices_can_be_paid_in_a_settings_money(game):
    money = [{"name": name, "symbol": symbol, "value": value} for name, symbol, value in COINS]
    setting = settings.changed(
        Party(), money=money, catalogue=[{"name": "Lights", "items": [{"use": "Torch"}]}]
    ).setting
    catalogue = catalogue_of(game, setting)
    for one in (catalogue, catalogue.without_setting(), catalogue.shipped_alone()):
        things = [thing for entry in one.entries for thing in flatten(entry.items) if thing.category != "coin"]
        assert [thing.name for thing in things if thing.value % Fraction(1, 240)] == []
    assert setting.money.text(catalogue.find("Torch").items[0].value) == "3 d"


@pytest.mark.parametrize(
    ("armor", "shield", "strength", "effects", "pace"),
    [
        (
            "Leather armor",
            "Buckler",
            18,
            ["Dexterity bonus at most +6, from armor", "Check penalty −1, from armor"],
            24,
        ),
        ("Chain shirt", "Shield", 10, ["Dexterity bonus at most +3", "Check penalty −4", "Run ×4"], 16),
        ("Chain mail", "Shield", 18, ["Speed 20 ft, from armor", "Check penalty −7, from armor"], 16),
        ("Plate armor", "Shield", 10, ["Dexterity bonus at most +1", "Check penalty −8", "Run ×3"], 16),
    ],
)
def test_third_edition_takes_the_worse_of_armor_and_load(armor, shield, strength, effects, pace):
    worn, held = (catalogue_of("d20").find(name).items for name in (armor, shield))
    people = party({"stats": {"d20": {"strength": strength}}}, ruleset="d20")
    [verdict] = Judge(people.with_carriers(people.carriers[0].evolve(worn=worn, hands=held))).all()
    assert set(effects) <= set(verdict.effects()) and verdict.pace() == pace
    assert ("Run ×3" in " ".join(verdict.effects())) == (armor == "Plate armor")


@pytest.mark.parametrize(
    ("game", "needs", "stat", "days"),
    [
        ("degrees", {"food": 1}, "exhaustion", [1, 2, 3, 4, 5]),
        ("srd5", {"food": 1}, "exhaustion", [0, 0, 0, 1, 2]),
        ("srd5", {"water": 1}, "exhaustion", [1, 3, 5, 6, 6]),
        ("wwn", {"food": 1}, "system_strain", [0, 1, 2, 3, 4]),
        ("wwn", {"water": 1}, "system_strain", [2, 5, 8, 11, 14]),
        *((game, {"food": 1}, "days_without_food", [1, 2, 3, 4, 5]) for game in ("d20", "pf2e", "knave")),
    ],
)
def test_going_short_costs_what_the_game_prints(game, needs, stat, days):
    verdicts = [day.judge.all()[0] for day in forecast(Judge(party({"needs": needs}, ruleset=game)), Trip(), 5)]
    assert [getattr(one.stats, stat) for one in verdicts] == days
    assert game == "degrees" or verdicts[-1].effects()


def test_a_full_meal_ends_a_fast_and_half_of_one_is_half_a_day():
    bread = item("Bread", provides={"food": "1/2"}, quantity=3)
    fasting = party({"needs": {"food": 1}, "stats": {"srd5": {"days_without_food": 2}}, "rig": [bread]}, ruleset="srd5")
    days = forecast(Judge(fasting), Trip(), 2)
    assert [(day.judge.all()[0].stats.days_without_food * 2, len(day.consequences)) for day in days] == [(0, 0), (1, 1)]


@every_ruleset
def test_every_kit_sets_out_legal_armed_and_fed(ruleset_id):
    ruleset = registry.get(ruleset_id)
    for kit in starting.kits(catalogue_of(ruleset_id), registry.get(ruleset_id)):
        [verdict] = Judge(starting.enlist(starting.found(ruleset_id, {}), starting.Recruit("A", {}, kit))).all()
        carrier = verdict.carrier
        assert verdict.legal, kit.name
        assert verdict.level <= ruleset.npc_level or any(one.category.startswith("armor") for one in carrier.worn)
        assert carrier.hands or "starting" not in kit.name
        assert {"Rations"} & {one.name for one in carrier.dropped} <= {
            one.name for one in flatten(carrier.worn + carrier.rig)
        }


def test_a_rogue_who_must_choose_keeps_the_tools_of_the_trade():
    recruit = starting.Recruit("A", {}, Catalogue().find("Rogue's kit"))
    one, other = starting.enlist(starting.enlist(starting.found("cairn", {}), recruit), recruit).carriers
    assert "Thieves' tools" in {thing.name for thing in flatten(one.worn)} and one.index.keys().isdisjoint(other.index)


def test_fantasy_ages_armor_is_found_with_its_penalty():
    names = [f"{heft} {kind}" for kind in ("leather armor", "mail", "plate") for heft in ("light", "heavy")]
    sizes = [registry.get("age").size(Catalogue().find(name).items[0]) for name in names]
    assert [size.values.armor_penalty for size in sizes] == [0, 1, 2, 3, 4, 5]


def test_a_rolled_shop_lists_each_thing_once():
    for trade in shop_stock.trades():
        names = [one.name for one in shop_stock.roll(trade, shop_stock.towns()[-1], "1", Catalogue())]
        assert len(names) == len(set(names))


def test_what_tables_price_can_be_paid_in_a_settings_coins():
    money = Money.of([Coin("Mark", "mk", 1), Coin("Penny", "d", Fraction(1, 12))])
    catalogue = catalogue_of("srd5", Setting().evolve(money=money))
    lines = [line for name in tables.shipped() for line in RoleLine.drawing(name, 1, catalogue).table.lines]
    values = {one.value for entry in lines for line in entry.walk() for one in line.item if one.category != "coin"}
    assert money.least in values and not any(value % money.least for value in values)


@pytest.mark.parametrize("game", ["pf2e", "d20"])
def test_a_game_without_electrum_has_none_in_its_hoards(game):
    names = {one.name for seed in "abc" for one in hoard(900, seed, catalogue_of(game)).rig}
    assert "Silver coin" in names and "Electrum coin" not in names


def test_an_npcs_sheath_can_be_paid_for_in_a_settings_coins():
    setting = Setting().evolve(money=Money.of([Coin("Mark", "mk", 1), Coin("Bit", "bt", Fraction(1, 4))]))
    role = parse('name = "A"\non_guard = false\nessentials = ["Dagger"]', catalogue_of("srd5", setting))
    npc = make(role, "A", Terms(Party(ruleset="srd5").evolve(setting=setting)), Random(1))
    assert [(one.name, one.value) for one in npc.carriers[0].worn] == [("Sheath", Fraction(1, 4))]
