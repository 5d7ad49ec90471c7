"""What the cards show: figures, order, marks, remarks and fills, and how they lie."""

import random

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from app.session.delivery import deliver
from app.session.drops import Cargo
from rulesets import registry
from tests.builders import census, item, named, party
from ui.board.contents import BoardContents, Viewing
from ui.itemviews import mime
from ui.style import icons as style_icons
from ui.style import theme
from ui.style.gear_icons import gear_icon


@pytest.fixture
def user(open_window):
    rig = [item("Vase", weight=6, value=30), item("Bolt", quantity=20, value="0.1"), item("Anvil", weight=9, value=5)]
    return open_window(party({"rig": rig, "worn": [item("Pack", "backpack"), item("Sack", "bag")]}, ruleset="srd5"))


def looks(user, title):
    return {row.title: row.look for row in user.card(title).data.rows}


def test_a_heading_sorts_then_turns_round_then_gives_the_own_order_back(user):
    header, before, seen = user.board.sides[0].area.headers[1], user.controller.party, []
    for title in ("Value", "Value", "Value", "lb", "Name"):
        user.sort(header, title)
        seen.append("".join(name[0] for name in user.holds("Rig")))
    assert seen == ["VAB", "BAV", "VBA", "AVB", "ABV"]
    assert user.controller.party is before
    user.choose("sort", "As Arranged")
    assert user.holds("Rig")[0] == "Vase"


def test_the_catalogue_sorts_by_value(user):
    pane = user.window.catalogue
    pane.field.setText("coin")
    user.sort(pane.header, "Value")
    names = [text.split(",")[0] for text in user.texts(pane.entries)]
    assert names.index("Platinum coin") < names.index("Gold coin") < names.index("Copper coin")


def test_the_value_column_comes_with_the_first_price(open_window):
    user = open_window(party({"rig": [item("Rock")]}, ruleset="srd5"))
    model = user.card("Rig").source
    user.pick_up("Rock")
    assert [one.text for one in model.headings] == ["Name", "lb"]
    user.drop(user.from_catalogue("Ruby"), user.foot("Ground"))
    assert [one.text for one in model.headings] == ["Name", "lb", "Value"]


def test_the_model_serves_cells_edits_and_drags(user):
    model = user.card("Rig").source
    assert [model.index(2, column).data() for column in range(3)] == ["Bolt ×20", "–", "2 gp"]
    assert model.index(2, 2).data(Qt.ItemDataRole.EditRole) == "0.1"
    assert model.setData(model.index(2, 2), "2 sp")
    assert not model.setData(model.index(2, 1), "heavy")
    assert user.texts(user.card("Rig"))[2] == "Bolt ×20, 0 lb, worth 4 gp"
    assert mime.unpack(model.mimeData([model.index(1, 0)]), user.controller.party).ids == (model.rows[1].key,)


def test_a_value_is_typed_over_where_it_stands(user):
    card, point = user.item("Vase")
    user.double_click((card, QPoint(card.width() - 20, point.y())))
    user.type("150-37\n")
    assert named(user.controller.party, "Vase").item.value == 113


def test_split_pin_and_duplicate(user):
    user.pick_up("Bolt")
    user.press("S")
    dialog = QApplication.activeModalWidget()
    assert dialog.findChild(QLabel).text() == "How many, of 20?"
    user.type("7\n")
    user.window.activateWindow()
    assert user.holds("Rig")[1:3] == ["Bolt ×13", "Bolt ×7"]
    assert [item.title for item in user.window.page.board.selected_items()] == ["Bolt ×7"]
    user.pick_up("Vase")
    user.press("P")
    assert (looks(user, "Rig")["Vase"].marks, user.texts(user.card("Rig"))[1][-6:]) == (("pin",), "pinned")
    user.press("P", "D")
    assert (census(user.controller.party)["Vase"], looks(user, "Rig")["Vase"].marks) == (2, ())


def test_marks_are_shown_and_spoken(open_window):
    wand = item("Wand", notes="Warm", secret={"name": "Wand of doom"}, uses={"left": 3, "most": 7}, owner="B")
    user = open_window(party({"rig": [item("Pouch", "holder", contents=[wand])]}, {}, ruleset="srd5"))
    look = looks(user, "Rig")["Wand"]
    assert (look.marks, look.number.strip()) == (("sticky-note", "eye-off", "user"), "3/7")
    assert user.texts(user.card("Rig"))[1:] == [
        "Pouch, 0 lb, open, 0 of 6 lb",
        "Wand, 0 lb, in Pouch, 3 of 7 uses left, has notes, has a secret, B's",
    ]


def test_cards_keep_their_columns_as_they_fill_and_as_bags_come_and_go(user):
    def columns():
        return {card.data.key: card.x() for card in user.board.cards}

    before = columns()
    for name in ("Torch", "Dagger", "Chalk", "Bell", "Soap", "Candle", "Lock", "Chain"):
        user.drop(user.from_catalogue(name), user.foot("Pack"))
    user.drop(user.from_catalogue("Satchel"), user.foot("Worn"))
    assert columns().items() > before.items()


def test_empty_cards_are_slim_and_a_drag_moves_none(user):
    places, ground = [card.pos() for card in user.board.cards], user.card("Ground")
    assert ground.height() == user.card("Left hand").height() == theme.row_height()
    user.hover(user.pick_up("Anvil"), user.foot("Left hand"))
    assert (ground.height(), [card.pos() for card in user.board.cards]) == (2 * theme.row_height(), places)
    assert ground.foot[0].startswith("−9 lb")


