"""Sell all the loot in one place, or all that the party carries, at a rate."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QTreeWidgetItem, QVBoxLayout, QWidget

from app.session.controller import Controller
from app.session.takings import purse_lines
from app.trade import loot, shops
from models.carrier import Carrier, Spot
from models.categories import Category
from models.edits import moves
from models.edits.loot import left_behind
from models.item import Item, flatten
from models.numbers import show
from models.party import Party
from models.trade import Rates, Shop
from models.units import MONEY, counted
from rulesets.judge import Judge
from ui.money.dialog import (
    MOST_LISTED,
    Incomplete,
    MoneyDialog,
    PercentField,
    Plan,
    flag,
    line,
    table,
)
from ui.money.loot_choice import NO_LOOT, NONE_TAKEN, LootChoice, pocketed_note
from ui.style import icons
from ui.widgets import fitting, plain

_AS_GOOD_AS_MONEY: tuple[Category, ...] = ("treasure", "jewellery", "trade_good")


def _goods(party: Party, carriers: list[Carrier]) -> list[Item]:
    return [row.item for row in loot.on(party, carriers) if row.item.category != "coin"]


def _line(item: Item, worth: str) -> QTreeWidgetItem:
    row = line([item.title + (" (has a secret)" if item.secret else " (pinned)" * item.pinned), worth, "", ""], 1, 2, 3)
    if item.secret:
        row.setIcon(0, icons.icon("eye-off"))
        row.setToolTip(0, plain.tooltip(f"In truth: {item.secret.name or item.secret.notes or item.name}"))
    return row


class SellLootDialog(MoneyDialog):
    def __init__(self, controller: Controller, parent: QWidget, carrier_id: str | None) -> None:
        super().__init__(controller, parent, "Sell loot", "Sell")
        party = controller.party
        self.source = LootChoice(party, lambda one: bool(_goods(party, [one])), carrier_id)
        self._note = pocketed_note(party)
        self.rate = PercentField("Rate", Shop().buys_at)
        self.full = flag("&Gems, art, jewellery and trade goods at full value", True)
        self.camp, self.common = flag("", True), flag("&Also the party's common gear", False)
        self.things = table("What is sold", "Thing", "Value", "Rate", "Fetches", figures=(1, 2, 3))
        # The ids of the listed rows, and the ticks that the user has changed.
        self._listed: list[str] = []
        self._ticks: dict[str, bool] = {}
        self.things.itemChanged.connect(self._tick)
        form, column = QFormLayout(), QVBoxLayout()
        form.addRow("&From", self.source)
        form.addRow("&Rate", self.rate)
        form.addRow("", self.full)
        form.addRow("", self.camp)
        form.addRow("", self.common)
        column.addLayout(form)
        column.addWidget(self.things, 1)
        toggled = (box.toggled for box in (self.full, self.camp, self.common))
        for signal in (self.source.currentIndexChanged, self.rate.textChanged, *toggled):
            signal.connect(self.look_ahead)
        fitting.fit(self, 600, 520)
        self.arrange(column)
        self.rate.setFocus()
        self.rate.selectAll()

    def _tick(self, row: QTreeWidgetItem) -> None:
        self._ticks[self._listed[self.things.indexOfTopLevelItem(row)]] = row.checkState(0) == Qt.CheckState.Checked
        self.look_ahead()

    def _list(self, goods: list[Item], terms: Shop, chosen: set[str]) -> None:
        """What is kept back comes first. Rows are made anew only if they differ: one may be under the mouse."""
        text = self.controller.units.money.text
        ranked = sorted(goods, key=lambda item: (not shops.is_kept_back(item), -item.value * item.quantity))
        listed, rest = ranked[:MOST_LISTED], ranked[MOST_LISTED:]
        with QSignalBlocker(self.things):
            if (ids := [item.id for item in listed]) != self._listed:
                self._listed = ids
                self.things.clear()
                self.things.addTopLevelItems([_line(item, text(item.value * item.quantity)) for item in listed])
                self.things.addTopLevelItems([line([f"and {counted(len(rest), 'cheaper row')}"])] if rest else [])
            # Or each cell that changes would measure its whole column again.
            with QSignalBlocker(self.things.model()):
                for at, item in enumerate(listed):
                    if row := self.things.topLevelItem(at):
                        stays = any(one.id not in chosen for one in flatten([item]))
                        row.setCheckState(0, Qt.CheckState.Checked if item.id in chosen else Qt.CheckState.Unchecked)
                        row.setText(2, "" if stays else f"{show(terms.rate(item, buying=True) * 100)}%")
                        row.setText(3, "kept" if stays else text(terms.price(item, buying=True) * item.quantity))
        self.things.doItemsLayout()

    def plan(self) -> Plan:
        controller, party = self.controller, self.controller.party
        camps = left_behind(party, party.by_id[key]) if (key := self.source.currentData()) else []
        self.camp.setVisible(bool(camps))
        self.camp.setText(plain.menu_text(f"With all that is in {', '.join(one.name for one in camps)}", 50))
        if key is None:
            self.common.hide()
            raise Incomplete(NO_LOOT + self._note)
        if camps and self.camp.isChecked():
            party = moves.move(party, [item.id for one in camps for item in one.rig], Spot(key, "rig"))
        full = dict.fromkeys(_AS_GOOD_AS_MONEY if self.full.isChecked() else (), Rates(buys_at=1))
        terms = Shop().evolve(buys_at=self.rate.needed(), categories=full)
        sellers = [party.by_id[one.id] for one in self.source.carriers()]
        goods, taken = _goods(party, sellers), loot.spoils(party, loot.on(party, sellers)).ids
        common = {item.id for item in goods} - taken
        self.common.setVisible(bool(common))
        goods = [item for item in goods if self.common.isChecked() or item.id in taken]
        priced = [item for item in goods if terms.price(item, buying=True)]
        chosen = {item.id for item in priced if self._ticks.get(item.id, not shops.is_kept_back(item))}
        self._list(priced, terms, chosen)
        if not goods:
            raise Incomplete(NONE_TAKEN + self._note)
        if priced and not chosen:
            raise Incomplete("Tick what is to be sold.")
        receipt = shops.sell_loot(party, sellers, terms, chosen)
        after, left = Judge(receipt.party), {key for one in sellers for key in receipt.party.by_id[one.id].index}
        sold = [item for item in goods if item.id not in left]
        lines = [f"It fetches {controller.units.amount(receipt.proceeds, MONEY)}."]
        if any(item.category in full for item in sold) and terms.buys_at != 1:
            lines.append("Treasure goes at full value, as ticked above. A shop pays its own rate, often less.")
        if secrets := sum(item.secret is not None for item in sold):
            lines.append(f"Sold with a secret, which goes too: {counted(secrets, 'row')}.")
        if kept := len(goods) - len(sold):
            lines.append(f"Kept: {counted(kept, 'row')} unticked or unpriced.")
        lines += purse_lines(controller.judge, after, controller.units)
        return Plan(f"Sell {self.source.title()}", after, "\n".join(lines) + self._note, terms=terms)
