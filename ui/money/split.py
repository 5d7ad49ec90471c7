"""Split loot or a selection by value: weights and claims, with the shares as they would come out."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from app.session.controller import Controller
from app.session.drops import Cargo
from app.session.outcomes import party_outcome
from app.trade import loot, purse, shares
from models import progress
from models.carrier import Carrier, Located
from models.edits import moves
from models.errors import BadInput
from models.item import PARTY, Item, flatten
from models.numbers import Exact, Numeric, show, total
from models.party import Party
from rulesets.judge import Judge
from ui.money.dialog import Incomplete, MoneyDialog, Plan, choice, flag, line, table
from ui.money.loot_choice import NO_LOOT, NONE_TAKEN, LootChoice, pocketed_note
from ui.style import theme
from ui.widgets import fitting, plain

# Things of one name and value stand on one line, and all coins on another.
Kind = tuple[str, Exact] | None
_VALUE, _GOES_TO = 1, 2
# In place of a claimant's id.
_LEFT_OUT = "left out"
# It keeps that column off the figures before it.
_AIR = "\u2003"


def _kind(item: Item) -> Kind:
    return None if item.category == "coin" else (item.name, item.value)


def _typed(weight: Exact) -> str:
    """In a form that is read back exactly."""
    return min(str(weight), show(weight), key=lambda text: (Numeric().read(text) != weight, len(text)))


def _shareable(party: Party, carriers: list[Carrier]) -> list[Located]:
    """In a stash, what is marked as someone's is their claim on the hoard. On the road it is just their gear."""
    stashed = [row for one in carriers if one.kind == "stash" for row in one.index.values() if row.item.quantity]
    rows = stashed + loot.on(party, (one for one in carriers if one.kind != "stash"))
    funded = [row for row in rows if loot.is_funds(party, row.item)]
    return shares.unshared(party, [row for row in rows if not loot.is_funds(party, row.item)]) + funded


