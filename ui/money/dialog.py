"""What the money dialogs share: an edit that is previewed as it is typed, and offers when a purse is too light."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QLayout,
    QLineEdit,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from app.session.controller import Controller
from app.session.means import ways_to_pay
from app.trade.purse import Means, TooLight, purse, worth
from app.trade.shares import usual_sharers
from app.trade.together import Backing, shortfalls
from models.carrier import Carrier
from models.errors import BadInput, Refused
from models.frozen import LONGEST_NAME
from models.numbers import Exact, Numeric, divide, spell
from models.party import Party
from models.trade import Shop
from models.units import MONEY, Units
from rulesets.judge import Judge
from ui.itemviews.row_model import Index
from ui.style import icons, theme
from ui.widgets import plain
from ui.widgets.waiting import waiting

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MOST_NAMED, MOST_LISTED = 8, 1000
# In a list of purses, in place of one carrier's id.
EVERYONE = ""


class Plan(NamedTuple):
    # Of the undo step, and of the entry in the journal.
    title: str
    after: Judge
    outcome: str
    # Who stays on the board, though another may join.
    shown: Carrier | None = None
    terms: Shop | None = None


class Incomplete(Refused):
    """Nothing is wrong, but something has yet to be typed or chosen."""


class MoneyDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.controller, self.backing = controller, Backing()
        self._planned: Plan | None = None
        # The names of those whose own purses are too light.
        self._short: list[str] = []
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.outcome = plain.label(wrap=True)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        self.outcome.setMinimumHeight(2 * theme.body().height)
        self.offers: list[QPushButton] = []
        self._offer_column, self._debt = QVBoxLayout(), QWidget()
        self._debt.setMinimumWidth(theme.px(405))
        self._debt_row = QHBoxLayout(self._debt)
        self._debt_row.setContentsMargins(0, 0, 0, 0)
        self.creditor = QLineEdit(placeholderText="Who is owed?", maxLength=LONGEST_NAME)
        self.creditor.setAccessibleName("Who is owed")
        self.creditor.returnPressed.connect(lambda: self.offers[-1].click())
        self._debt_row.addWidget(self.creditor)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.do = self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def plan(self) -> Plan:
        """Raises Refused or BadInput."""
        raise NotImplementedError

    def arrange(self, body: QLayout) -> None:
        column = QVBoxLayout(self)
        column.addLayout(body, 1)
        column.addWidget(self.outcome)
        column.addLayout(self._offer_column)
        column.addWidget(self._debt, 0, Qt.AlignmentFlag.AlignRight)
        column.addWidget(self._buttons)
        self.do.setDefault(True)
        self.look_ahead()

    def look_ahead(self, *_: object) -> None:
        """An offer that was taken holds only for the question as it then stood."""
        self._short = []
        self._try(Backing())

    def _try(self, backing: Backing) -> None:
        self.backing, self._planned, colors, ways = backing, None, theme.colors(), list[tuple[str, Means]]()
        is_nameless = False
        try:
            try:
                with waiting(self, self.windowTitle()):
                    self._planned = self.plan()
                if self._planned is None:
                    raise Incomplete("Cancelled. Any change here works it out again.")
                plain.tell(self.outcome, self._planned.outcome, colors.text)
            except TooLight as short:
                text, ways = self._explain(short)
                is_nameless = short.to is None
                plain.tell(self.outcome, text, colors.danger)
        except (Refused, BadInput) as refusal:
            text, calm = str(refusal), isinstance(refusal, Incomplete)
            plain.tell(self.outcome, text[:1].upper() + text[1:], colors.muted if calm else colors.danger)
        self._show_offers(ways, asking=is_nameless)
        self.do.setEnabled(self._planned is not None)
        self.controller.preview(self._planned.after if self._planned else None)
        if (needed := self.heightForWidth(self.width())) > self.height():
            self.resize(self.width(), needed)

    def _explain(self, short: TooLight) -> tuple[str, list[tuple[str, Means]]]:
        """All that is lacking, and what could be done. The refusal knows only of the first payment that failed."""
        party, text = self.controller.party, self.controller.units.money.text
        self.backing = self.backing._replace(on_credit=True)
        lacking = shortfalls(party, left := self.plan().after.party)
        if not self.backing.drawn_on:
            self._short = list(lacking)
        if (whole := sum(lacking.values())) == short.lacking:
            return str(short), ways_to_pay(short, left)
        told = [f"{name} needs {text(amount)} more" for name, amount in lacking.items()]
        told[_MOST_NAMED:] = ["others are short too"] * (len(told) > _MOST_NAMED)
        words = ", ".join(told) + f": {text(whole)} in all" * (len(told) > 1)
        return words, ways_to_pay(short, left, credit=f"Note all {text(whole)} as debts")

    def _show_offers(self, ways: list[tuple[str, Means]], *, asking: bool) -> None:
        """A debt to someone outside the party stands beside a field for their name."""
        self._debt.setVisible(asking)
        while self.offers:
            (button := self.offers.pop()).hide()
            button.deleteLater()
        for title, means in ways:
            self.offers.append(button := QPushButton(plain.menu_text(title, 60), autoDefault=False))
            button.clicked.connect(partial(self._take, Backing(*means[1:])))
            if asking and means.on_credit:
                self._debt_row.addWidget(button)
            else:
                button.setMinimumWidth(theme.px(405))
                self._offer_column.addWidget(button, 0, Qt.AlignmentFlag.AlignRight)
            button.show()

    def _take(self, backing: Backing, *_: object) -> None:
        self._try(backing._replace(creditor=" ".join(self.creditor.text().split())))
        self.accept()

    def _help_given(self, party: Party) -> str:
        """For the journal, whose lines say only whose coins went. Its titles are read by the players."""
        ends = [party.by_id[key] for key in self.backing.drawn_on], [party.by_name[name] for name in self._short]
        givers, takers = (", ".join([one.name for one in end if not one.hidden][:_MOST_NAMED]) for end in ends)
        return f" ({givers} paid for {takers})" if givers and takers else ""

    def accept(self) -> None:
        if not (plan := self._planned):
            return
        title = plan.title + self._help_given(plan.after.party)
        shown = plan.shown.id if plan.shown else None
        if self.controller.apply(title, plan.after.party, shown, terms=plan.terms) is not None:
            self.controller.say(f"{plan.title}. {plan.outcome.splitlines()[0]}" if plan.outcome else plan.title)
            super().accept()

    def done(self, result: int) -> None:
        self.controller.preview(None)
        super().done(result)


def choice(name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(14)
    box.setMinimumWidth(100)
    return box


def flag(text: str, checked: bool) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    return box


def add_purses(box: QComboBox, controller: Controller, carriers: Iterable[Carrier]) -> None:
    """Each name with what it has to spend. What a stash or a beast has is a fund."""
    for one in carriers:
        cash = worth(purse(controller.party, one.id))
        fund = "fund, " * bool(cash and one.kind != "character")
        box.addItem(icons.icon(one.kind), f"{one.name} ({fund}{controller.units.amount(cash, MONEY)})", one.id)


def add_everyone(box: QComboBox, party: Party) -> None:
    if len(usual_sharers(party)) > 1:
        box.addItem(icons.icon("users"), "Everyone, evenly", EVERYONE)


def choose(box: QComboBox, key: object) -> None:
    box.setCurrentIndex(max(0, box.findData(key)))


def customers(party: Party) -> list[Carrier]:
    """The party's own first."""
    return sorted((one for one in party.carriers if not one.shop), key=lambda one: not party.is_ours(one))


