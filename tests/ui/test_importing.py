import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from app.exports.own_csv import to_csv
from app.imports.source import Source
from app.session.controller import Controller
from app.storage import party_file
from models.carrier import Carrier
from models.edits import roster
from models.units import KILOGRAMS_IN_A_POUND
from tests.builders import CASES, census, item, named, party
from tests.workbooks import xlsx
from ui.importing import dialog as importing
from ui.importing import preview as import_preview
from ui.widgets import plain

TABLE = "Item\tQty\tWeight\tHeft\nTorch\t7\t1\t2\n<b>Urn</b>\t1\theavy\t3\n"


@pytest.fixture
def controller(qapp):
    return Controller(party({"name": "Bo", "hands": [item("Sword")]}, {"name": "Cart", "kind": "vehicle"}))


@pytest.fixture
def show(qtbot, controller):
    def run(source):
        dialog = importing.ImportDialog(controller, Source(source))
        qtbot.addWidget(dialog)
        dialog.show()
        return dialog

    return run


def choose(box, key):
    box.setCurrentIndex(box.findData(key))
    box.activated.emit(box.currentIndex())


def test_preview_then_enter_imports_as_one_undo_step(show, controller, qtbot, qtmodeltester):
    before, dialog = controller.party, show(TABLE)
    model = dialog.preview.rows
    qtmodeltester.check(model)
    assert model.index(1, import_preview.WEIGHT).data() == "?" and "Row 3" in dialog.notices.toPlainText()
    assert dialog.summary.text().startswith("2 rows, 7 lb") and controller.party is before
    qtbot.keyClick(dialog.destination, Qt.Key.Key_Return)
    assert [one.title for one in controller.carrier.rig] == ["Torch ×7", "<b>Urn</b>"]
    assert controller.stack.count() == 1
    controller.stack.undo()
    assert controller.party is before


def test_correcting_the_columns_and_unit(show):
    dialog = show(TABLE)
    choose(dialog.reading.roles["weight"], 3)
    assert dialog.imported.weight == 17 and dialog.notices.toPlainText().endswith("Column not used: “Weight”")
    choose(dialog.reading.unit, "kg")
    assert dialog.imported.weight == 17 / KILOGRAMS_IN_A_POUND
    choose(dialog.reading.roles["notes"], 0)
    assert dialog.summary.text() == "No column of names was found" and not dialog.import_button.isEnabled()
    dialog.reading.header.setValue(0)
    assert len(dialog.imported.items) == 3


def test_choosing_a_sheet_and_a_new_stash(show, controller, tmp_path):
    path = tmp_path / "Hoard.xlsx"
    path.write_bytes(xlsx({"One": [["Item", "Wt"], ["Urn", 2]], "Two": [["Wt", "Item"], [5, "Idol"]]}))
    dialog = show(path)
    choose(dialog.destination, importing.STASH)
    choose(dialog.reading.sheet, "Two")
    dialog.accept()
    assert (controller.carrier.name, controller.carrier.kind, controller.carrier.rig[0].weight) == ("Hoard", "stash", 5)


def test_into_the_catalogue_and_back_out(show, controller):
    dialog = show("Whatsit, 3 lb")
    choose(dialog.destination, importing.CATALOGUE)
    dialog.accept()
    assert controller.catalogue.find("whatsits").items[0].weight == 3 and "Whatsit" not in census(controller.party)
    controller.stack.undo()
    assert controller.catalogue.find("whatsit") is None


def test_full_hands_and_missing_places_send_things_to_the_rig(show, controller):
    show("In hand: dagger\nWorn: helmet").accept()
    assert [named(controller.party, name).spot.place for name in ("Dagger", "Helmet")] == ["rig", "worn"]
    controller.select(controller.party.by_name["Cart"].id)
    show("Worn: helmet").accept()
    assert [one.name for one in controller.carrier.rig] == ["Helmet"]


