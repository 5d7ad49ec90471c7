"""The setting's title, unit of weight, money and daily needs."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtWidgets import QWidget

from app.library import settings
from app.session.controller import Controller
from models.carrier import Kind
from models.errors import BadInput
from models.money import Coin, Money
from models.party import Party
from models.traits import Needs
from models.units import KILOGRAM, POUND, POUNDS, Units, WeightUnit
from rulesets.language.measures import MOST_COINS
from rulesets.ledger.fields import Label
from ui.forms.editors import Combo, Editor, FlagEditor, TextEditor
from ui.setting.sheet import Holder, Sheet, button, in_a_row
from ui.widgets import plain

Edit = Callable[[Party, Any], Party]
_UNITS = {"Pounds": POUND, "Kilograms": KILOGRAM}
_CREDITS = Money((Coin("Credit", "cr", 1),))
_EATERS: tuple[Kind, ...] = ("character", "animal")


class WorldForm(Holder):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._built_for: object = None
        self.editors: dict[str, Editor] = {}

    def refresh(self) -> None:
        setting, units = self._controller.party.setting, self._controller.units
        if (shape := (len(units.money.coins), units.weight)) != self._built_for:
            self._built_for = shape
            self._build()
        values = {"title": setting.title, "fantasy": setting.fantasy} | units.weight._asdict()
        if units.weight == KILOGRAM:
            values["pounds"] = round(KILOGRAM.pounds, 5)
        for at, coin in enumerate(units.money.coins):
            values |= {f"{at}.{key}": value for key, value in coin._asdict().items()}
        for kind in _EATERS:
            values |= {f"{kind}.{key}": days for key, days in setting.needs_of(kind)}
        for key, editor in self.editors.items():
            editor.show_value(values[key], True)
        known = [unit.unit for unit in _UNITS.values()]
        self.unit.setCurrentIndex(known.index(units.weight.unit) if units.weight.unit in known else len(known))
        self.usual_money.setEnabled(setting.money is not None)
        self.credits.setEnabled(units.money != _CREDITS)

    def _apply(self, step: str, edit: Callable[[Party], Party]) -> None:
        self._controller.attempt(step, edit)
        self.refresh()

    def _editor(self, key: str, label: Label, edit: Edit, kind: type = str) -> QWidget:
        units: Units | None = None if kind is str else self._controller.units
        self.editors[key] = editor = FlagEditor(label) if kind is bool else TextEditor(label, units)
        editor.entered.connect(lambda: self._apply("Change the setting", lambda party: edit(party, editor.value())))
        return editor

    def _build(self) -> None:
        self.editors, self._sheet = {}, Sheet()
        for part in (self._name, self._weight, self._money, self._needs):
            part()
        self._sheet.column.addStretch()
        self._sheet.setMaximumWidth(self.fontMetrics().averageCharWidth() * 120)
        self.hold(self._sheet)

    def _name(self) -> None:
        sheet = self._sheet
        sheet.column.addSpacing(6)
        sheet.columns({"Title": 1})
        label = Label("Title", "Name it, and new entries and roles stay in it")
        sheet.row("", [self._editor("title", label, lambda party, title: settings.changed(party, title=title))])
        label = Label("Offer the built-in fantasy gear and roles, and my own")
        sheet.column.addWidget(
            self._editor("fantasy", label, lambda party, there: settings.changed(party, fantasy=there), bool)
        )

    def _weight(self) -> None:
        self.unit = Combo()
        self.unit.addItems([*_UNITS, "Another unit"])
        self.unit.activated.connect(self._choose_unit)
        self._sheet.heading("Weight", "Gear weighs the same in any unit: only the figures change.")
        self._sheet.columns({"Unit": 1, "Symbol": 1, "Pounds in one": 1})
        symbol = self._editor("unit", Label("Symbol"), partial(self._with_unit, "unit"))
        pounds = self._editor("pounds", Label("Pounds in one"), partial(self._with_unit, "pounds"), int)
        self._sheet.row("Weight", [self.unit, symbol, pounds])

    def _choose_unit(self) -> None:
        unit = _UNITS.get(self.unit.currentText(), WeightUnit("stone", 14))
        self._apply(f"Weigh in {unit.unit}", partial(settings.weighed_in, unit=unit))
        self.unit.setFocus()

    def _with_unit(self, key: str, party: Party, value: Any) -> Party:
        if value is None:
            return settings.changed(party, weight=None)
        known = next((unit for unit in _UNITS.values() if unit.unit == value), None)
        return settings.changed(party, weight=known or self._controller.units.weight._replace(**{key: value}))

    def _money(self) -> None:
        sheet, units = self._sheet, self._controller.units
        sheet.heading(
            "Money",
            "Prices are in the coin that is worth 1, and keep their figures when it changes."
            " Where the game has a rule for the load of coins, that comes before these weights.",
        )
        sheet.columns({"Coin": 4, "Symbol": 2, "Worth": 2, f"Weight, {units.name(POUNDS)}": 2, "": 3})
        for at in range(len(units.money.coins)):
            columns = (
                ("name", Label("Coin"), str),
                ("symbol", Label("Symbol"), str),
                ("value", Label("Worth"), int),
                ("weight", Label("Weight", unit=POUNDS), int),
                ("odd", Label("Never as change"), bool),
            )
            fields = [
                self._editor(f"{at}.{key}", label, partial(self._with_coin, at, key), kind)
                for key, label, kind in columns
            ]
            sheet.row(f"coin {at + 1}", fields, partial(self._remove_coin, at))
        self.credits = button("Use credits", partial(self._set_money, _CREDITS.coins))
        self.usual_money = button("Use the game's money", partial(self._set_money, ()))
        sheet.column.addLayout(in_a_row(button("Add a coin", self._add_coin), self.credits, self.usual_money))

    @property
    def _coins(self) -> list[Coin]:
        return list(self._controller.units.money.coins)

    def _set_money(self, coins: tuple[Coin, ...]) -> None:
        self._apply("Change the money", lambda party: settings.changed(party, money=coins))
        self.editors["0.name"].setFocus()

    def _with_coin(self, at: int, key: str, party: Party, value: Any) -> Party:
        if key == "weight":
            value = value or 0
        elif value is None:
            raise BadInput("A coin needs a name, a symbol and a worth")
        coins = self._coins
        coins[at] = coins[at]._replace(**{key: value})
        return settings.changed(party, money=coins)

    def _add_coin(self) -> None:
        coins = self._coins
        if len(coins) >= MOST_COINS:
            self._controller.refuse(f"Money has {MOST_COINS} coins at most")
            return
        taken = {word.casefold() for coin in coins for word in (coin.name, coin.symbol)}
        name = next(name for name in ("New" + "*" * stars for stars in count()) if name.casefold() not in taken)
        self._set_money((*coins, Coin(name, name.lower(), coins[0].value * 10)))

    def _remove_coin(self, at: int) -> None:
        self._set_money(tuple(coin for position, coin in enumerate(self._coins) if position != at))

    def _needs(self) -> None:
        self._sheet.heading("Daily needs", "In days of an ordinary person or horse. A carrier may have its own.")
        self._sheet.columns({"": 1} | {supply.title(): 1 for supply in Needs.FIELDS})
        for kind in _EATERS:
            fields = [
                self._editor(f"{kind}.{supply}", Label(supply.title()), partial(_with_need, kind, supply), int)
                for supply in Needs.FIELDS
            ]
            self._sheet.row(kind.title(), [plain.label(kind.title()), *fields])


def _with_need(kind: Kind, supply: str, party: Party, days: Any) -> Party:
    return settings.with_need(party, kind, supply, days)
