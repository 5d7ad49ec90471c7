"""The built-in entries at one game's prices and weights, and in coins that a setting has."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import Any

from models.money import Money
from models.numbers import Exact, divide, exact, tidy
from rulesets.ledger.ruleset import Figures

# The built-in prices are in whole ones of these, but for things that are sold by the handful.
_COPPER = Fraction(1, 100)


def in_money(figures: Figures, money: Money | None) -> Figures:
    return figures._replace(coin=money.least if money and _COPPER % money.least else 0)


def _rounded_up(price: Exact, coin: Exact) -> Exact:
    return tidy(coin * ceil(divide(price, coin))) if coin else price


def payable(data: dict[str, Any], coin: Exact) -> dict[str, Any]:
    return data | {key: _rounded_up(exact(data[key]), coin) for key in ("value", "price") if coin and key in data}


def refiguring(figures: Figures) -> Callable[[dict[str, Any]], dict[str, Any]]:
    """What makes a built-in entry this game's. In a game that has figures of its own, ours are only estimates."""
    tables = {
        key: dict(table)
        for key, table in (("weight", figures.weights), ("value", figures.prices), ("price", figures.prices))
        if table is not None
    }

    def refigured(data: dict[str, Any]) -> dict[str, Any]:
        if data.get("category") == "coin" or not (tables or figures.coin):
            return data
        data, name = dict(data), data["name"].casefold()
        for key in (key for key in tables if key in data):
            others = [one for one in data.get("estimated", ()) if one != key]
            if name in tables[key]:
                data[key] = tables[key][name]
            elif key != "weight" and data.get("category") != "treasure":
                ours = exact(data[key])
                data[key] = _rounded_up(tidy(ours * figures.other_prices), 0 if ours % _COPPER else _COPPER)
            if "kind" not in data:
                data["estimated"] = others if name in tables[key] else [*others, key]
        return payable(data, figures.coin)

    return refigured
