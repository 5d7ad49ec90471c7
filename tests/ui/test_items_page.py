from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QAbstractItemModelTester, QTest
from PySide6.QtWidgets import QApplication

from tests.builders import RULESETS, census, item, named, party, salt_road
from tests.ui.user import LEFT
from ui.itemviews import mime

HOARD = [
    item("Statue", "treasure", weight=100, value=500),
    item("Ruby", "treasure", weight="1/10", value=100, quantity=3),
    item("Gold coin", "coin", weight="1/50", value=1, quantity=200),
    item("<b>Rope</b>", weight=10),
]


@pytest.fixture
def user(open_window):
    bags = ({"name": name, "worn": [item(f"{name}'s pack", "backpack", weight=5)]} for name in ("Ann", "Bo"))
    user = open_window(party(*bags, {"name": "Vault", "kind": "stash", "rig": HOARD}, ruleset="srd5"))
    user.window.commands["Items"].trigger()
    user.page = user.window.pages["Items"]
    user.tester = QAbstractItemModelTester(user.page.model, QAbstractItemModelTester.FailureReportingMode.Warning)
    user.settle()
    return user


def titles(user):
    return [
        user.page.model.headerData(at, Qt.Orientation.Horizontal).strip(" ↓↑")
        for at in range(user.page.model.columnCount())
    ]


def shown(user, title="Item"):
    user.settle()
    model = user.page.model
    return [model.index(row, titles(user).index(title)).data() for row in range(model.rowCount())]


def index(user, name, title="Item"):
    return user.page.model.index(shown(user).index(name), titles(user).index(title))


def text(user, name, title):
    return index(user, name, title).data().strip()


def cell(user, name, title="Item"):
    user.page.table.scrollTo(at := index(user, name, title))
    return user.page.table, user.page.table.visualRect(at).center()


def click_heading(user, title):
    header = user.page.table.horizontalHeader()
    QTest.mouseClick(
        header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(titles(user).index(title)) + 20, 8)
    )


def test_every_column(user):
    assert {title: text(user, "Ruby", title) for title in titles(user)} == {
        "Item": "Ruby", "Qty": "3", "lb": "0.3", "Value": "300 gp", "Per lb": "1,000 gp", "Carrier": "Vault",
        "Where": "Stored", "Owner": "The party",
    }  # fmt: skip
    assert index(user, "Ruby", "lb").data(Qt.ItemDataRole.AccessibleTextRole) == "Ruby ×3: 0.3 lb, 0.1 lb each"
    assert "&lt;b&gt;" in index(user, "<b>Rope</b>").data(Qt.ItemDataRole.ToolTipRole)


def test_a_heading_sorts_the_best_first_then_last_then_not_at_all(user):
    before = shown(user)
    user.click(cell(user, "Statue"))
    click_heading(user, "Per lb")
    assert shown(user)[:3] == ["Ruby", "Gold coin", "Statue"]
    click_heading(user, "Per lb")
    assert shown(user)[-1] == "Ruby"
    click_heading(user, "Per lb")
    assert shown(user) == before
    assert [row.item.name for row in user.page.table.selected()] == ["Statue"]


def test_coins_are_not_free_where_they_are_counted_in_lots(user):
    user.controller.switch_ruleset("bands")
    lot = user.controller.ruleset.options.coins_per_slot
    assert text(user, "Gold coin", "Per slot") == f"{lot:,} gp"


def test_filtering_and_totals(user):
    user.page.field.setFocus()
    user.type("vault treasure")
    assert (shown(user), user.page.totals.text()) == (["Statue", "Ruby"], "2 rows: 4 in all, 100.3 lb, 800 gp")
    user.click(cell(user, "Ruby"))
    assert user.page.totals.text() == "1 row selected: 3 in all, 0.3 lb, 300 gp"


def test_editing_in_place_takes_sums_and_keeps_the_selection(user):
    user.double_click(cell(user, "Gold coin", "Qty"))
    user.type("200-37\n")
    user.double_click(cell(user, "Ruby", "Value"))
    user.type("100 gp\n")
    assert named(user.controller.party, "Ruby").item.value == Fraction(100, 3)
    user.press("Return")
    user.type("lots\n")
    assert user.notice.startswith("Value: “lots”")
    assert (user.controller.stack.count(), text(user, "Gold coin", "Qty")) == (2, "163")
    assert [row.item.name for row in user.page.table.selected()] == ["Ruby"]


def test_the_owner_is_chosen_from_a_list(user):
    user.double_click(cell(user, "Statue", "Owner"))
    user.type("B")
    assert text(user, "Statue", "Owner") == "Bo"


def test_a_command_first_takes_what_is_being_typed(user):
    user.double_click(cell(user, "Statue"))
    user.type("Idol")
    user.press("Ctrl+1")
    assert census(user.controller.party)["Idol"] == 1


