"""The window as a whole: keys, small screens, the system's font and contrast, and the cache of pictures."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QAccessible, QFont, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rulesets import registry
from tests.builders import census, party, salt_road
from ui.itemviews import row_delegate
from ui.pages.index import PAGE_NAMES
from ui.shell import panes
from ui.style import theme


def within(window, widget):
    return widget.isVisible() and window.rect().contains(QRect(widget.mapTo(window, QPoint()), widget.size()))


def test_a_letter_in_a_menu_is_the_menu_s(player):
    player.pick_up("Torch")
    before = player.controller.party
    for key, modifier in (
        (Qt.Key.Key_V, Qt.KeyboardModifier.AltModifier),
        (Qt.Key.Key_D, Qt.KeyboardModifier.NoModifier),
    ):
        QTest.keyClick(player.window.windowHandle(), key, modifier)
        player.settle()
    assert (player.window.preferences.theme, player.controller.party) == ("dark", before)


@pytest.mark.parametrize("keys", ["&É", "+Ě"])
def test_the_pages_keys_work_where_digits_need_shift(player, keys):
    for key, page in zip(keys[::-1], PAGE_NAMES[1::-1], strict=True):
        event = QKeyEvent(QKeyEvent.Type.KeyPress, ord(key), Qt.KeyboardModifier.ControlModifier, key.lower())
        QApplication.sendEvent(QApplication.focusWidget(), event)
        assert player.window.page_name == page


@pytest.mark.parametrize(("answer", "stays"), [("Cancel", True), ("Discard", False)])
def test_closing_with_unsaved_changes_asks(player, answer, stays):
    def reply():
        box = QApplication.activeModalWidget()
        buttons = {one.text().replace("&", ""): one for one in box.buttons()}
        buttons.get(answer, buttons["Cancel"]).click()

    player.pick_up("Torch")
    player.press("-")
    QTimer.singleShot(0, reply)
    assert player.window.close() is not stays
    assert census(player.controller.party)["Torch"] == census(salt_road())["Torch"] - 1


def test_at_960_by_500_all_is_in_reach_and_a_second_board_folds_the_meters(player):
    window = player.window
    window.resize(960, 500)
    player.settle()
    buttons = [one for key, one in window.toolbar.buttons.items() if key not in ("Journal", "Journey", "next_day")]
    parts = [*buttons, window.toolbar.find_field, window.page.quick_add, window.catalogue.field]
    assert window.size().toTuple() == (960, 500)
    assert all(within(window, one) for one in [*parts, window.load.why, player.upkeep("Quick rest")])
    player.choose("beside", "Mule")
    assert not window.load.isVisible()
    assert all(within(window, side.strip) and side.area.cards[0].width() > 290 for side in player.board.sides)
    player.press("F8")
    assert (window.load.isVisible(), window.catalogue.isVisible()) == (True, False)
    player.press("Ctrl+L")
    assert window.catalogue.field.hasFocus()


def test_the_system_s_font_is_followed(player):
    usual, height, width = QApplication.font(), player.card("Rig").height(), player.window.width()
    large = QFont(usual)
    large.setPointSize(20)
    try:
        QApplication.setFont(large)
        player.settle()
        assert player.card("Rig").height() > 1.5 * height
        assert player.window.width() == width
    finally:
        QApplication.setFont(usual)
        player.settle()
    assert player.card("Rig").height() == height


@pytest.mark.parametrize("choice", ["system", "light", "dark"])
def test_high_contrast_is_followed(player, monkeypatch, choice):
    def luminance(color):
        red, green, blue = (part**2.2 for part in color.getRgbF()[:3])
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    player.window.set_theme(choice)
    monkeypatch.setattr(theme, "wants_contrast", lambda: True)
    theme.hints().accessibility().contrastPreferenceChanged.emit(Qt.ContrastPreference.HighContrast)
    colors = theme.colors()
    for ink in (colors.line, colors.text, colors.muted, colors.accent, colors.fine, colors.mild, colors.danger):
        low, high = sorted(map(luminance, (ink, colors.card)))
        assert high / low >= 7
    card = player.card("Rig")
    assert card.grab().toImage().pixelColor(0, card.height() // 2) == colors.line


def test_a_screen_reader_gets_figures_with_their_units_and_previews(player, open_window, monkeypatch):
    def heard(view):
        reader = QAccessible.queryAccessibleInterface(view)
        return [reader.child(at).text(QAccessible.Text.Name) for at in range(reader.childCount())]

    assert heard(player.card("Worn"))[1].startswith("Chain mail, 55 lb, 0 slots, worth 75 gp")
    assert "in Pouch" in heard(player.card("Rucksack, size 4"))[-1]
    said = []
    monkeypatch.setattr("ui.itemviews.dragging.speak", lambda _, text: said.append(text))
    player.hover(player.pick_up("Chain mail"), ground := player.foot("Ground"))
    assert said[0].startswith("−55 lb")
    assert "Would be" in heard(player.window.load.status)[1]
    player.leave(ground)
    other = open_window(party({"stats": {"bands": {"stress": 2}}}, ruleset="bands"))
    assert "Stress: 2" in heard(other.window.load.status)


@pytest.mark.parametrize("ruleset", registry.ids())
def test_cached_pictures_are_the_pixels_that_drawing_afresh_gives(player, monkeypatch, ruleset):
    def compare():
        player.pause()
        cached = player.window.grab().toImage()
        with monkeypatch.context() as patch:
            for module in ("ui.itemviews.row_delegate", "ui.board.heading"):
                patch.setattr(f"{module}.picture", fresh)
            assert player.window.grab().toImage() == cached

    fresh = row_delegate.picture.__wrapped__
    compare()
    player.controller.switch_ruleset(ruleset)
    player.choose("beside", "Vault")
    compare()
    player.hover(player.pick_up("Torch"), mule := player.member("Mule"))
    compare()
    player.leave(mule)
    for change in ("pin", "more", "metric", "dark"):
        player.window.commands[change].trigger()
        compare()
    player.window.toolbar.find_field.setText("gold")
    compare()
    assert row_delegate.picture.cache_info().hits


def test_resting_on_a_ruleset_tells_its_verdict_and_the_sidebar_follows_a_switch(player, qtbot):
    menu, entry = player.window.commands["ruleset"].menu(), registry.titles()["bulk"]
    menu.popup(player.window.pos())
    menu.setActiveAction(action := next(one for one in menu.actions() if one.text() == entry))
    qtbot.waitUntil(lambda: action.toolTip() != entry)
    assert player.controller.party.ruleset != "bulk"
    menu.hide()
    action.trigger()
    assert f"{player.controller.carrier.name}: {player.controller.verdict.label}" in action.toolTip()
    qtbot.waitUntil(player.window.party_list.updatesEnabled)
    assert "Bulk" in player.texts(player.window.party_list)[0]


def test_the_sidebar_does_not_flash_blank_in_a_ruleset_switch(player, monkeypatch):
    def on_screen():
        player.settle()
        names = player.window.party_list
        area = QRect(names.mapTo(player.window, QPoint()), names.size())
        return player.window.screen().grabWindow(player.window.winId(), *area.getRect()).toImage()

    monkeypatch.setattr(panes, "FRAME_MS", 60_000)
    before = on_screen()
    player.controller.switch_ruleset("slots")
    assert on_screen() == before and not before.isNull()
