"""Weights, prices and counts as people write them: "1/2 lb.", "1½", "2 lb 4 oz", "1,500 gp", a dash."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

import resources
from app.imports import words
from app.library.names import fold, stem
from models.errors import BadInput
from models.money import FANTASY, Coin, Money
from models.numbers import Exact, Numeric, divide, exact, spell
from models.units import KILOGRAMS_IN_A_POUND, POUNDS, Units

# A column's decimal mark. With "?", nothing tells whether 1,500 is more than a thousand or less than two.
Mark = Literal[".", ",", "?"]

POUNDS_IN: dict[str, Exact] = {
    "lb": 1,
    "oz": Fraction(1, 16),
    "kg": 1 / KILOGRAMS_IN_A_POUND,
    "g": 1 / KILOGRAMS_IN_A_POUND / 1000,
    "ton": 2000,
    # The coin of the old-school games.
    "cn": Fraction(1, 10),
}
_SIZES: dict[str, Any] = resources.table("imports/sizes")["cells"]

_VULGAR = "[¼-¾⅐-⅞]"
# In a sentence, "3 100 gp gems" is two numbers; alone in a cell, "3 100" is one.
NUMBER, _CELL_NUMBER = (
    rf"(?:(?:\d+ )?\d+ ?[/⁄] ?\d+|(?:\d+ ?)?{_VULGAR}|\d{{1,3}}(?:{thousands})+(?!\d)(?:[.,]\d+)?"
    r"|(?:\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:e[+-]?\d+)?)"
    for thousands in (r" 0\d\d|['’]\d{3}", r"[ '’]\d{3}")
)
_TERM = re.compile(rf"({_CELL_NUMBER}) ?([^\W\d¼-¾⅐-⅞]+|#)?\.?[ ,+]*")
_ASIDES = re.compile(
    r"\([^()]*[^\W\d][^()]*\)|\b(?:each|ea|apiece|about|approx|pieces?|total)\b\.?|(?<=[a-z]) coins?\b|[*†‡~≈¹²³]|^\+"
)
_PLAIN = re.compile(r"[0-9]{1,6}(\.[0-9]{1,2})?")
_SIMPLE = re.compile(rf"({_PLAIN.pattern}) ?([a-z]+)\.? ?")
_NOTHING = re.compile(r"[-‐-―−]+|none|nil|neg(ligible|l?\.?)|free|weightless")
_LONGEST = 60
_SIZE_WORDS = dict.fromkeys(("b", "bulk", "slot", "slots", "enc"), 1) | {
    word: exact(one) for word, one in _SIZES.items()
}
# Stands in a workbook's cell for a formula that was never worked out.
NO_VALUE = "=?"


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def decimal_mark(cells: Iterable[str]) -> Mark:
    """What the cells that can be read only one way say about the rest."""
    text = "\n".join(cell for cell in set(cells) if len(cell) <= _LONGEST)
    commas, points = (
        len(re.findall(rf"(?<![\d.,])0{mark}\d|\d{mark}(\d\d?|\d{{4,}})(?![\d.,])|\d{other}\d{{3}}{other}\d", text))
        for mark, other in ((",", r"\."), (r"\.", ","))
    )
    return "," if commas > points else "." if points else "?"


def number(text: str, mark: Mark = ".") -> Exact:
    """One number, with its thousands separators and any float noise taken out."""
    if _PLAIN.fullmatch(text):
        whole, _, part = text.partition(".")
        return divide(int(whole + part), 10 ** len(part)) if part else int(whole)
    if "/" not in text and "⁄" not in text:
        text = re.sub(r"(?<=\d)[ '’](?=\d{3})", "", text)
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", text) and (mark == "," or "," in text or text.count(".") > 1):
        text = text.replace(".", "")
    elif mark == "." and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", "")
    if mark == "," and text.count(",") == 1 and "." not in text:
        text = text.replace(",", ".")
    value = exact(text)
    return _meant(value) if len(text) > 14 and "/" not in text else value


def _meant(value: Exact) -> Exact:
    """0.15000000000000002 is 0.15, and 0.333333333333333 is 1/3."""
    if value.denominator == 1:
        return value
    simple = Fraction(value).limit_denominator(1000)
    return exact(simple if abs(simple / value - 1) < 1e-13 else f"{float(value):.14g}")


def storable(value: Exact) -> Exact:
    """The value, if a party file can hold it."""
    return exact(value) if value.denominator < 1000 else exact(spell(exact(value)))


def measure(text: str, sizes: Mapping[str, Exact], bare: Exact = 1, mark: Mark = ".") -> Exact | None:
    """An amount in any of the units of `sizes`; `bare` is that of a number alone. Empty is None, and a dash is 0."""
    if bare == 1 and _PLAIN.fullmatch(text):
        return number(text)
    if (simple := _SIMPLE.fullmatch(text)) and sizes.get(simple[3]) == 1:
        return number(simple[1])
    if text == NO_VALUE:
        raise BadInput("is a formula with no saved value: open the workbook in a spreadsheet and save it")
    body = " ".join(text.lower().split())
    if len(body) > _LONGEST:
        raise BadInput(f"{quoted(text)} is too long to be a number")
    if not body:
        return None
    body = _ASIDES.sub("", body).strip()
    if _NOTHING.fullmatch(body):
        return 0
    if re.match(r"[-−–] ?\.?\d", body):
        raise BadInput(f"{quoted(text)} is negative")
    if re.match(r"\d{4}-\d\d-\d\d|\d\d?-[a-z]{3}$|\d\d?/\d\d?/\d\d", body):
        raise BadInput(f"{quoted(text)} is a date: the spreadsheet may have taken a fraction for one")
    terms, at = [], 0
    while term := _TERM.match(body, at):
        terms.append((term[1], term[2] and (fold(term[2]) or term[2])))
        at = term.end()
    if not terms or at < len(body) or (len(terms) > 1 and not all(word for _, word in terms)):
        raise BadInput(f"{quoted(text)} is not a number")
    if unknown := next((word for _, word in terms if word and word not in sizes), None):
        raise BadInput(f"{quoted(text)} is in an unknown unit, {quoted(unknown)}")
    return storable(sum(number(digits, mark) * (sizes[word] if word else bare) for digits, word in terms))


class Measures:
    """Reads weights and prices in a party's own units, and in the common ones."""

    def __init__(self, units: Units, language: str) -> None:
        self.coins = _coins(units.money, language)
        # The words for coins that only this party has, the longest first.
        self.own_coins = sorted(
            self.coins.keys() - _coins(FANTASY, language).keys(), key=lambda word: (-len(word), word)
        )
        named = (*self.coins.items(), *((coin.name, coin) for coin in units.money.coins))
        self._named = {key: coin for word, coin in named if (key := _coin_key(word))}
        self.usual_weight = own = units.weight.unit
        self.pounds_in = POUNDS_IN | {own: units.weight.pounds}
        self.weight_words = words.WEIGHTS | dict.fromkeys((fold(own), fold(own) + "s"), own)
        self._pounds = {word: self.pounds_in[unit] for word, unit in self.weight_words.items()}
        self._values = {word: coin.value for word, coin in self.coins.items()}
        self._signs = {coin.symbol: coin for coin in units.money.coins if not coin.symbol[0].isalpha()}
        self.weight, self.price = lru_cache(4096)(self._weight), lru_cache(4096)(self._price)

    def coin(self, name: str) -> Coin | None:
        """The one that is called this and no more: "GP", "Gold pieces", "Coins (gold)", "Pièces d'or"."""
        if len(name) > _LONGEST:
            return None
        found = {self._named.get(key) for part in name.split("(") if (key := _coin_key(part))}
        return found.pop() if len(found) == 1 else None if found else self.coins.get(fold(name))

    def _weight(self, text: str, unit: str = POUNDS, mark: Mark = ".") -> Exact | None:
        """In pounds."""
        return measure(text, self._pounds, self.pounds_in[unit], mark)

    def _price(self, text: str, coin: str = "coin", mark: Mark = ".") -> Exact | None:
        """In the party's base coin."""
        sign = next((sign for sign in self._signs if sign in text), "")
        bare = self._signs[sign].value if sign else self._values[coin]
        return measure(re.sub("[$€£¥]", "", text.replace(sign, "")), self._values, bare, mark)