def test_what_is_true_of_a_whole_bag_is_said_once(open_window):
    gear = [item(name, rules={"degrees": {"slots": slots}}) for name, slots in (("Axe", 1), ("Pot", 1), ("Pin", 0))]
    user = open_window(party({"worn": [item("Rucksack", "rucksack", contents=gear)]}))
    assert "Packed: slots free" in user.card("Rucksack").foot[0]
    assert [row.look.note for row in user.card("Rucksack").data.rows[1:]] == ["", "", ""]


def test_a_weightless_bag_shows_its_true_load(user):
    user.drop(user.from_catalogue("Bag of holding"), user.foot("Worn"))
    user.drop(user.from_catalogue("Gilded throne"), user.foot("Bag of holding"))
    assert user.card("Bag of holding").foot[0].startswith("300 of 500 lb")
    assert looks(user, "Bag of holding")["Bag of holding"].fill == 0.6


def test_places_have_the_game_s_own_names(user):
    ruleset, carrier = user.controller.ruleset, user.controller.carrier
    assert user.card("Rig").data.rows[0].title == ruleset.place_title(carrier, "rig") != "Rig"


def test_a_weight_of_0_ends_the_warning_about_an_unknown_thing(user):
    user.press("Ctrl+K")
    user.type("zorkmid\n")
    card, point = user.item("Zorkmid")
    assert card.foot[1] == "danger"
    user.click((card, point))
    user.type("\n\t\t0\n")
    assert card.foot[1] != "danger"


@pytest.mark.parametrize(
    ("name", "category", "icon"),
    [
        ("Silk rope", "gear", "lasso"),
        ("Iron keys", "gear", "key-round"),
        ("Chain mail", "armor_heavy", "armor_heavy"),
        ("Zorkmid", "gear", "gear"),
    ],
)
def test_an_icon_follows_the_noun(name, category, icon):
    assert gear_icon(name, category) == icon


def test_every_entry_of_the_catalogue_paints_and_few_are_plain_boxes(user):
    entries = user.window.catalogue.entries
    entries.source.show(entries.found)
    icons = [entries.source.look(entry).icon for entry in entries.found]
    assert icons.count("gear") < len(icons) / 25
    for icon in set(icons):
        assert not style_icons.pixmap(icon, theme.colors().text, 1).isNull()


@pytest.mark.parametrize("ruleset", registry.ids())
def test_rows_that_are_kept_are_those_that_would_be_made_afresh(player, ruleset):
    rng, controller = random.Random(ruleset), player.controller
    controller.switch_ruleset(ruleset)
    for _ in range(25):
        moved = rng.choice(list(controller.carrier.index))
        deliver(controller, Cargo.of(controller.party, [moved]), rng.choice(player.board.cards).data.target)
        controller.prefer_metric(rng.random() < 0.1)
        for found in controller.carrier.index.values():
            found.item.memo.pop("row", None)
        viewing = Viewing(controller.units, True, None, frozenset(), None)
        fresh = BoardContents(controller.party, controller.verdict, viewing).cards()
        assert [card.data for card in player.board.cards] == fresh


def test_the_ground_counts_whole_lots_as_other_cards_do(open_window):
    things = [item("Gold", "coin", quantity=14), item("Silver", "coin", quantity=90), item("Bun", "food", quantity=2)]
    user = open_window(party({"rig": things, "dropped": things}, ruleset="age"))
    carried, ground = ([row.amounts[0] for row in user.card(title).data.rows] for title in ("Carried", "Ground"))
    assert ground == carried == [3, 1, 1, 1]


def test_a_foot_and_a_note_can_be_read_whole_in_a_tooltip(open_window):
    anvil = item("Anvil", owner="", rules={"bands": {"slots": 3}})
    user = open_window(party({"rig": [anvil]}, ruleset="bands"))
    card = user.card("Carried")

    def tip(row):
        point = QPoint(50, row * theme.row_height() + 5)
        QApplication.sendEvent(card.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, card.mapToGlobal(point)))
        return QToolTip.text()

    assert "the party" in tip(1) and "or dragging" in tip(1)
    assert "Anvil: " in tip(2) and "or dragging" in tip(2)
    QToolTip.hideText()


def test_a_bag_says_what_it_adds_to_its_rows(open_window):
    rope = item("Rope", rules={"bulk": {"bulk": 1.5}})
    pack = item("Pack", "backpack", rules={"bulk": {"bulk": 0.5}}, contents=[rope])
    card = open_window(party({"worn": [pack]}, ruleset="bulk")).card("Pack").data
    assert [row.amounts[0] for row in card.rows] == [2, 1.5] and "Itself 0.5 Bulk" in card.foot


def test_an_estimate_is_marked_on_the_ground_too(open_window):
    things = [item("Axe", "weapon_1h"), item("Pole", rules={"degrees": {"slots": 2}})]
    card = open_window(party({"dropped": things})).card("Ground").data
    assert [row.look.figures[1] for row in card.rows[1:]] == ["2*", "2"]


@pytest.mark.parametrize(("ruleset", "note"), [("bands", ""), ("srd5", "No weight is given")])
def test_a_missing_weight_is_noted_only_where_it_counts(open_window, ruleset, note):
    idol = item("Idol", unread="No weight is given", rules={"bands": {"slots": 1}})
    user = open_window(party({"rig": [idol]}, ruleset=ruleset))
    assert [row.look.note for card in user.board.cards for row in card.data.rows if row.item] == [note]