def test_our_own_csv_joins_or_replaces_the_party(show, controller):
    other = party({"name": "Bo", "on": "Mule", "rig": [item("Urn")]}, {"name": "Mule"}, ruleset="age")
    text = to_csv(other).decode("utf-8-sig")
    show(text).accept()
    assert (
        controller.party.by_name["Bo 2"].on == controller.party.by_name["Mule"].id
        and controller.party.ruleset == "degrees"
    )
    dialog = show(text)
    choose(dialog.destination, importing.REPLACE)
    dialog.accept()
    assert controller.party.evolve(journal=other.journal) == other


def test_a_csv_in_place_of_its_party_erases_nothing_that_it_was_not_given(show, controller):
    controller.reset(whole := party_file.load(CASES / "format-2.haversack"))
    dialog = show(to_csv(whole).decode("utf-8-sig").replace('"ammunition",12', '"ammunition",9'))
    choose(dialog.destination, importing.REPLACE)
    dialog.accept()
    assert controller.party.by_name.keys() == whole.by_name.keys()
    assert controller.party.by_name["Spy"] == whole.by_name["Spy"]
    assert named(controller.party, "Arrow").item.quantity == 9
    assert controller.party.by_name["Zoë"].gm_notes == "GM-carrier"
    assert [named(controller.party, name).item for name in ("Idol", "Skin")] == [
        named(whole, name).item for name in ("Idol", "Skin")
    ]


def test_what_cannot_be_read_says_why(show, controller, monkeypatch, tmp_path):
    dialog = show('Item,Weight\n"Urn,2')
    assert "never closed" in dialog.notices.toPlainText() and not dialog.import_button.isEnabled()
    choose(dialog.reading.form, "list")
    assert dialog.import_button.isEnabled()
    warnings = []
    monkeypatch.setattr(plain, "warn", lambda _parent, _text, detail: warnings.append(detail))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "gone.csv"), ""))
    importing.open_import(controller, None)
    assert "gone.csv: cannot be read" in warnings[0] and not controller.stack.count()


def test_rows_and_tables_can_be_left_out(show, controller, qtbot):
    dialog = show(
        "## Gear\n- Sack\n  - Bell\n- Crowbar\n## Loot\n| Item | Weight |\n|-|-|\n| Urn | 2 |\n## Debts\n- a goose"
    )
    parts = dialog.reading.parts
    assert [parts.item(at).checkState() == Qt.CheckState.Checked for at in range(3)] == [True, True, False]
    dialog.preview.selectRow(0)
    qtbot.keyClick(dialog.preview, Qt.Key.Key_Space)
    assert dialog.summary.text() == "2 rows, 7 lb in all; 2 left out"
    parts.item(1).setCheckState(Qt.CheckState.Unchecked)
    dialog.accept()
    assert [one.name for one in controller.carrier.rig] == ["Crowbar"]


def test_the_encoding_is_shown_and_can_be_changed(show):
    dialog = show(CASES / "imports" / "cp1250.csv")
    assert dialog.reading.encoding.isVisible() and "1250" in dialog.reading.encoding.currentText()
    choose(dialog.reading.encoding, "utf-8")
    assert "not text in utf-8" in dialog.notices.toPlainText() and dialog.reading.encoding.isVisible()
    choose(dialog.reading.encoding, "cp1252")
    assert dialog.imported.items[0].name == "£uk d³ugi"


def test_a_total_that_differs_stands_under_the_summary(show):
    dialog = show("Item,Qty,Weight\nUrn,2,4\nTotal,,4")
    assert not dialog.doubt.isVisible()
    choose(dialog.reading.stacks, False)
    assert dialog.doubt.isVisible() and "says 4 lb, but its rows come to 8 lb" in dialog.doubt.text()


def test_a_large_source_is_read_off_the_windows_thread(show, qtbot):
    dialog = show("Item,Weight\n" + "Urn,1\n" * 3000)
    assert dialog.summary.text() == "Reading…" and not dialog.import_button.isEnabled()
    qtbot.waitUntil(dialog.import_button.isEnabled, timeout=30_000)
    choose(dialog.reading.unit, "kg")
    choose(dialog.reading.unit, "ton")
    assert not dialog.import_button.isEnabled()
    qtbot.waitUntil(dialog.import_button.isEnabled, timeout=30_000)
    assert dialog.imported.weight == 3000 * 2000


