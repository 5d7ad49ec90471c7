"""What the window calls things, and whether it can be read: names, hints, prompts and messages."""

import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QLineEdit

from app.session.document import new_party, sample_party
from app.session.drops import Cargo
from models.trade import Debt
from ui.autopack.form import HAUL, LIGHTEN, QuestionForm
from ui.meters.looks import MeterLook
from ui.starting.dialog import NewPartyDialog
from ui.style import gauge, theme


@pytest.fixture
def user(open_window):
    return open_window(sample_party())


@pytest.mark.parametrize(("game", "name"), [("degrees", "Rig"), ("srd5", "Carried"), ("cairn", "Inventory")])
def test_the_menu_calls_the_rig_what_its_card_does(open_window, game, name):
    user = open_window(new_party(game))
    user.settle()
    assert user.card("Rig").data.rows[0].title == name
    assert user.window.commands["to_rig"].text() == f"Move to {name}\tR"


def test_a_message_stays_in_front_of_the_next_page(user):
    user.controller.say("News")
    user.window.show_page("Items")
    toast = user.window.toast
    assert [one for one in toast.parent().children() if one.isWidgetType()][-1] is toast


def test_a_prompt_from_a_menu_belongs_to_the_window(user):
    owners = []

    def look():
        owners.append(QApplication.activeModalWidget().parent().window())
        QApplication.activeModalWidget().reject()

    QTimer.singleShot(0, look)
    user.choose("loadout", "Save this arrangement as…")
    assert owners == [user.window]


@pytest.mark.parametrize(("holder", "copies"), [("Trading post", False), ("Vault", True)])
def test_copying_is_hinted_at_only_where_it_works(user, qtbot, holder, copies):
    party, field = user.controller.party, user.window.page.quick_add
    user.window.dragging.cargo = Cargo.of(party, [party.by_name[holder].rig[0].id])
    user.window.dragging.changed.emit()
    qtbot.waitUntil(lambda: field.placeholderText().startswith("Hold"))
    assert ("Ctrl" in field.placeholderText()) == copies


def test_hidden_groups_open_folded_and_an_emptied_hoard_says_what_to_do(user):
    assert user.texts(user.window.party_list)[-1] == "Ambush, group of 2, hidden, folded"
    party = user.controller.party
    user.controller.apply("Empty", party.with_carriers(party.by_name["Vault"].evolve(rig=(), hidden=True)))
    assert "to remove" in next(text for text in user.texts(user.window.party_list) if text.startswith("Vault"))


def test_debts_are_on_the_cash_button_and_lead_its_menu(user):
    party, button = user.controller.party, user.board.sides[0].cash
    debtor = user.controller.carrier.evolve(debts=(Debt(amount=5, to="Hans", notes="the ferry"),))
    user.controller.apply("Borrow", party.with_carriers(debtor))
    user.settle()
    assert button.text() == "14 gp, owes 5 gp"
    button.click()
    menu = QApplication.activePopupWidget()
    assert menu.actions()[0].text() == "Brenna owes 5 gp to Hans: the ferry\tclick to settle"
    menu.close()


def test_a_haul_starts_at_the_level_that_the_party_is_at_and_lighten_one_below(user):
    form, judge = QuestionForm(user.controller), user.controller.judge
    form.kinds.button(HAUL).click()
    assert [one.name for one in form.taking_part()] == ["Brenna", "Jen", "Hans", "Mule"]
    assert form.level.currentIndex() == max(judge[one.id].level for one in form.taking_part()) > 0
    form.kinds.button(LIGHTEN).click()
    assert form.level.currentIndex() == judge[form.taking_part()[0].id].level - 1 == 1


def test_a_new_party_has_its_packcraft_by_rank(user):
    dialog = NewPartyDialog(user.controller, user.window)
    assert dialog.game.currentText() == "Degrees (Legends of Lur-Asko)"
    dialog.game.setCurrentIndex(dialog.game.findData("slots"))
    dialog.rows[0].stats["packcraft"].combo.setCurrentText("Expertise")
    assert (dialog.rows[0].recruit().stats, dialog.options) == ({"size": "medium", "packcraft": 3}, {})


def test_long_headroom_gets_a_second_line(user):
    look = MeterLook("Weight", "", bar=gauge.Bar(0, 0, ()), headroom="Room for 12 lb more before Heavily encumbered")
    assert look.height(200) > look.height(2000)


def test_fields_are_outlined_in_dark_high_contrast(user, monkeypatch):
    monkeypatch.setattr(theme, "wants_contrast", lambda: True)
    user.window.set_theme("dark")
    field = QLineEdit()
    assert field.grab().toImage().pixelColor(QPoint(0, field.height() // 2)) == theme.colors().line
