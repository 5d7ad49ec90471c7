"""The Provision dialog: solves off the UI thread, and offers buying and packing as one undo step."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from app.journey import bill, supplies
from app.journey.outlook import USUAL_DAYS
from app.journey.provision import HELPERS, Provisions, hired, provision, with_one_more
from app.session.controller import Controller
from models.carrier import Carrier
from models.edits import roster
from models.errors import BadInput, Refused
from models.numbers import Exact
from models.party import Party
from models.units import MONEY, POUNDS, counted
from rulesets import editing
from rulesets.judge import Judge
from rulesets.ledger.explain import full_label
from ui.autopack.status import PlanStatus
from ui.autopack.tables import PlanRow, PlanTable, table_view
from ui.journey.order_form import OrderForm
from ui.style import theme
from ui.widgets import fitting, plain


def _price(helper: Carrier) -> Exact:
    return helper.price + helper.value


class ProvisionDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget, group: str | None, days: int) -> None:
        super().__init__(parent)
        self._controller, self._group, self._before = controller, group, controller.party
        self.plan: Provisions | None = None
        # The party with the plan carried out and paid for, if it can be.
        self.after: Party | None = None
        self._hired: list[Carrier] = []
        # Whether Enter was pressed while the plan was being made.
        self._entered = False
        self.form, self.status = OrderForm(controller, group, days), PlanStatus()
        self.dismiss = QPushButton(autoDefault=False)
        self.offers = {name: QPushButton(autoDefault=False) for name in HELPERS}
        self.purchases = PlanTable(("What", "Who carries it", "Cost"), self)
        self.levels = PlanTable(("Carrier", "Now", "Setting out", "Load"), self)
        buttons = QDialogButtonBox()
        buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.print_button = buttons.addButton("&Packing list…", QDialogButtonBox.ButtonRole.ActionRole)
        self.accept_button = buttons.addButton("&Buy and pack", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.accept_button.setDefault(True)
        self.setWindowTitle(f"Provision {group or 'the party'}")

        self.form.asked.connect(self.start)
        self.form.payer.currentIndexChanged.connect(self._present)
        self.status.retry_wanted.connect(self.start)
        self.status.failed.connect(self._present)
        self.dismiss.clicked.connect(self._dismiss)
        for name, button in self.offers.items():
            button.clicked.connect(partial(self._hire, name))
        self.print_button.clicked.connect(self._print)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        controller.changed.connect(self._follow)
        self.start()

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        offers, answer, whole = QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        for button in (*self.offers.values(), self.dismiss):
            offers.addWidget(button, 0, Qt.AlignmentFlag.AlignLeft)
        answer.addWidget(self.status)
        answer.addLayout(offers)
        answer.addWidget(purchases := table_view(self.purchases, "What is bought and moved"), 3)
        purchases.header().setSectionResizeMode(2, purchases.header().ResizeMode.Fixed)
        answer.addWidget(table_view(self.levels, "Levels"), 2)
        whole.addWidget(fitting.SidePane(self.form, theme.px(230)))
        whole.addLayout(answer, 1)
        page = QVBoxLayout(self)
        page.addLayout(whole, 1)
        page.addWidget(buttons)
        fitting.fit(self, 940, 620)

    # Asking.

    def _helper(self, name: str) -> Carrier | None:
        entry = self._controller.catalogue.find(name)
        return entry.carrier if entry else None

    def _hire(self, name: str) -> None:
        if helper := self._helper(name):
            self._hired.append(hired(self._before, self._group, helper))
            self.start()

    def _dismiss(self) -> None:
        self._hired.pop()
        self.start()

    def _follow(self) -> None:
        if self._controller.party is not self._before and self.isVisible():
            self.start()

    def start(self) -> None:
        self.status.stop()
        self.plan, self._before, self._entered = None, self._controller.party, False
        for button in self.offers.values():
            button.hide()
        self._present()
        try:
            self._order, self._party = self.form.order(), roster.add(self._before, self._hired)
        except (BadInput, Refused) as error:
            self.status.say("No plan", str(error))
            return
        self.status.run(partial(provision, self._party, self._order), self._take)

    def _take(self, plan: Provisions) -> None:
        self.plan = plan
        self._try_help(HELPERS if plan.lacks_room else ())
        # A plan that falls short, or runs up a debt, is to be read first.
        if self._entered and plan.met and self.after and bill.owed(self.after) <= bill.owed(self._before):
            self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._entered = self.plan is None and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        super().keyPressEvent(event)

    def _try_help(self, names: Sequence[str]) -> None:
        """Works out, one after another, what each of these would change."""

        def offer(name: str, helper: Carrier, plan: Provisions) -> None:
            self._offer(name, helper, plan)
            self._try_help(names[names.index(name) + 1 :])

        for name in names:
            if helper := self._helper(name):
                question = partial(with_one_more, self._party, self._order, helper)
                self.status.run(question, partial(offer, name, helper), quietly=True)
                break
        self._present()

    # Showing.

    def _cost(self, plan: Provisions) -> Exact:
        return plan.cost + sum(map(_price, self._hired))

    def _members(self, party: Party) -> list[str]:
        return [one.id for one in supplies.company(party, self._group)]

    def _offer(self, name: str, helper: Carrier, plan: Provisions) -> None:
        gain = self.plan is not None and plan.reach > self.plan.reach
        reach = f"{'all ' * (plan.reach == plan.days)}{counted(plan.reach, 'day')}"
        cost = self._controller.units.amount(self._cost(plan) + _price(helper), MONEY)
        outcome = f"{reach}, for {cost} in all" if gain else "no further"
        self.offers[name].setText(plain.menu_text(f"Take one more {name.lower()}: {outcome}"))
        self.offers[name].show()

    def _present(self) -> None:
        plan, self.after = self.plan, None
        if plan is None:
            self.purchases.show([])
            self.levels.show([])
            self._show_buttons()
            return
        notes, money = self._notes(plan), partial(self._controller.units.amount, unit=MONEY)
        try:
            paid = bill.paid(plan.party, self._cost(plan), self.form.payer.currentData(), self._members(plan.party))
            self.after = editing.followed(self._before, paid)
            if paid is not plan.party:
                notes.append(bill.who_pays(plan.party, paid, self._cost(plan)))
        except Refused as refusal:
            notes.append(f"{refusal}.")
        self._list(plan, Judge(self.after or plan.party))
        whole = counted(plan.days, "day")
        if plan.reach < plan.days:
            headline = f"Supplies for only {plan.reach} of {whole}, for {money(self._cost(plan))}"
        elif plan.bought or self._hired:
            headline = f"Supplies for {whole}, for {money(self._cost(plan))}"
        else:
            headline = f"There is enough for {whole} already"
        self.status.say(headline, " ".join(notes), settled=True)
        self._show_buttons()

    def _notes(self, plan: Provisions) -> list[str]:
        level, names = self.form.level.currentText(), ", ".join(plan.party.by_id[key].name for key in plan.over)
        to_town = self._order.days is None and any(leg.town for leg in self._before.journey[:-1])
        notes = {
            "That is as far as the first town.": to_town and plan.reach == plan.days,
            f"Their vessels take on {self._controller.units.amount(plan.poured, POUNDS)} of water.": plan.poured,
            f"None of the ticked goods gives {' or '.join(plan.unsold)}.": plan.unsold,
            f"No more can be carried at {level}: allow a higher level, or take help.": plan.lacks_room,
            f"Illegal or above {level} even so: {names}. Auto-pack can say what to leave behind.": plan.over,
            f"The cheapest handy load that keeps everyone at {level} or better.": plan.met
            and plan.proven
            and plan.bought,
            "It is the best plan found; a better one may exist.": not plan.proven,
        }
        return [note for note, holds in notes.items() if holds]

    def _list(self, plan: Provisions, after: Judge) -> None:
        units, party, now = self._controller.units, plan.party, self._controller.judge
        rows = [PlanRow(one.kind, (one.name, "Joins", units.amount(_price(one), MONEY))) for one in self._hired]
        for item, target, source, cost in bill.lines(plan):
            carrier = party.by_id[target.carrier]
            what = f"{item.title}, from {party.by_id[source.carrier].name}" if source else item.title
            where = f"{carrier.name} › {after.ruleset.spot_title(carrier, target)}"
            rows.append(PlanRow(item.category, (what, where, "moved" if source else units.amount(cost, MONEY))))
        self.purchases.show(rows)
        rows = []
        for key in self._members(party):
            new, old = after[key], full_label(now[key]) if key in now.party.by_id else "–"
            cells = new.carrier.name, old, full_label(new), new.meters[0].reading(units)
            rows.append(PlanRow(new.carrier.kind, cells))
        self.levels.show(rows)

    def _show_buttons(self) -> None:
        self.dismiss.setVisible(bool(self._hired))
        if self._hired:
            self.dismiss.setText(plain.menu_text(f"Do without the {self._hired[-1].name.lower()}"))
        self.accept_button.setEnabled(self.after is not None and self.after != self._before)
        self.print_button.setEnabled(bool(self.plan and (self.plan.bought or self.plan.moves)))

    # Ending.

    def _print(self) -> None:
        from ui.journey.print_dialog import open_packing_list

        if plan := self.plan:
            party = self.after or plan.party
            open_packing_list(self._controller, self, party, self._members(party), plan, self._cost(plan))

    def accept(self) -> None:
        plan, after, news = self.plan, self.after, self.status.headline.text()
        if plan and after and after != self._before:
            super().accept()
            current = self._controller.carrier
            step = f"Provision for {counted(plan.reach, 'day')}"
            self._controller.apply(step, after, current.id if current else None, news=news)

    def done(self, result: int) -> None:
        self.status.stop()
        super().done(result)


def open_provision(controller: Controller, parent: QWidget, group: str | None = None, days: int = USUAL_DAYS) -> None:
    dialog = ProvisionDialog(controller, parent, group, days)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
