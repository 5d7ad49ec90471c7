import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QPushButton, QTextBrowser

from app.storage.preferences import Preferences
from rulesets import registry
from ui.setting.rules_editor import RulesEditor

LIMIT = ("meters", "slots", "limit")


@pytest.fixture
def editor(player, monkeypatch, qtbot):
    monkeypatch.setattr(QDialog, "exec", lambda dialog: dialog.show())
    monkeypatch.setattr(RulesEditor, "deleteLater", lambda _: None, raising=False)
    player.choose("ruleset", "Write your own…")
    editor = player.window.findChild(RulesEditor)
    qtbot.waitUntil(editor.start.hasFocus)
    yield editor
    editor.done(0)


def retype(player, editor, path, text):
    editor.form.fields[path].setFocus()
    player.press("Ctrl+A", "Del")
    player.type(text)


def first_meter(editor):
    return editor.meters.index(0).data(Qt.ItemDataRole.AccessibleTextRole)


def press(editor, text):
    next(one for one in editor.form.widget().findChildren(QPushButton) if one.text() == text).click()


def test_the_meters_follow_the_form_and_accepting_is_one_step(player, editor, qtbot):
    before = player.controller.party
    assert first_meter(editor) == "Brenna, Stuck, 15.5 of 10 slots, Cannot move"
    retype(player, editor, LIMIT, "14 + STR\n")
    retype(player, editor, ("levels", 1, "effects"), "Speed {30 - 10 * level}")
    qtbot.waitUntil(lambda: first_meter(editor) == "Brenna, Slowed, 15.5 of 14 slots, Speed 20")
    assert editor.isVisible() and player.controller.party is before
    editor.use_button.click()
    assert player.level == "Slowed" and player.controller.stack.count() == 1
    player.controller.stack.undo()
    assert player.controller.party is before


def test_a_mistake_is_placed_and_loses_nothing(player, editor, prompts):
    retype(player, editor, LIMIT, "10 + strenght")
    editor.accept()
    assert editor.isVisible() and not editor.use_button.isEnabled() and "Stuck" in first_meter(editor)
    assert editor.status.text().startswith("Capacity: there is no “strenght”")
    assert "did you mean “strength”" in editor.status.text() and editor.form.fields[LIMIT].styleSheet()
    editor.show_line.click()
    assert editor.status.text().startswith("Line 23, meters › slots › limit:")
    assert "strenght" in editor.text.textCursor().block().text()
    editor.reject()
    editor.start.setCurrentIndex(1)
    editor.start.activated.emit(1)
    assert len(prompts.seen) == 2 and editor.isVisible() and editor.start.currentIndex() == 0
    assert "strenght" in editor.text.toPlainText()


def test_the_form_and_the_text_are_one(player, editor, prompts):
    editor.tabs.setCurrentWidget(editor.text)
    editor.text.appendPlainText('# Mine\n[[effects]]\ntext = "Clanks')
    editor.tabs.setCurrentWidget(editor.form)
    assert not editor.form.fields and "not valid TOML" in editor.status.text()
    editor.show_line.click()
    player.press("End")
    player.type('"')
    editor.tabs.setCurrentWidget(editor.form)
    prompts.answers.append("Endurance")
    press(editor, "Add a stat…")
    retype(player, editor, ("stats", "endurance", "default"), "3")
    retype(player, editor, LIMIT, "2 * END")
    press(editor, "Add a state")
    player.type("Crushed")
    editor.check()
    assert first_meter(editor) == "Brenna, Stuck, 15.5 of 6 slots, Cannot move, Clanks"
    retype(player, editor, ("meters", "slots", "steps", 2, "above"), "15")
    editor.accept()
    assert player.level == "Crushed" and "# Mine" in player.controller.party.setting.rules


@pytest.mark.parametrize("key", ["by-weight", *(key for key in registry.ids() if registry.text(key))])
def test_every_start_has_a_form_and_a_page_in_help(player, editor, key):
    editor.start.setCurrentIndex(editor.start.findData(key))
    editor.start.activated.emit(0)
    retype(player, editor, ("title",), "<b>Ours</b> & yours")
    editor.grab()
    editor.accept()
    assert player.controller.ruleset.own
    player.window.commands["rules_page"].trigger()
    page = player.window.findChildren(QTextBrowser)[-1].toPlainText()
    assert page.startswith("<b>Ours</b> & yours") and player.controller.ruleset.level_name(0) in page


def test_stats_outlive_a_new_title_and_the_editor_outranks_house_rules(player, editor):
    editor.accept()
    player.window.open_drawer(stats=True)
    player.window.activateWindow()
    player.settle()
    player.fill(player.window.page.drawer.form, "strength", "4")
    player.controller.apply("", player.controller.party.evolve(options={"custom": {"level_names": ["A", "B", "C"]}}))
    again = RulesEditor(player.controller, player.window)
    again.form.fields["title",].textEdited.emit("Renamed")
    again.form.fields["levels", 1, "name"].textEdited.emit("Puffing")
    again.accept()
    assert (player.controller.ruleset.title, player.level) == ("Renamed", "Puffing")
    RulesEditor(player.controller, player.window).remove_button.click()
    assert (player.controller.party.setting.rules, player.level) == ("", "2 degrees")


def test_compare_shows_what_is_ticked_and_the_party_s_own(player, editor):
    editor.accept()
    player.controller.switch_ruleset("cairn")
    player.window.show_page("Compare")
    page = player.window.pages["Compare"]

    def shown():
        return [column.verdict(player.controller.carrier.id).ruleset.id for column in page.model.columns]

    usual = list(registry.titles())[:6]
    assert shown() == ["custom", *usual, "cairn"]
    page.menu.aboutToShow.emit()
    boxes = {box.text(): box for box in page.menu.findChildren(QCheckBox)}
    for title in ("Degrees", "Knave"):
        boxes[title].click()
    assert shown() == ["custom", *usual[1:], "cairn", "knave"]
    assert Preferences.load()[0].compared == [*usual[1:], "knave"]


def test_a_stat_is_renamed_and_its_formulas_and_figures_follow(player, editor):
    retype(player, editor, ("stats", "strength", "default"), "4")
    retype(player, editor, ("levels", 1, "effects"), "STR rolls at {STR - 1}")
    retype(player, editor, ("stats", "strength", "short"), "INS")
    retype(player, editor, ("meters", "slots", "steps", 1, "above"), "limit + strength")
    retype(player, editor, ("stats", "strength", "title"), "Inner might")
    assert editor.form.fields[LIMIT].text() == "10 + INS"
    assert editor.form.fields["meters", "slots", "steps", 1, "above"].text() == "limit + Inner_might"
    editor.check()
    assert first_meter(editor) == "Brenna, Slowed, 15.5 of 14 slots, STR rolls at 3"
    retype(player, editor, LIMIT, "DEX")
    editor.check()
    assert "“DEX”" in editor.status.text() and "inner_might" in editor.status.text()
    assert not any(word in editor.status.text() for word in ("level_names", "pulled_share", "true"))


def test_a_size_that_goes_by_names_has_a_row(player, editor):
    [at] = [at for at in editor.form.draft.rows("sizes") if "Candle" in editor.form.draft.singled_out(at)]
    retype(player, editor, ("sizes", at, "slots"), "1/3")
    assert editor.form.draft.get("sizes", at, "slots") == "1/3"
    assert any("Candle" in one.text() for one in editor.form.widget().findChildren(QLineEdit))
