"""Buy and Sell: a whole basket, settled at once."""

from fractions import Fraction

import pytest

from tests.builders import item, party
from tests.ui.town import HEROES, at_the_smith, cash, gold, opened, town, who
from ui.money.dialog import choose


@pytest.fixture
def user(open_window):
    return open_window(town())


def test_one_basket_spends_the_fund_on_four_characters(user):
    dialog = opened(user, "trade")
    choose(dialog.payer, who(user, "Fund").id)
    for name, wanted in zip(HEROES, ("chain mail", "longbow", "10 rations", "mule"), strict=True):
        choose(dialog.customer, who(user, name).id)
        user.type(wanted + "\n")
    assert dialog.outcome.text().startswith("It costs 149 gp 2 sp.")
    user.type("\n")
    assert (cash(user, "Fund", "Ada"), user.controller.stack.count()) == ([Fraction("0.8"), 20], 1)
    assert [who(user, name).goods for name in HEROES[:3]] == [110, 50, 5]
    assert who(user, "Mule").kind == "animal"


def test_a_basket_pays_with_what_it_sells_and_cannot_buy_a_thing_twice(user):
    at_the_smith(user)
    dialog = opened(user, "trade")
    user.type("3 mace\n")
    dialog.tabs.setCurrentIndex(1)
    user.type("lute\n")
    assert dialog.outcome.text().startswith("It costs 18 gp. Sales fetch 17 gp 5 sp.")
    dialog.tabs.setCurrentIndex(0)
    choose(dialog.customer, who(user, "Fund").id)
    user.type("mace\n")
    assert dialog.outcome.text() == "Smith has only 3 of Mace"
    dialog.drop_button.click()
    dialog.accept()
    assert cash(user, "Ada") == [Fraction("19.5")]


def test_a_basket_names_everyone_who_is_short(user):
    dialog = opened(user, "trade")
    for name, wanted in zip(HEROES, ("chain mail", "longbow", "10 rations"), strict=False):
        choose(dialog.customer, who(user, name).id)
        user.type(wanted + "\n")
    assert dialog.outcome.text() == "Ada needs 55 gp more, Bo needs 50 gp more, Cy needs 5 gp more: 110 gp in all"
    choose(dialog.payer, who(user, "Ada").id)
    assert dialog.outcome.text() == "Ada has 20 gp, and needs 110 gp more"
    dialog.offers[0].click()
    assert cash(user, "Ada", "Fund") == [0, 40]


def test_everyone_shares_a_basket_and_like_bags_are_one_ware(open_window):
    store = {"name": "Store", "kind": "stash", "shop": {}, "rig": [item("Sack", "bag", value=3) for _ in range(2)]}
    user = open_window(party(*({"name": name, "rig": [gold(10)]} for name in HEROES[:2]), store))
    user.controller.show_beside(who(user, "Store").id)
    dialog = opened(user, "trade")
    assert (dialog.wares.topLevelItemCount(), dialog.wares.topLevelItem(0).text(1)) == (1, "2")
    choose(dialog.payer, "")
    user.type("5 sack\n")
    assert dialog.outcome.text().endswith("Only 2 of Sack can be had.")
    user.type("\n")
    assert (cash(user, "Ada", "Bo"), who(user, "Ada").goods, who(user, "Store").rig) == ([7, 7], 6, ())


def test_a_shop_says_that_it_does_not_stock_a_thing(user):
    at_the_smith(user)
    dialog = opened(user, "trade")
    assert not dialog.no_wares.isVisible()
    user.type("2 lamp")
    assert dialog.no_wares.text().startswith("Smith stocks nothing like “lamp”.")


@pytest.mark.parametrize("step", [1, -1])
def test_a_fund_pays_its_own_bill_first_and_then_anyone_may_help(open_window, step):
    mule = {"name": "Mule", "kind": "animal", "rig": [gold(30)]}
    user = open_window(party({"name": "Pip", "rig": [gold(3)]}, {"name": "Ada", "rig": [gold(40)]}, mule))
    dialog = opened(user, "trade")
    for name, wanted in [("Pip", "2 longsword"), ("Mule", "44 rations")][::step]:
        choose(dialog.customer, who(user, name).id)
        user.type(wanted + "\n")
    assert dialog.offers[0].text() == "Draw on Mule (8 gp)"
    dialog.offers[0].click()
    assert [button.text() for button in dialog.offers] == ["Draw on Ada (40 gp)", "Note a debt of 19 gp"]
    dialog.offers[0].click()
    assert cash(user, "Pip", "Ada", "Mule") == [0, 21, 0]
    assert user.controller.party.journal[-1].title == "Shopping (Mule, Ada paid for Pip)"


def test_asking_for_what_is_free_does_not_bring_a_dearer_namesake(open_window):
    user = open_window(party({"rig": [gold(5)]}, ruleset="pf2e"))
    opened(user, "trade")
    user.type("staff\n\n")
    assert sorted(row.item.name for row in user.controller.carrier.index.values()) == ["Gold coin", "Staff"]
