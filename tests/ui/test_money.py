"""Paying and shops, at the window."""

from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from app.exports import Handout, export
from app.library.catalogue import Catalogue
from app.npcs import shop_stock
from app.session import finding
from app.trade import purse
from models.edits import loadouts, moves
from models.edits.secrets import with_secrets_of
from models.item import total_value
from models.money import Coin, Money
from models.trade import Shop
from models.traits import Secret
from rulesets import editing
from tests.builders import census, item, named, party
from tests.ui.town import HEROES, cash, gold, last_title, opened, town, who
from ui.money.dialog import choose
from ui.printing.document import Document
from ui.sidebar.party_pane import PartyPane

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def user(open_window):
    return open_window(town())


def at_the_smith(user):
    user.controller.show_beside(who(user, "Smith").id)
    user.settle()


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


def test_the_preview_of_a_sale_tells_of_a_secret(user):
    at_the_smith(user)
    lute = named(user.controller.party, "Lute").item
    user.controller.attempt("Enchant", lambda was: moves.replace(was, lute.evolve(secret=Secret(value=900))))
    user.hover(user.pick_up("Lute"), point := user.foot("Rig", 1))
    assert user.card("Rig", 1).foot[0].startswith("+17 gp 5 sp (has a secret), leaving")
    user.release(point)


def test_a_shop_shows_unit_prices_and_a_drag_buys_one(user):
    at_the_smith(user)
    assert user.card("Rig", 1).data.rows[1].look.figures == ("4", "6 gp")
    user.hover(user.pick_up("Mace"), point := user.foot("Rig", 0))
    assert user.card("Rig", 0).foot[0].startswith("−6 gp, leaving 14 gp; +3.88 lb")
    user.release(point)
    user.drop(user.pick_up("Lute"), user.foot("Rig", 1))
    assert (cash(user, "Ada"), census(user.controller.party)["Mace"]) == ([Fraction("31.5")], 3)


def test_a_drag_that_cannot_be_paid_for_keeps_its_count_for_the_offer(user):
    at_the_smith(user)
    user.drop(user.pick_up("Mace"), user.member("Bo"), SHIFT)
    QApplication.activeModalWidget().activateWindow()
    user.settle()
    user.type("2\n")
    assert user.notice == "Bo has 0 gp, and needs 12 gp more"
    user.window.toast.choices[0].click()
    assert (cash(user, "Fund"), who(user, "Bo").goods) == ([138], 10)


def test_no_gesture_takes_from_a_shop_without_paying(user):
    at_the_smith(user)
    before = user.controller.party
    QGuiApplication.clipboard().clear()
    user.drop(user.pick_up("Mace"), user.foot("Rig", 0), CTRL)
    for keys in ("Ctrl+X", "Ctrl+C", "E"):
        user.pick_up("Mace")
        user.press(keys)
        assert "bought" in user.notice
    user.choose("give", "Ada")
    user.window.commands["split_selection"].trigger()
    user.pick_up("Lute")
    user.press("Ctrl+V")
    assert user.controller.party is before
    assert QApplication.activeModalWidget() is None


def test_a_shop_cannot_become_a_pack_animal(user):
    smith = who(user, "Smith").id
    assert not user.controller.attempt("Kind", lambda now: editing.change_carrier(now, smith, {"kind": "animal"}))
    assert user.notice == "Smith is a shop, and only a stash can be one"


def test_the_journal_does_not_name_a_hidden_shop(user):
    fence = who(user, "Smith").evolve(hidden=True, shop=Shop(endless=True))
    user.controller.apply("Hide", user.controller.party.with_carriers(fence))
    at_the_smith(user)
    user.drop(user.pick_up("Mace"), user.foot("Rig", 0))
    opened(user, "trade")
    user.type("mace\n\n")
    assert [entry.title for entry in user.controller.party.journal] == ["Buy Mace", "Shopping"]


def test_editing_in_a_shop_starts_from_the_value_not_the_price(user):
    at_the_smith(user)
    row = user.card("Rig", 1).data.rows[1]
    assert user.card("Rig", 1).source.cells(row.item)[-1].text == "5"


def test_a_loadout_neither_takes_from_a_shop_nor_gives_to_it(user):
    user.controller.apply("Save", loadouts.save(user.controller.party, "Town"))
    at_the_smith(user)
    user.drop(user.pick_up("Lute"), user.foot("Rig", 1))
    user.drop(user.pick_up("Mace"), user.foot("Rig", 0))
    after = loadouts.apply(user.controller.party, "Town").party
    assert [after.by_name[name].goods for name in ("Ada", "Smith")] == [5, 95]


def test_stock_is_not_counted_as_the_partys(user):
    controller = user.controller
    assert finding.sum_up(controller.party, "mace", controller.units) == "only for sale"
    user.window.show_page("Items")
    assert "Mace" not in {row.item.name for row in user.window.pages["Items"].model.rows}
    handout = Handout(controller.judge)
    assert "Smith" not in [sheet.name for sheet in handout.sheets]
    assert "gear worth 89 gp, and 317 gp in cash" in handout.about
    assert "Smith" in with_secrets_of(handout.judge.party, controller.party).by_name


def test_the_price_list_has_unit_prices(user, prompts, tmp_path):
    at_the_smith(user)
    prompts.answers.append(tmp_path / "prices.txt")
    user.window.commands["export_prices"].trigger()
    assert "• Mace (4 lb) · 6 gp · 3 in stock" in (tmp_path / "prices.txt").read_text("utf-8")
    handout = Handout(user.controller.judge, [who(user, "Smith").id])
    assert b"| Mace | 4 | 6 gp |" in export(handout, ".md", None)
    assert [len(Document(handout, layout).pages) for layout in ("sheets", "summary", "cards")] == [1, 1, 1]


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


