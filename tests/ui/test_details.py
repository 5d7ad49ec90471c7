"""The fields under More, in an item's details and a carrier's stats."""

from PySide6.QtGui import QTextDocumentFragment

from tests.builders import anonymous, item, named, party


def drawer_of(user, keys):
    user.press(keys)
    drawer = user.window.page.drawer
    drawer.more.setChecked(True)
    return drawer


def pick(user, combo, title):
    combo.setCurrentIndex(combo.findText(title))
    combo.activated.emit(combo.currentIndex())
    user.settle()


def test_an_items_traits_are_typed_in_and_cleared_again(open_window):
    user = open_window(party({"rig": [item("Case", "holder")]}, {}))
    user.click(user.item("Case"))
    drawer = drawer_of(user, "Ctrl+I")
    typed = {
        "tags": "Bow, elven",
        "capacity.weight": "2 kg",
        "capacity.units": "20",
        "capacity.only": "ammunition",
        "uses.most": "7",
        "uses.left": "3",
        "provides.light": "1/2",
        "secret.name": "Wand",
        "secret.value": "0",
    }
    for key, text in typed.items():
        user.fill(drawer.form, key, text)
    pick(user, drawer.form.editors["owner"].combo, "B")
    pick(user, drawer.form.editors["personal"].combo, "No")
    case = named(user.controller.party, "Case").item
    assert (case.tags, case.capacity.units, case.capacity.only, float(case.capacity.weight) // 1) == (
        ("bow", "elven"),
        20,
        ("ammunition",),
        4,
    )
    assert (case.uses.left, case.uses.most, case.provides.light * 2, case.secret.name, case.secret.value) == (
        3,
        7,
        1,
        "Wand",
        0,
    )
    assert (case.owner, case.personal) == (user.controller.party.by_name["B"].id, False)
    for key in typed:
        user.fill(drawer.form, key, "")
    pick(user, drawer.form.editors["owner"].combo, "Whoever has it")
    pick(user, drawer.form.editors["personal"].combo, "By its category")
    assert anonymous(named(user.controller.party, "Case").item) == {"name": "Case", "category": "holder"}


def test_a_carriers_needs_and_bearers(open_window):
    user = open_window(party({}, {}, {}))
    drawer = drawer_of(user, "Ctrl+E")
    user.fill(drawer.form, "needs.food", "2")
    pick(user, drawer.form.editors["on"].combo, "B")
    pick(user, drawer.form.editors["how"].combo, "Dragged")
    pick(user, drawer.form.editors["with_"].adder, "C")
    drawer.form.editors["hidden"].box.click()
    a, b, c = user.controller.party.carriers
    assert (a.needs.given(), a.how, a.bearer_ids, a.hidden) == ({"food": 2, "water": 1}, "dragged", (b.id, c.id), True)
    user.fill(drawer.form, "needs.food", "")
    assert user.controller.carrier.needs is None


def test_markup_in_a_name_stays_text_in_undos_tooltip(open_window):
    user = open_window(party({"rig": [item("<img src=x>")]}))
    user.click(user.item("<img src=x>"))
    user.press("Del")
    user.window.menuBar().actions()[1].menu().aboutToShow.emit()
    tip = user.window.toolbar.buttons["undo"].toolTip()
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == "Undo Remove <img src=x>"


def test_the_drawer_does_not_cover_the_row_that_it_is_about(open_window):
    user = open_window(party({"rig": [item(f"Thing {at}") for at in range(20)]}))
    card, point = user.row(user.card("Rig"), "Thing 19")
    user.click((card, point))
    user.window.commands["details"].trigger()
    user.settle()
    assert card.viewport().visibleRegion().contains(point)
