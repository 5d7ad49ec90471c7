import re
from itertools import count

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog

from app.npcs import library, role, templates
from app.session.controller import Controller
from app.storage import party_file
from tests.builders import anonymous, item, party
from ui.npcs import rolling
from ui.npcs.dialog import NpcDialog
from ui.npcs.role_editor import RoleEditor
from ui.npcs.roles import export_role, save_as_role
from ui.widgets import plain

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def controller(qapp):
    return Controller(party({"name": "Brenna", "rig": [item("<b>Idol</b>", weight="1/3")]}))


@pytest.fixture
def dialog(qtbot, controller):
    widget = NpcDialog(controller)
    qtbot.addWidget(widget)
    widget.show()
    return widget


@pytest.fixture
def answers(monkeypatch):
    """What the user answers to each question; warnings are added to it."""
    given = []
    monkeypatch.setattr(plain, "ask", lambda *_, **__: given.pop(0))
    monkeypatch.setattr(plain, "warn", lambda _, text, detail="": given.append(detail))
    return given


def same(before, after):
    return [old == new for old, new in zip(before, after, strict=True)]


def test_the_preview_is_added_as_one_undo_step_and_a_named_group(qtbot, dialog, controller):
    before, shown = controller.party, [npc.carriers[0] for npc in dialog.band.npcs]
    qtbot.mouseClick(dialog.add_button, LEFT)
    assert anonymous(controller.party.carriers[1:]) == anonymous(
        [carrier.evolve(group="Bandits", hidden=True) for carrier in shown]
    )
    assert controller.carrier.name == shown[0].name
    again = NpcDialog(controller)
    qtbot.addWidget(again)
    assert again.band.group.placeholderText() == "Bandits 2"
    controller.stack.undo()
    assert controller.party is before


def test_the_dialog_and_the_command_agree_on_a_seed(dialog, controller, haversack, tmp_path):
    dialog.band.seed.setText("owl")
    dialog.band.number.setValue(3)
    dialog.accept()
    haversack("npc", "bandit", "--seed", "owl", "--count", 3, "-o", tmp_path / "out")
    written = [one.evolve(hidden=True) for one in party_file.load(tmp_path / "out").carriers]
    assert anonymous(controller.party.carriers[1:]) == anonymous(written)


def test_reroll_one_leaves_the_others(qtbot, dialog):
    page, before = dialog.band, dialog.band.npcs
    page.list.setCurrentRow(2)
    qtbot.mouseClick(page.reroll_one, LEFT)
    assert same(before, page.npcs) == [True, True, False, True, True]
    assert page.title.text().startswith(page.npcs[2].carriers[0].name)


def test_those_ticked_by_mouse_or_key_are_kept(qtbot, dialog):
    page, before = dialog.band, dialog.band.npcs
    row = page.list.visualItemRect(page.list.item(1))
    qtbot.mouseClick(page.list.viewport(), LEFT, pos=QPoint(row.left() + 9, row.center().y()))
    page.list.setCurrentRow(2)
    qtbot.keyClick(page.list, Qt.Key.Key_Space)
    assert page.list.kept() == {1, 2}
    qtbot.mouseClick(page.reroll_rest, LEFT)
    assert same(before, page.npcs) == [False, True, True, False, False]
    page.load_roles("mage")
    assert [npc.carriers[0].notes for npc in page.npcs] == ["Mage", "Bandit", "Bandit", "Mage", "Mage"]


@pytest.mark.parametrize(
    ("budget", "words"), [("1", "the budget is 1"), ("<b>", "Budget each: “<b>” is not an amount")]
)
def test_terms_that_cannot_be_met_say_why_and_add_nothing(qtbot, dialog, controller, budget, words):
    page = dialog.band
    qtbot.keyClicks(page.budget, budget)
    qtbot.keyClick(page.budget, Qt.Key.Key_Return)
    assert words in page.problem.text()
    assert (dialog.isVisible(), dialog.add_button.isEnabled(), controller.stack.count()) == (True, False, 0)
    page.budget.clear()
    qtbot.waitUntil(dialog.add_button.isEnabled)
    assert page.problem.isHidden()


def test_the_views_models_hold_up_and_every_role_draws(qtmodeltester, dialog):
    page = dialog.band
    for number in range(page.role.count()):
        page.role.setCurrentIndex(number)
        assert page.list.count() == 5
        assert page.gear.rows.item(0).hasChildren()
        assert not page.list.grab().isNull()
    qtmodeltester.check(page.list.model())
    qtmodeltester.check(page.gear.model())


