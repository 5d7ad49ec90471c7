"""Finding the catalogue's entry for a name as people write it."""

import re
from typing import NamedTuple

from app.imports import cells, words
from app.library.catalogue import Catalogue, Entry
from app.library.names import fold, stem
from models.categories import Category
from models.frozen import LONGEST_NAME
from models.units import Units

VALUABLES: tuple[Category, ...] = ("treasure", "jewellery")
_FEET = re.compile(r"(?<=\d)[ -]?(?:ft\b\.?|feet\b|foot\b|['’′])", re.IGNORECASE)
_NEEDLESS = re.compile(r"\bof\b|(?<=\d),(?=\d{3})", re.IGNORECASE)
# An aside with a number in it changes the size, so the plain entry's figures would be wrong. Dice do not.
_ASIDE = re.compile(r"\([^()\d]*\)|\((?=[^()]*(?:\dd\d|\bAC\b|\b(?:uses|charges)\b))[^()]*\)|(?<!\w)\+\d\b")
_SPELLED_OTHERWISE = re.compile(r"of|\d*(?:ft|feet|foot)?")
_COUNTED = re.compile(r"\d+ ?[x×] ")
_AFTER_THE_NOUN = re.compile(r"[,(\[]| (?:of|with|from|in|set|on) ", re.IGNORECASE)


class Match(NamedTuple):
    entry: Entry
    # The name says more than the entry's does: "Dagger (silvered)".
    loose: bool
    # It says less: "statue", for the Bronze statue.
    vague: bool


class Matcher:
    def __init__(self, catalogue: Catalogue, units: Units) -> None:
        self.catalogue, self.units, self.measures = catalogue, units, cells.measures(units)
        self._matches: dict[str, Match | None] = {}

    def match(self, name: str) -> Match | None:
        if name not in self._matches:
            self._matches[name] = self._look_up(name)
        return self._matches[name]

    def _look_up(self, name: str) -> Match | None:
        name = name[:LONGEST_NAME]
        if _COUNTED.match(name):
            return None
        bare, known = _ASIDE.sub("", name) if "(" in name or "+" in name else name, self.catalogue.stems
        bare = name if self.is_metal(name) else bare
        if coins := self._as_coins(name, bare):
            return coins
        # Most of what a long list asks about has a word that no entry has, and that is quick to see.
        for word in fold(bare).split():
            if stem(word) not in known and not _SPELLED_OTHERWISE.fullmatch(word):
                return None
        short = _NEEDLESS.sub("", name)
        spellings = [name, short]
        if _FEET.search(short):
            spellings += [_FEET.sub(f" {word} ", short) for word in ("ft", "feet", "foot")]
        for spelling in dict.fromkeys([*spellings, bare]):
            if (entry := self.catalogue.find(spelling)) and entry.items and not _counts(spelling, entry):
                vague = len(fold(spelling).split()) < len(fold(entry.name).split())
                return Match(entry, spelling not in spellings, vague)
        return None

    def is_metal(self, name: str) -> bool:
        """Whether it is a coin's metal in another form: "Gold (dust)", but not "Gold (from the crypt)"."""
        metal, _, form = name.partition("(")
        if not form or words.UNMINTED.isdisjoint(map(stem, fold(form).split())):
            return False
        return len(metal.split()) == 1 and len(metal.strip()) > 2 and self.measures.coin(metal) is not None

    def _as_coins(self, name: str, bare: str) -> Match | None:
        """Two letters are as likely a unit, as in "20 pc". What the catalogue has under the very name comes first."""
        coin = self.measures.coin(name) if len(name) > 2 else None
        if loose := not coin and bare != name and len(bare.strip()) > 2:
            coin = self.measures.coin(bare)
        if not coin or self.catalogue.find(name):
            return None
        entry = self.catalogue.find(coin.name)
        if not entry or entry.category != "coin":
            entry = Entry(coin.item.given(), self.catalogue, False)
        return Match(entry, loose, False)

    def valuable(self, name: str) -> Category | None:
        """By its noun: a "marble statue of a queen" is treasure, as the catalogue's statue is."""
        nouns = _AFTER_THE_NOUN.split(name, 1)[0].split()
        match = self.match(nouns[-1]) if nouns else None
        return match.entry.category if match and match.entry.category in VALUABLES else None


def _counts(name: str, entry: Entry) -> bool:
    """Whether the name only fits an alias such as "Arrows (20)", whose number is a quantity of the entry."""
    return any(f"({number})" in alias for number in re.findall(r"\d+", name) for alias in entry.names[1:])
