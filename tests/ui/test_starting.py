from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLabel, QLineEdit

from app.library.catalogue import Catalogue
from app.session import starting
from models.item import total_weight
from rulesets import registry
from rulesets.judge import Judge
from ui.starting.dialog import NewPartyDialog

CLASSES = [kit for kit in starting.kits(Catalogue(), registry.get("srd5")) if "starting" in kit.name]


@pytest.fixture
def at_the_sheet(player, monkeypatch, qtbot):
    """Presses Ctrl+N, and hands the dialog to a function."""

    def run(fill):
        def stand_in(dialog):
            dialog.show()
            qtbot.waitUntil(dialog.game.hasFocus)
            fill(dialog)

        monkeypatch.setattr(QDialog, "exec", stand_in)
        player.window.files.new()
        return player.controller.party

    return run


def test_four_characters_by_keys_alone(player, at_the_sheet):
    def fill(dialog):
        player.type("fif\t \t\tAnn\t16\t\tf\tBo\t8\ts\tro\tCy\t14\t\tc\tDee\t10-2\t\twi")
        assert dialog.rows[0].verdict.text() == "Unencumbered, 80 of 240 lb" and len(dialog.rows) == 5
        player.type("\n")

    party = at_the_sheet(fill)
    assert (party.ruleset, party.options, list(party.by_name)) == (
        "srd5",
        {"srd5": {"variant": True}},
        ["Ann", "Bo", "Cy", "Dee"],
    )
    ann, bo, _, dee = party.carriers
    assert [item.name for item in (*ann.hands, *ann.worn)] == ["Shield", "Longsword", "Chain mail", "Backpack"]
    assert (bo.stats["srd5"], dee.stats["srd5"]) == (
        {"strength": 8, "size": "small"},
        {"strength": 8, "size": "medium"},
    )
    assert player.controller.unsaved


def test_an_empty_sheet_gives_one_adventurer_and_nothing_to_save(player, at_the_sheet):
    assert list(at_the_sheet(lambda _: player.type("\n")).by_name) == ["Adventurer"]
    assert not player.controller.unsaved


def test_a_bad_stat_is_named_and_cancel_leaves_the_party(player, at_the_sheet):
    def fill(dialog):
        dialog.rows[0].name.setFocus()
        player.type("Ann\tlots\n")
        assert dialog.isVisible() and dialog.problem.text().startswith("Ann: Strength: “lots”")
        player.press("Esc")

    before = player.controller.party
    assert at_the_sheet(fill) is before


@pytest.mark.parametrize("ruleset", registry.ids())
def test_the_sheet_asks_for_all_that_a_verdict_needs(player, ruleset):
    dialog = NewPartyDialog(player.controller, player.window)
    dialog.rows[1].name.setText("Ann")
    dialog.game.setCurrentIndex(dialog.game.findData(ruleset))
    dialog.accept()
    [ann], rules = dialog.party.carriers, registry.get(ruleset)
    assert (ann.name, rules.stats(ann), dialog.party.options) == ("Ann", rules.stats(ann.evolve(stats={})), {})
    assert set(rules.assumed_stats(ann)) <= dialog.rows[0].stats.keys() and list(dialog.options) == rules.main_options


@pytest.mark.parametrize("ruleset", registry.ids())
def test_each_of_the_twelve_kits_arrives_whole_with_nothing_misplaced(ruleset):
    assert len(CLASSES) == 12
    for kit in CLASSES:
        party = starting.enlist(starting.found(ruleset, {}), starting.Recruit("A", {}, kit))
        [verdict] = Judge(party).all()
        assert sum(one.item.weight * one.item.quantity for one in verdict.carrier.index.values()) == total_weight(
            kit.items
        )
        assert [one.text for one in verdict.problems if one.misplaced or ruleset == "srd5"] == [], kit.name


@pytest.mark.parametrize("ruleset", registry.ids())
def test_house_rules_stand_under_their_headings(player, ruleset):
    player.controller.switch_ruleset(ruleset)
    player.press("Ctrl+4")
    form, rules = player.window.pages["House rules"].form, registry.get(ruleset)
    tops = {label.text(): label.mapTo(form, QPoint()).y() for label in reversed(form.findChildren(QLabel))}
    edges = [*(tops[heading.about] for heading in rules.headings), form.height()]
    for heading, (top, bottom) in zip(rules.headings, pairwise(edges), strict=True):
        assert all(top < form.editors[key].mapTo(form, QPoint()).y() < bottom for key in heading.options)