def test_a_hoard_lands_in_a_stash(qtbot, dialog, controller):
    dialog.tabs.setCurrentWidget(dialog.hoard)
    dialog.hoard.value.setText("1200")
    dialog.hoard.name.setText("Barrow")
    qtbot.mouseClick(dialog.add_button, LEFT)
    stash = controller.carrier
    assert (stash.name, stash.kind, stash.value, controller.stack.count()) == ("Barrow", "stash", 1200, 1)
    assert stash.hidden


def test_a_hoard_takes_magic_items_by_rarity_and_the_preview_tells_their_truth(dialog, controller):
    dialog.tabs.setCurrentWidget(dialog.hoard)
    dialog.hoard.seed.setText("1")
    dialog.hoard.magic.setValue(3)
    dialog.hoard.rarity.setCurrentText("Very rare")
    dialog.accept()
    secrets = [one.secret for one in controller.carrier.rig if one.secret]
    assert [secret.notes[:9] for secret in secrets] == ["Very rare"] * 3
    flags = Qt.MatchFlag.MatchRecursive | Qt.MatchFlag.MatchStartsWith
    assert all(dialog.hoard.gear.rows.findItems(f"Truly {secret.name}", flags) for secret in secrets)


def test_an_encounter_is_typed_added_hidden_as_one_group_and_kept_as_a_template(qtbot, dialog, controller, monkeypatch):
    page = dialog.encounter
    dialog.tabs.setCurrentWidget(page)
    assert (page.template.currentText(), page.template.count(), len(page.npcs)) == ("Bandit camp", 10, 12)
    qtbot.keyClicks(page.members, "2 gaurds")
    qtbot.keyClick(page.members, Qt.Key.Key_Return)
    assert ("did you mean “guard”" in page.problem.text(), dialog.isVisible()) == (True, True)
    page.members.setPlainText("2 guards")
    page.choices.aboutToShow.emit()
    next(one for one in page.choices.actions()[1].menu().actions() if one.text() == "Laden cart").trigger()
    qtbot.keyClicks(page.members, "2")
    monkeypatch.setattr(plain, "ask_text", lambda *_: "Toll <b>gate")
    qtbot.mouseClick(page.save, LEFT)
    assert templates.listing()["toll-b-gate"].template.members == "2 guards, 2 laden cart"
    qtbot.keyClick(page.members, Qt.Key.Key_Return)
    added = controller.party.carriers[1:]
    assert [one.kind for one in added] == ["character"] * 2 + ["vehicle", "animal"] * 2
    assert ({(one.group, one.hidden) for one in added}, controller.stack.count()) == ({("Toll <b>gate", True)}, 1)


def test_a_ticked_member_is_kept_when_others_are_put_before_it(dialog):
    page = dialog.encounter
    dialog.tabs.setCurrentWidget(page)
    captain = page.npcs[8]
    page.list.item(8).setCheckState(Qt.CheckState.Checked)
    page.members.setPlainText("a mage, a captain")
    page.reroll_rest.click()
    assert (page.npcs[1], page.list.kept()) == (captain, {1})


def test_a_role_is_made_in_the_form_with_a_live_sample(qtbot, controller):
    editor = RoleEditor(controller, library.template(controller.catalogue), None)
    qtbot.addWidget(editor)
    form = editor.form
    form.words["name"].selectAll()
    qtbot.keyClicks(form.words["name"], "Smuggler")
    form.lists["essentials"].setPlainText("scimitar\n3 torchs of doom")
    qtbot.waitUntil(lambda: "Always has: “3 torchs of doom”: not in the catalogue" in editor.status.text())
    editor.tabs.setCurrentIndex(1)
    editor.tabs.setCurrentIndex(0)
    assert ("doom" in form.lists["essentials"].toPlainText(), editor.save_button.isEnabled()) == (True, False)
    form.lists["essentials"].setPlainText("scimitar\n3 torches")
    qtbot.keyClicks(form.animal, "mule")
    form.tables.aboutToShow.emit()
    next(one for one in form.tables.actions() if one.text() == "keys").trigger()
    qtbot.waitUntil(lambda: bool(editor.sample.rows.findItems("Torch ×3", Qt.MatchFlag.MatchRecursive)))
    editor.accept()
    saved = library.named("smuggler", controller.catalogue).role
    assert saved.extras[-1].table.name == "keys"
    assert ([line.item[0].name for line in saved.essentials], saved.animals[0].use[0].name) == (
        ["Scimitar", "Torch"],
        "Mule",
    )


@pytest.mark.parametrize("key", ["knight", "merchant", "laden-wagon", "camp", "goblin", "hunter"])
def test_the_form_keeps_all_that_was_not_edited(qtbot, controller, key):
    text = library.text(key, controller.party.setting)
    editor = RoleEditor(controller, text, key)
    qtbot.addWidget(editor)
    qtbot.keyClicks(editor.form.words["about"], "So: ")
    before = role.parse(text, controller.catalogue)
    assert anonymous(editor.check()) == anonymous(before.evolve(about=f"So: {before.about}"))


