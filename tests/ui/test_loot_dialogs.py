"""Selling and splitting loot, at the window."""

from fractions import Fraction

import pytest
from PySide6.QtCore import Qt

from app.session import finding
from app.session.delivery import deliver
from app.session.drops import Cargo, usual_target
from app.trade import purse, reading
from models.carrier import Spot
from models.edits import groups, moves
from models.edits.loot import defeat
from models.journal import cash_flow
from tests.builders import item, party
from tests.ui.town import HEROES, cash, gold, opened, town, who


@pytest.fixture
def user(open_window):
    return open_window(town())


@pytest.mark.parametrize(("full", "fetched"), [(True, 52), (False, 27)])
def test_loot_is_sold_in_one_step(user, full, fetched):
    dialog = opened(user, "sell_loot")
    dialog.full.setChecked(full)
    user.type("\n")
    assert (who(user, "Camp").cash, who(user, "Camp").goods) == (147 + fetched, 0)
    terms = user.controller.party.journal[-1].terms
    assert (terms.buys_at * 100, "treasure" in terms.categories) == (50, full)


def test_a_defeated_bands_camp_is_sold_with_its_loot(open_window):
    thug = {"name": "Thug", "group": "Band", "rig": [item("Axe", value=10)]}
    camp = {"name": "Den", "kind": "stash", "group": "Band", "rig": [item("Tent", value=2), gold(3)]}
    user = open_window(defeat(party({"name": "Ada"}, thug, camp), "Band"))
    opened(user, "sell_loot").accept()
    assert (who(user, "Loot from Band").value, who(user, "Den").value) == (9, 0)


def test_a_hoard_is_split_with_weights_and_claims_and_the_shares_are_found(user):
    dialog = opened(user, "split_loot")
    assert [label.text() for label in dialog.values.values()] == ["50 gp 2 sp 5 cp"] * 4 + [""]
    dialog.weights[""].setText("x")
    assert not dialog.do.isEnabled()
    dialog.weights[""].setText("1")
    dialog.things.setCurrentItem(ruby := dialog.things.topLevelItem(1))
    dialog.claimant.activated.emit(dialog.claimant.findText("Di"))
    assert ruby.text(2).strip() == "Di (claimed)"
    assert dialog.outcome.text().startswith("The gap between shares is 12 gp 2 sp 5 cp")
    dialog.accept()
    now = user.controller.party
    assert [row.item.name for row in finding.matches(now, now.by_name["Camp"], "Di's share")] == ["Ruby"]
    assert who(user, "Camp").value == 201


def test_the_journal_gives_each_total_of_a_split(user):
    dialog = opened(user, "split_loot")
    dialog.weights[""].setText("1")
    totals = [
        f"{name} got {label.text()} in all"
        for name, label in zip((*HEROES, "Fund"), dialog.values.values(), strict=True)
    ]
    dialog.accept()
    user.window.show_page("Journal")
    user.settle()
    model, now = user.window.pages["Journal"].model, user.controller.party
    assert [model.look(row).told for row in model.rows[:5]] == totals
    money = user.controller.units.money
    assert totals[0] in reading.summary(now, list(now.journal), money)
    for wanted, expected in ((reading.Filter(person="Bo"), totals[1:2]), (reading.Filter(words="spear"), [])):
        assert [line.strip() for line in reading.lines(now.journal, money, wanted) if "in all" in line] == expected


@pytest.fixture
def hauled(open_window):
    """The mule has a fund of 18 gp and the party's tent. A mace, a tusk and 80 gp have come from the cave."""
    food, mace = item("Rations", value=1, provides={"food": 1}), item("Mace", value=4)
    mule = {"worn": [item("Saddle", "saddle", value=5)], "rig": [food, gold(18), item("Tent", value=2)]}
    marked = [item("Tusk", "treasure", value=40, owner=""), gold(20) | {"owner": ""}]
    cave = {"name": "Cave", "kind": "stash", "rig": [*marked, gold(60), mace]}
    ada = {"name": "Ada", "rig": [gold(7)]}
    user = open_window(party(ada, {"name": "Bo"}, {"name": "Mule", "kind": "animal", **mule}, cave))
    for taker in ("Ada", "Ada", "Mule", "Mule"):
        cargo = Cargo.of(user.controller.party, [who(user, "Cave").rig[0].id])
        deliver(user.controller, cargo, usual_target(who(user, taker)))
    return user


