"""The import dialog: a preview, the means to correct it, and one undo step into a carrier or the catalogue."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from app.imports import landing, own_catalogue
from app.imports.imported import PARTY, Imported
from app.imports.source import SUFFIXES, Source
from app.library.catalogue import Amendment, Catalogue, item_entries
from app.session.controller import Controller
from app.session.outcomes import Outcome
from models import progress
from models.edits.secrets import with_secrets_of
from models.errors import BadInput, Refused
from models.party import Party
from models.units import counted, listed
from rulesets.judge import Judge
from ui.importing.form import ReadingForm, combo, fill
from ui.importing.preview import Preview
from ui.importing.reader import Reader
from ui.style import icons, theme
from ui.widgets import choosing, fitting, plain
from ui.widgets.waiting import waiting

# Where the gear may go, beside a carrier that the party has, which is given by its id.
AS_NAMED, REPLACE, CHARACTER, STASH, CATALOGUE, EACH = range(6)
# Beyond this many rows, gear is more likely a price list or a hoard than one person's kit.
_MOST_ON_A_BODY = 60
# A source of more bytes than this is read off the window's thread; one of more rows is not judged ahead.
_READ_AT_ONCE, _JUDGED_AHEAD = 4000, 2000
_MODES = {"update": "Update their gear", "add": "Add to their gear", "replace": "Replace their gear"}


def open_import(
    controller: Controller, parent: QWidget | None, source: Path | str | None = None, into: int | None = None
) -> None:
    """`source` is a file, or pasted text; with None, it asks for a file."""
    if source is None:
        kinds = f"Tables, notes, characters and parties ({' '.join('*' + suffix for suffix in SUFFIXES)})"
        if (source := choosing.to_open(parent, "Import gear", kinds)) is None:
            return
    try:
        loaded = Source(source)
    except BadInput as error:
        plain.warn(parent, "Nothing was imported.", str(error))
        return
    dialog = ImportDialog(controller, loaded, parent, into)
    dialog.exec()
    dialog.deleteLater()


def _entries(imported: Imported) -> Amendment:
    if imported.entries:
        return own_catalogue.amendment(imported)
    last = {item.name.casefold(): item for item in imported.items}
    return item_entries(item.having(contents=()) for item in progress.each(last.values(), "Copying"))


def _catalogue_tally(imported: Imported, catalogue: Catalogue) -> str:
    names = {data["name"].casefold() for data in imported.entries.values()}
    names = names or {item.name.casefold() for item in imported.items}
    own = {one.name.casefold() for one in (catalogue.of_setting if catalogue.setting.has_library else catalogue.own)}
    return counted(len(names - own), "new item") + (f", {len(names & own):,} replaced" if names & own else "")


class ImportDialog(QDialog):
    def __init__(
        self, controller: Controller, source: Source, parent: QWidget | None = None, into: int | None = None
    ) -> None:
        super().__init__(parent)
        self._controller, self._source, self._into = controller, source, into
        # The destination that was last proposed; any other is the user's choice, and stays.
        self._usual: str | int | None = None
        # What was read, and that less the rows which are left out. None if there is nothing to import.
        self._whole: Imported | None = None
        self.imported: Imported | None = None
        self.reader = Reader(self)
        self.setWindowTitle(f"Import {source.name}")
        self.summary = plain.label(face=theme.typeface(1.15, bold=True), wrap=True)
        self.doubt = plain.label(wrap=True)
        self.doubt.hide()
        self.reading = ReadingForm(source)
        self._side = fitting.SidePane(self.reading, 280)
        self._side.hide()
        self.preview = Preview(controller.units, controller.ruleset)
        self.notices = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notices.setAccessibleName("Remarks on the source")
        self.notices.hide()
        self.destination = combo("Import into")
        self.destination.setMinimumContentsLength(14)
        self.mode = combo("What becomes of their gear")
        self.mode.setSizeAdjustPolicy(self.mode.SizeAdjustPolicy.AdjustToContents)
        self.mode.setToolTip(
            "Update changes the rows that they have and adds the others. Replace also removes the rest."
        )
        fill(self.mode, _MODES.items())
        self.mode.hide()
        self.outcome = plain.label(wrap=True)
        self.outcome.setMinimumWidth(1)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = self.buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out()
        self.import_button.setDefault(True)
        self.reading.changed.connect(self._read)
        self.destination.currentIndexChanged.connect(self._offer_modes)
        self.mode.activated.connect(self._foresee)
        self.reader.done.connect(self._show)
        self.reader.advanced.connect(self.summary.setText)
        self.finished.connect(self.reader.stop)
        self.preview.rows.ticked.connect(self._sum_up)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._read()
        self.destination.setFocus()
        fitting.fit(self, 960, 600)

    def _lay_out(self) -> None:
        results = QVBoxLayout()
        results.addWidget(self.preview, 1)
        results.addWidget(self.notices)
        middle = QHBoxLayout()
        middle.setSpacing(16)
        middle.addWidget(self._side)
        middle.addLayout(results, 1)
        into = plain.label("&Import into")
        into.setBuddy(self.destination)
        foot = QHBoxLayout()
        for widget in (into, self.destination, self.mode, self.outcome, self.buttons):
            foot.addWidget(widget, int(widget is self.outcome))
        page = QVBoxLayout(self)
        page.setContentsMargins(16, 14, 16, 14)
        page.setSpacing(10)
        page.addWidget(self.summary)
        page.addWidget(self.doubt)
        page.addLayout(middle, 1)
        page.addLayout(foot)

    def _read(self) -> None:
        controller, source = self._controller, self._source
        reading = partial(source.read, controller.catalogue, self.reading.choices, controller.units, controller.party)
        self.reader.start(reading, at_once=source.size <= _READ_AT_ONCE)
        if self.reader.is_busy:
            self.summary.setText("Reading…")
            self.import_button.setEnabled(False)

    def _show(self, result: Imported | BadInput) -> None:
        imported = result if isinstance(result, Imported) else None
        self._whole = imported if imported and not imported.why_empty else None
        self.summary.setText(imported.why_empty.capitalize() if imported else "This cannot be read")
        doubts, notices = (imported.doubts, imported.remarks()) if imported else ([], [str(result)])
        more = f" (and {len(doubts) - 1:,} more below)" if doubts[1:] else ""
        plain.tell(self.doubt, "".join(doubts[:1]) + more, theme.colors().heavy)
        self.doubt.setVisible(bool(doubts))
        notices = notices[bool(doubts) :]
        self.reading.present(imported)
        self._side.setVisible(self.reading.is_needed)
        self.preview.present(imported)
        self.notices.setPlainText("\n".join(notices))
        self.notices.setFixedHeight(min(len(notices) + 1, 5) * theme.body().metrics.lineSpacing() + 12)
        self.notices.setVisible(bool(notices))
        self.imported = self._whole
        self._offer_destinations()
        self._sum_up()

    def _sum_up(self) -> None:
        if self.reader.is_busy:
            return
        if self._whole:
            self.imported = landing.without(self._whole, self.preview.rows.left_out)
            gone = self._whole.party.row_count - self.imported.party.row_count
            self.summary.setText(self.imported.summary(self._controller.units) + f"; {gone:,} left out" * bool(gone))
        self._foresee()

    def _offer_destinations(self) -> None:
        box, imported, current = self.destination, self.imported, self._controller.carrier
        before = box.currentData()
        kept = before if box.count() and before != self._usual else self._into
        known = landing.namesakes(self._controller.party, imported) if imported else {}
        box.blockSignals(True)
        box.clear()
        if imported and imported.named:
            carriers = imported.party.carriers
            title = f"New: {carriers[0].name}" if len(carriers) == 1 else f"{len(carriers)} new carriers"
            box.addItem(icons.icon("users"), title, AS_NAMED)
            if known and len(carriers) > 1:
                box.addItem(icons.icon("users"), "Each updates their namesake", EACH)
            if imported.form == PARTY:
                box.addItem(icons.icon("replace"), "In place of this party", REPLACE)
        for carrier in self._controller.party.carriers:
            box.addItem(icons.icon(carrier.kind), carrier.name, carrier.id)
        box.insertSeparator(box.count())
        for key, icon, title in (
            (CHARACTER, "user-plus", "A new character"),
            (STASH, "stash", "A new stash"),
            (CATALOGUE, "book-open", "The catalogue"),
        ):
            box.addItem(icons.icon(icon), title, key)
        usual: str | int = STASH
        if imported and imported.entries:
            usual = CATALOGUE
        elif imported and (same := landing.namesake(self._controller.party, imported)):
            usual = same.id
        elif imported and imported.form != PARTY and known and len(known) == len(imported.party.carriers):
            usual = EACH
        elif imported and imported.named:
            usual = REPLACE if imported.form == PARTY and not self._controller.party.row_count else AS_NAMED
        elif current and (not imported or imported.party.row_count <= _MOST_ON_A_BODY):
            usual = current.id
        box.setCurrentIndex(box.findData(usual if kept is None or box.findData(kept) < 0 else kept))
        box.blockSignals(False)
        self._usual = usual
        if box.currentData() != before:
            self._offer_modes()

    def _offer_modes(self) -> None:
        """A character's own sheet updates them; anything else is more gear."""
        party = self._controller.party
        carrier = party.by_id.get(self.destination.currentData())
        same = self.imported and landing.namesake(party, self.imported)
        self.mode.setVisible(bool(carrier and carrier.index))
        self.mode.setCurrentIndex(self.mode.findData("update" if carrier and carrier is same else "add"))
        self._foresee()

    def _result(self, imported: Imported) -> tuple[Party, str | None]:
        """The party after the import, and the carrier to show."""
        party, key = self._controller.party, self.destination.currentData()
        if isinstance(key, str):
            return landing.give(party, imported, key, self.mode.currentData()), key
        if key == EACH:
            return landing.update_each(party, imported), None
        new = imported.party
        if key in (CHARACTER, STASH):
            new = landing.as_one(
                new,
                new.carriers[0].name if len(new.carriers) == 1 else self._source.name,
                "stash" if key == STASH else "character",
            )
        if key != REPLACE:
            return landing.join(party, new), None
        return new if imported.has_secrets else with_secrets_of(new, party), None

    def _foresee(self) -> None:
        """Says what importing would do, or why it cannot be done."""
        key, text, possible = self.destination.currentData(), "", self.imported is not None
        possible &= not self.reader.is_busy and not (self.imported and self.imported.why_empty)
        if self.imported and key == CATALOGUE:
            text = _catalogue_tally(self.imported, self._controller.catalogue)
        elif self.imported and self.imported.party.row_count <= _JUDGED_AHEAD:
            try:
                party, suits = landing.armored(self._controller.party, self._result(self.imported)[0], self.imported)
            except Refused as refusal:
                text, possible = str(refusal), False
            else:
                if key == EACH:
                    same = landing.namesakes(self._controller.party, self.imported).values()
                    text = "; ".join(f"{one.name}: {landing.tally(one, party.by_id[one.id])}" for one in same)
                elif isinstance(key, str):
                    text = Outcome(self._controller.judge[key], Judge(party)[key]).verdict_text
                    if self.mode.currentData() != "add":
                        text = f"{landing.tally(self._controller.party.by_id[key], party.by_id[key])}; {text}"
                if suits:
                    text = "; ".join(filter(None, [text, f"{listed([one.name for one in suits], 2)} will be worn"]))
        self.outcome.setText(text[:1].upper() + text[1:])
        self.outcome.setToolTip(plain.tooltip(text))
        self.import_button.setEnabled(possible)

    def accept(self) -> None:
        if self.imported is None or not self.import_button.isEnabled():
            return
        with waiting(self, "Import"):
            if self._land(self.imported):
                self._controller.say(f"Imported {self.imported.summary(self._controller.units)}")
                super().accept()

    def _land(self, imported: Imported) -> bool:
        step = f"Import {self._source.name}"
        if self.destination.currentData() == CATALOGUE:
            return bool(self._controller.change_catalogue(step, _entries(imported)))
        try:
            party, shown = self._result(imported)
            party, _ = landing.armored(self._controller.party, party, imported)
            return self._controller.apply(step, party, shown) is not None
        except Refused as refusal:
            self.outcome.setText(str(refusal))
            return False
