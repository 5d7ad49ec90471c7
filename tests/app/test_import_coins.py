"""However coins are named, and whoever's coins they are, they are money."""

import pytest

from app.imports.layout import Choices
from app.imports.source import Source
from app.imports.typed import parse_list
from app.library.catalogue import Catalogue
from models.money import FANTASY, Coin, Money
from models.party import Party
from rulesets import registry

SILVER = ["Silver pieces", "silver piece", "Silver coins", "Silver", "Silver (sp)", "SP", "Coins (silver)"]
SILVER += ["Pieces of silver", "Silberstücke", "Pièces d'argent", "Monedas de plata", "Srebrne monety", "Серебро"]


def read(tmp_path, name, ruleset, money=None, figures="0.02,"):
    """As a table's row, and as a typed line."""
    party, catalogue, path = Party(ruleset=ruleset), Catalogue(), tmp_path / "gear.csv"
    party = party.evolve(setting=party.setting.evolve(money=money))
    catalogue.set_setting(party.setting, registry.of(party))
    path.write_text(f"Item,Qty,Weight (lb),Cost\nMace,1,4,5\n{name},12,{figures}\n", encoding="utf-8")
    units = registry.units(party)
    return [Source(path).read(catalogue, Choices(), units).items[-1], *parse_list(f"12 {name}", catalogue, units)]


@pytest.mark.parametrize("ruleset", ["srd5", "d20"])
@pytest.mark.parametrize("name", SILVER)
def test_every_name_for_a_coin_gives_that_coin(tmp_path, name, ruleset):
    found = {(one.name, one.category, one.quantity, one.value) for one in read(tmp_path, name, ruleset)}
    assert found == {("Silver coin", "coin", 12, FANTASY.read("1 sp"))}


@pytest.mark.parametrize("name", ["Silver pennies", "Silver penny coins", "Silver pennies (d)"])
def test_a_settings_own_coins_are_known(tmp_path, name):
    money = Money.of([Coin("Mark", "mk", 12), Coin("Silver penny", "d", 1)])
    assert {(one.name, one.category) for one in read(tmp_path, name, "d20", money)} == {("Silver penny", "coin")}


@pytest.mark.parametrize("name", ["Gold ring", "Chess pieces", "Pieces", "Pcs", "Coin purse", "Silver chess piece"])
def test_what_only_sounds_like_money_is_not(tmp_path, name):
    assert "coin" not in {one.category for one in read(tmp_path, name, "d20")}


def test_metal_by_the_pound_is_not_coins(tmp_path):
    assert read(tmp_path, "Gold", "d20", figures="1,50 gp")[0].category == "treasure"


@pytest.mark.parametrize("figures", [",", "0.02,", "1,50 gp"])
@pytest.mark.parametrize("name", ["Gold (dust)", "Silver (wire)", "Copper (raw ore)", "Gold (small nuggets)"])
def test_metal_in_another_form_is_goods(tmp_path, name, figures):
    found = {(one.name, one.category, one.quantity) for one in read(tmp_path, name, "srd5", figures=figures)}
    assert found == {(name, "treasure", 12)}


@pytest.mark.parametrize("name", ["Gold (from the crypt)", "Gold coins (dust on them)", "Gold (in pouch)"])
def test_any_other_aside_leaves_coins_coins(tmp_path, name):
    assert {(one.category, one.value) for one in read(tmp_path, name, "srd5")} == {("coin", 1)}
