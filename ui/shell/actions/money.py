"""What can be done with money. The dialogs are loaded on first use."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from app.session import parting
from app.session.controller import Controller
from app.session.drops import Cargo, check
from app.session.means import refuse_with_offers
from app.session.outcomes import Outcome, party_outcome
from app.trade import loot, purse, shops
from app.trade.purse import Means, TooLight
from models.carrier import Carrier
from models.errors import Refused
from models.party import Party
from models.trade import Debt
from models.units import counted
from rulesets.judge import Judge
from ui.board.board import Board
from ui.board.heading import CashButton, owed, whereabouts
from ui.shell import dialogs
from ui.widgets import plain
from ui.widgets.previews import PreviewMenu

if TYPE_CHECKING:
    from ui.money.pay import Way


def _debts_of(party: Party, debtors: list[str]) -> int:
    return sum(len(party.by_id[key].debts) for key in debtors)


class MoneyActions:
    """Each acts on the carrier whose id it is given, or else on the one on the board."""

    def __init__(self, controller: Controller, board: Board) -> None:
        self._controller, self._board = controller, board

    def _carrier(self, key: str = "") -> Carrier:
        carrier = self._controller.party.by_id.get(key) or self._controller.carrier
        assert carrier is not None
        return carrier

    def _shown(self) -> list[Carrier]:
        return [one for one in (self._controller.carrier, self._controller.beside) if one]

    def shop(self) -> Carrier | None:
        return next((one for one in self._shown() if one.shop), None)

    def stash(self) -> Carrier | None:
        return next((one for one in self._shown() if one.kind == "stash"), None)

    def _customer(self) -> str:
        return next((one.id for one in self._shown() if not one.shop), "")

    def has_debts(self) -> bool:
        return any(one.debts for one in self._controller.party.carriers)

    # Dialogs.

    def pay(self, way: "Way", key: str = "") -> None:
        from ui.money.pay import PayDialog

        PayDialog(self._controller, self._board, way, key or self._customer()).open()

    def trade(self, key: str = "") -> None:
        from ui.money.basket import BasketDialog

        shop = self.shop()
        BasketDialog(self._controller, self._board, shop.id if shop else None, key or self._customer()).open()

    def _looted(self) -> str | None:
        """A character is on the board most of the time, as a hoard is after a haul, so neither says what is meant."""
        hauled = loot.hauled_from(self._controller.party)
        shown = (one for one in self._shown() if one.kind != "character" and not one.shop)
        return next((one.id for one in shown if one.id not in hauled and not loot.is_unmet(one)), None)

    def sell_loot(self, key: str = "") -> None:
        from ui.money.loot import SellLootDialog

        SellLootDialog(self._controller, self._board, key or self._looted()).open()

    def split_loot(self, key: str = "") -> None:
        from ui.money.split import SplitDialog

        SplitDialog(self._controller, self._board, key or self._looted()).open()

    def split_selection(self) -> None:
        from ui.money.split import SplitDialog

        cargo = Cargo.of(self._controller.party, self._board.selected_ids())
        if shops.shops_of(self._controller.party, cargo.ids):
            self._controller.refuse("A shop's things have to be bought before they are split")
        else:
            SplitDialog(self._controller, self._board, selection=cargo).open()

    def add_shop(self) -> None:
        from ui.money.shop import ShopDialog

        ShopDialog(self._controller, self._board).open()

    def set_terms(self, key: str = "") -> None:
        from ui.money.shop import ShopDialog

        ShopDialog(self._controller, self._board, self._carrier(key) if key else self.shop() or self.stash()).open()

    def print_prices(self, key: str = "") -> None:
        dialogs.open_print(self._controller, self._board.window(), key or (self.shop() or self._carrier()).id)

    def export_prices(self, key: str = "") -> None:
        from ui.printing.saving import export_prices

        export_prices(self._controller, self._board.window(), key or (self.shop() or self._carrier()).id)

    # Debts.

    def fill_debts(self, menu: PreviewMenu) -> None:
        self._offer_settling(menu)
        menu.addSeparator()
        menu.nest("Forgive", partial(self._offer_debts, self._forgive))

    def _offer_settling(self, menu: PreviewMenu, key: str = "") -> None:
        self._offer_debts(lambda debtor, debt: self._settle(debt, Means(debtor)), menu, "click to settle", key)
        party = self._controller.party
        debtors = [key] if key else list(party.by_id)
        if _debts_of(party, debtors) > 1:
            menu.addAction("Settle A&ll", partial(self._settle_all, debtors))

    def _settle_all(self, debtors: list[str]) -> None:
        controller = self._controller
        after = purse.settle_all(controller.party, debtors)
        left = _debts_of(after, debtors)
        if settled := _debts_of(controller.party, debtors) - left:
            title = f"Settle {counted(settled, 'debt')}"
            self._pay_off(title, after, f"{left:,} cannot be paid in full yet" * bool(left))
        else:
            controller.refuse("None of them can be paid in full. Click one to pay a part, or to draw on a fund")

    def _pay_off(self, title: str, after: Party, note: str = "") -> None:
        """Change has weight, and nothing has previewed this."""
        outcome = party_outcome(self._controller.judge, Judge(after))
        self._controller.apply(title, after, news=". ".join(filter(None, (title, note, outcome))))

    def _offer_debts(self, run: Callable[[str, Debt], None], menu: PreviewMenu, hint: str = "", key: str = "") -> None:
        for debtor in [self._carrier(key)] if key else self._controller.party.carriers:
            for debt in debtor.debts:
                words = f"{debtor.name} owes {owed(debt, self._controller.units)}"
                action = menu.addAction(
                    plain.menu_text(words) + f"\t{hint}" * bool(hint), partial(run, debtor.id, debt)
                )
                action.setToolTip(plain.tooltip(words))

    def _settle(self, debt: Debt, means: Means) -> None:
        controller = self._controller
        creditor = controller.party.by_name.get(debt.to)
        # The journal's titles are read by the players.
        title = (
            f"Settle a debt of {owed(debt.evolve(to='') if creditor and creditor.hidden else debt, controller.units)}"
        )
        try:
            self._pay_off(title, purse.settle(controller.party, means, debt))
        except TooLight as short:
            credit = "Pay what there is" if short.lacking < debt.amount else None
            refuse_with_offers(controller, short, partial(self._settle, debt), credit=credit)
        except Refused as refusal:
            controller.refuse(str(refusal))

    def _forgive(self, debtor_id: str, debt: Debt) -> None:
        self._controller.apply("Forgive a debt", purse.forgive(self._controller.party, debtor_id, debt))

    # Changing coins.

    def fill_change(self, menu: PreviewMenu, key: str = "") -> None:
        controller, carrier = self._controller, self._carrier(key)
        money, entries = controller.units.money, controller.catalogue.entries
        gems = [item for entry in entries if "gem" in entry.data.get("tags", ()) for item in entry.items]
        change = partial(purse.change_up, carrier_id=carrier.id)
        ways: dict[str, Callable[[Party], Party]] = {f"Up to {money.everyday[0].symbol}": change}
        if money.coins[0].odd:
            ways[f"Up to {money.coins[0].symbol}"] = partial(change, odd=True)
        if gems:
            ways["Into gems"] = partial(change, gems=gems)
        for title, edit in ways.items():
            try:
                after = check(controller.judge, edit(controller.party), [carrier.id])
            except Refused as refusal:
                menu.refuse(title, str(refusal))
                continue
            saved = Outcome(controller.judge[carrier.id], after[carrier.id]).text(controller.units)
            step = f"Change coins {title[0].lower()}{title[1:]}"
            menu.offer(
                title, saved, after, partial(controller.apply, step, after.party, news=f"{carrier.name}: {saved}")
            )

    # The menu under a board's cash.

    def pop_up(self, button: CashButton) -> None:
        menu = PreviewMenu(self._controller, "Money", partial(self._fill_for, button.carrier_id), button)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def _fill_for(self, key: str, menu: PreviewMenu) -> None:
        carrier = self._carrier(key)
        if carrier.shop:
            menu.addAction("&Buy and Sell…", self.trade)
            menu.addAction("Shop &Terms…", partial(self.set_terms, key))
            menu.addAction("&Print the Price List…", partial(self.print_prices, key))
            menu.addAction("&Export the Price List…", partial(self.export_prices, key))
            return
        if lines := whereabouts(self._controller.party, carrier, self._controller.units):
            for words in lines:
                menu.addAction(plain.menu_text(words)).setEnabled(False)
            menu.addSeparator()
        if carrier.debts:
            self._offer_settling(menu, key)
            menu.addSeparator()
        menu.addAction("&Pay…", partial(self.pay, "pay", key))
        menu.addAction("&Receive…", partial(self.pay, "receive", key))
        menu.addAction("&Hand Over…", partial(self.pay, "hand_over", key))
        party = self._controller.party
        if carrier.kind == "character" and (settled := parting.settled_up(party, key)) is not party:
            step = f"Sort out what is {carrier.name}'s"
            menu.offer_edit("Carry Just Their Own", step, partial(check, self._controller.judge, settled, [key]))
        menu.nest("Change Coins", partial(self.fill_change, key=key))
        if self.has_debts():
            menu.nest("Debts", self.fill_debts)
        menu.addSeparator()
        menu.addAction("&Buy and Sell…", partial(self.trade, key))
        if carrier.kind != "character":
            menu.addAction("Sell &Loot…", partial(self.sell_loot, key))
            menu.addAction("&Split Loot…", partial(self.split_loot, key))
        if carrier.kind == "stash":
            menu.addAction("&Make It a Shop…", partial(self.set_terms, key))
