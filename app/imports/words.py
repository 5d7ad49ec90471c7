"""The vocabulary of tables and notes, from resources/imports/words.toml."""

from typing import Any

import resources
from app.library.names import fold, stem
from models.carrier import Place
from models.categories import TITLES, Category

LANGUAGES: dict[str, dict[str, Any]] = resources.table("imports/words")


def _listed(text: str) -> list[str]:
    return [fold(word) or word for word in text.split(",") if word]


def _every(key: str) -> frozenset[str]:
    return frozenset(word for language in LANGUAGES.values() for word in _listed(language.get(key, "")))


def meanings(key: str, first: str = "") -> dict[str, Any]:
    """What each word of a table such as "coins" stands for. The language `first` wins where they disagree."""
    ordered = reversed([LANGUAGES.get(first, {}), *LANGUAGES.values()])
    return {word: meant for one in ordered for meant, text in one.get(key, {}).items() for word in _listed(text)}


def _header_ranks() -> dict[str, dict[str, int]]:
    ranks: dict[str, dict[str, int]] = {}
    for language in LANGUAGES.values():
        for role, text in language["headers"].items():
            ranks[role] = {word: at for at, word in enumerate(_listed(text))} | ranks.get(role, {})
    return ranks


def language_of(titles: list[str]) -> str:
    """The one in which most of a header's words are."""
    given = {word for title in titles for word in fold(title[:60]).split()}
    return max(_HEADER_WORDS, key=lambda name: len(_HEADER_WORDS[name] & given))


_HEADER_WORDS = {name: set(_listed(",".join(one["headers"].values()))) for name, one in LANGUAGES.items()}
HEADERS = _header_ranks()
TOTALS, LOT, EACH, FILLERS, YES, GONE = map(_every, ("totals", "lot", "each", "fillers", "yes", "gone"))
NOT_GEAR, LIMITS, GARMENTS, MEASURES = map(_every, ("not_gear", "limits", "garments", "measures"))
WEIGHTS: dict[str, str] = meanings("weights")
STATS = _every("stats") | LIMITS
PORTIONS = _every("portions")
RATIONS, NO_MEAL, COINAGE, UNMINTED = (
    frozenset(map(stem, _every(key))) for key in ("rations", "no_meal", "coinage", "unminted")
)
COINS: dict[str, str] = meanings("coins")
PLACES: dict[str, Place] = meanings("places")
HOLDERS: dict[str, Category] = {stem(word): category for word, category in meanings("holders").items()}
SECTIONS = _every("sections") | PLACES.keys()
CATEGORIES: dict[str, Category] = {fold(word): key for key, title in TITLES.items() for word in (key, title)}


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, fold(text[:200]).split()))


_KINDS: dict[tuple[str, ...], Category] = {_stems(word): key for word, key in (meanings("kinds") | CATEGORIES).items()}


def kind_of(text: str) -> Category | None:
    """What "Gems" or "Martial melee weapon" comes to: by its longest known phrase, and of those the last."""
    said = _stems(text)
    phrases = (said[at : at + length] for length in (3, 2, 1) for at in range(len(said) - length, -1, -1))
    return next((_KINDS[phrase] for phrase in phrases if phrase in _KINDS), None)