class SplitDialog(MoneyDialog):
    """Of the `selection` with its contents, if there is one. Otherwise of the loot on a carrier that can be chosen."""

    def __init__(
        self, controller: Controller, parent: QWidget, carrier_id: str | None = None, selection: Cargo | None = None
    ) -> None:
        super().__init__(controller, parent, f"Split {selection.title if selection else 'loot'} by value", "Split")
        party, self._selection = controller.party, selection
        self.source = LootChoice(party, lambda one: not selection and bool(_shareable(party, [one])), carrier_id)
        self._note = "" if selection else pocketed_note(party)
        usual = shares.usual_sharers(party)
        stashed = (row.item for one in party.carriers if one.kind == "stash" for row in one.index.values())
        owners = {
            item.owner
            for item in (flatten(selection.items) if selection else stashed)
            if not loot.is_funds(party, item)
        }
        self._names = {one.id: one.name for one in party.carriers if one.id in usual or one.id in owners}
        fund = purse.with_fund(party)[1]
        self._names[PARTY] = fund.name
        last = {key: party.by_id.get(key, fund).share for key in self._names}
        self.weights = {
            key: QLineEdit(_typed(usual.get(key, 0) if share is None else share), maxLength=8)
            for key, share in last.items()
        }
        self.weights[PARTY].setToolTip(
            "This share is marked as the fund's, wherever it lies. Anyone can draw on its coins."
        )
        self.values, self.coins = ({key: plain.label() for key in self._names} for _ in range(2))
        self.make_change = flag("&Make change", True)
        self.make_change.setToolTip("Changes a few coins for smaller ones, where that levels the shares")
        self.common = flag("&Also the party's funds and common gear", False)
        self.things = table("What is split", "Thing", "Value", _AIR + "Goes to", figures=[_VALUE])
        self.things.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.things.header().setSectionResizeMode(_GOES_TO, QHeaderView.ResizeMode.Stretch)
        # Left to fit itself, the column would measure every row again for each cell that changes.
        self.things.header().setSectionResizeMode(_VALUE, QHeaderView.ResizeMode.Fixed)
        self.claimant = choice("Claimed by")
        self.claimant.setPlaceholderText("Select things above")
        for key, name in ((None, "Nobody"), *self._names.items(), (_LEFT_OUT, "Leave out of the split")):
            self.claimant.addItem(name, key)
        for field in self.weights.values():
            field.textChanged.connect(self.look_ahead)
        self.make_change.toggled.connect(self.look_ahead)
        self.things.itemSelectionChanged.connect(self._show_claim)
        self.claimant.activated.connect(self._claim)
        self._fill()
        for slot in (self._fill, self.look_ahead):
            self.source.currentIndexChanged.connect(slot)
            self.common.toggled.connect(slot)
        fitting.fit(self, 960, 500)
        self.arrange(self._body())

    def _rows(self) -> list[Located]:
        party = self._party = self.controller.party
        self._has_common = False
        if self._selection is None:
            offered = _shareable(party, self.source.carriers())
            apart, ids = loot.spoils(party, offered)
            self._has_common = apart is not party or len(ids) < len(offered)
            if self.common.isChecked() or not self._has_common:
                return offered
            self._party = apart
            return [apart.locate(row.item.id) for row in offered if row.item.id in ids]
        rows = (party.locate(item.id) for item in flatten(self._selection.items) if item.quantity)
        return shares.unshared(party, list(rows))

    def _fill(self, *_: object) -> None:
        self._items = items = [row.item for row in self._rows()]
        # What is marked as someone's starts as their claim, which can then be given up.
        self._claims = {item.id: item.owner for item in items if item.owner and not loot.is_funds(self._party, item)}
        self.things.clear()
        self._kinds: dict[Kind, list[Item]] = {}
        for item in sorted(items, key=lambda item: (item.category != "coin", -float(item.value))):
            self._kinds.setdefault(_kind(item), []).append(item)
        for kind, same in self._kinds.items():
            title = same[0].having(quantity=sum(item.quantity for item in same)).title if kind else "Coins"
            worth = total((item.value, item.quantity) for item in same)
            self.things.addTopLevelItem(line([title, self.controller.units.money.text(worth), ""], _VALUE))
        self.things.resizeColumnToContents(_VALUE)
        self._show_claim()

    def _body(self) -> QHBoxLayout:
        grid = QGridLayout(side := QWidget())
        grid.setContentsMargins(0, 0, 10, 0)
        for column, title in enumerate(("Who", "Shares", "Gets", "In cash")):
            grid.addWidget(
                plain.label(title, theme.strong()),
                0,
                column,
                Qt.AlignmentFlag.AlignRight if column > 1 else Qt.AlignmentFlag.AlignLeft,
            )
        for row, (key, name) in enumerate(self._names.items(), 1):
            self.weights[key].setAccessibleName(f"Shares for {name}")
            self.weights[key].setFixedWidth(theme.px(48))
            grid.addWidget(plain.label(theme.body().fit(name, theme.px(130))), row, 0)
            grid.addWidget(self.weights[key], row, 1)
            grid.addWidget(self.values[key], row, 2, Qt.AlignmentFlag.AlignRight)
            grid.addWidget(self.coins[key], row, 3, Qt.AlignmentFlag.AlignRight)
            self.coins[key].setForegroundRole(QPalette.ColorRole.PlaceholderText)
        for column in (2, 3):
            grid.setColumnMinimumWidth(column, min(theme.px(120), 130))
        grid.addWidget(self.make_change, grid.rowCount(), 0, 1, 3)
        grid.setRowStretch(grid.rowCount(), 1)
        source, claim, right, body = QFormLayout(), QFormLayout(), QVBoxLayout(), QHBoxLayout()
        source.addRow("&From", self.source)
        source.setRowVisible(0, self._selection is None)
        claim.addRow("&Claimed by", self.claimant)
        source.addRow("", self.common)
        right.addLayout(source)
        right.addWidget(self.things, 1)
        right.addLayout(claim)
        body.addWidget(fitting.SidePane(side))
        body.addLayout(right, 1)
        return body

    def _selected(self) -> list[Item]:
        kinds = list(self._kinds.values())
        return [item for index in self.things.selectionModel().selectedRows() for item in kinds[index.row()]]

    def _show_claim(self) -> None:
        claimants = {self._claims.get(item.id) for item in self._selected()}
        self.claimant.setEnabled(bool(claimants))
        self.claimant.setCurrentIndex(
            [None, *self._names, _LEFT_OUT].index(claimants.pop()) if len(claimants) == 1 else -1
        )

    def _claim(self, index: int) -> None:
        for item in self._selected():
            self._claims.pop(item.id, None)
            self._claims |= {item.id: self.claimant.itemData(index)} if index else {}
        self.look_ahead()

    def _weight(self, key: str) -> Exact:
        try:
            return Numeric(most=1000).read(self.weights[key].text().strip() or 0) or 0
        except BadInput as error:
            raise BadInput(f"Shares for {self._names[key]}: {error}") from None

    def plan(self) -> Plan:
        text = self.controller.units.money.text
        for label in (*self.values.values(), *self.coins.values()):
            label.clear()
        self.common.setVisible(self._has_common)
        weights = {key: self._weight(key) for key in self._names}
        if not self._items and self._selection is None:
            if shares.any_given(self._party):
                also = " Tick the box to split the funds and common gear too." * self._has_common
                raise Incomplete(f"The loot has been split already.{also}{self._note}")
            raise Incomplete((NONE_TAKEN if self._has_common else NO_LOOT) + self._note)
        items = [item for item in self._items if self._claims.get(item.id) != _LEFT_OUT]
        party = moves.replace(self._party, *(item.evolve(owner=None) for item in items if item.owner))
        ids = (item.id for item in items)
        result = shares.split(party, ids, weights, self._claims, make_change=self.make_change.isChecked())
        for key, value in result.values.items():
            self.values[key].setText(text(value))
        self._show_things(result)
        gap = "The shares are exactly even."
        if result.gap:
            gap = f"The gap between shares is {text(result.gap)}, the least {'possible' if result.proven else 'found'}."
        after = Judge(shares.remembered(result.party, weights))
        heavier = party_outcome(self.controller.judge, after)
        gap += f" With the change that is made: {heavier}." * bool(heavier)
        outcome = f"{gap}\nNothing moves: each thing is marked with its owner.{self._note}"
        title = f"Split {self._selection.title if self._selection else self.source.title()}"
        return Plan(title, after, outcome, self.controller.carrier)

    def _show_things(self, result: shares.Shares) -> None:
        text, parts = self.controller.units.money.text, dict[Kind, dict[str, Exact]]()
        for key, things in result.things.items():
            for item in things:
                part = parts.setdefault(kind := _kind(item), {})
                part[key] = part.get(key, 0) + item.quantity * (1 if kind else item.value)
        for key, amount in parts.get(None, {}).items():
            self.coins[key].setText(text(amount))
        for at, (kind, same) in enumerate(progress.each(self._kinds.items(), "Listing the shares")):
            part = parts.get(kind, {})
            told = [
                name + (f" ×{part[key]:,}" if kind and len(part) > 1 else "")
                for key, name in self._names.items()
                if key in part
            ]
            claimed = all(item.id in self._claims for item in same)
            words = ", ".join(told) + " (claimed)" * claimed if told else "Left out"
            if row := self.things.topLevelItem(at):
                row.setText(_GOES_TO, _AIR + words)
                row.setToolTip(_GOES_TO, plain.tooltip(words))
