from fractions import Fraction

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from app.storage import party_file
from app.trade import purse
from app.trade.purse import Means
from models.journal import Entry, Event, Journal
from tests.builders import item, party
from tests.ui.town import gold, opened
from ui.style import theme


@pytest.fixture
def user(open_window):
    return open_window(
        party(
            {"name": "Ada", "rig": [gold(300), item("Rope"), item("Torch", quantity=3)]},
            {"name": "Bo"},
            {"name": "Spy", "hidden": True},
        )
    )


def pay(user, amount, title, to=None):
    now = user.controller.party
    user.controller.apply(title, purse.pay(now, Means(now.by_name["Ada"].id), amount, to and now.by_name[to].id))


def page_of(user):
    user.window.commands["Journal"].trigger()
    user.settle()
    return user.window.pages["Journal"]


def told(page):
    return [look.told or look.title for look in map(page.model.look, page.model.rows)]


def note(user, page, text, *, private=False):
    page.private.setChecked(private)
    page.note.setFocus()
    user.type(text + "\n")


def test_the_tab_waits_for_cash_a_note_or_a_session(user):
    tab = user.window.toolbar.buttons["Journal"]
    user.pick_up("Torch")
    user.press("-")
    assert user.controller.party.journal
    assert not tab.isVisible()
    pay(user, 1, "Ale")
    assert tab.isVisible()
    user.controller.stack.undo()
    assert not tab.isVisible()


def test_where_the_money_went_is_known_after_reopening(user, open_window):
    pay(user, 200, "Ransom")
    pay(user, 5, "Loan", "Bo")
    later = open_window(party_file.loads(party_file.dumps(user.controller.party).encode()))
    page = page_of(later)
    assert told(page) == ["Ada → Bo: 5 gp", "Ada spent 200 gp"]
    assert page.totals.text() == "Received 0 gp, spent 200 gp"
    page.field.setText("ransom")
    assert told(page) == ["Ada spent 200 gp"]
    page.field.clear()
    page.person.setCurrentText("Bo")
    page.person.activated.emit(2)
    assert (told(page), page.totals.text()) == (["Ada → Bo: 5 gp"], "Received 5 gp, spent 0 gp")


def test_an_items_history_is_in_its_menu(user):
    for name in ("Torch", "Rope"):
        user.drop(user.pick_up(name), user.member("Bo"))
    user.click(user.member("Bo"))
    user.from_menu(user.item("Rope"), "History")
    page = user.window.pages["Journal"]
    assert told(page) == ["Ada → Bo: Rope"]
    page.history.click()
    assert len(told(page)) == 2
    page.cash_only.setChecked(True)
    assert page.totals.text() == "Nothing matches."


def test_what_is_copied_is_one_session_as_the_players_know_it(user, prompts):
    page = page_of(user)
    pay(user, 1, "Ale")
    prompts.answers.append("The ford")
    page.session_button.click()
    pay(user, 7, "Hush money for Spy", "Spy")
    note(user, page, "Met a troll")
    note(user, page, "The troll lies", private=True)
    assert told(page)[:3] == ["The ford", "The troll lies", "Met a troll"]
    page.copy_button.click()
    assert QGuiApplication.clipboard().text() == "The ford\nReceived 0 gp, spent 7 gp.\n- Ada spent 7 gp\nMet a troll"
    page.table.setFocus()
    user.press("Ctrl+A", "Ctrl+C")
    copied = QGuiApplication.clipboard().text()
    assert [word in copied for word in ("Ale", "Spy", "lies")] == [True, False, False]


def test_folding_keeps_the_total_and_is_not_for_a_players_copy(user):
    page = page_of(user)
    for amount in (1, 2, 3):
        pay(user, amount, "Ale")
    page.fold_button.click()
    QApplication.activePopupWidget().actions()[-1].trigger()
    QApplication.activePopupWidget().close()
    assert told(page) == ["Ada spent 6 gp"]
    user.controller.reset(user.controller.party.evolve(handed_out="AAAA"))
    assert not page.fold_button.isVisible()


def test_a_long_entry_leads_with_its_cash_and_opens_at_a_click(open_window):
    loot = {"name": "Loot", "kind": "stash", "rig": [item(f"Vase {worth}", value=worth) for worth in range(2, 22, 2)]}
    user = open_window(party({"name": "Ada"}, loot))
    opened(user, "sell_loot").accept()
    page = page_of(user)
    assert [told(page)[at] for at in (0, 1, 4)] == ["Loot received 55 gp", "Loot parted with Vase 20", "Show 7 more"]
    user.click((page.table, page.table.visualRect(page.model.index(4, 0)).center()))
    assert len(told(page)) == 11


def test_a_long_purpose_is_wrapped_and_not_cut(user):
    purpose = "An advance from the Duke of Westmarch, for the expedition across the great desert"
    pay(user, 1, purpose)
    page = page_of(user)
    lines = [row.title for row in page.model.rows]
    assert (" ".join(lines), len(lines) > 1) == (purpose, True)
    assert max(map(theme.body().width, lines)) < page.table.width() * 0.36


def test_a_long_journal_is_totalled_filtered_and_copied_whole(user):
    def entry(at):
        spent = Event("lost", 0, "", Fraction(at, 100), "Bo" if at == 7 else "Ada")
        return Entry(title="Ale" if at % 2 else "Bread", events=(spent, Event("gained", 1, f"Cup {at}", 0, "", "Ada")))

    user.controller.reset(user.controller.party.evolve(journal=Journal(map(entry, range(1000)))))
    page = page_of(user)
    assert page.totals.text() == "Received 0 gp, spent 4,995 gp"
    page.field.setText("ale")
    assert page.totals.text() == "Received 0 gp, spent 2,500 gp"
    page.field.setText("cup 999")
    assert told(page) == ["Ada gained Cup 999"]
    page.field.clear()
    page.table.scrollToBottom()
    pay(user, 5, "Ale")
    assert (page.totals.text(), page.table.rowAt(0)) == ("Received 0 gp, spent 5,000 gp", 0)
    user.controller.stack.undo()
    assert page.totals.text() == "Received 0 gp, spent 4,995 gp"
    page.table.setFocus()
    user.press("Ctrl+A", "Ctrl+C")
    assert QGuiApplication.clipboard().text().count("Cup") == 1000
    page.person.setCurrentText("Bo")
    page.person.activated.emit(2)
    assert told(page) == ["Bo spent 7 cp"]


def test_another_party_starts_with_no_filter_or_unsent_note(user):
    page = page_of(user)
    page.cash_only.click()
    page.field.setText("rope")
    page.note.setText("Half a thought")
    user.controller.reset(party({"name": "Cy"}))
    assert (page.cash_only.isChecked(), page.field.text(), page.note.text()) == (False, "", "")
