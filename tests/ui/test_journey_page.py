"""Laying out legs, reading the forecast, and provisioning."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.library.catalogue import Catalogue
from models.journey import Leg
from tests.builders import RULESETS, census, item, party
from ui.journey.legs import KEYS
from ui.journey.print_dialog import PackingListDialog
from ui.journey.provision_dialog import ProvisionDialog

GOLD = item("Gold coin", "coin", value=1, quantity=50)
RATIONS = item("Rations", "food", weight=2, quantity=4, provides={"food": 1})
LUSH = {"water": True, "grazing": True}


def page_of(user):
    user.window.commands["plan_journey"].trigger()
    user.settle()
    return user.window.pages["Journey"]


def cell(page, row, key):
    return page.legs, page.legs.visualRect(page.legs.source.index(row, KEYS.index(key))).center()


def add_leg(user, page, title, days):
    next(one for one in page.add_leg.menu().actions() if one.text().startswith(title)).trigger()
    user.type(f"{days}\n")


def solved(user, qtbot):
    dialog = next(one for one in user.window.findChildren(ProvisionDialog) if one.isVisible())
    qtbot.waitUntil(lambda: not dialog.status.jobs, timeout=60_000)
    return dialog


def provisioning(user, qtbot):
    user.window.commands["provision"].trigger()
    return solved(user, qtbot)


def words_on(strip):
    own = [line.layout.text() for _, _, line in strip.words]
    return own + [text for _, _, part in strip.parts for text in words_on(part)]


def test_four_people_and_a_mule_are_provisioned_for_a_trek_and_play_three_days(open_window, qtbot):
    people = party(*[{"rig": [GOLD]}] * 4, ruleset="srd5")
    user = open_window(people.evolve(carriers=(*people.carriers, Catalogue().find("Mule").carrier.fresh())))
    page = page_of(user)
    for leg in (("Open country", 2), ("Desert", 3), ("Open country", 7)):
        add_leg(user, page, *leg)
    assert page.heading.summary.text().startswith("Short of food on day 1, water on day 3, feed on day 3.")
    before, steps = user.controller.party, user.controller.stack.count()
    page.provision.click()
    dialog = solved(user, qtbot)
    cost = dialog.plan.cost
    assert dialog.status.headline.text().startswith("Supplies for 12 days")
    dialog.accept_button.click()
    user.settle()
    after = user.controller.party
    assert (census(after)["Rations"], user.controller.stack.count()) == (48, steps + 1)
    assert sum(one.cash for one in before.carriers) - sum(one.cash for one in after.carriers) == cost
    assert page.heading.summary.text() == "The supplies last all the way."
    for _ in range(3):
        page.next_day.click()
        assert user.notice == "A day passes. All have enough."
    assert [leg.days for leg in user.controller.party.journey] == [2, 7]


def test_legs_are_typed_ticked_moved_and_removed(open_window):
    user = open_window(party({}, journey=[{"title": "Hills", "days": 2}, {"days": 3}]))
    page = page_of(user)
    user.click(cell(page, 1, "heat"))
    user.press("Right")
    user.type("6\n")
    user.press("Right", "Space", "Alt+Up")
    assert user.controller.party.journey == (Leg(days=3, heat=True, light=6, town=True), Leg(title="Hills", days=2))
    user.press("Del")
    assert user.controller.party.journey == (Leg(title="Hills", days=2),)
    user.press("Del", "Esc")
    assert not user.controller.party.journey and user.window.toolbar.buttons["Journey"].isVisible()


@pytest.mark.parametrize(("key", "text"), [("days", "0"), ("days", "1.5"), ("days", "soon"), ("light", "25")])
def test_a_bad_figure_is_refused_and_loses_nothing(open_window, key, text):
    user = open_window(before := party({}, journey=[{"days": 2}]))
    user.click(cell(page_of(user), 0, key))
    user.type(f"{text}\n")
    assert user.controller.party is before
    assert user.window.toast.refusal
    assert key in user.notice.lower()


def test_miles_without_a_pace_are_explained_and_can_be_made_days(open_window):
    user = open_window(party({}, ruleset="knave", journey=[{"miles": 30}]))
    page = page_of(user)
    assert "gives no pace" in page.heading.summary.text()
    user.click(cell(page, 0, "days"))
    user.type("2\n")
    assert user.controller.party.journey == (Leg(days=2),)
    assert page.legs.isColumnHidden(KEYS.index("miles"))


def test_a_chosen_day_shows_the_party_as_it_will_be_and_edits_nothing(open_window):
    user = open_window(before := party({"rig": [RATIONS]}, journey=[{"days": 6, **LUSH}]))
    page = page_of(user)
    QTest.mouseClick(page.chart, Qt.MouseButton.LeftButton, pos=QPoint(round(page.chart.x_of(1.5)), 60))
    assert user.texts(page.day_list)[0] == "End of day 2"
    assert user.texts(page.day_list)[-1].endswith("Rations ×2")
    assert census(user.controller.ghost.party)["Rations"] == 2
    user.press("End", "Left")
    assert user.texts(page.day_list)[:2] == ["End of day 5", "Short of food: A."]
    user.press("Esc")
    assert (user.controller.party, user.controller.ghost) == (before, None)


def test_the_forecast_follows_the_gear_but_only_while_it_is_shown(open_window):
    user = open_window(party({"rig": [RATIONS]}))
    page = page_of(user)
    page.days.setValue(9)
    old = page.chart.outlook
    assert [(one.supply, one.short[0], one.short[-1]) for one in old.series] == [("food", 5, 9), ("water", 1, 9)]
    user.press("Esc")
    user.click(user.item("Rations"))
    user.press("+")
    assert page.chart.outlook is old
    assert page_of(user).chart.outlook.series[0].short[0] == 6
    user.press("Ctrl+Z")
    assert page.chart.outlook.series[0].short[0] == 5


def test_the_gm_sets_what_going_short_does(open_window):
    user = open_window(party({}))
    row = page_of(user).hardship
    row.stat.setCurrentText("Disease minimum")
    row.stat.activated.emit(row.stat.currentIndex())
    row.amount.setValue(2)
    assert user.controller.party.setting.hardship == {"disease": 2}
    user.press("F6")
    assert user.controller.verdict.stats.disease == 2


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_page_draws_under_every_ruleset(open_window, ruleset):
    legs = [{"days": 2, "town": True, "title": "<b>&"}, {"days": 40, "light": 2, "heat": True}]
    user = open_window(party({"rig": [RATIONS]}, {"kind": "animal"}, ruleset=ruleset, journey=legs))
    page = page_of(user)
    page.chart.choose(2)
    assert not page.grab().isNull()
    assert any(text.startswith("Restocked for") for text in user.texts(page.day_list))


def test_a_trip_too_long_gives_the_longest_and_offers_a_mule(open_window, qtbot):
    user = open_window(party({"rig": [GOLD]}, ruleset="srd5", journey=[{"days": 15, "grazing": True}]))
    dialog = provisioning(user, qtbot)
    assert 0 < dialog.plan.reach < 15
    assert dialog.status.headline.text().startswith(f"Supplies for only {dialog.plan.reach} of 15 days")
    assert dialog.offers["Mule"].text().startswith("Take one more mule: all 15 days")
    dialog.offers["Mule"].click()
    assert solved(user, qtbot).plan.met
    dialog.accept_button.click()
    assert [one.name for one in user.controller.party.carriers] == ["A", "Mule"]
    assert user.controller.stack.count() == 1


def test_a_purse_too_light_cannot_buy_and_the_party_together_owes(open_window, qtbot):
    user = open_window(party({"rig": [GOLD | {"quantity": 1}]}, ruleset="srd5", journey=[{"days": 6, **LUSH}]))
    dialog = provisioning(user, qtbot)
    assert "The purses lack 2 gp" in dialog.status.detail.text()
    dialog.form.payer.setCurrentText("A")
    assert "A has 1 gp, and needs 2 gp more" in dialog.status.detail.text()
    assert not dialog.accept_button.isEnabled()
    dialog.form.payer.setCurrentText("Nobody")
    dialog.accept_button.click()
    assert census(user.controller.party) == {"Gold coin": 1, "Rations": 6}


def test_the_order_is_heeded_and_the_search_can_be_cancelled(open_window, qtbot):
    user = open_window(before := party({}, ruleset="srd5", journey=[{"days": 6, **LUSH}]))
    dialog = provisioning(user, qtbot)
    QTest.keyClicks(dialog.form.room, "145")
    assert solved(user, qtbot).plan.reach == 2
    dialog.form.goods.findItems("Rations", Qt.MatchFlag.MatchStartsWith)[0].setCheckState(Qt.CheckState.Unchecked)
    dialog.status.again.click()
    assert (dialog.status.headline.text(), dialog.accept_button.isEnabled()) == ("Cancelled", False)
    dialog.status.again.click()
    assert "None of the ticked goods gives food" in solved(user, qtbot).status.detail.text()
    QTest.keyClicks(dialog.form.room, "x")
    assert dialog.status.detail.text().startswith("Room for loot:")
    dialog.reject()
    assert user.controller.party is before


def test_the_packing_list_has_the_plan_and_no_secret(open_window, qtbot, prompts, tmp_path):
    walker = {"name": "Ada", "gm_notes": "A traitor", "rig": [GOLD]}
    spy = {"name": "Spy", "hidden": True}
    user = open_window(party(walker, spy, ruleset="srd5", journey=[{"days": 6, **LUSH}]))
    provisioning(user, qtbot).print_button.click()
    dialog = user.window.findChild(PackingListDialog)
    text = " ".join(words_on(dialog.document.pages[0]))
    assert all(part in text for part in ("Packing list", "Rations ×6", "3 gp", "Ada"))
    assert not any(part in text for part in ("Spy", "traitor"))
    prompts.answers.append(path := tmp_path / "list.pdf")
    dialog.save_button.click()
    assert path.read_bytes().startswith(b"%PDF")


def test_miles_become_days_at_the_pace_of_the_slowest(open_window):
    user = open_window(party({}, {"stats": {"d20": {"speed": 20}}}, ruleset="d20", journey=[{"days": 9}]))
    page = page_of(user)
    user.click(cell(page, 0, "miles"))
    user.type("40\n")
    assert len(page.chart.outlook.days) == 3
    assert page.heading.summary.text().endswith("Today's pace is 16 miles.")


def test_the_players_view_shows_the_forecast_and_none_of_its_buttons(open_window):
    user = open_window(party({"rig": [RATIONS]}, {"name": "Spy", "hidden": True}, journey=[{"days": 3}]))
    user.window.show_players_view()
    (view := user.window.players_view).show_page("Journey")
    page = view.pages["Journey"]
    assert [one.name for one in page.chart.outlook.members] == ["A"]
    buttons = page.provision, page.next_day, page.add_leg, page.hardship, view.toolbar.buttons["next_day"]
    assert not any(one.isVisible() for one in buttons)


def test_a_game_with_rules_for_going_short_can_be_overruled_and_restored(open_window):
    user = open_window(party({"rig": [RATIONS]}, ruleset="srd5"))
    row = page_of(user).hardship
    assert row.stat.currentText() == "What the game says"
    for text, stored in (("Nothing", {}), ("What the game says", None)):
        row.stat.setCurrentText(text)
        row.stat.activated.emit(row.stat.currentIndex())
        assert (user.controller.party.setting.hardship, row.stat.currentText()) == (stored, text)


@pytest.mark.parametrize("wait", [False, True])
def test_enter_in_the_days_field_buys_and_packs(open_window, qtbot, wait):
    user = open_window(party({"rig": [GOLD]}, ruleset="srd5"))
    dialog = provisioning(user, qtbot)
    dialog.form.days.selectAll()
    QTest.keyClicks(dialog.form.days, "2")
    if wait:
        solved(user, qtbot)
    QTest.keyClick(dialog.form.days, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: census(user.controller.party)["Rations"] == 2, timeout=30_000)


@pytest.mark.parametrize("reason", [Qt.FocusReason.TabFocusReason, Qt.FocusReason.ActiveWindowFocusReason])
def test_a_preview_follows_only_the_keyboards_focus(open_window, reason):
    user = open_window(party({"rig": [RATIONS]}, ruleset="srd5", journey=[{"days": 2}]))
    page, controller = page_of(user), user.controller
    page.chart.choose(1)
    for widget in (page.next_day, page.chart):
        page.legs.setFocus()
        widget.setFocus(reason)
        assert bool(controller.ghost_of(controller.judge.all()[0])) == (reason == Qt.FocusReason.TabFocusReason)


def test_provision_says_who_pays_what(open_window, qtbot):
    rich, poor = ({"rig": [GOLD | {"quantity": count}]} for count in (20, 1))
    user = open_window(party(rich, poor, {}, ruleset="srd5", journey=[{"days": 6, **LUSH}]))
    assert provisioning(user, qtbot).status.detail.text().endswith("A pays 8 gp, B pays 1 gp.")