def in_common(user):
    now = user.controller.party
    return sorted(row.item.title for one in now.carriers for row in one.index.values() if now.owner_of(row) is None)


def test_a_haul_is_split_wherever_it_is_carried_and_the_fund_is_not(hauled):
    dialog = opened(hauled, "split_loot")
    assert [dialog.things.topLevelItem(at).text(0) for at in range(3)] == ["Coins", "Tusk", "Mace"]
    dialog.things.setCurrentItem(dialog.things.topLevelItem(2))
    dialog.claimant.activated.emit(dialog.claimant.findText("Leave out of the split"))
    assert [label.text() for label in dialog.values.values()] == ["60 gp", "60 gp", ""]
    dialog.accept()
    assert cash(hauled, "Ada", "Mule") == [27, 78]
    assert in_common(hauled) == ["Gold coin ×18", "Mace", "Rations", "Saddle", "Tent"]


def test_the_fund_and_common_gear_are_split_on_request(hauled):
    dialog = opened(hauled, "split_loot")
    dialog.common.click()
    dialog.accept()
    assert in_common(hauled) == ["Rations", "Saddle"]


@pytest.mark.parametrize(("common", "purse", "goods"), [(False, 80, 8), (True, 81, 6)])
def test_selling_a_haul_leaves_the_party_what_it_travels_with(hauled, common, purse, goods):
    dialog = opened(hauled, "sell_loot")
    dialog.common.setChecked(common)
    dialog.accept()
    assert (cash(hauled, "Ada", "Mule"), who(hauled, "Mule").goods) == ([67, purse], goods)


def test_what_loot_fetched_is_loot(hauled):
    opened(hauled, "sell_loot").accept()
    opened(hauled, "split_loot").accept()
    assert in_common(hauled) == ["Gold coin ×18", "Rations", "Saddle", "Tent"]


def test_a_long_split_can_be_cancelled(hauled, request):
    dialog = opened(hauled, "split_loot")
    request.getfixturevalue("cancel_soon")()
    dialog.look_ahead()
    assert (dialog.do.isEnabled(), dialog.outcome.text()[:9]) == (False, "Cancelled")


def test_a_second_split_does_not_repay_whoever_has_spent_their_share(open_window):
    user = open_window(party({"name": "Ada"}, {"name": "Bo"}, {"name": "Chest", "kind": "stash", "rig": [gold(100)]}))
    ada, bo, chest = user.controller.party.by_id
    opened(user, "split_loot").accept()
    user.controller.apply("Ale", purse.pay(user.controller.party, purse.Means(ada), 50))
    user.controller.apply("Loot", purse.receive(user.controller.party, chest, 40))
    opened(user, "split_loot").accept()
    assert [purse.worth(purse.purse(user.controller.party, key)) for key in (ada, bo)] == [20, 70]


def listed(view):
    return [view.topLevelItem(at).text(0) for at in range(view.topLevelItemCount())]


def test_the_funds_share_is_the_funds_wherever_it_lies(hauled):
    dialog = opened(hauled, "split_loot")
    dialog.weights[""].setText("1")
    dialog.things.setCurrentItem(dialog.things.topLevelItem(2))
    dialog.claimant.activated.emit(dialog.claimant.findText("Party fund"))
    dialog.accept()
    now = hauled.controller.party
    assert hauled.controller.carrier.name == "Ada"
    assert [(now.by_id[key].name, amount) for key, amount in purse.funds(now, who(hauled, "Bo").id).items()] == [
        ("Party fund", Fraction("37.33")),
        ("Mule", 18),
    ]
    assert cash_flow(now.journal[-1].events, {"Party fund"}) == (Fraction("37.33"), 0)
    members = hauled.window.party_list.source
    assert members.look(members.rows[-1]).summary.label.endswith(" gp in all")
    dialog = opened(hauled, "split_loot")
    assert listed(dialog.things) == []
    dialog.common.click()
    assert "Mace" in listed(dialog.things)


def test_the_cash_button_shows_ones_own_money_and_says_where_it_is(hauled):
    button = hauled.board.sides[0].cash
    assert button.text() == "7 gp, carries 27 gp"
    assert button.accessibleName() == "Cash: 7 gp. 7 gp on Ada. Carries 20 gp for the party"
    opened(hauled, "split_loot").accept()
    hauled.controller.select(who(hauled, "Bo").id)
    own = purse.worth(purse.purse(hauled.controller.party, who(hauled, "Bo").id))
    assert (button.isVisible(), button.text()) == (True, f"{own} gp, carries 0 gp")
    assert "on Mule" in button.accessibleName()