class _Airy(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(super().sizeHint(option, index).width() + 14, theme.row_height())


def table(name: str, *titles: str, figures: Iterable[int]) -> QTreeWidget:
    """Its first column takes the room that the others leave. `figures` are the columns that are set to the right."""
    view = QTreeWidget()
    view.setRootIsDecorated(False)
    view.setUniformRowHeights(True)
    view.setAllColumnsShowFocus(True)
    view.setAccessibleName(name)
    view.setHeaderLabels(titles)
    view.setItemDelegate(_Airy(view))
    for column in figures:
        view.headerItem().setTextAlignment(column, _RIGHT)
    view.header().setStretchLastSection(False)
    view.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    theme.slim_scroll_bar(view)
    return view


def line(cells: Sequence[str], *figures: int) -> QTreeWidgetItem:
    """`figures` are the columns that are set to the right."""
    row = QTreeWidgetItem(list(cells))
    for column in figures:
        row.setTextAlignment(column, _RIGHT)
    return row


class PercentField(QLineEdit):
    """A share of a thing's value."""

    def __init__(self, name: str, rate: Exact | None) -> None:
        super().__init__(maxLength=30)
        self.show_rate(rate)
        self.setAccessibleName(name)
        self.setFixedWidth(theme.px(60))

    def show_rate(self, rate: Exact | None) -> None:
        self.setText("" if rate is None else f"{spell(rate * 100)}%")

    def rate(self) -> Exact | None:
        """None while it is empty."""
        if not (text := self.text().replace("%", "").strip()):
            return None
        try:
            return divide(Numeric().read(Units().read(text, "")) or 0, 100)
        except BadInput as error:
            raise BadInput(f"{self.accessibleName()}: {error}") from None

    def needed(self) -> Exact:
        if (rate := self.rate()) is None:
            raise Incomplete(f"{self.accessibleName()}: type a percentage")
        return rate
