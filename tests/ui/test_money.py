"""Purses, paying and debts, at the window."""

from fractions import Fraction

import pytest
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from app.exports import Handout
from app.trade import purse
from app.trade.reading import sentence
from models.journal import cash_flow
from models.money import Coin, Money
from tests.builders import item, party
from tests.ui.town import HEROES, cash, gold, last_title, opened, town, who
from ui.money.dialog import choose
from ui.sidebar.party_pane import PartyPane


@pytest.fixture
def user(open_window):
    return open_window(town())


def test_cash_is_shown_apart_from_goods(user):
    side = user.board.sides[0]
    assert side.cash.text() == "20 gp"
    assert "goods 35 gp" in side.heading.accessibleName()
    assert user.window._party_pane.cash_button.text() == "317 gp"
    model = user.window.party_list.source
    assert [model.look(row).summary.label for row in model.rows[4:]] == ["150 gp", "Shop", "147 gp, goods 54 gp"]


def test_paying_is_previewed_and_its_purpose_is_in_the_journal(user):
    dialog = opened(user, "pay")
    user.type("3 gp 5 sp\tRooms")
    assert dialog.outcome.text().startswith("Ada: 20 gp → 16 gp 5 sp")
    assert cash(user, "Ada") == [20]
    user.type("\n")
    assert (cash(user, "Ada"), last_title(user)) == ([Fraction(33, 2)], "Pay 3 gp 5 sp: Rooms")


@pytest.mark.parametrize("text", ["", "0", "-3", "lots", "3 zz", "0.001", "1e30"])
@pytest.mark.parametrize("key", ["pay", "receive", "hand_over"])
def test_a_bad_amount_changes_nothing(user, key, text):
    before, dialog = user.controller.party, opened(user, key)
    user.type(text + "\n")
    assert dialog.isVisible()
    assert dialog.outcome.text()
    assert user.controller.party is before


def test_money_is_handed_to_everyone_evenly(user):
    dialog = opened(user, "hand_over")
    choose(dialog.payer, who(user, "Fund").id)
    choose(dialog.taker, "")
    user.type("100 gp 1 cp\n")
    assert cash(user, *HEROES, "Fund") == [Fraction("45.01"), 25, 25, 25, Fraction("49.99")]


def test_a_light_purse_draws_on_a_named_fund_in_one_click(user):
    dialog = opened(user, "pay")
    user.type("50")
    assert not dialog.do.isEnabled()
    offers = [button.text() for button in dialog.offers]
    assert offers == ["Draw on Fund (150 gp)", "Draw on Camp (147 gp)", "Note a debt of 30 gp"]
    dialog.offers[0].click()
    assert cash(user, "Ada", "Fund") == [0, 120]


def test_a_bill_for_everyone_leaves_each_their_own_debt(user):
    dialog = opened(user, "pay")
    choose(dialog.payer, "")
    user.type("100")
    assert dialog.offers[-1].text() == "Note all 80 gp as debts"
    dialog.offers[-1].click()
    assert [who(user, name).debts[0].amount for name in HEROES] == [5, 25, 25, 25]


def test_a_setting_with_one_coin_reads_and_shows_amounts_in_it(user):
    dollars = Money.of([Coin("Dollar", "$", 1)])
    start = party({"name": "Ada"})
    user.controller.reset(start.evolve(setting=start.setting.evolve(money=dollars)))
    opened(user, "receive")
    user.type("$2,500\n")
    assert user.board.sides[0].cash.text() == "$2,500"
    assert "$2,500 in cash" in Handout(user.controller.judge).about


def test_a_debt_is_listed_and_settled(user):
    dialog = opened(user, "pay")
    user.type("50\tBribe")
    dialog.offers[-1].click()
    assert "owes 30 gp" in user.board.sides[0].cash.text()
    user.controller.apply("Wages", purse.receive(user.controller.party, who(user, "Ada").id, 10))
    user.choose("debts", "Ada owes 30 gp: Bribe")
    user.window.toast.choices[-1].click()
    user.choose("debts", "Ada owes 20 gp: Bribe")
    user.window.toast.choices[0].click()
    assert (who(user, "Ada").debts, cash(user, "Ada", "Fund")) == ((), [0, 130])


def test_changing_coins_says_what_load_is_saved(user):
    user.controller.select(who(user, "Fund").id)
    entries = user.entries("change_coins")
    assert not entries["Up to gp"].isEnabled()
    assert entries["Up to pp"].text().endswith("−2.7 lb")
    entries["Into gems"].trigger()
    assert (who(user, "Fund").value, who(user, "Fund").cash) == (150, 0)


def test_dialog_buttons_have_no_stock_icons(user):
    assert user.window.style().standardIcon(user.window.style().StandardPixmap.SP_DialogCancelButton).isNull()
    assert all(button.icon().isNull() for button in opened(user, "pay").findChild(QDialogButtonBox).buttons())


def test_a_party_fund_is_founded_by_handing_money_to_it(user):
    dialog = opened(user, "hand_over")
    dialog.taker.setCurrentText("A new party fund (a stash)")
    user.type("5\n")
    assert (cash(user, "Ada", "Party fund"), who(user, "Party fund").kind) == ([15, 5], "stash")
    assert opened(user, "pay").payer.findText("Party fund (fund, 5 gp)") >= 0