def test_a_characters_own_export_updates_them(show, controller):
    alone = controller.party.evolve(carriers=controller.party.carriers[:1])
    dialog = show(to_csv(alone).decode("utf-8-sig").replace('"gear",1', '"gear",2'))
    assert (dialog.destination.currentText(), dialog.mode.currentData()) == ("Bo", "update")
    assert dialog.outcome.text().startswith("1 changed")
    dialog.accept()
    assert [found.item.title for found in controller.party.by_name["Bo"].index.values()] == ["Sword ×2"]


def test_a_copy_of_a_catalogue_gives_its_entries(show, controller):
    entries = '{"name": "Whatsit", "weight": 0.5, "aliases": ["Thingy"]}, {"name": "Kit", "items": [{"use": "Torch"}]}'
    show(f'{{"format": 2, "entries": [{entries}]}}').accept()
    assert controller.catalogue.find("thingy").own and controller.catalogue.find("kit").items[0].name == "Torch"


def test_sizes_are_previewed_only_if_the_source_has_them(show):
    weighed, sized = show(TABLE), show("Item,Bulk\nUrn,2")
    assert weighed.preview.isColumnHidden(import_preview.SIZE)
    preview = sized.preview
    assert not preview.isColumnHidden(import_preview.SIZE)
    assert preview.rows.index(0, import_preview.SIZE).data() == "2 Bulk"


def test_a_changed_note_updates_each_character_in_it(show, controller):
    controller.apply("Add", roster.add(controller.party, [Carrier(name="Tobb")]))
    dialog = show("## Bo\n- ~~Sword~~\n- 2 torches\n\n## Tobb\n- Crowbar\n")
    assert dialog.outcome.text() == "Bo: 1 added, 1 removed; Tobb: 1 added"
    count = len(controller.party.carriers)
    dialog.accept()
    assert [[one.title for one in controller.party.by_name[name].rig] for name in ("Bo", "Tobb")] == [
        ["Torch ×2"],
        ["Crowbar"],
    ]
    assert len(controller.party.carriers) == count


def test_a_long_import_can_be_cancelled_before_it_lands(show, controller, cancel_soon):
    before, dialog = controller.party, show(TABLE)
    cancel_soon()
    dialog.import_button.click()
    assert controller.party is before and dialog.isVisible()
    dialog.import_button.click()
    assert len(controller.carrier.rig) == 2 and not dialog.isVisible()


@pytest.mark.parametrize(
    ("text", "to", "worn"),
    [
        ("chain mail\ntorch", "Bo", ["Chain mail"]),
        ("Item\tQty\nChain mail\t1\nTorch\t2", importing.CHARACTER, ["Chain mail"]),
        ("chain mail\ntorch", "Cart", []),
        ("chain mail\ntorch", importing.STASH, []),
        ("chain mail\nleather armor", "Bo", []),
        ("2 chain mail\ntorch", "Bo", []),
        ("chain mail\nWorn: helmet", "Bo", ["Helmet"]),
        ("Item\tQty\tWorn\nChain mail\t1\tno\nTorch\t2\tno", "Bo", []),
    ],
)
def test_a_lone_suit_of_armor_is_put_on_unless_the_source_says_what_is_worn(show, controller, text, to, worn):
    dialog = show(text)
    choose(dialog.destination, controller.party.by_name[to].id if isinstance(to, str) else to)
    assert ("Chain mail will be worn" in dialog.outcome.text()) == ("Chain mail" in worn)
    dialog.accept()
    assert [one.name for carrier in controller.party.carriers for one in carrier.worn] == worn


def test_an_imported_suit_does_not_displace_the_one_that_is_worn(show, controller):
    for text in ("leather armor\ntorch", "chain mail\ntorch"):
        show(text).accept()
    assert [one.name for one in controller.carrier.worn] == ["Leather armor"]
