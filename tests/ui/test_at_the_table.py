"""The jobs that a new user must be able to do in a minute."""

from PySide6.QtCore import QEvent, QPoint, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from app.session.document import new_party
from tests.builders import census, item, named, party, seeded_party
from tests.ui.user import LEFT
from ui.sharing.dialog import ShareDialog

GEAR = ["longsword", "shield", "7 torches", "20 arrows", "3 rations", "rope", "bedroll", "2 daggers", "waterskin"]


def point_at(button):
    QApplication.sendEvent(button, QEnterEvent(QPointF(), QPointF(), QPointF()))


def add_stunt(user, key):
    picker = user.window.page.drawer.form.editors["stunts"]
    picker.adder.setCurrentIndex(at := picker.adder.findData(key))
    picker.adder.activated.emit(at)
    return picker


def test_enter_a_character_and_a_dozen_items(open_window):
    user = open_window(new_party("degrees"))
    user.press("Ctrl+E")
    user.type("Ilse\t6\t4\t8\n")
    user.press("Esc", "Ctrl+K")
    user.type("\n".join([*GEAR, "30 gold coins", "backpack", "Grandmother's skull, 2 lb", ""]))
    user.press("Esc")
    counts = census(user.controller.party)
    assert (len(counts), counts["Torch"], counts["Grandmother's skull"]) == (12, 7, 1)
    assert user.controller.carrier.name == "Ilse"
    assert " of 42 lb" in user.meter("Weight")
    assert QApplication.focusWidget() in user.board.cards


def test_learn_what_loot_costs_without_taking_it(player):
    before = player.controller.party
    player.click(player.member("Vault"))
    loot = player.pick_up(next(one.name for one in player.controller.carrier.rig if "idol" in one.name.lower()))
    player.hover(loot, jen := player.member("Jen"))
    assert player.controller.ghost[before.by_name["Jen"].id].level > 0
    assert ", now " in player.texts(player.window.party_list)[1]
    player.window.grab()
    player.leave(jen)
    assert (player.controller.party, player.controller.ghost) == (before, None)


def test_drop_the_pack_and_recover_it(player):
    before, fighting = player.controller.party, player.meter("Fighting load")
    point_at(button := player.window.toolbar.buttons["packs"])
    assert "Brenna now 1 degree" in button.toolTip()
    player.press("Ctrl+D")
    assert fighting.startswith(f"Fighting load: {player.level}")
    assert button.text() == "Pick up pack"
    player.press("Ctrl+D")
    assert (player.controller.party, player.level) == (before, "2 degrees")


def put_on(user, bearer):
    ways = user.entries("mount")[bearer].menu()
    ways.aboutToShow.emit()
    ways.actions()[0].trigger()


def test_rushing_asks_how_much_and_adds_the_surcharge(open_window, prompts):
    user = open_window(party({"stats": {"degrees": {"fatigue": 6}}}))
    prompts.answers += ["4"]
    user.choose("upkeep", "Rush…")
    assert user.controller.verdict.stats.fatigue == 12
    rush = user.entries("upkeep")["Rush…"]
    assert not rush.isEnabled() and rush.text().endswith("At 2 degrees, A cannot rush")


def test_put_a_fallen_friend_on_the_mule(player):
    judge, crew = player.controller.judge, player.controller.party.by_name
    mule, hans = (judge[crew[name].id] for name in ("Mule", "Hans"))
    player.click(player.member("Hans"))
    put_on(player, "Mule")
    player.click(player.member("Mule"))
    weight = mule.meters[0].pool.value + hans.meters[0].pool.value + 25 * hans.stats.wgt
    assert player.meter("Weight").startswith(f"Weight: {int(weight)} of")
    assert "Body weight per WGT" in player.meter("House values")


def test_split_3000_coins_among_four(open_window):
    user = open_window(party({"kind": "stash", "rig": [item("Coin", "coin", quantity=3000)]}, {}, {}, {}, {}))
    user.pick_up("Coin")
    user.press("E")
    dialog = user.window.findChild(ShareDialog)
    assert dialog.outcome.text().startswith("750 each")
    dialog.accept()
    assert [sum(one.quantity for one in carrier.rig) for carrier in user.controller.party.carriers] == [
        0,
        750,
        750,
        750,
        750,
    ]


def test_spend_arrows_rest_and_end_the_encounter(open_window):
    stats = {"degrees": {"fatigue": 3}, "bulk": {"stunts": {"unencumber": 1}}}
    user = open_window(party({"stats": stats, "rig": [item("Arrow", quantity=20)]}, {"stats": stats}))
    user.pick_up("Arrow")
    user.press("-", "-", "-", "+")
    assert user.holds("Rig") == ["Arrow ×18"]
    status, point = user.row(user.window.load.status, "Fatigue")
    user.click((status, QPoint(status.viewport().width() - 22, status.visualRect(status.indexAt(point)).top() + 12)))
    assert user.meter("Fatigue").startswith("Fatigue: 4 of 6")
    QTest.mouseClick(user.upkeep("Quick rest"), LEFT)
    assert (user.meter("Fatigue")[:10], user.meter("Exhaustion")[:13]) == ("Fatigue: 0", "Exhaustion: 1")
    user.choose("ruleset", "Bulk and Load")
    user.choose("everyone", "End Encounter")
    assert [verdict.meters[0].limit for verdict in user.controller.judge.all()] == [6, 6]


def test_a_rest_that_would_kill_says_so_first(open_window):
    user = open_window(party({"stats": {"degrees": {"fatigue": 8, "exhaustion": 46}}}))
    point_at(button := user.upkeep("Quick rest"))
    assert "Dead of exhaustion" in button.toolTip()
    assert user.meter("Dead of exhaustion")
    QApplication.sendEvent(button, QEvent(QEvent.Type.Leave))
    assert (user.controller.ghost, user.controller.stack.count()) == (None, 0)


