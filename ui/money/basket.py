"""The basket: several things bought and sold for several carriers, at a shop or from the catalogue, in one step."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLineEdit, QPushButton, QTabBar, QVBoxLayout, QWidget

from app.session import finding
from app.session.controller import Controller
from app.session.drops import MOST_CONTAINERS_AT_ONCE, check
from app.session.takings import purse_lines
from app.trade import shares, shops, together
from app.trade.purse import purse
from app.trade.together import Ware
from models.carrier import Carrier
from models.errors import BadInput, Refused
from models.item import NATURE, Item, flatten
from models.numbers import Exact
from models.trade import Shop
from ui.money.dialog import (
    EVERYONE,
    MOST_LISTED,
    Incomplete,
    MoneyDialog,
    PercentField,
    Plan,
    add_everyone,
    add_purses,
    choice,
    choose,
    customers,
    line,
    table,
)
from ui.style import icons, theme
from ui.widgets import fitting, plain
from ui.widgets.count_box import CountBox

_MOST_UNITS = 1_000_000
_COUNT, _PRICE = 2, 3
_KIND = attrgetter(*NATURE, "owner", "contents")


class Listing(NamedTuple):
    name: str
    ware: Ware
    # None where there is no end to it.
    stock: int | None
    stacks: bool

    @property
    def most(self) -> int:
        return min(self.stock or _MOST_UNITS, _MOST_UNITS if self.stacks else MOST_CONTAINERS_AT_ONCE)


@dataclass
class BasketLine:
    customer: str
    listing: Listing
    count: CountBox


def _alike(items: Iterable[Item]) -> Iterator[list[Item]]:
    """By name. Empty bags of one kind each have a row of their own, and are one ware."""
    for _, namesakes in groupby(sorted(items, key=lambda item: item.name.casefold()), key=attrgetter("name")):
        kinds: list[list[Item]] = []
        for item in namesakes:
            if kinds and not (item.stacks or item.contents) and _KIND(item) == _KIND(kinds[-1][0]):
                kinds[-1].append(item)
            else:
                kinds.append([item])
        yield from kinds


class BasketDialog(MoneyDialog):
    def __init__(self, controller: Controller, parent: QWidget, shop_id: str | None, customer: str) -> None:
        super().__init__(controller, parent, "Buy and sell", "Settle")
        party = controller.party
        self.lines: list[BasketLine] = []
        self._listed: list[Listing] = []
        # Why the last thing to be added got fewer than were typed.
        self._shortage = ""
        self.shop, self.customer, self.payer = choice("Shop"), choice("For"), choice("Paid by")
        for one in party.carriers:
            if one.shop:
                self.shop.addItem(icons.icon("shop"), one.name, one.id)
        self.shop.addItem(icons.icon("book-open"), "The catalogue", None)
        self.shop.setCurrentIndex(self.shop.findData(shop_id) if shop_id else self.shop.count() - 1)
        self.markup, self.buys_at = PercentField("Sells at", Shop().markup), PercentField("Buys at", Shop().buys_at)
        add_purses(self.customer, controller, customers(party))
        choose(self.customer, customer)
        self.payer.addItem(icons.icon("users"), "Each for themselves", None)
        add_purses(
            self.payer, controller, (one for one in customers(party) if purse(party, one.id) or one.kind == "character")
        )
        add_everyone(self.payer, party)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Buy or sell")
        self.tabs.addTab("&Buy")
        self.tabs.addTab("Se&ll")
        self.field = QLineEdit(placeholderText="Such as 10 torch, then Enter", maxLength=200)
        self.field.setAccessibleName("Search the wares")
        self.wares, self.basket = (
            table("Wares", "Thing", "Stock", "Price", figures=(1, 2)),
            table("Basket", "In the basket", "For", "Count", "Price", figures=[_PRICE]),
        )
        self.add_button, self.drop_button = (QPushButton(text, autoDefault=False) for text in ("A&dd", "&Take out"))
        self._rates, self.no_wares = QWidget(), plain.label(wrap=True)
        self.no_wares.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self.wares.viewport()).addWidget(self.no_wares)
        self._connect()
        fitting.fit(self, 940, 600)
        self.arrange(self._body())
        self._change_shop()
        self.field.setFocus()

    def _body(self) -> QVBoxLayout:
        def captioned(row: QHBoxLayout, text: str, field: QWidget, stretch: int = 1) -> None:
            (caption := plain.label(text)).setBuddy(field)
            row.addWidget(caption)
            row.addWidget(field, stretch)
            row.addSpacing(8)

        top, rates, search, grid = QHBoxLayout(), QHBoxLayout(self._rates), QHBoxLayout(), QGridLayout()
        for text, box in (("&Shop", self.shop), ("&For", self.customer), ("&Paid by", self.payer)):
            captioned(top, text, box)
        rates.setContentsMargins(0, 0, 0, 0)
        captioned(rates, "Sells &at", self.markup, 0)
        captioned(rates, "B&uys at", self.buys_at, 0)
        self.tabs.setUsesScrollButtons(False)
        self._rates.setMinimumWidth(200)
        search.addWidget(self.tabs)
        search.addWidget(self.field, 1)
        # Above the lists: below them, an offer could appear under a pointer that is about to click again.
        search.addWidget(self.add_button)
        right = QHBoxLayout()
        right.addWidget(self._rates)
        right.addStretch()
        right.addWidget(self.drop_button)
        for column, (row, view) in enumerate(((search, self.wares), (right, self.basket))):
            grid.addLayout(row, 0, column)
            grid.addWidget(view, 1, column)
            grid.setColumnStretch(column, 1)
        body = QVBoxLayout()
        body.addLayout(top)
        body.addLayout(grid, 1)
        return body

    def _connect(self) -> None:
        self.shop.currentIndexChanged.connect(self._change_shop)
        self.payer.currentIndexChanged.connect(self.look_ahead)
        for signal in (self.customer.currentIndexChanged, self.tabs.currentChanged, self.field.textChanged):
            signal.connect(self._list_wares)
        for field in (self.markup, self.buys_at):
            field.textChanged.connect(self._list_wares)
            field.textChanged.connect(self.look_ahead)
        self.wares.itemDoubleClicked.connect(self.add)
        self.add_button.clicked.connect(self.add)
        self.drop_button.clicked.connect(self._take_out)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter adds while a ware is being chosen, and settles otherwise."""
        key, choosing = event.key(), self.wares.hasFocus() or (self.field.hasFocus() and self.field.text())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and choosing:
            self.add()
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up) and self.field.hasFocus():
            self.wares.keyPressEvent(event)
        elif key == Qt.Key.Key_Delete and self.basket.hasFocus():
            self._take_out()
        else:
            super().keyPressEvent(event)

    # The wares.

    def _terms(self) -> Shop:
        shop = self.controller.party.by_id.get(self.shop.currentData())
        return (shop and shop.shop) or Shop().evolve(markup=self.markup.needed(), buys_at=self.buys_at.needed())

    def _change_shop(self, *_: object) -> None:
        self._rates.setVisible(self.shop.currentData() is None)
        self.lines.clear()
        self.basket.clear()
        self._list_wares()
        self.look_ahead()

    def _typed(self) -> tuple[int, str]:
        counted = re.fullmatch(r"\s*(\d{1,6})\s*[x×]?\s+(.*)", self.field.text())
        return (max(1, int(counted[1])), counted[2]) if counted else (1, self.field.text().strip())

    def _on_offer(self) -> Iterator[Listing]:
        party, query, selling = self.controller.party, self._typed()[1], self.tabs.currentIndex() == 1
        holder: Carrier | None = party.by_id.get((self.customer if selling else self.shop).currentData())
        if holder:
            endless = holder.shop is not None and holder.shop.endless
            rows = finding.matches(party, holder, query) if query else holder.index.values()
            items = (row.item for row in rows if row.item.quantity and row.item.category != "coin")
            for same in islice(_alike(items), MOST_LISTED):
                name = same[0].name + ", with its contents" * bool(same[0].contents)
                name += " (has a secret)" * any(item.secret for item in flatten(same))
                stock = None if endless else sum(item.quantity for item in same)
                yield Listing(name, Ware(tuple(item.id for item in same), selling), stock, same[0].stacks)
        elif not selling:
            named = self.controller.catalogue.find(query)
            for entry in self.controller.catalogue.search(query)[:MOST_LISTED]:
                is_priced = entry.carrier.price if entry.carrier else any(one.value for one in entry.items)
                # A staff is free in some games, and asking for one must not bring a dearer namesake.
                if entry.category != "coin" and (is_priced or (entry is named and not entry.carrier)):
                    stacks = not entry.carrier and all(one.stacks for one in entry.items)
                    name = entry.name + ", with its gear" * bool(entry.carrier and entry.carrier.value)
                    yield Listing(name, Ware(items=entry.items, carrier=entry.carrier), None, stacks)

    def _price(self, ware: Ware, count: int, terms: Shop) -> Exact:
        party = self.controller.party
        if ware.carrier:
            return count * together.price_of(party, terms, ware.carrier)
        items = [party.locate(ware.rows[0]).item.evolve(quantity=1)] if ware.rows else ware.items
        many = [new for one in items for new in (one.times(one.quantity * count) if count > 1 else (one,))]
        return shops.bill(party, terms, many, buying=ware.sold)

    def _list_wares(self, *_: object) -> None:
        self.wares.clear()
        try:
            terms, self._listed = self._terms(), list(self._on_offer())
        except (BadInput, Refused):
            self._listed = []
        else:
            text = self.controller.units.money.text
            cells = (
                [one.name, f"{one.stock:,}" if one.stock else "", text(self._price(one.ware, 1, terms))]
                for one in self._listed
            )
            self.wares.addTopLevelItems([line(row, 1, 2) for row in cells])
        self.wares.setColumnHidden(1, not any(one.stock for one in self._listed))
        self.wares.setCurrentIndex(self.wares.model().index(0, 0))
        self.add_button.setEnabled(bool(self._listed))
        self.no_wares.setVisible(not self._listed)
        plain.tell(self.no_wares, "" if self._listed else self._why_none(), theme.colors().muted)

    def _why_none(self) -> str:
        party, query = self.controller.party, self._typed()[1]
        what = f"nothing like “{query}”" if query else "nothing"
        if self.tabs.currentIndex() == 1:
            seller = party.by_id.get(self.customer.currentData())
            return f"{seller.name} has {what} to sell." if seller else ""
        if shop := party.by_id.get(self.shop.currentData()):
            return f"{shop.name} stocks {what}. Under Shop, try another or the catalogue."
        return f"The catalogue has {what} for sale." if query else ""

    # The basket.

    def add(self, *_: object) -> None:
        at, customer, count = self.wares.currentIndex().row(), self.customer.currentData(), self._typed()[0]
        if at < 0 or customer is None:
            return
        listing = self._listed[at]
        known = next((one for one in self.lines if (one.customer, one.listing) == (customer, listing)), None)
        count += known.count.value() if known else 0
        if known:
            known.count.setValue(count)
        else:
            box = CountBox(minimum=1, maximum=listing.most, value=count, accessibleName=f"How many of {listing.name}")
            box.setFixedWidth(theme.px(64))
            box.valueChanged.connect(self.look_ahead)
            self.lines.append(BasketLine(customer, listing, box))
            name = self.controller.party.by_id[customer].name
            row = line([f"Sell {listing.name}" if listing.ware.sold else listing.name, name[:20], "", ""], _PRICE)
            self.basket.addTopLevelItem(row)
            self.basket.setItemWidget(row, _COUNT, box)
            self.basket.setCurrentItem(row)
        self._shortage = f"Only {listing.most:,} of {listing.name} can be had." * (count > listing.most)
        self.look_ahead()
        self._shortage = ""
        if self.field.hasFocus():
            self.field.clear()

    def _take_out(self, *_: object) -> None:
        if (at := self.basket.currentIndex().row()) >= 0:
            del self.lines[at]
            self.basket.takeTopLevelItem(at)
            self.look_ahead()

    def plan(self) -> Plan:
        controller, text, terms = self.controller, self.controller.units.money.text, self._terms()
        self.drop_button.setEnabled(bool(self.lines))
        if not self.lines:
            raise Incomplete("Double-click things to put them in the basket. Change For to shop for someone else too.")
        wanted: dict[str, list[tuple[Ware, int]]] = {}
        for at, one in enumerate(self.lines):
            ware, count = one.listing.ware, one.count.value()
            wanted.setdefault(one.customer, []).append((ware, count))
            if row := self.basket.topLevelItem(at):
                row.setText(_PRICE, "+" * ware.sold + text(self._price(ware, count, terms)))
        shop_id, payer = self.shop.currentData(), self.payer.currentData()
        payers = list(shares.usual_sharers(controller.party)) if payer == EVERYONE else [payer] if payer else []
        party, cost, proceeds = together.check_out(controller.party, shop_id, terms, wanted, payers, self.backing)
        after = check(controller.judge, party, list(wanted))
        sums = [
            f"{words} {text(amount)}." for words, amount in (("It costs", cost), ("Sales fetch", proceeds)) if amount
        ]
        outcome = [" ".join(sums) or "It costs nothing.", *purse_lines(controller.judge, after, controller.units)]
        outcome += filter(None, [self._shortage])
        return Plan(f"Shopping{shops.at_shop(party.by_id.get(shop_id))}", after, "\n".join(outcome), terms=terms)
