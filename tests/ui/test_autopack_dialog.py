from threading import Event

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QWidget

from app.session.controller import Controller
from models.edits import moves
from tests.builders import item, named, party
from ui.autopack.dialog import AutopackDialog, open_autopack
from ui.autopack.form import BALANCE, HAUL, LIGHTEN
from ui.autopack.tables import PIN, TICK

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def controller():
    weak = {"name": "<b>Ann", "stats": {"srd5": {"capacity": 10}}, "rig": [item("Rock", weight=12, value=1)]}
    vault = {"kind": "stash", "rig": [item("Cup", weight=9, value=5), item("Altar", weight=900, value=50)]}
    return Controller(party(weak, {}, vault, ruleset="srd5"))


@pytest.fixture
def window(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    return widget


@pytest.fixture
def slow(monkeypatch):
    """Makes a balance last until it is cancelled, and gives an event that says that it was."""
    stopped = Event()

    def balance(*_, group, wishes, watch):
        for _ in range(2000):
            if watch.cancelled:
                stopped.set()
                watch.check()
            stopped.wait(0.005)

    monkeypatch.setattr("app.autopack.balance", balance)
    return stopped


def planned(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.status.jobs, timeout=20_000)
    return dialog


def cells(model):
    return [line.cells for line in model.lines]


def test_accepting_is_one_undo_step(qtbot, controller, window):
    before = controller.party
    dialog = planned(qtbot, open_autopack(controller, window))
    assert not dialog.isModal() and open_autopack(controller, window) is dialog
    assert cells(dialog.proposal.moves) == [("Rock", "<b>Ann › Carried", "B › Carried", "")]
    assert "12 → 0 of 10 lb" in cells(dialog.proposal.loads)[0][0]
    assert controller.party is before
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert named(controller.party, "Rock").spot.carrier == before.carriers[1].id
    assert controller.stack.count() == 1
    controller.stack.undo()
    assert controller.party is before


def test_each_question_shows_its_plan(qtbot, qtmodeltester, controller, window):
    dialog = open_autopack(controller, window)
    dialog.form.kinds.button(HAUL).click()
    proposal = planned(qtbot, dialog).proposal
    assert dialog.status.headline.text() == "Takes 5 gp of 55 gp, in 2 moves"
    assert cells(proposal.left) == [("Altar", "900 lb", "50 gp")]
    for model in (proposal.moves, proposal.left, proposal.loads):
        qtmodeltester.check(model)
    controller.prefer_metric(True)
    assert cells(proposal.left)[0][1] == "408.23 kg"
    assert not dialog.grab().isNull()
    dialog.form.kinds.button(LIGHTEN).click()
    assert planned(qtbot, dialog).status.headline.text() == "Leaves 1 gp behind, in 1 move"
    dialog.form.level.setCurrentIndex(3)
    assert planned(qtbot, dialog).status.headline.text() == "Nothing needs to move"
    assert not dialog.accept_button.isEnabled()


def test_a_stale_plan_is_refused_until_it_is_made_again(qtbot, controller, window):
    dialog = planned(qtbot, open_autopack(controller, window))
    controller.apply("Remove", moves.remove(controller.party, [named(controller.party, "Cup").item.id]))
    assert not dialog.accept_button.isEnabled()
    with qtbot.waitSignal(controller.announced) as said:
        dialog.accept()
    assert said.args[1] and controller.stack.count() == 1
    qtbot.mouseClick(dialog.status.again, LEFT)
    qtbot.mouseClick(planned(qtbot, dialog).accept_button, LEFT)
    assert controller.stack.count() == 2 and len(controller.party.carriers[2].rig) == 1


def test_what_is_in_the_way_is_shown(qtbot, window):
    controller = Controller(party({"stats": {"srd5": {"capacity": 2}}, "hands": [item(weight=20)]}, ruleset="srd5"))
    dialog = open_autopack(controller, window)
    dialog.form.kinds.button(LIGHTEN).click()
    assert "18 lb too much" in planned(qtbot, dialog).proposal.obstacles.text()
    dialog.form.kinds.button(HAUL).click()
    assert "no stash" in dialog.status.detail.text() and not dialog.proposal.obstacles.isVisible()


def test_a_move_is_unticked_or_its_row_pinned_and_the_rest_planned_again(qtbot, window):
    weak = {"stats": {"srd5": {"capacity": 10}}, "rig": [item("Rock", weight=12)]}
    controller = Controller(party(weak, {"kind": "animal"}, {}, ruleset="srd5"))
    dialog = planned(qtbot, open_autopack(controller, window))
    view, model = dialog.proposal.move_view, dialog.proposal.moves

    def click(row, column):
        box = view.visualRect(model.index(row, column))
        qtbot.mouseClick(view.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
        planned(qtbot, dialog)
        ticks = (model.index(at, TICK).data(Qt.ItemDataRole.CheckStateRole) for at in range(model.rowCount()))
        return [(line[2], tick == Qt.CheckState.Checked) for line, tick in zip(cells(model), ticks, strict=True)]

    assert click(0, TICK) == [("B › Carried", False), ("C › Carried", True)]
    assert click(0, TICK) == [("B › Carried", True)]
    assert click(0, PIN) == [("B › Carried", False)]
    qtbot.mouseClick(dialog.accept_button, LEFT)
    assert controller.party.carriers[0].rig[0].pinned and controller.stack.count() == 1


def test_personal_gear_is_offered_and_all_fits_a_small_screen(qtbot, window):
    weak = {"stats": {"srd5": {"capacity": 2}}, "rig": [item("Maul", "weapon_2h", weight=10)]}
    others = [{"group": "Bandits"}, {"kind": "vehicle"}, {"kind": "stash", "rig": [item(weight=10**5)]}]
    dialog = open_autopack(Controller(party(*[weak] * 6, *others, ruleset="srd5")), window)
    dialog.form.kinds.button(HAUL).click()
    assert not planned(qtbot, dialog).plan.met
    dialog.resize(960, 500)
    qtbot.waitUntil(lambda: dialog.proposal.move_view.height() > 100)
    assert (dialog.width(), dialog.height()) == (960, 500)
    assert "Nobody pulls" in dialog.proposal.notes.text() and dialog.self_propelled.isVisible()
    dialog.self_propelled.click()
    assert planned(qtbot, dialog).plan.all_gear == "meets"
    assert "Maul (personal gear)" in dialog.proposal.obstacles.text()
    assert dialog.proposal.notes.text().endswith("tick “Personal gear may be handed over or left”.")
    dialog.all_gear.click()
    assert planned(qtbot, dialog).plan.met and "tick" not in dialog.proposal.notes.text()


def test_cancel_stops_the_search(qtbot, controller, window, slow):
    dialog = open_autopack(controller, window)
    assert dialog.status.progress.isVisible()
    qtbot.mouseClick(dialog.status.again, LEFT)
    assert slow.wait(5)
    assert dialog.status.headline.text() == "Cancelled" and not dialog.accept_button.isEnabled()


@pytest.mark.parametrize("whole_window", [False, True])
def test_closing_in_the_middle_stops_the_search(qapp, controller, slow, whole_window):
    window = QWidget()
    dialog = open_autopack(controller, window)
    [job] = dialog.status.jobs
    window.deleteLater() if whole_window else dialog.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert slow.wait(5)
    job.thread.join()
    controller.prefer_metric(True)
    assert job.plan is None and job.error is None and not controller.stack.count()


def test_whom_no_move_can_help_is_lightened_in_one_click(qtbot, window):
    laden = {"name": "Pip & Co", "rig": [item("Rock", weight=40, value=1)]}
    dialog = planned(qtbot, open_autopack(Controller(party({"rig": [item(weight=34)]}, laden)), window))
    assert dialog.status.headline.text() == "No move would help"
    assert dialog.proposal.notes.text().startswith("Pip & Co still has too much (1 degree)")
    qtbot.mouseClick(dialog.proposal.lighten, LEFT)
    assert planned(qtbot, dialog).status.headline.text() == "Leaves 1 gp behind, in 1 move"
    assert dialog.form.subject.currentText() == "Pip & Co" and not dialog.proposal.lighten.isVisible()


def test_a_plan_says_that_it_leaves_the_last_of_a_supply(qtbot, window):
    rig = [item("Rations", weight=2, provides={"food": 1}), item("Idol", weight=34, value=500, pinned=True)]
    dialog = open_autopack(Controller(party({"rig": rig})), window)
    dialog.form.kinds.button(LIGHTEN).click()
    assert planned(qtbot, dialog).status.detail.text().startswith("They would have no food left. ")


@pytest.mark.parametrize(
    ("others", "kind"),
    [
        ([], LIGHTEN),
        ([{"group": "Bandits"}, {"kind": "stash"}], LIGHTEN),
        ([{"rig": [item(weight=34)]}], LIGHTEN),
        ([{"rig": [item(weight=22)]}] * 2, BALANCE),
    ],
    ids=["alone", "among foes", "the other is full", "two have some room"],
)
def test_the_link_in_why_opens_on_the_question_that_helps(qtbot, open_window, others, kind):
    user = open_window(party({"rig": [item(f"Brick {at}", weight=2, value=1) for at in range(27)]}, *others))
    user.click(user.row(user.window.load.why, "Let Auto-pack"))
    dialog = planned(qtbot, user.window.findChild(AutopackDialog))
    assert dialog.form.kinds.checkedId() == kind
    dialog.accept()
    assert user.controller.verdict.level == 0


def test_lighten_names_worn_armor_and_the_box_that_lets_it_go(qtbot, window):
    worn, rig = [item("Plate", "armor_heavy", weight=40, value=90)], [item("Rock", weight=20, quantity=2, value=1)]
    controller = Controller(before := party({"worn": worn, "rig": rig}))
    dialog = planned(qtbot, open_autopack(controller, window))
    assert not dialog.armor.isVisible()
    dialog.form.kinds.button(LIGHTEN).click()
    dialog.form.level.setCurrentIndex(0)
    assert planned(qtbot, dialog).proposal.obstacles.text().endswith("because of Plate (worn)")
    assert dialog.proposal.notes.text().endswith("tick “Worn armor may be left”.") and dialog.armor.isVisible()
    dialog.armor.click()
    assert planned(qtbot, dialog).status.headline.text() == "Leaves 91 gp behind, in 2 moves"
    dialog.proposal.moves.toggle(0, TICK)
    assert planned(qtbot, dialog).plan.party.carriers[0].worn and not dialog.plan.met
    dialog.proposal.moves.toggle(0, TICK)
    planned(qtbot, dialog).accept()
    assert [one.title for one in controller.carrier.dropped] == ["Plate", "Rock"] and controller.verdict.level == 0
    controller.stack.undo()
    assert controller.party is before


def test_armor_stays_on_where_less_will_do(qtbot, window):
    laden = {"worn": [item("Plate", "armor_heavy", weight=30)], "rig": [item("Rock", weight=20, value=500)]}
    dialog = open_autopack(Controller(party(laden)), window)
    dialog.armor.setChecked(True)
    dialog.form.kinds.button(LIGHTEN).click()
    assert [one.name for one in planned(qtbot, dialog).plan.left] == ["Rock"]