def test_a_stash_becomes_a_shop_with_rates_by_category(user):
    user.controller.select(who(user, "Camp").id)
    dialog = opened(user, "terms")
    dialog.markup.setText("lots")
    assert not dialog.do.isEnabled()
    dialog.markup.setText("150")
    dialog.by_category.setChecked(True)
    dialog.rates["treasure"][0].setText("200%")
    dialog.accept()
    assert [row.look.figures[-1] for row in user.card("Rig").data.rows[1:3]] == ["1 gp 5 sp", "100 gp"]


def test_a_new_shop_opens_beside_its_customer(user):
    opened(user, "add_shop").accept()
    assert (user.controller.carrier.name, user.controller.beside.name) == ("Ada", "Village general store")
    assert len(user.controller.beside.rig) > 10
    assert not user.controller.party.journal


@pytest.mark.parametrize("trade", shop_stock.trades())
def test_stock_is_repeatable_and_grows_with_the_town(trade):
    catalogue = Catalogue()
    written = shop_stock._table("trades")[trade]
    assert len(list(shop_stock._lines(written, catalogue))) == len(written["stock"])
    worth = [
        sum(total_value(shop_stock.roll(trade, size, seed, catalogue)) for seed in "abc") for size in shop_stock.towns()
    ]
    assert 0 < worth[0] < worth[1] < worth[2] < worth[3]
    first, second = (shop_stock.roll(trade, "Town", "a", catalogue) for _ in range(2))
    assert [one.title for one in first] == [one.title for one in second]
    assert len({one.name for one in first}) == len(first)


def test_dialog_buttons_have_no_stock_icons(user):
    assert user.window.style().standardIcon(user.window.style().StandardPixmap.SP_DialogCancelButton).isNull()
    assert all(button.icon().isNull() for button in opened(user, "pay").findChild(QDialogButtonBox).buttons())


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


def test_a_character_pays_for_what_is_bought_for_a_beast(open_window):
    store = {"name": "Store", "kind": "stash", "shop": {}, "rig": [item("Tent", value=2)]}
    user = open_window(party({"name": "Ada", "rig": [gold(10)]}, {"name": "Mule", "kind": "animal"}, store))
    user.controller.show_beside(who(user, "Store").id)
    user.settle()
    user.drop(user.pick_up("Tent"), user.member("Mule"))
    assert user.window.toast.choices[0].text() == "Draw on Ada (10 gp)"
    user.window.toast.choices[0].click()
    assert (cash(user, "Ada"), who(user, "Mule").goods, who(user, "Mule").debts) == ([8], 2, ())


def test_a_party_fund_is_founded_by_handing_money_to_it(user):
    dialog = opened(user, "hand_over")
    dialog.taker.setCurrentText("A new party fund (a stash)")
    user.type("5\n")
    assert (cash(user, "Ada", "Party fund"), who(user, "Party fund").kind) == ([15, 5], "stash")
    assert opened(user, "pay").payer.findText("Party fund (fund, 5 gp)") >= 0


def test_a_shop_says_that_it_does_not_stock_a_thing(user):
    at_the_smith(user)
    dialog = opened(user, "trade")
    assert not dialog.no_wares.isVisible()
    user.type("2 lamp")
    assert dialog.no_wares.text().startswith("Smith stocks nothing like “lamp”.")


def test_a_new_shop_does_not_open_beside_a_hidden_npc(open_window):
    user = open_window(party({"name": "Ada"}, {"name": "Spy", "hidden": True}))
    user.controller.select(who(user, "Spy").id)
    opened(user, "add_shop").accept()
    assert user.controller.carrier.name == "Ada"


def test_settle_all_pays_what_can_be_paid_in_full_in_one_step(user):
    def debtor(name, gold, *debts):
        owes = [{"amount": amount, "to": to} for amount, to in debts]
        return {"name": name, "rig": [item("Gold coin", "coin", value=1, quantity=gold)], "debts": owes}

    user.controller.reset(party(debtor("Ada", 1, (8, "Inn"), (90, "Guild")), debtor("Bo", 12, (10, "Ada"))))
    user.choose("debts", "Settle All")
    assert (cash(user, "Ada", "Bo"), user.controller.stack.count()) == ([3, 2], 1)
    assert [debt.to for one in user.controller.party.carriers for debt in one.debts] == ["Guild"]
    assert user.notice.startswith("Settle 2 debts. 1 cannot") and "Settle All" not in user.entries("debts")


@pytest.mark.parametrize(("cash", "shown"), [("412.7", "412 gp"), ("99.99", "99.9 gp"), ("0.999", "9.9 sp")])
def test_the_partys_cash_is_never_rounded_up(open_window, cash, shown):
    coins = item("Copper coin", "coin", value="0.01", quantity=int(Fraction(cash) * 100))
    user = open_window(party({"rig": [coins]}))
    assert user.window.findChild(PartyPane).cash_button.text() == shown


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


def test_ways_to_settle_lie_on_one_panel_and_nothing_is_no_payment(open_window):
    mule = {"name": "Mule", "kind": "animal", "debts": [{"amount": 20}]}
    user = open_window(party(mule, *({"name": name, "rig": [gold(40)]} for name in HEROES)))
    user.choose("debts", "Mule owes 20 gp")
    toast = user.window.toast
    assert [one.text() for one in toast.choices] == [f"Draw on {name} (40 gp)" for name in HEROES]
    assert all(one.parent() is toast and toast.rect().contains(one.geometry()) for one in toast.choices)