def test_settle_an_argument_about_a_total(player):
    player.click(player.row(player.window.load.status, "Slots"))
    lines = player.texts(why := player.window.load.why)
    assert {"Slots: 5 slots", "Rucksack, size 4: 4", "Dagger: 1", "Longsword (held: slots free): 0"} <= set(lines)
    player.click(player.row(why, "Dagger"))
    assert [one.name for one in player.board.selected_items()] == ["Dagger"]


def test_a_problem_leads_to_its_item(open_window):
    user = open_window(party({"worn": [item("Anvil")]}))
    user.click(user.row(user.window.load.status, "Anvil is not made to be worn"))
    assert [one.name for one in user.board.selected_items()] == ["Anvil"]


def test_loadouts_are_previewed_switched_and_saved(player, prompts):
    before = player.controller.party
    player.entries("loadout")["Town"].hover()
    assert player.controller.ghost[before.carriers[0].id].level == 0
    player.choose("loadout", "Town")
    assert (player.level, census(player.controller.party)) == ("0 degrees", census(before))
    prompts.answers.append("Ball")
    player.choose("loadout", "Save this arrangement as…")
    player.press("Ctrl+2")
    assert [shown.title for shown in player.window.pages["Party"].model.columns][-2:] == ["Delve", "Ball"]


def test_hans_carries_jen_and_then_the_barbarian(open_window):
    hans = {"name": "Hans", "stats": {"bulk": {"might": 3, "endurance": 2, "strength": 2}}}
    others = [
        {"name": "Jen", "stats": {"bulk": {"size": -1, "might": 2}}},
        {"name": "Ulf", "stats": {"bulk": {"might": 4}}},
    ]
    user = open_window(party(hans, *others, ruleset="bulk"))
    for name in ("Plate armor", "Greatsword", "Longsword"):
        user.drop(user.from_catalogue(name), user.foot("Rig"))
    assert user.meter("Bulk").startswith("Bulk: 7 of 7")
    for name, bulk, penalties in (("Jen", 12, 1), ("Ulf", 15, 2)):
        user.click(user.member(name))
        put_on(user, "Hans")
        user.click(user.member("Hans"))
        assert (user.meter("Bulk").split(".")[0], user.controller.verdict.level) == (
            f"Bulk: {bulk} of 7 Bulk",
            penalties,
        )
        user.press("Ctrl+Z")


def test_stunts_are_picked_and_timed_ones_switched(open_window):
    user = open_window(party({"rig": [item("Mail", "armor_heavy")]}, ruleset="bulk"))
    user.press("Ctrl+E")
    picker = add_stunt(user, "unencumber")
    picker.findChild(QCheckBox).click()
    assert user.meter("Bulk").startswith("Bulk: 4 of 12")
    QTest.mouseClick(user.upkeep("Stop Unencumber"), LEFT)
    assert user.meter("Bulk").startswith("Bulk: 4 of 6")
    user.pick_up("Mail")
    user.press("Ctrl+I")
    assert add_stunt(user, "load_distributing_design").adder.findData("light_shield") == -1
    assert user.meter("Bulk").startswith("Bulk: 3 of 6")


def test_two_carry_an_idol(open_window):
    user = open_window(party({"dropped": [item("Idol", rules={"bands": {"slots": 4}})]}, {}, ruleset="bands"))
    user.pick_up("Idol")
    user.choose("together", "B")
    assert [verdict.meters[0].value for verdict in user.controller.judge.all()] == [2, 2]
    assert named(user.controller.party, "Idol").spot.place == "hands"


def test_house_rules_are_edited_live_and_reset(player):
    player.press("Ctrl+4")
    page = player.window.pages["House rules"]
    player.fill(page.form, "pounds_per_strength", "20")
    assert (player.level, player.meter("House values")) == ("0 degrees", "House values: Weight factor per STR")
    player.fill(page.form, "pounds_per_strength", "0")
    assert "must be more than 0" in player.notice
    QTest.mouseClick(page.reset, LEFT)
    assert player.level == "2 degrees"


def test_compare_follows_edits_under_every_ruleset(player):
    player.press("Ctrl+3")
    model = player.window.pages["Compare"].model

    def loads():
        return [model.verdict(model.index(1, column)).meters[0].value for column in range(1, 7)]

    before = loads()
    player.press("Ctrl+D")
    assert all(now < then for now, then in zip(loads(), before, strict=True))


def test_loadouts_that_the_menu_had_no_time_for_still_preview_and_apply(player, monkeypatch):
    monkeypatch.setattr("ui.widgets.previews._SECONDS_TO_FILL", -1)
    town, first = player.entries("loadout")["Town"], player.controller.party.carriers[0].id
    assert "\t" not in town.text()
    town.hover()
    assert player.controller.ghost[first].level == 0
    town.trigger()
    assert (player.controller.party.loadout, player.controller.judge[first].level) == ("Town", 0)


def test_the_menu_for_a_crowd_works_out_an_outcome_when_it_is_pointed_at(open_window):
    user = open_window(seeded_party(1, 40, 800))
    before, entries = user.controller.party, user.entries("everyone")
    assert not any("\t" in entries[title].text() for title in ("Drop packs", "Next day"))
    for title in ("Drop packs", "Next day"):
        entries[title].hover()
        assert user.controller.ghost.party != before and "<p" in entries[title].toolTip()
    user.choose("everyone", "Next day")
    assert user.controller.stack.undoText() == "Next day"
