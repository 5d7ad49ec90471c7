"""Auto-pack's three questions, and what each needs to know."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QButtonGroup, QComboBox, QHBoxLayout, QLabel, QRadioButton, QVBoxLayout, QWidget

from app import autopack
from app.session.controller import Controller
from models.carrier import Carrier
from rulesets.judge import Judge
from ui.style import icons, theme
from ui.widgets import plain

BALANCE, HAUL, LIGHTEN = range(3)
# For each question: its button, what it does, and the label of whom it concerns.
_QUESTIONS = (
    (
        "&Balance",
        "Shares out the common gear so that everyone is legal, with the lowest levels and the fewest moves.",
        "&For",
    ),
    ("&Haul", "Takes the most value that can be carried out of a stash. The party keeps all that it has.", "&From"),
    ("&Lighten", "Gets one carrier down to a level by leaving what would be missed least.", "&For"),
)


def present_level(judge: Judge, carriers: Iterable[Carrier]) -> int:
    """The worst that any of them has already, short of the level at which things cannot get worse."""
    worst = max((judge[one.id].level for one in carriers), default=0)
    return max(0, min(worst, judge.ruleset.top_level - 1))


class QuestionForm(QWidget):
    # The user has changed the question.
    asked = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.kinds = QButtonGroup(self)
        self.subject, self.group, self.level = QComboBox(), QComboBox(), QComboBox()
        # Until the user chooses a level, it follows the question.
        self._level_is_chosen = False
        for box in (self.subject, self.group):
            box.currentIndexChanged.connect(self._suggest_level)
        self.level.currentIndexChanged.connect(self._keep_level)
        self._group_label = QLabel("A&mong")
        self._about = plain.label(face=theme.small(), wrap=True)
        self._subject_label, self._level_label = QLabel(), QLabel("Highest le&vel")
        row = QHBoxLayout()
        for number, (title, about, _) in enumerate(_QUESTIONS):
            button = QRadioButton(title)
            button.setAccessibleDescription(about)
            self.kinds.addButton(button, number)
            row.addWidget(button)
        for label, box in (
            (self._subject_label, self.subject),
            (self._group_label, self.group),
            (self._level_label, self.level),
        ):
            label.setBuddy(box)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(14)
            box.currentIndexChanged.connect(self.asked)
            row.addSpacing(16)
            row.addWidget(label)
            row.addWidget(box)
        row.addStretch()
        self.subject.setAccessibleName("Carrier or stash")
        self.group.setAccessibleName("Who takes part")
        self.level.setAccessibleName("Highest level")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row)
        layout.addWidget(self._about)
        at_stash = controller.carrier is not None and controller.carrier.kind == "stash" and not controller.carrier.shop
        first = self.kinds.button(HAUL if at_stash else BALANCE)
        first.setChecked(True)
        self.setFocusProxy(first)
        self._choose(0, True)
        self.kinds.idToggled.connect(self._choose)

    def _choose(self, _: int, checked: bool) -> None:
        if checked:
            current = self._controller.carrier
            self._fill(current.id if current and self.kinds.checkedId() != BALANCE else None)
            self._suggest_level()
            self.asked.emit()

    def ask(self, kind: int, carrier_id: str | None = None) -> None:
        with QSignalBlocker(self):
            self._level_is_chosen = False
            self.kinds.button(kind).click()
            self._fill(carrier_id)
            self._suggest_level()
        self.kinds.button(kind).setFocus()
        self.asked.emit()

    def _keep_level(self) -> None:
        self._level_is_chosen = True

    def _suggest_level(self) -> None:
        if not self._level_is_chosen:
            judge, carriers = self._controller.judge, self.taking_part()
            one_down = max([0, *(judge[one.id].level - 1 for one in carriers)])
            level = one_down if self.kinds.checkedId() == LIGHTEN else present_level(judge, carriers)
            with QSignalBlocker(self.level):
                self.level.setCurrentIndex(min(level, self.level.count() - 1))

    def taking_part(self) -> list[Carrier]:
        party = self._controller.party
        if self.kinds.checkedId() != HAUL and (one := party.by_id.get(self.subject.currentData())):
            return [one]
        return party.company(self.group.currentData())

    def follow_party(self) -> None:
        """Keeps the lists true to the party, and the choices as they were where it can."""
        self._fill(self.subject.currentData())

    def _fill(self, chosen: str | None) -> None:
        kind, ruleset = self.kinds.checkedId(), self._controller.ruleset
        _, about, label = _QUESTIONS[kind]
        self._about.setText(about)
        self._subject_label.setText(label)
        level = max(0, self.level.currentIndex())
        with QSignalBlocker(self.subject), QSignalBlocker(self.level):
            self.subject.clear()
            if kind == BALANCE:
                self.subject.addItem(icons.icon("users"), "Everyone", None)
            for carrier in self._subjects():
                self.subject.addItem(icons.icon(carrier.kind), carrier.name, carrier.id)
            self.subject.setCurrentIndex(max(0, self.subject.findData(chosen)))
            self.level.clear()
            self.level.addItems([ruleset.level_name(one) for one in range(ruleset.top_level + 1)])
            self.level.setCurrentIndex(min(level, ruleset.top_level))
        self._fill_groups()
        self.subject.setEnabled(self.subject.count() > 0)
        self.level.setVisible(kind != BALANCE)
        self._level_label.setVisible(kind != BALANCE)

    def _fill_groups(self) -> None:
        """Gear must not pass to the enemy, so with groups about, the choice starts on one side."""
        party, current = self._controller.party, self._controller.carrier
        usual = current.group if current and current.group and party.usual_group is not None else party.usual_group
        chosen = self.group.currentData() if self.group.count() else usual
        sides: dict[str | None, str] = {
            group: group or "Those outside groups" for group in ("", *party.groups) if party.company(group)
        }
        sides[None] = "Everyone"
        with QSignalBlocker(self.group):
            self.group.clear()
            for group, title in sides.items():
                self.group.addItem(title, group)
            self.group.setCurrentIndex(list(sides).index(chosen if chosen in sides else party.usual_group))
        for widget in (self._group_label, self.group):
            widget.setVisible(bool(party.groups) and self.kinds.checkedId() != LIGHTEN)

    def _subjects(self) -> list[Carrier]:
        stashes = self.kinds.checkedId() == HAUL
        return [one for one in self._controller.party.carriers if (one.kind == "stash") == stashes and not one.shop]

    @property
    def lack(self) -> str:
        """Why the question cannot be asked, if it cannot."""
        if self._subjects():
            return ""
        if self.kinds.checkedId() == HAUL:
            return "There is no stash to haul from. Add one to the party, and put the loot in it."
        return "There is nobody to carry anything yet."

    def question(self) -> Callable[..., autopack.Plan]:
        kind, party, subject = self.kinds.checkedId(), self._controller.party, self.subject.currentData()
        group, level = self.group.currentData(), self.level.currentIndex()
        if kind == LIGHTEN:
            return partial(autopack.lighten, party, subject, level)
        if kind == HAUL:
            return partial(autopack.haul, party, subject, level, group=group)
        return partial(autopack.balance, party, subject, group=group)