def test_pathfinder_offers_its_own_pack_and_a_size_left_alone_is_meant(at_the_sheet):
    def fill(dialog):
        dialog.game.setCurrentIndex(dialog.game.findData("pf2e"))
        row = dialog.rows[0]
        assert row.kit.itemText(1) == "Adventurer's pack" and row.kit.findText("Warlock's starting kit") < 0
        row.kit.setCurrentIndex(1)
        dialog.accept()

    [one] = Judge(at_the_sheet(fill)).all()
    assert one.assumed_stats == ["Strength modifier"] and one.meters[0].value == 1


def test_a_kit_that_is_cut_down_is_told_of(player, at_the_sheet):
    def fill(dialog):
        player.type("fif\t \t\tAnn\t8\t\tro")
        told, first = dialog.rows[0].left, dialog.party.carriers[0].dropped[0]
        assert told.isVisible() and told.text().startswith(f"Starts on the Ground: {first.title}")
        assert "With the whole kit: Encumbered, " in told.text() and not dialog.rows[1].left.isVisible()
        player.type("\n")

    party = at_the_sheet(fill)
    assert party.carriers[0].dropped and player.notice.endswith("on the Ground: see Ann")


def test_no_default_or_kit_is_clipped(at_the_sheet):
    def fill(dialog):
        for at in range(dialog.game.count()):
            dialog.game.setCurrentIndex(at)
            QApplication.processEvents()
            kit = dialog.rows[0].kit
            longest = max(kit.fontMetrics().horizontalAdvance(kit.itemText(one)) for one in range(kit.count()))
            assert longest + 28 <= kit.width(), dialog.game.currentText()
            for editor in dialog.rows[0].stats.values():
                for box in editor.findChildren(QComboBox):
                    text = box.currentText() or box.placeholderText()
                    assert box.fontMetrics().horizontalAdvance(text) + 28 <= box.width(), text
                for field in editor.findChildren(QLineEdit):
                    text = field.placeholderText() if "default" in field.placeholderText() else ""
                    assert field.fontMetrics().horizontalAdvance(text) + 8 <= field.width(), text
        dialog.reject()

    at_the_sheet(fill)


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_light_is_kept_only_with_what_it_takes_to_burn(ruleset):
    for kit in CLASSES:
        [one] = starting.enlist(starting.found(ruleset, {}), starting.Recruit("A", {}, kit)).carriers
        kept = {row.item.name for row in one.index.values() if row.spot.place != "dropped"}
        left = {item.name for item in one.dropped} - kept
        assert not ("Tinderbox" in left and kept & {"Torch", "Candle", "Oil", "Lamp", "Hooded lantern"}), kit.name
        assert not ("Oil" in kept and left & {"Lamp", "Hooded lantern"}), kit.name


def test_what_was_typed_outlives_a_change_of_game(player, at_the_sheet):
    def fill(dialog):
        def under(game):
            dialog.game.setCurrentIndex(dialog.game.findData(game))
            assert not dialog.problem.text()
            return dialog.party.carriers[0].stats.get(game, {})

        player.type("fif\t \t\tAnn\t16\ts\tf")
        assert under("d20") == {"strength": 16, "size": "small"}
        assert under("pf2e") == {"size": "small"} and not under("cairn") and not under("degrees")
        dialog.rows[0].stats["strength"].setFocus()
        player.type("3")
        assert under("srd5") == {"strength": 16, "size": "small"} and dialog.options["variant"].value()
        assert dialog.rows[0].kit.currentText() == "Fighter's starting kit" and len(dialog.party.carriers) == 1
        assert under("degrees") == {"strength": 3}
        dialog.reject()

    at_the_sheet(fill)


def test_a_stat_that_the_next_game_does_not_allow_waits_for_one_that_does(player, at_the_sheet):
    def fill(dialog):
        dialog.game.setCurrentIndex(dialog.game.findData("d20"))
        size = dialog.rows[0].stats["size"].combo
        size.setCurrentText("Colossal")
        for game, shown in (("srd5", "medium"), ("d20", "colossal")):
            dialog.game.setCurrentIndex(dialog.game.findData(game))
            assert dialog.rows[0].stats["size"].value() == shown and dialog.party
        dialog.reject()

    at_the_sheet(fill)