@lru_cache(maxsize=32)
def measures(units: Units = Units(), language: str = "") -> Measures:  # noqa: B008
    return Measures(units, language)


def _coin_key(name: str) -> frozenset[str]:
    # "Pcs" is no plural of the French "pc".
    return frozenset(stem(word) if len(word) > 3 else word for word in fold(name).split()) - words.COINAGE


def _coins(money: Money, language: str) -> dict[str, Coin]:
    """By word. A common coin that the party lacks keeps its worth against one that they have."""
    own = {coin.symbol: money.coin(coin.symbol) or money.coin(coin.name) for coin in FANTASY.coins}
    rate = next((divide(mine.value, coin.value) for coin in FANTASY.everyday if (mine := own[coin.symbol])), 1)
    common = {coin.symbol: own[coin.symbol] or coin._replace(value=exact(coin.value * rate)) for coin in FANTASY.coins}
    found = {word: common[symbol] for word, symbol in words.meanings("coins", language).items()}
    found |= dict.fromkeys(("coin", "coins"), money.base)
    for coin in money.coins:
        if found.get(fold(coin.symbol)) is None or coin not in common.values():
            name = fold(coin.name).removesuffix(" coin")
            found |= dict.fromkeys(filter(None, (fold(coin.symbol), name, name + "s")), coin)
    return found


@lru_cache(maxsize=4096)
def count(text: str, mark: Mark = ".") -> Exact | None:
    """ "3", "x3", "8 flasks". It may be a fraction, as in 2.5 days of rations."""
    bare = re.sub(r"^[x×] ?|(?<=\d) ?([x×]|pcs?\.?)$", "", text.strip().lower())
    noun = re.fullmatch(r"([\d.,/]+) ([^\W\d]+)(?: [^\W\d]+)?\.?", bare[:_LONGEST])
    if noun and not (noun[2] in words.MEASURES or noun[2] in words.WEIGHTS or noun[2] in words.COINS):
        bare = noun[1]
    return measure(bare, {}, 1, mark)


@lru_cache(maxsize=4096)
def size(text: str, mark: Mark = ".") -> Exact | None:
    """In slots, Bulk or the like: "2", "L", "1 Bulk, 3 L", "2 slots"."""
    if (word := text.strip().lower()) in _SIZES:
        return exact(_SIZES[word])
    return measure(re.sub(r"^(\d+)[;,]? (?=\d+ ?l$)", r"\1 b ", word), _SIZE_WORDS, 1, mark)


def whole(value: Exact) -> int:
    return int(Numeric(whole=True).read(value) or 0)


def share(amount: Exact, units: Exact) -> Exact:
    """What one unit has of an amount."""
    return amount if units in (0, 1) else storable(divide(amount, units))
