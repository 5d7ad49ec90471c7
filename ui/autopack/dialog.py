"""The auto-pack dialog: asks a question, works on it off the UI thread, and offers the plan as one undo step."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QVBoxLayout,
    QWidget,
)

from app.autopack import Plan
from app.autopack.obstacles import trouble
from app.autopack.request import is_idle
from app.journey.supplies import run_out
from app.session.controller import Controller
from models.carrier import Carrier
from rulesets.judge import Judge
from ui.autopack.form import BALANCE, LIGHTEN, QuestionForm
from ui.autopack.proposal import ALL_GEAR, ARMOR, Proposal
from ui.autopack.status import PlanStatus
from ui.widgets import plain

_PERSONAL = (
    "Personal gear is a character's own weapons, ammunition, shields, armor, books, potions, tools, jewellery and"
    " coins. Containers, and what is pinned, held, worn or in a holder, stay put."
)
_STALE = "The party has changed since this plan was made."


def _necessities_lost(plan: Plan) -> str:
    """Of which those who leave something on the ground have none afterwards."""
    before, after = plan.before, plan.party
    leavers = [one.id for one in before.carriers if one.dropped != after.by_id[one.id].dropped]
    return run_out(before, after, leavers) if plan.left else ""


def _helps(plan: Plan, carrier_id: str) -> bool:
    return trouble(Judge(plan.party)[carrier_id]) < trouble(Judge(plan.before)[carrier_id])


class AutopackDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._controller = controller
        self.plan: Plan | None = None
        # What the lists and the proposal were last drawn from.
        self._party, self._units = controller.party, controller.units
        # Who is to be lightened, unless the balance that is being planned helps them.
        self._in_need: str | None = None
        self.form, self.proposal = QuestionForm(controller), Proposal()
        self.status = PlanStatus()
        self.all_gear = QCheckBox(ALL_GEAR)
        self.all_gear.setToolTip(plain.tooltip(_PERSONAL))
        self.armor = QCheckBox(ARMOR)
        self.self_propelled = QCheckBox("Vehicles with no &team move by themselves")
        buttons = QDialogButtonBox()
        buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.accept_button = buttons.addButton("&Accept", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.accept_button.setDefault(True)

        self.form.asked.connect(self._ask_anew)
        for box in (self.all_gear, self.armor, self.self_propelled):
            box.toggled.connect(self.start)
        self.proposal.lighten.clicked.connect(self._lighten)
        self.proposal.moves.overruled.connect(self.start)
        self.status.retry_wanted.connect(self.start)
        self.status.failed.connect(self._describe)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        controller.changed.connect(self._follow)
        self.form.setFocus()
        self.start()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        self.resize(QSize(980, 620).boundedTo(self.screen().availableSize() - QSize(0, 40)))
        foot = QHBoxLayout()
        foot.addWidget(self.all_gear)
        foot.addWidget(self.armor)
        foot.addWidget(self.self_propelled)
        foot.addWidget(buttons, 1)
        layout = QVBoxLayout(self)
        layout.addWidget(self.form)
        layout.addSpacing(10)
        layout.addWidget(self.status)
        layout.addSpacing(4)
        layout.addWidget(self.proposal, 1)
        layout.addLayout(foot)

    @property
    def stale(self) -> bool:
        return self.plan is not None and self.plan.before is not self._controller.party

    def look_for_a_way(self, carrier: Carrier) -> None:
        """Asks whichever question can help this carrier."""
        if any(one is not carrier for one in self._controller.party.company(carrier.group)):
            self.form.ask(BALANCE)
            self._in_need = carrier.id
        else:
            self.form.ask(LIGHTEN, carrier.id)

    def _ask_anew(self) -> None:
        self._in_need = None
        self.proposal.present(None, self._units)
        self.start()

    def _lighten(self) -> None:
        if self.plan and self.plan.burdened:
            self.form.ask(LIGHTEN, self.plan.burdened.carrier.id)

    def start(self) -> None:
        """The last proposal stays in view meanwhile, so that more of its moves can be unticked."""
        self.status.stop()
        self.plan = None
        if self.form.lack:
            self._offer(None)
            self.status.say("Nothing to plan", self.form.lack)
            return
        wishes = self.proposal.moves.wishes._replace(
            all_gear=self.all_gear.isChecked(),
            armor=self.armor.isChecked(),
            self_propelled=self.self_propelled.isChecked(),
        )
        self.status.run(partial(self.form.question(), wishes=wishes), self._offer)
        self._describe()

    def _offer(self, plan: Plan | None) -> None:
        key, self._in_need = self._in_need, None
        if plan and key and key in plan.party.by_id and not _helps(plan, key):
            self.form.ask(LIGHTEN, key)
            return
        self.plan = plan
        self.proposal.present(plan, self._controller.units, self.form.taking_part())
        self._describe()

    def _describe(self) -> None:
        if self.stale:
            self.status.say("Out of date", _STALE)
        elif self.plan:
            detail = self.plan.quality(self._units)
            if gone := _necessities_lost(self.plan):
                detail = f"They would have no {gone} left. {detail}"
            self.status.say(self.plan.headline(self._units), detail, settled=True)
        self.setWindowTitle(f"Auto-pack, under {self._controller.ruleset.title}")
        self.self_propelled.setVisible(any(map(is_idle, self._party.carriers)))
        is_asked_for = self.armor.isChecked() or self.armor.hasFocus() or bool(self.plan and self.plan.armor)
        self.armor.setVisible(is_asked_for and self.form.kinds.checkedId() == LIGHTEN)
        current = self.plan is not None and not self.stale
        self.proposal.setEnabled(current or bool(self.status.jobs))
        self.accept_button.setEnabled(bool(current and self.plan and self.plan.changes_anything))

    def _follow(self) -> None:
        controller = self._controller
        if controller.party is not self._party:
            self._party = controller.party
            self.form.follow_party()
            if self.status.jobs:
                self.start()
        if controller.units != self._units:
            self._units = controller.units
            if self.plan:
                self.proposal.present(self.plan, self._units, self.form.taking_part())
        self._describe()

    def accept(self) -> None:
        plan = self.plan
        if self.stale:
            self._controller.refuse(_STALE)
        elif plan and plan.changes_anything:
            self._controller.apply(f"Auto-pack: {plan.question}", plan.party, news=plan.headline(self._units))
            super().accept()

    def done(self, result: int) -> None:
        self.status.stop()
        super().done(result)


def open_autopack(controller: Controller, parent: QWidget) -> AutopackDialog:
    """Shows the window's one auto-pack dialog, beside which the party can still be edited."""
    dialog = next((one for one in parent.findChildren(AutopackDialog) if one.isVisible()), None)
    if dialog is None:
        dialog = AutopackDialog(controller, parent)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
    return dialog