def test_settle_all_pays_what_can_be_paid_in_full_in_one_step(user):
    def debtor(name, gold, *debts):
        owes = [{"amount": amount, "to": to} for amount, to in debts]
        return {"name": name, "rig": [item("Gold coin", "coin", value=1, quantity=gold)], "debts": owes}

    user.controller.reset(party(debtor("Ada", 1, (8, "Inn"), (90, "Guild")), debtor("Bo", 12, (10, "Ada"))))
    user.choose("debts", "Settle All")
    assert (cash(user, "Ada", "Bo"), user.controller.stack.count()) == ([3, 2], 1)
    assert [debt.to for one in user.controller.party.carriers for debt in one.debts] == ["Guild"]
    assert user.notice.startswith("Settle 2 debts. 1 cannot") and "Settle All" not in user.entries("debts")


@pytest.mark.parametrize(("cash", "shown"), [("412.79", "412.7 gp"), ("1999.9", "1,999 gp"), ("0.999", "9.9 sp")])
def test_the_partys_cash_is_never_rounded_up(open_window, cash, shown):
    coins = item("Copper coin", "coin", value="0.01", quantity=int(Fraction(cash) * 100))
    user = open_window(party({"rig": [coins]}))
    assert user.window.findChild(PartyPane).cash_button.text() == shown


def test_ways_to_settle_lie_on_one_panel_and_nothing_is_no_payment(open_window):
    mule = {"name": "Mule", "kind": "animal", "debts": [{"amount": 20}]}
    user = open_window(party(mule, *({"name": name, "rig": [gold(40)]} for name in HEROES)))
    user.choose("debts", "Mule owes 20 gp")
    toast = user.window.toast
    assert [one.text() for one in toast.choices] == [f"Draw on {name} (40 gp)" for name in HEROES]
    assert all(one.parent() is toast and toast.rect().contains(one.geometry()) for one in toast.choices)


def test_a_debt_to_an_outsider_asks_who_is_owed(user):
    dialog = opened(user, "pay")
    assert not dialog.creditor.isVisible()
    user.type("50\tRooms\t\t")
    assert QApplication.focusWidget() is dialog.creditor
    user.type(" Old  Hans\n")
    assert [(one.amount, one.to, one.notes) for one in who(user, "Ada").debts] == [(30, "Old Hans", "Rooms")]
    assert "Ada owes 30 gp to Old Hans: Rooms" in user.entries("debts") and user.controller.stack.count() == 1


def test_whoever_is_handed_too_little_is_the_one_owed(user):
    dialog = opened(user, "hand_over")
    user.type("50")
    assert not dialog.creditor.isVisible()
    dialog.offers[-1].click()
    assert who(user, "Ada").debts[0].to == "Bo"


def test_coins_on_the_ground_are_not_carried_and_are_spent_last(open_window):
    user = open_window(party({"name": "Ada", "rig": [gold(5)], "dropped": [gold(15)]}))
    button = user.board.sides[0].cash
    assert button.text() == "20 gp, carries 5 gp" and "15 gp on the Ground by Ada" in button.accessibleName()
    for amount, left in (("4", "16 gp, carries 1 gp"), ("16", "0 gp")):
        opened(user, "pay")
        user.type(amount + "\n")
        assert button.text() == left


def test_a_hireling_collects_his_share_from_whoever_has_it(open_window):
    his = {"owner": "Wat"}
    mule = {"name": "Mule", "kind": "animal", "rig": [gold(30) | his, gold(70), item("Cup", value=5, **his)]}
    thief = {"name": "Thief", "hidden": True, "rig": [gold(9) | his]}
    user = open_window(party({"name": "Wat", "rig": [gold(4) | {"owner": ""}]}, mule, thief, ruleset="srd5"))
    user.board.sides[0].cash.click()
    user.settle()
    menu = QApplication.activePopupWidget()
    next(one for one in menu.actions() if one.text().startswith("Carry Just")).trigger()
    menu.close()
    assert (cash(user, "Wat", "Mule", "Thief"), who(user, "Wat").goods) == ([30, 74, 9], 5)


def test_a_hireling_who_is_removed_takes_only_what_is_his(open_window):
    borrowed = item(
        "Sack", "bag", owner="Ada", contents=[gold(16) | {"owner": "Ada"}, item("Pipe"), item("Rope", owner="")]
    )
    crew = {"name": "Wat", "rig": [borrowed, gold(9)]}, {"name": "Ada"}, {"name": "Mule", "kind": "animal"}
    user = open_window(party(*crew, ruleset="srd5"))
    user.click(user.member("Wat"))
    user.press("Del")
    kept = {one.name: sorted(row.item.title for row in one.index.values()) for one in user.controller.party.carriers}
    assert kept == {"Ada": ["Gold coin ×16", "Sack"], "Mule": ["Rope"]}
    assert cash(user, "Ada") == [16] and "handed back" in user.notice


def test_what_others_hold_for_one_who_is_removed_is_the_partys_and_is_told(open_window):
    his = {"owner": "Wat"}
    wat = {"name": "Wat", "rig": [item("Pipe"), gold(9)], "debts": [{"amount": 3}]}
    crew = wat, {"name": "Ada", "rig": [gold(2) | his]}, {"name": "Mule", "kind": "animal", "rig": [gold(30) | his]}
    user = open_window(party(*crew, ruleset="srd5"))
    user.click(user.member("Wat"))
    user.press("Del")
    after = user.controller.party
    assert [after.owner_of(row) for one in after.carriers for row in one.index.values()] == [None, None]
    assert "Others hold 32 gp of theirs" in user.notice and "still owed 3 gp" in user.notice
    assert cash_flow(after.journal[-1].events, {"Ada", "Mule"}, as_party=True) == (0, 9)
    assert "Wat left with 9 gp" in [sentence(one, user.controller.units.money) for one in after.journal[-1].events]
