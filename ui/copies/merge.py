"""What a player did to their copy, and then each conflict, before any of it is merged."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QGroupBox,
    QListWidget,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from app.copies import words
from app.copies.conflicts import Conflict
from app.copies.handing_out import Return
from app.copies.merging import Merge, merge
from app.session.controller import Controller
from models.party import Party
from models.units import counted
from rulesets.judge import Judge
from ui.style import theme
from ui.widgets import fitting, plain
from ui.widgets.waiting import waiting


class MergeDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget, back: Return, name: str) -> None:
        super().__init__(parent)
        self._controller, self._back, self._name = controller, back, name
        # Whether the player's side stands, by the key of each conflict that is settled, in order.
        self._answers: dict[str, bool] = {}
        self._last: tuple[object, Merge] = None, Merge(controller.party, [], [], [])
        self.setWindowTitle("Merge a returned copy")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.changes = QListWidget()
        self.changes.setAccessibleName("What they changed")
        self.changes.setWordWrap(True)
        self.changes.setSpacing(2)
        self.changes.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.earlier = buttons.addButton("&Back", QDialogButtonBox.ButtonRole.ResetRole)
        self.onward = buttons.addButton("&Merge", QDialogButtonBox.ButtonRole.AcceptRole)
        self.onward.setDefault(True)
        self.earlier.clicked.connect(self._go_back)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.calm = plain.label("None of it conflicts with what you have done since. Your secrets stay.", wrap=True)
        self.illegal = plain.label(face=theme.strong(), wrap=True)
        self.illegal.setStyleSheet(f"color: {theme.colors().danger.name()}")
        column = QVBoxLayout(self)
        column.addWidget(plain.label(f"What they changed in {name}", theme.strong(), wrap=True))
        column.addWidget(self.changes, 1)
        for widget in (self._make_question(), self.calm, self.illegal, buttons):
            column.addWidget(widget)
        fitting.fit(self, 640, 600)

    def open(self) -> None:
        self._ask()
        if self._last[0]:
            super().open()

    def _make_question(self) -> QWidget:
        self.question, self.subject = QGroupBox(), plain.label(face=theme.strong(), wrap=True)
        self.yours, self.theirs = QRadioButton(), QRadioButton()
        self.sides = plain.label(wrap=True), plain.label(wrap=True)
        grid = QGridLayout(self.question)
        grid.addWidget(self.subject, 0, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        for at, (button, side) in enumerate(zip((self.yours, self.theirs), self.sides, strict=True), 1):
            grid.addWidget(button, at, 0)
            grid.addWidget(side, at, 1)
            button.clicked.connect(self._look_ahead)
        return self.question

    def _ask(self, *, theirs: bool = False) -> None:
        """An answer can raise a conflict or settle another, so each is found anew."""
        if (merged := self._merged(self._answers)) is None:
            return
        party, unsettled = merged
        self._asked = unsettled[0].key if unsettled else ""
        self.question.setVisible(bool(unsettled))
        self.calm.setVisible(not unsettled)
        self.earlier.setVisible(bool(self._answers))
        if unsettled:
            subject, *sides = words.sides(unsettled[0], party)
            self.question.setTitle(f"Conflict {len(self._answers) + 1} of {len(self._answers) + len(unsettled)}")
            self.subject.setText(subject[:200])
            titles = ("N&o debt:", "&Debt:") if unsettled[0].kind == "overspent" else ("&Yours:", "&Theirs:")
            for button, title, label, side in zip((self.yours, self.theirs), titles, self.sides, sides, strict=True):
                button.setText(title)
                label.setText(side if len(side) < 300 else side[:299] + "…")
                button.setAccessibleDescription(side)
            (button := self.theirs if theirs else self.yours).setChecked(True)
            button.setFocus()
        self._look_ahead()

    def _merged(self, answers: dict[str, bool]) -> tuple[Party, list[Conflict]] | None:
        """The party, and the conflicts that are still open. Cancelling a long wait cancels the merge."""
        theirs = frozenset(key for key in answers if answers[key])
        if (asked := (self._controller.party, theirs)) != self._last[0]:
            with waiting(self.parentWidget(), "Merge"):
                self._last = asked, merge(self._controller.party, self._back, theirs)
        if asked != self._last[0]:
            self.reject()
            return None
        merged = self._last[1]
        return merged.party, [one for one in merged.conflicts if one.key not in answers]

    def _with_this_answer(self) -> dict[str, bool]:
        return self._answers | ({self._asked: self.theirs.isChecked()} if self._asked else {})

    def _look_ahead(self) -> None:
        if (merged := self._merged(self._with_this_answer())) is None:
            return
        party, unsettled = merged
        self.onward.setText("&Next" if unsettled else "&Merge")
        before, judge = self._controller.party, Judge(party)
        lines = list(words.changes(self._back, before, self._last[1], self._controller.units))
        scrolled = self.changes.verticalScrollBar().value()
        self.changes.clear()
        self.changes.addItems(lines or ["Their loadouts or their journal"])
        self.changes.doItemsLayout()
        self.changes.verticalScrollBar().setValue(scrolled)
        illegal = words.illegal(Judge(before), judge)
        self.illegal.setText("\n".join(illegal[:3] + [f"And {len(illegal) - 3:,} more"] * (len(illegal) > 3)))
        self.illegal.setVisible(bool(illegal))
        self._controller.preview(judge)

    def _go_back(self) -> None:
        self._ask(theirs=self._answers.popitem()[1])

    def accept(self) -> None:
        self._answers = self._with_this_answer()
        if (merged := self._merged(self._answers)) is None:
            return
        party, unsettled = merged
        if unsettled:
            self._ask()
            return
        super().accept()
        settled = f", with {counted(len(self._answers), 'conflict')} settled" if self._answers else ""
        self._controller.apply("Merge a players' copy", party, news=f"Merged {self._name}{settled}")

    def done(self, result: int) -> None:
        self._controller.preview(None)
        super().done(result)