def test_a_thing_with_a_secret_is_sold_only_if_it_is_ticked(open_window):
    ring = item("Ring", value=2, secret={"name": "Ring of wishes", "value": 9000})
    user = open_window(party({}, {"name": "Cave", "kind": "stash", "rig": [item("Axe", value=10), ring]}))
    dialog = opened(user, "sell_loot")
    assert listed(dialog.things) == ["Ring (has a secret)", "Axe"]
    assert dialog.outcome.text().startswith("It fetches 5 gp.")
    dialog.things.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    assert not dialog.do.isEnabled()
    dialog.things.topLevelItem(0).setCheckState(0, Qt.CheckState.Checked)
    dialog.accept()
    assert (who(user, "Cave").cash, who(user, "Cave").goods) == (1, 10)


@pytest.mark.parametrize("key", ["sell_loot", "split_loot"])
def test_loot_opens_on_what_was_carried_off_and_offers_nobody_unmet(open_window, key):
    cave = {"name": "Cave", "kind": "stash", "rig": [item("Mace", value=4), item("Statue", value=90)]}
    unmet = {"group": "Band", "hidden": True, "rig": [item("Salt", value=3)]}
    user = open_window(
        party({}, {"name": "Mule", "kind": "animal"}, cave, unmet | {"kind": "animal"}, unmet | {"kind": "stash"})
    )
    cargo = Cargo.of(user.controller.party, [who(user, "Cave").rig[0].id])
    deliver(user.controller, cargo, usual_target(who(user, "Mule")))
    user.controller.select(who(user, "Cave").id)
    dialog = opened(user, key)
    assert [dialog.source.itemText(at) for at in range(dialog.source.count())] == ["Mule", "Cave"]
    assert listed(dialog.things) == ["Mace"]


def test_the_cargo_of_a_captured_horse_is_loot(open_window):
    horse = {"name": "Horse", "kind": "animal", "group": "Band", "rig": [item("Salt", value=3), gold(8)]}
    user = open_window(party({}, {"kind": "animal", "rig": [item("Tent", value=2), gold(5)]}, horse))
    user.controller.apply("Take", groups.take(user.controller.party, [who(user, "Horse").id]))
    dialog = opened(user, "split_loot")
    assert (listed(dialog.things), dialog.things.topLevelItem(0).text(1)) == (["Coins", "Salt"], "8 gp")


def test_shares_are_remembered(hauled):
    dialog = opened(hauled, "split_loot")
    for field, text in zip(dialog.weights.values(), ("2", "1/3", "0.5"), strict=True):
        field.setText(text)
    dialog.accept()
    dialog = opened(hauled, "split_loot")
    assert [field.text() for field in dialog.weights.values()] == ["2", "1/3", "1/2"]


def test_loot_that_is_all_split_says_so(hauled):
    opened(hauled, "split_loot").accept()
    assert opened(hauled, "split_loot").outcome.text().startswith("The loot has been split already.")


def test_loot_that_was_put_on_is_still_loot(open_window):
    bag = item("Odd bag", "backpack", value=8)
    user = open_window(party({"name": "Ada"}, {"name": "Lair", "kind": "stash", "rig": [bag]}))
    whole = user.controller.party
    ada, lair = whole.carriers
    worn = moves.put(moves.remove(whole, lair.index), [lair.rig[0].evolve(owner="")], Spot(ada.id, "worn"))
    user.controller.apply("Take", worn)
    for command in ("sell_loot", "split_loot"):
        dialog = opened(user, command)
        assert dialog.things.topLevelItem(0).text(0) == "Odd bag"
        dialog.reject()


def test_loot_that_was_dropped_on_a_name_is_named_as_left_out(user):
    user.controller.select(who(user, "Camp").id)
    user.settle()
    user.drop(user.pick_up("Ruby"), user.member("Bo"))
    for command in ("sell_loot", "split_loot"):
        dialog = opened(user, command)
        assert "Left out as someone's own: Ruby (Bo)." in dialog.outcome.text()
        dialog.reject()
