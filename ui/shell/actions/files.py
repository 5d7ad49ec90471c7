"""New, Open, Save and recovery, with the questions that keep work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from app.session import recovery
from app.session.controller import Controller
from app.session.document import Document, Origin, sample_party
from app.storage import files, party_file
from app.storage.preferences import Preferences
from models.errors import BadInput
from models.party import Party
from rulesets.checking import unknown_rulesets
from ui.shell.actions.copies import CopyActions
from ui.widgets import choosing, plain
from ui.widgets.row_editor import finish_typing

_KIND = "Haversack parties"


class FileActions:
    def __init__(
        self,
        controller: Controller,
        document: Document,
        preferences: Preferences,
        window: QWidget,
        open_another: Callable[[], "FileActions"],
    ) -> None:
        self._open_another = open_another
        self._controller, self._document, self._preferences, self._window = controller, document, preferences, window
        self.recovery = recovery.Recovery(controller, document)
        self.copies = CopyActions(controller, document, window)
        if preferences.recent:
            choosing.remember(Path(preferences.recent[0]))

    def may_leave(self) -> bool:
        """Whether the current party is saved, or the user lets it go."""
        finish_typing()
        if not self._controller.unsaved:
            return True
        answer = plain.ask(self._window, f"Save the changes to {self._document.title}?", "Save", "Discard")
        return self.save() if answer == "Save" else answer == "Discard"

    def new(self) -> None:
        from app.session import starting
        from ui.starting.dialog import ask_party

        if self.may_leave() and (party := ask_party(self._controller, self._window)):
            self._document.start(party)
            # What was typed on the sheet is worth a question before it is lost.
            self._controller.mark_saved(starting.is_blank(party))
            if names := ", ".join(one.name for one in party.carriers if one.dropped):
                self._controller.say(f"To keep the load down, part of a kit lies on the Ground: see {names}")

    def open_sample(self) -> None:
        if self.may_leave():
            self._document.start(sample_party())

    def choose_and_open(self) -> None:
        if path := choosing.to_open(self._window, "Open", f"{_KIND} (*{party_file.SUFFIX})"):
            self.open(path)

    def open(self, path: Path, *, dropped: bool = False) -> None:
        """A players' copy of the open party is merged if it was dropped, and otherwise if the GM says so."""
        try:
            origin, party = Origin.of(path), party_file.load(path)
            if self.copies.offer_merge(party, path, ask=not dropped) or not self.may_leave():
                return
            if Origin.of(path) != origin:
                # The party that was just left has been saved there.
                origin, party = Origin.of(path), party_file.load(path)
        except BadInput as error:
            plain.warn(self._window, "This party could not be opened. The file has not been touched.", str(error))
        else:
            self._document.start(party, origin)
            self.opened(path)

    def opened(self, path: Path) -> None:
        self._preferences.remember(path.absolute())
        if note := unknown_rulesets(self._controller.party):
            self._controller.say(note)

    def fill_recent(self, menu: QMenu) -> None:
        for name in self._preferences.recent:
            action = menu.addAction(plain.menu_text(files.readable(Path(name).name)), partial(self.open, Path(name)))
            action.setToolTip(plain.tooltip(files.readable(name)))
        menu.addSeparator()
        menu.addAction("The sample party", self.open_sample)

    def save(self) -> bool:
        origin = self._document.origin
        if origin is None:
            return self.save_as()
        if self._document.changed_on_disk():
            question = f"{origin.path.name} has changed on disk since you opened it."
            answer = plain.ask(
                self._window, question, "Save As…", "Overwrite", detail="Overwriting keeps it as a backup."
            )
            if answer != "Overwrite":
                return answer is not None and self.save_as()
        return self._write(origin.path)

    def save_as(self) -> bool:
        origin = self._document.origin
        name = choosing.remember(origin.path).stem if origin else self._document.suggested_name
        path = choosing.to_save(self._window, "Save As", name, {party_file.SUFFIX: _KIND})
        return path is not None and self._write(path)

    def _write(self, path: Path) -> bool:
        try:
            self._document.save(path)
        except BadInput as error:
            plain.warn(self._window, "The party was not saved. Any earlier file is as it was.", str(error))
            return False
        self.recovery.discard()
        self._preferences.remember(path.absolute())
        self._controller.say(f"Saved as {files.readable(path.name)}")
        return True

    def offer_recovery(self) -> None:
        """Offers what a crash left behind. Whatever is not taken or discarded is offered again next time."""
        taken = False
        for copy in recovery.orphans():
            try:
                party = party_file.load(copy.path)
            except BadInput as error:
                files.set_aside(copy.path)
                plain.warn(self._window, "A recovery copy is damaged, and was set aside.", str(error))
                copy.discard()
                continue
            origin = copy.origin()
            name = party.name or (origin.path.name if origin else "an untitled party")
            answer = plain.ask(self._window, f"Haversack stopped with unsaved changes to {name}.", "Recover", "Discard")
            if answer == "Discard":
                copy.discard()
            elif answer == "Recover":
                # Each has a window of its own.
                taker = self._open_another() if taken or self._controller.unsaved else self
                taken = True
                if taker.recover(party, origin):
                    copy.discard()

    def recover(self, party: Party, origin: Origin | None) -> bool:
        """Whether this window now has a recovery copy of its own."""
        self._document.start(party, origin)
        self._controller.mark_saved(False)
        return self.recovery.flush()
