"""The one owner of the current party: every edit, undo and preview passes through here."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from app.library import settings
from app.library.catalogue import Amendment
from app.session.bookkeeping import commit
from app.storage.own_catalogue import UserCatalogue
from models.carrier import Carrier
from models.changes import Diff
from models.errors import BadInput, Refused
from models.party import Party
from models.trade import Shop
from models.units import KILOGRAM
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.ledger import AnyRuleset, Verdict

# Each keeps the carriers that it changed, with their verdicts.
MOST_UNDO_STEPS = 500


class _Step(QUndoCommand):
    def __init__(self, text: str, redo: Callable[[], object], undo: Callable[[], object]) -> None:
        super().__init__(" ".join(text.split()))
        self._redo, self._undo = redo, undo

    def redo(self) -> None:
        self._redo()

    def undo(self) -> None:
        self._undo()


class Controller(QObject):
    # The party, the current carrier or the units have changed.
    changed = Signal()
    # `ghost` has changed.
    previewed = Signal()
    # Something to tell the user, and whether it is a refusal.
    announced = Signal(str, bool)
    # What could be done instead: a list of titles, each with what to call for it.
    offered = Signal(list)
    # The item with this id should be selected and brought into view.
    revealed = Signal(str)
    # These rows of the current carrier have just arrived, and should be selected.
    delivered = Signal(list)
    # The user's own catalogue entries have changed.
    catalogue_changed = Signal()
    # The party is about to be given another ruleset.
    switching = Signal()
    # What counts as the saved party has changed.
    saved = Signal()
    # The party is now another document's. `changed` follows.
    started = Signal(Party)

    def __init__(self, party: Party, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.stack = QUndoStack(self)
        self.stack.setUndoLimit(MOST_UNDO_STEPS)
        # For a party that names no unit of weight.
        self.metric = False
        # What a party with no name goes by on paper.
        self.file_name = ""
        self.units = registry.units(party)
        self.judge = Judge(party)
        self._saved: Party | None = party
        # The verdicts as they would be after the edit under the pointer.
        self.ghost: Judge | None = None
        self._current = party.carriers[0].id if party.carriers else ""
        self._beside = ""

    @property
    def party(self) -> Party:
        return self.judge.party

    @property
    def ruleset(self) -> AnyRuleset:
        return self.judge.ruleset

    @property
    def carrier(self) -> Carrier | None:
        """The one on the board."""
        return self.party.by_id.get(self._current)

    @property
    def beside(self) -> Carrier | None:
        """The one on the second board."""
        return self.party.by_id.get(self._beside)

    def is_shown(self, carrier_id: str) -> bool:
        return carrier_id in (self._current, self._beside)

    @property
    def verdict(self) -> Verdict | None:
        return self.judge[self._current] if self.carrier else None

    @cached_property
    def catalogue(self) -> UserCatalogue:
        catalogue = UserCatalogue()
        catalogue.set_setting(self.party.setting, self.ruleset)
        return catalogue

    def change_catalogue(self, text: str, changes: Amendment) -> bool:
        """Amends the setting's catalogue if it has one, else the user's, as one undo step.

        Undoing it spares whatever other windows have done to the user's meanwhile.
        """
        known = {entry.name.casefold() for entry in self.catalogue.of_setting}
        if self.party.setting.has_library and any(data or key in known for key, data in changes.items()):
            return self.apply(text, settings.amended(self.party, changes)) is not None
        if (before := self._amend(changes, None)) is None:
            return False
        self.push(text, lambda: self._amend(changes, before), lambda: self._amend(before, changes))
        return True

    def _amend(self, changes: Amendment, expected: Amendment | None) -> Amendment | None:
        try:
            before = self.catalogue.amend(changes, expected)
        except BadInput as error:
            self.refuse(str(error))
            return None
        self.catalogue_changed.emit()
        return before

    def refresh_catalogue(self) -> None:
        """Takes in what other windows have done to it."""
        try:
            if self.catalogue.reload():
                self.catalogue_changed.emit()
        except BadInput as error:
            if not self.catalogue.complaint:
                self.catalogue.complaint = str(error)
                self.refuse(str(error))

    def reset(self, party: Party) -> None:
        """Starts on another document."""
        self.stack.clear()
        self._saved, self._beside = party, ""
        self.started.emit(party)
        self._show(party, "")

    @property
    def unsaved(self) -> bool:
        """Undo and redo bring back the very same party, so no more than its identity need be compared."""
        return self.party is not self._saved

    def mark_saved(self, saved: bool = True) -> None:
        self._saved = self.party if saved else None
        self.saved.emit()

    def apply(
        self, text: str, party: Party, select: str | None = None, *, news: str = "", terms: Shop | None = None
    ) -> Diff | None:
        """Makes `party` current as one undo step named `text`, and gives what that did. None if the gate refuses it.

        A carrier that has just joined comes to the board, unless `select` names another. A deal gives its `terms`.
        """
        before, current = self.party, self._current
        try:
            party, change = commit(before, party, text, terms)
        except BadInput as refusal:
            self.refuse(str(refusal))
            return None
        if party != before:
            shown = select or next((carrier.id for carrier in change.joined), current)
            self.push(text, lambda: self._show(party, shown), lambda: self._show(before, current))
        if news:
            self.say(news)
        return change

    def push(self, text: str, redo: Callable[[], object], undo: Callable[[], object]) -> None:
        """Does `redo` now, as one undo step."""
        self.stack.push(_Step(text, redo, undo))

    def attempt(self, text: str, edit: Callable[[Party], Party]) -> bool:
        """Applies the edit, or says why it is refused. True unless it was."""
        try:
            party = edit(self.party)
        except (Refused, BadInput) as refusal:
            self.refuse(str(refusal))
            return False
        return self.apply(text, party) is not None

    def switch_ruleset(self, ruleset_id: str) -> None:
        self.switching.emit()
        self.apply("Switch ruleset", self.party.evolve(ruleset=ruleset_id))

    def say(self, text: str) -> None:
        self.announced.emit(text, False)

    def refuse(self, reason: str) -> None:
        self.announced.emit(reason, True)

    def preview(self, ghost: Judge | None) -> None:
        if ghost is not self.ghost:
            self.ghost = ghost
            self.previewed.emit()

    def ghost_of(self, verdict: Verdict) -> Verdict | None:
        """What the previewed edit makes of this verdict; None if it leaves it alone."""
        carrier_id = verdict.carrier.id
        ghost = self.ghost[carrier_id] if self.ghost and carrier_id in self.ghost.party.by_id else None
        return None if ghost is verdict else ghost

    def select(self, carrier_id: str) -> None:
        if carrier_id != self._current:
            self._turn_to(carrier_id)

    def show_beside(self, carrier_id: str | None) -> None:
        """Opens the second board on someone else, or closes it."""
        if carrier_id != self._current:
            self._beside = carrier_id or ""
            self.changed.emit()

    def _turn_to(self, carrier_id: str) -> None:
        """Choosing the one on the second board swaps the boards."""
        if carrier_id == self._beside:
            self._beside = self._current
        self._current = carrier_id
        self.changed.emit()

    def reveal(self, item_id: str) -> None:
        if found := self.party.find(item_id):
            if not self.is_shown(found.spot.carrier):
                self.select(found.spot.carrier)
            self.revealed.emit(item_id)

    def as_seen(self) -> Party:
        """For a file: whoever is sent it should see it in the unit that its author does."""
        if self.party.setting.weight is None and self.metric and self.ruleset.weight_unit is None:
            return settings.weighed_in(self.party, KILOGRAM)
        return self.party

    def prefer_metric(self, metric: bool) -> None:
        self.metric, self.units = metric, registry.units(self.party, metric=metric)
        self.changed.emit()

    def _show(self, party: Party, current: str) -> None:
        library = self.party.setting, self.ruleset.money, self.ruleset.gear, self.ruleset.figures
        self.judge, self.ghost = Judge(party), None
        self.units = registry.units(party, metric=self.metric)
        if library != (party.setting, self.ruleset.money, self.ruleset.gear, self.ruleset.figures):
            self.catalogue.set_setting(party.setting, self.ruleset)
            self.catalogue_changed.emit()
        self._turn_to(current if current in party.by_id or not party.carriers else party.carriers[0].id)