def test_rows_dragged_onto_a_name_go_into_that_bag(user):
    user.click(cell(user, "Ruby"))
    user.click(cell(user, "Gold coin"), Qt.KeyboardModifier.ShiftModifier)
    data = user.page.model.mimeData(user.page.table.selectedIndexes())
    user.drop(mime.unpack(data, user.controller.party), user.member("Bo"))
    assert [text(user, name, "Where") for name in ("Ruby", "Gold coin")] == ["Bo's pack"] * 2


def test_the_menu_and_the_keys(user):
    table, point = cell(user, "Ruby")
    user.click((table, point))
    QApplication.sendEvent(table.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))
    menu = QApplication.activePopupWidget()
    bags = menu.actions()[1].menu()
    bags.aboutToShow.emit()
    bags.actions()[0].trigger()
    menu.close()
    assert text(user, "Ruby", "Carrier") == "Ann"
    user.window.activateWindow()
    user.click(cell(user, "Ruby"))
    user.press("-", "B")
    assert (user.window.page_name, user.controller.carrier.name, census(user.controller.party)["Ruby"]) == (
        "Board",
        "Ann",
        2,
    )


def test_delete_removes_the_selected_rows(user):
    user.click(cell(user, "Statue"))
    user.press("Del")
    assert "Statue" not in shown(user) and len(user.controller.party.carriers) == 3


def test_find_adds_up_its_matches(user, qtbot):
    user.press("Ctrl+F")
    user.type("pack")
    qtbot.waitUntil(lambda: user.notice == "“pack”: 2 in all, 10 lb, 0 gp")
    user.type("\n")
    assert user.notice.endswith("(1 of 2: 2 in all, 10 lb, 0 gp)")


def test_a_drag_that_rests_on_a_name_visits_that_board(user, qtbot):
    user.click(cell(user, "Ruby"))
    user.hover(user.page.cargo(), bo := user.member("Bo"))
    qtbot.waitUntil(lambda: user.window.page_name == "Board")
    user.release(bo)
    assert (user.window.page_name, user.controller.carrier.name) == ("Items", "Bo")


def test_what_weighs_nothing_is_ranked_by_its_value(user):
    user.press("Ctrl+K")
    user.type("candle\nsignet ring\n")
    user.window.show_page("Items")
    click_heading(user, "Per lb")
    assert shown(user)[:4] == ["Ruby", "Signet ring", "Gold coin", "Statue"]
    assert text(user, "Candle", "Per lb") == "5 sp*"


def test_a_selection_is_split_by_value(user):
    user.page.field.setText("ruby")
    user.page.table.selectAll()
    next(one for one in user.page.table.actions() if one.text() == "Split b&y Value…").trigger()
    user.settle()
    QApplication.activeModalWidget().accept()
    assert sorted(shown(user, "Owner")) == ["Ann", "Bo"]


def test_namesakes_keep_their_own_figures(user):
    ropes = [item("Rope", weight=10), item("Rope", weight=5, quantity=3), item("Rope", weight=5)]
    user.controller.reset(party({"rig": ropes}, ruleset="srd5"))
    user.window.show_page("Items")
    assert [one.strip() for one in shown(user, "lb")] == ["10", "15", "5"]


@pytest.mark.parametrize("ruleset", RULESETS[:-1])
def test_loads_and_their_totals_are_the_boards(open_window, ruleset):
    user = open_window(salt_road().evolve(ruleset=ruleset))
    user.window.commands["Items"].trigger()
    user.page, verdict = user.window.pages["Items"], user.controller.judge.all()[0]
    user.page.field.setText(verdict.carrier.name)
    meter, units, model = verdict.meters[0], user.controller.units, user.page.model
    assert units.amount(meter.pool.value, meter.unit) in user.page.totals.text()
    board = {row.key: row.look.figures for card in user.board.cards for row in card.data.rows}
    for at, row in enumerate(model.rows):
        if row.item.stacks:
            assert model.index(at, 2).data().strip("*\N{EN SPACE}") == board[row.item.id][0].strip("*")


def test_a_small_price_in_three_coins_sets_the_width_of_its_column(open_window):
    coins = (("Mark", "mk", 1), ("Shilling", "sh", "1/12"), ("Eel", "ee", "1/96"))
    money = [dict(zip(("name", "symbol", "value"), coin, strict=True)) for coin in coins]
    user = open_window(party({"rig": [item("Net", value="245/96"), item("Boat", value=90)]}, setting={"money": money}))
    user.window.commands["Items"].trigger()
    model = user.window.pages["Items"].model
    assert "2 mk 6 sh 5 ee" in map(model.longest, range(model.columnCount()))
