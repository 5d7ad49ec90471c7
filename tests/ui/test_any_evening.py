"""A state machine at the real window: whatever is done, in whatever order, the party stays whole.

A command takes part by being in the table of commands. HAVERSACK_EVENINGS=2000 makes it a long, unseeded run.
"""

import os
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from app.copies.handing_out import hand_out
from app.session.delivery import deliver
from app.session.drops import Cargo
from app.storage import gate, party_file
from app.trade import purse
from models.carrier import PLACES, Spot
from models.edits import moves
from models.errors import BadInput
from models.item import Item, flatten
from models.journey import Leg
from models.trade import Shop
from tests.builders import anonymous, census, salt_road
from ui.autopack.status import PlanStatus
from ui.copies.merge import MergeDialog
from ui.money.dialog import MoneyDialog
from ui.shell.window import Window
from ui.widgets.row_editor import RowEditor

# Every other command must leave as many of each thing as there were.
MAY_ADD = {
    "custom",
    "paste",
    "more",
    "duplicate",
    "add",
    "npcs",
    "encounter",
    "duplicate_carrier",
    "import",
    "add_shop",
}
MAY_REMOVE = {"flee", "cut", "fewer", "remove", "remove_carrier"}
MAY_DO_EITHER = {"merge", "identify", "edit", "custom", "undo", "redo"}
# These turn coins and goods into one another, on terms that their dialogs and menus start with.
ON_TERMS = {
    "sell_loot": Shop(categories={key: {"buys_at": 1} for key in ("treasure", "jewellery", "trade_good")}),
    "change_coins": Shop(buys_at=1),
    "split_loot": Shop(),
    "split_selection": Shop(),
}
# These may use up, find or buy supplies and ammunition, and pay for them, but must leave all else.
ON_THE_ROAD = {"next_day", "provision", "everyone", "upkeep", "use"}
START_AFRESH = {"new", "open", "recent"}
GROUP_COMMANDS = [
    "rename", "duplicate_carrier", "carrier_up", "hide", "fold", "copy_carriers", "paste", "defeat_chosen", "defeat",
    "flee", "take", "remove_carrier",
]  # fmt: skip
NAMES = ["Town", "March", "Spare", "Jen", "<b>&"]

# Small enough that the same few things are split, merged and moved again and again.
FAVOURITES = ("Potion of healing", "Torch", "Rations", "Waterskin")
randoms = st.randoms(use_true_random=True)


def lasting_things(party):
    items = (found.item for carrier in party.carriers for found in carrier.index.values())
    passing = {item.name for item in items if item.provides or item.category in ("ammunition", "coin")}
    return {name: count for name, count in census(party).items() if name not in passing}


def unrefused(before, after):
    """The gate is a net under the edits, and none of these should ever fall into it."""
    try:
        return gate.check(before, after)
    except BadInput as refusal:
        raise AssertionError(refusal) from None


def wealth(party):
    """Of all but shops: the cash less what is owed to outsiders, and the units of each kind of goods."""
    ours = {one.name: one for one in party.carriers if not one.shop}
    goods = Counter()
    for thing in (row.item for one in ours.values() for row in one.index.values() if row.item.category != "coin"):
        goods[thing.name, thing.category, thing.value] += thing.quantity
    owed = sum(debt.amount for one in ours.values() for debt in one.debts if debt.to not in ours)
    return sum(one.cash for one in ours.values()) - owed, goods


def is_fair(before, after, terms, income=0):
    """Whether the cash has changed by just what the goods come to on these terms, less each owner's rounding."""
    (had, old), (has, new) = wealth(before), wealth(after)

    def price(goods, rate):
        rates = {key: getattr(own, rate) for key, own in terms.categories.items() if getattr(own, rate) is not None}
        return sum(count * value * rates.get(kind, getattr(terms, rate)) for (_, kind, value), count in goods.items())

    lost = had + income + price(old - new, "buys_at") - price(new - old, "markup") - has
    least = purse.money_of(after).everyday[-1].value
    return 0 <= lost < least * (len(before.carriers) + 1) if old != new else not lost


def goods_and_cash(party):
    """Coins count by their value, since a merge may have to make change; and less debts, which it may run up."""
    rows = (found.item for one in party.carriers for found in one.index.values())
    counts = Counter()
    for item in rows:
        name, each = ("cash", item.value) if item.category == "coin" else (item.name, 1)
        counts[name] += item.quantity * each
    counts["cash"] -= sum(debt.amount for one in party.carriers for debt in one.debts)
    return +counts


