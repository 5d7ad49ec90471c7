"""Shops on the board: their stock and terms, and buying and selling by dragging."""

from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from app.exports import Handout, export
from app.library.catalogue import Catalogue
from app.npcs import shop_stock
from app.session import finding
from models.edits import loadouts, moves
from models.edits.secrets import with_secrets_of
from models.item import total_value
from models.trade import Shop
from models.traits import Secret
from rulesets import editing
from tests.builders import census, item, named, party
from tests.ui.town import at_the_smith, cash, gold, opened, town, who
from ui.printing.document import Document

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def user(open_window):
    return open_window(town())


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


def test_a_character_pays_for_what_is_bought_for_a_beast(open_window):
    store = {"name": "Store", "kind": "stash", "shop": {}, "rig": [item("Tent", value=2)]}
    user = open_window(party({"name": "Ada", "rig": [gold(10)]}, {"name": "Mule", "kind": "animal"}, store))
    user.controller.show_beside(who(user, "Store").id)
    user.settle()
    user.drop(user.pick_up("Tent"), user.member("Mule"))
    assert user.window.toast.choices[0].text() == "Draw on Ada (10 gp)"
    user.window.toast.choices[0].click()
    assert (cash(user, "Ada"), who(user, "Mule").goods, who(user, "Mule").debts) == ([8], 2, ())


def test_a_new_shop_does_not_open_beside_a_hidden_npc(open_window):
    user = open_window(party({"name": "Ada"}, {"name": "Spy", "hidden": True}))
    user.controller.select(who(user, "Spy").id)
    opened(user, "add_shop").accept()
    assert user.controller.carrier.name == "Ada"
