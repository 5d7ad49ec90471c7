"""Amounts with their units. Weights are stored in pounds, and may be shown and typed in another unit."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from models.errors import BadInput
from models.money import FANTASY, Money
from models.numbers import Exact, divide, exact, show, spell

POUNDS, MONEY = "lb", "money"
KILOGRAMS_IN_A_POUND = Fraction("0.45359237")
_SINGULAR = {"slots": "slot", "Items": "Item", "items": "item", "coins": "coin", "kilos": "kilo", "hands": "hand"}


def counted(number: Exact, noun: str) -> str:
    """ "1 degree", "2 degrees"."""
    return f"{show(number)} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 12, between: str = ", ") -> str:
    """ "Pip, Jen and 4 more"."""
    more = len(names) - most
    return between.join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


class WeightUnit(NamedTuple):
    unit: str
    # In one of them.
    pounds: Exact

    @classmethod
    def of(cls, unit: str, pounds: Exact) -> "WeightUnit":
        if not unit or len(unit) > 20 or not unit.isprintable() or any(letter.isdigit() for letter in unit):
            raise BadInput("a unit of weight needs a short name with no digit in it")
        if not Fraction(1, 10**6) <= pounds <= 10**6 or (unit == POUNDS and pounds != 1):
            raise BadInput(f"{show(pounds)} lb cannot be the size of a {unit}")
        return cls(unit, pounds)


POUND, KILOGRAM = WeightUnit(POUNDS, 1), WeightUnit("kg", 1 / KILOGRAMS_IN_A_POUND)


class Units(NamedTuple):
    weight: WeightUnit = POUND
    money: Money = FANTASY

    def name(self, unit: str) -> str:
        if unit == MONEY:
            return self.money.base.symbol
        return self.weight.unit if unit == POUNDS else unit

    def figure(self, value: Exact, unit: str) -> str:
        """For a column: the number alone, or for money the number of one coin."""
        if unit == MONEY:
            return self.money.brief(value)
        if unit == POUNDS and self.weight != POUND:
            converted = Fraction(value, self.weight.pounds)
            return show(round(converted, 2 if abs(converted) >= 1 else 3))
        parts = value.denominator
        if 100 % parts and (parts > 12 or parts == 8) and not -1 <= value <= 1:
            # A load just over its limit must not read as exactly that.
            hundredths = round(value * 100)
            hundredths += 0 if hundredths % 100 else 1 if value * 100 > hundredths else -1
            return show(divide(hundredths, 100))
        return show(value)

    def amount(self, value: Exact, unit: str) -> str:
        if unit == MONEY:
            return self.money.text(value)
        name = _SINGULAR.get(unit, unit) if abs(value) == 1 else unit
        return f"{self.figure(value, unit)} {self.name(name)}".rstrip()

    def change(self, value: Exact, unit: str) -> str:
        return ("+" if value >= 0 else "") + self.amount(value, unit)

    def editable(self, value: Exact, unit: str) -> str:
        """What a text field starts with."""
        if unit == MONEY and value > 0 and not (self.money.is_decimal or value % self.money.least):
            return self.money.text(value)
        return self.figure(value, unit).replace(",", "") if unit == POUNDS and self.weight != POUND else spell(value)

    def read(self, text: str, unit: str) -> Exact:
        """A typed amount in its stored unit. It may name its own, and be a sum: "2 kg", "3 gp 5 sp", "150-37"."""
        first, *rest = re.split(r"(?<=[^\s+−-])(?<!\d[eE])\s*([+−-])", text[:500])
        terms = [self._term(first, unit)]
        terms += [
            self._term(term, unit) * (1 if sign == "+" else -1)
            for sign, term in zip(rest[::2], rest[1::2], strict=True)
        ]
        return exact(sum(terms))

    def _term(self, text: str, unit: str) -> Exact:
        if product := re.fullmatch(r"([^*×]+)[*×](.+)", text):
            return exact(product[1]) * self._term(product[2], unit)
        if unit == MONEY:
            return self.money.read(text)
        if unit != POUNDS:
            return exact(text)
        known = {one.unit.casefold(): one for one in (POUND, KILOGRAM, self.weight)}
        named = re.fullmatch(rf"(.*?)({'|'.join(map(re.escape, known))})s?\.?\s*", text.casefold())
        return exact(named[1] if named else text) * (known[named[2]] if named else self.weight).pounds