class Evening(RuleBasedStateMachine):
    def __init__(self, open_window, folder, patch, tried):
        super().__init__()
        self.tried, self.rng = tried, None
        self.user = open_window(salt_road())
        self.window, self.controller = self.user.window, self.user.controller
        self.keys = [one.key for commands in self.window.commands.menus.values() for one in commands if one]
        # The party after so many undo steps.
        self.steps, self.history = 0, {0: self.controller.party}
        saved, self.returned = folder / "evening.haversack", folder / "returned.haversack"
        for name, answer in {
            "plain.ask": lambda _, text, *answers, **__: self.rng.choice([*answers, None]),
            "plain.warn": lambda *_: None,
            "plain.ask_text": lambda *_: self.rng.choice(NAMES),
            "choosing.to_save": lambda _, title, name, formats: saved.with_suffix(next(iter(formats))),
            "choosing.to_open": lambda *_: saved,
        }.items():
            patch.setattr(f"ui.widgets.{name}", answer)
        patch.setattr(
            "app.session.bookkeeping.gate", SimpleNamespace(check=unrefused, check_journal=gate.check_journal)
        )
        patch.setattr("app.npcs.batch.new_seed", lambda: str(self.rng.random()))
        patch.setattr(QDialog, "exec", lambda dialog: dialog.show() or self.finish())

    def teardown(self):
        for window in list(Window.opened):
            window.controller.mark_saved()
            window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    # What the user does.

    def point_at_something(self):
        party, rng = self.controller.party, self.rng
        rows = [found for carrier in party.carriers for found in carrier.index.values()]
        favourites = [found for found in rows if found.item.name in FAVOURITES]
        if rows:
            first = rng.choice(favourites if favourites and rng.random() < 0.5 else rows)
            self.controller.reveal(first.item.id)
            if rng.random() < 0.2:
                self.user.board.select([first.item.id, *rng.choices(list(self.controller.carrier.index), k=2)])
        self.user.settle()

    @rule(rng=randoms)
    def any_command(self, rng):
        self.rng = rng
        for _ in range(3):
            self.point_at_something()
            self.run(rng.choice(self.keys) if rng.random() < 0.5 else min(self.keys, key=self.tried.__getitem__))

    @rule(rng=randoms, key=st.sampled_from(["ruleset", "undo", "mount", "split"]))
    def frequent_command(self, rng, key):
        self.rng = rng
        self.point_at_something()
        self.run(key)

    @rule(rng=randoms)
    def drag(self, rng):
        self.rng = rng
        self.point_at_something()
        cargo, before = self.window.items.cargo(), self.controller.party
        if cargo.items:
            self.controller.select(rng.choice(before.carriers).id)
            view = rng.choice([*self.user.board.cards, self.window.party_list])
            point = view, QPoint(40, rng.randrange(max(1, view.viewport().height())))
            self.user.drop(
                cargo, point, rng.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier])
            )
            self.finish()
            self.account("drag", before)

    @rule(rng=randoms, name=st.sampled_from(FAVOURITES))
    def try_out_loadouts(self, rng, name):
        """Deals one kind of thing about, saving and choosing loadouts in between."""
        self.rng = rng
        for step in ("deal", "save", "deal", "choose", "choose"):
            before = self.controller.party
            rows = [key for one in before.carriers for key, found in one.index.items() if found.item.name == name]
            if step == "deal" and rows:
                self.controller.select(rng.choice(before.carriers[:2]).id)
                target = rng.choice(self.user.board.cards).data.target
                deliver(self.controller, Cargo.of(before, [rng.choice(rows)]), target, count=1)
            elif step == "save":
                self.user.choose("loadout", "Save this arrangement as…")
            elif before.loadouts:
                self.user.choose("loadout", rng.choice(before.loadouts).name.replace("&", ""))
            self.account("loadout", before)

    @rule(rng=randoms)
    def go_shopping(self, rng):
        """Opens a shop on any terms, trades there by drag and by basket, and pays, borrows and settles."""
        self.rng, controller = rng, self.controller
        if not any(one.shop for one in controller.party.carriers):
            before, dialog = controller.party, self.open("add_shop")
            dialog.trade.setCurrentIndex(rng.randrange(dialog.trade.count() - 1))
            dialog.town.setCurrentIndex(0)
            dialog.markup.setText(rng.choice(["100", "133 1/3", "85"]))
            dialog.buys_at.setText(rng.choice(["50", "33 1/3", "0"]))
            dialog.endless.setChecked(rng.random() < 0.3)
            dialog.by_category.setChecked(True)
            dialog.rates["food"][rng.randrange(2)].setText("70")
            dialog.accept()
            self.finish()
            self.account("add_shop", before)
        for step in rng.sample([self.drag_at_the_shop, self.fill_a_basket, self.pay, lambda: self.run("debts")], 3):
            if not all(one.shop for one in controller.party.carriers):
                step()

    def open(self, key):
        self.user.settle()
        self.window.commands[key].trigger()
        return next(one for one in self.window.findChildren(MoneyDialog) if one.isVisible())

    def conclude(self, dialog):
        """Takes offers until it is paid for. Whether it was."""
        steps = self.controller.stack.index()
        dialog.accept()
        while dialog.isVisible() and dialog.offers:
            self.rng.choice(dialog.offers).click()
        self.finish()
        return self.controller.stack.index() > steps

    def drag_at_the_shop(self):
        before, rng = self.controller.party, self.rng
        shop = next(one for one in before.carriers if one.shop)
        giver, taker = rng.sample([shop, rng.choice([one for one in before.carriers if not one.shop])], 2)
        if giver.index:
            self.controller.select(taker.id)
            self.user.settle()
            self.user.drop(Cargo.of(before, [rng.choice(list(giver.index))]), self.user.foot("Rig", 0))
            if self.window.toast.choices:
                rng.choice(self.window.toast.choices).click()
            self.account("drag", before)

    def fill_a_basket(self):
        before, dialog, rng = self.controller.party, self.open("trade"), self.rng
        dialog.shop.setCurrentIndex(0)
        dialog.tabs.setCurrentIndex(rng.randrange(2))
        for _ in range(3):
            for box in (dialog.customer, dialog.payer):
                box.setCurrentIndex(rng.randrange(box.count()))
            dialog.wares.setCurrentItem(dialog.wares.topLevelItem(rng.randrange(dialog.wares.topLevelItemCount() + 1)))
            dialog.add()
        self.conclude(dialog)
        self.account("trade", before)

    def pay(self):
        way, amount = self.rng.choice(["pay", "receive", "hand_over"]), Fraction(self.rng.randrange(1, 9000), 100)
        before, dialog = self.controller.party, self.open(way)
        for box in (dialog.payer, dialog.taker):
            box.setCurrentIndex(self.rng.randrange(box.count()))
        dialog.amount.setText(str(amount))
        income = amount * {"pay": -1, "receive": 1, "hand_over": 0}[way] * self.conclude(dialog)
        self.account(way, before, income)

    @rule(rng=randoms)
    def run_a_group(self, rng):
        """Gathers some carriers, and does things to the group or to a few of the list."""
        self.rng, members = rng, self.window.party_list
        for key in ("join", *rng.choices(GROUP_COMMANDS, k=3)):
            members.clearSelection()
            headings = [row for row in members.source.rows if row.heading]
            rows = headings if headings and rng.random() < 0.6 else members.source.rows
            for row in rng.choices(rows, k=rng.choice((1, 1, 2))) if rows else ():
                members.selectionModel().select(members.index_of(row.key), QItemSelectionModel.SelectionFlag.Select)
            self.user.settle()
            self.run(key)

    @rule(rng=randoms)
    def go_out_and_come_back(self, rng):
        """A player finds things and passes some on, while the GM passes on others."""
        self.rng, copy = rng, hand_out(self.controller.party)
        if self.controller.party.handed_out or not copy.carriers:
            return
        rows = [key for one in copy.carriers for key in one.index]
        for key in rng.choices(rows, k=3) if rows else ():
            if copy.find(key):
                copy = moves.move(copy, [key], Spot(rng.choice(copy.carriers).id, "rig"))
        find = Item(name="Souvenir", quantity=rng.randint(1, 5))
        party_file.save(moves.put(copy, [find], Spot(rng.choice(copy.carriers).id, "rig")), self.returned)
        before = self.controller.party
        for key in rng.choices(rows, k=1) if rows else ():
            self.controller.apply("Move", moves.move(before, [key], Spot(rng.choice(before.carriers).id, "rig")))
        self.account("edit", before)
        before = self.controller.party
        self.window.take(self.returned)
        dialog = self.window.findChildren(MergeDialog)[-1]
        while dialog.isVisible():
            rng.choice([dialog.yours, dialog.theirs]).click()
            dialog.onward.click()
        assert goods_and_cash(self.controller.party) == goods_and_cash(before) + Counter(Souvenir=find.quantity)
        self.finish()
        self.account("merge", before)

    @rule(rng=randoms)
    def travel(self, rng):
        """Adds a leg, drinks, and plays a day, which must be the forecast's first."""
        self.rng, before = rng, self.controller.party
        leg = Leg(days=rng.randint(1, 2), **{key: rng.random() < 0.4 for key in ("water", "grazing", "heat", "town")})
        self.controller.apply("Add a leg", before.evolve(journey=(*before.journey, leg)))
        self.account("leg", before)
        if vessels := [key for one in before.carriers for key, found in one.index.items() if found.item.uses]:
            self.controller.reveal(rng.choice(vessels))
            self.user.settle()
            self.run(rng.choice(["use", "use", "unuse"]))
        self.window.show_page("Journey")
        self.user.settle()
        page, before = self.window.pages["Journey"], self.controller.party
        forecast = page.chart.outlook
        page.next_day.click()
        if forecast:
            assert anonymous(self.controller.party.carriers) == anonymous(forecast.judges[1].party.carriers)
        self.account("next_day", before)

    def run(self, key):
        self.tried[key] += 1
        action, before = self.window.commands[key], self.controller.party
        while action and action.isEnabled() and (menu := action.menu()):
            menu.aboutToShow.emit()
            entries = [one for one in menu.actions() if one.isEnabled() and not one.isSeparator()]
            action = self.rng.choice(entries) if entries else None
        if key == "close":
            self.controller.mark_saved()
            action = self.window.open_another() and Window.opened[-1].commands[key]
        if action:
            action.trigger()
        self.finish()
        self.account(key, before)

    def finish(self):
        """Deals with whatever has opened."""
        self.user.settle()
        for editor in self.window.findChildren(RowEditor):
            self.rng.choice(list(editor.fields.values())).setText(self.rng.choice([*NAMES, "0", "3", "1/3", "-1", ""]))
            editor.finish()
        for menu in self.window.findChildren(QMenu):
            menu.hide()
        for dialog in self.window.findChildren(QDialog):
            for status in dialog.findChildren(PlanStatus):
                for job in list(status.jobs):
                    job.thread.join()
                    status.poll()
            if dialog.isVisible() and self.rng.random() < 0.8:
                dialog.accept()
            dialog.reject()
        for window in Window.opened[1:]:
            window.close()
        self.window.activateWindow()
        self.user.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    # What must hold.

    def account(self, key, before, income=None):
        party, stack = self.controller.party, self.controller.stack
        shops = [one.shop for one in before.carriers if one.shop]
        if key in ON_THE_ROAD:
            assert lasting_things(party) == lasting_things(before), key
        elif income is not None or key in ON_TERMS:
            assert is_fair(before, party, ON_TERMS.get(key, Shop()), income or 0), key
        elif key == "debts":
            forgiven = census(party) == census(before)
            assert forgiven or is_fair(before, party, Shop()), key
        elif shops and key not in MAY_ADD | MAY_REMOVE | MAY_DO_EITHER | START_AFRESH | {
            "terms",
            "defeat",
            "defeat_chosen",
        }:
            assert any(is_fair(before, party, terms) for terms in shops), key
        elif key not in MAY_DO_EITHER | START_AFRESH:
            assert key in MAY_ADD or not census(party) - census(before), key
            assert key in MAY_REMOVE or not census(before) - census(party), key
        if key in ("undo", "redo"):
            assert party is self.history.get(stack.index(), party)
        elif stack.count() and (steps := stack.index()) != self.steps:
            stack.setIndex(self.steps)
            assert self.controller.party is before, key
            stack.setIndex(steps)
            assert self.controller.party is party, key
            self.history = {at: one for at, one in self.history.items() if at <= self.steps}
        self.steps = stack.index()
        self.history[self.steps] = party
        self.the_party_is_whole()

    @invariant()
    def the_party_is_whole(self):
        party = self.controller.party
        if "whole" not in party.memo:
            ids = [item.id for one in party.carriers for place in PLACES for item in flatten(one.at(place))]
            ids += [one.id for one in party.carriers]
            assert len(set(ids)) == len(ids)
            assert party_file.loads(party_file.dumps(party).encode()) == party
            party.memo["whole"] = True


def test_whatever_is_done_the_party_stays_whole(open_window, tmp_path, monkeypatch):
    tried, evenings = Counter(), int(os.environ.get("HAVERSACK_EVENINGS", 0))
    run_state_machine_as_test(
        lambda: Evening(open_window, tmp_path, monkeypatch, tried),
        settings=settings(
            max_examples=evenings or 20,
            stateful_step_count=40,
            derandomize=not evenings,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    commands = open_window(salt_road()).window.commands.menus.values()
    assert all(tried[one.key] for menu in commands for one in menu if one)