def test_a_saved_or_exported_role_carries_no_note_or_secret_of_the_gm(qtbot, monkeypatch, tmp_path):
    ring = item("Ring", gm_notes="PRIVATE", secret={"name": "PRIVATE", "value": 77777, "notes": "PRIVATE"})
    gear = {"worn": [ring, item("Bag", "bag", gm_notes="PRIVATE", contents=[ring])], "gm_notes": "PRIVATE"}
    controller, out = Controller(party(gear)), tmp_path / "out.toml"
    monkeypatch.setattr(plain, "ask_text", lambda *_: "Saved")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(out), ""))
    save_as_role(controller, None)
    assert not re.search("PRIVATE|77777", library.own_path("saved").read_text())
    written = "{ item = { name = 'Ring', gm_notes = 'PRIVATE', secret = { value = 77777 } } }"
    text = f"name = 'A'\nextras = [{written}]\n[[animals]]\nuse = 'Mule'\ncargo = [{{ one_of = [{written}] }}]"
    library.save("written", text, controller.catalogue)
    for key in ("saved", "written"):
        export_role(controller, None, key)
        assert "Ring" in out.read_text()
        assert not re.search("PRIVATE|77777", out.read_text())
        assert library.load(out, controller.catalogue).name


def test_the_editor_checks_as_you_type_and_saves_a_copy_of_our_role(qtbot, controller):
    original = library.read_text(library.SHIPPED / "guard.toml")
    editor = RoleEditor(controller, original, "guard")
    qtbot.addWidget(editor)
    editor.text.setPlainText(original.replace('"Pouch"', '"Puoch"'))
    qtbot.waitUntil(lambda: "Puoch" in editor.status.text())
    assert not editor.save_button.isEnabled()
    editor.text.setPlainText(original.replace('"Pouch"', '"Purse"'))
    editor.accept()
    assert '"Purse"' in library.own_path("guard").read_text()
    assert library.read_text(library.SHIPPED / "guard.toml") == original


def test_a_renamed_role_is_a_new_one_and_replaces_another_only_if_asked(qtbot, controller, answers):
    editor = RoleEditor(controller, "name = 'Guard'", "guard")
    qtbot.addWidget(editor)
    editor.text.setPlainText("name = 'Bandit'")
    answers.append(None)
    editor.accept()
    assert not library.own_folder().exists()
    editor.text.setPlainText("name = 'Town guard'")
    editor.accept()
    assert [path.name for path in library.own_folder().iterdir()] == ["town-guard.toml"]


def test_a_broken_role_is_listed_with_its_mistake(dialog):
    library.own_folder().mkdir(parents=True)
    (library.own_folder() / "bad.toml").write_text("name = 3")
    dialog.band.load_roles("bad")
    assert "bad.toml: name: should be text" in dialog.band.problem.text()
    assert not dialog.add_button.isEnabled()


def test_roles_are_imported_exported_and_removed(dialog, monkeypatch, answers, tmp_path):
    good, bad, copy = (tmp_path / f"{name}.toml" for name in ("good", "bad", "copy"))
    good.write_text("# Mine\nname = 'Pirate'\nessentials = ['Scimitar']\n")
    bad.write_text("name = 'Bad'\nessentials = ['Blaster']")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(good), str(bad)], ""))
    dialog.band.import_roles.trigger()
    assert dialog.band.role.currentText() == "Pirate (yours)"
    assert "Blaster" in answers.pop()

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(copy), ""))
    dialog.band.export_role.trigger()
    assert copy.read_bytes() == good.read_bytes()
    answers.append("Remove")
    dialog.band.remove_role.trigger()
    assert "pirate" not in library.paths()


def test_the_current_carrier_is_saved_as_a_role(controller, dialog, monkeypatch):
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Idol thief", True))
    save_as_role(controller, None)
    dialog.band.load_roles("idol-thief")
    assert anonymous(dialog.band.npcs[0].carriers[0].rig) == anonymous(controller.carrier.rig)
    assert dialog.band.gear.rows.item(0).child(0).text() == "<b>Idol</b>"


def test_a_long_batch_comes_a_few_at_a_time(dialog, qtbot, monkeypatch):
    monkeypatch.setattr(rolling, "_AT_ONCE", 1)
    monkeypatch.setattr(rolling, "monotonic", count().__next__)
    dialog.band.refresh()
    assert (dialog.band.hint.text(), dialog.add_button.isEnabled()) == ("Rolling 2 of 5…", False)
    qtbot.waitUntil(dialog.add_button.isEnabled)
    assert dialog.band.list.count() == 5
