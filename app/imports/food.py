"""How many days a thing feeds someone, where the catalogue cannot say. Each guess comes with its words."""

import re
from fractions import Fraction

from app.imports import words
from app.library.names import fold, stem
from models.item import Item
from models.numbers import Exact, divide, tidy
from models.units import counted

# That of the catalogue's rations.
_POUNDS_A_DAY = 2
_SPAN = re.compile(r"\b(?:([1-9]\d{0,2}) ?)?(day|week)(?:s|ly)?\b")


def is_rations(name: str) -> bool:
    """ "Elven rations" and "Rations, dwarven" are, and a "Ration tin" is not."""
    named = [word for word in fold(_SPAN.sub("", re.split(r"[,(\[]", name.casefold())[0])).split() if word.isalpha()]
    return bool(named) and stem(named[-1]) in words.RATIONS


def guess(item: Item, lot: Exact) -> tuple[Exact, str]:
    """The days of food in one unit, and what to tell the user. Where the catalogue is right, there are no words."""
    name, known = fold(item.name), item.provides.food if item.provides else 0
    span = _SPAN.search(name)
    days: Exact = int(span[1] or 1) * (7 if span[2] == "week" else 1) if span else 0
    if item.provides and (not known or days * lot in (0, known)):
        return known, ""
    is_meal = words.NO_MEAL.isdisjoint(map(stem, name.split()))
    if is_meal and (days := tidy((days or int(is_rations(item.name))) * lot)):
        return days, f"each is taken as {counted(days, 'day')} of food"
    if is_meal and (days := tidy(round(Fraction(divide(item.weight, _POUNDS_A_DAY)), 2))):
        return days, f"by its weight, each is taken as {counted(days, 'day')} of food"
    return 0, "it feeds nobody on a journey, until Details → More says what it provides"
