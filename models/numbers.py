"""Exact numbers: reading, adding and writing them. Whole values stay `int`, which is far quicker."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Annotated, Any

from pydantic_core import core_schema

from models.errors import BadInput

Exact = int | Fraction

LARGEST = 10**12
MOST_DIGITS = 40
_FINEST = 10**30

_DECIMAL = r"(\d+\.?\d*|\.\d+)(e[+-]?\d{1,12})?"
_FRACTION = r"(?:(\d+)\s+)?(\d+)\s*/\s*(\d+)"
_GROUPED = r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?"


def tidy(value: Exact) -> Exact:
    return value.numerator if value.denominator == 1 else value


def times(amount: Exact, count: int) -> Exact:
    if count == 1:
        return amount
    top, bottom = amount.as_integer_ratio()
    return top * count if bottom == 1 else _ratio(top * count, bottom)


@lru_cache(maxsize=4096)
def _ratio(top: int, bottom: int) -> Exact:
    """A Fraction is slow to make, and the same few come again and again."""
    return tidy(Fraction(top, bottom))


def divide(top: Exact, bottom: Exact) -> Exact:
    if bottom == 1:
        return tidy(top)
    if type(top) is int and type(bottom) is int:
        return _ratio(top, bottom) if top % bottom else top // bottom
    return tidy(Fraction(top, bottom))


def total(terms: Iterable[tuple[Exact, int]]) -> Exact:
    """The sum of amount × count, over one denominator, which is quicker than adding Fractions one by one."""
    top, bottom = 0, 1
    for amount, count in terms:
        numerator, denominator = amount.as_integer_ratio()
        if bottom % denominator:
            common = lcm(bottom, denominator)
            top *= common // bottom
            bottom = common
        top += numerator * count * (bottom // denominator)
    return top if bottom == 1 else divide(top, bottom)


def exact(value: object) -> Exact:
    """Reads a number as a file or a person gives it: 3, 0.1, "1/3", "1 1/2", "1½", "2,5"."""
    if isinstance(value, (float, Decimal, str)):
        return _parse(str(value))
    if isinstance(value, bool) or not isinstance(value, int | Fraction):
        raise BadInput("should be a number")
    if not -LARGEST <= value <= LARGEST:
        raise BadInput(f"is too large (the limit is {LARGEST:,})")
    # Whatever is taken must be short enough to be read again once it is saved as a fraction.
    if value.denominator > _FINEST:
        raise BadInput("has too many digits")
    return tidy(value)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Exact:
    if len(text) > 2 * MOST_DIGITS + 1:
        raise BadInput(f"“{text[:12]}…” has too many digits")
    spaced = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)
    body = unicodedata.normalize("NFKC", spaced).replace("⁄", "/").replace("−", "-").strip().lower()
    sign = -1 if body.startswith("-") else 1
    body = (body[1:] if body.startswith(("-", "+")) else body).strip()
    if re.fullmatch(_GROUPED, body):
        if body.count(",") == 1 and "." not in body:
            raise BadInput(f"“{text}” could be {body.replace(',', '')} or {body.replace(',', '.')}: write one")
        body = body.replace(",", "")
    body = body.replace(",", ".")
    if parts := re.fullmatch(_FRACTION, body):
        whole, top, bottom = (int(part or 0) for part in parts.groups())
        if not bottom:
            raise BadInput(f"“{text}” divides by zero")
        return exact(sign * (whole + Fraction(top, bottom)))
    if not re.fullmatch(_DECIMAL, body):
        raise BadInput(f"“{text}” is not a number")
    number = Decimal(body)
    if number and abs(number.adjusted()) > MOST_DIGITS:
        raise BadInput(f"“{text}” is too {'large' if number > 1 else 'small'}")
    return exact(sign * Fraction(number)) if number else 0


@lru_cache(maxsize=16384)
def _plain_decimal(text: str) -> Exact | None:
    """A long journal holds thousands of short decimals, which need none of the care of `_parse`."""
    whole, _, part = text.partition(".")
    return divide(int(whole + part), 10 ** len(part)) if len(text) < 13 and (whole + part).isdigit() else None


def stored(value: Exact) -> int | float | str:
    """The value for JSON or TOML: a plain number where its digits are exact, else "1/3"."""
    return value.numerator if value.denominator == 1 else _stored_ratio(*value.as_integer_ratio())


@lru_cache(maxsize=4096)
def _stored_ratio(top: int, bottom: int) -> float | str:
    near = top / bottom
    return near if Fraction(repr(near)) == Fraction(top, bottom) else f"{top}/{bottom}"


def spell(value: Exact) -> str:
    """Text that `exact` reads back as the same value."""
    return str(stored(value))


def show(value: Exact) -> str:
    """Text for reading: 1,200 or 0.25 or 2 1/3, and with ≈ where a short form would not be exact."""
    return _show_ratio(*value.as_integer_ratio())


@lru_cache(maxsize=4096)
def _show_ratio(top: int, bottom: int) -> str:
    if top < 0:
        return "−" + _show_ratio(-top, bottom)
    if bottom == 1:
        return f"{top:,}"
    if 10_000 % bottom and bottom <= 12:
        return f"{top // bottom:,} {top % bottom}/{bottom}".removeprefix("0 ")
    places = 4 if 10_000 % bottom == 0 or top * 100 < bottom else 2
    whole, rest = divmod((2 * top * 10**places + bottom) // (2 * bottom), 10**places)
    digits = f"{whole:,}.{rest:0{places}}".rstrip("0").rstrip(".")
    return "≈" + digits if 10_000 % bottom else digits


@dataclass(frozen=True)
class Numeric:
    """Marks a pydantic field as an exact number, and says which ones it takes."""

    least: int | None = 0
    most: int | None = None
    nonzero: bool = False
    whole: bool = False
    optional: bool = False

    def read(self, value: object) -> Exact | None:
        if type(value) is int and self.nonzero <= value <= LARGEST and self.most is None and value >= (self.least or 0):
            return value
        if type(value) is Decimal and self is _AMOUNT and (plain := _plain_decimal(str(value))) is not None:
            return plain
        if value is None and self.optional:
            return None
        if self.whole and isinstance(value, str) and re.fullmatch(_GROUPED, value.strip()):
            value = value.replace(",", "")
        number = exact(value)
        if self.whole and number.denominator != 1:
            raise BadInput(f"{show(number)} is not a whole number")
        if self.least is not None and number.numerator < self.least * number.denominator:
            raise BadInput(f"{show(number)} is " + (f"below {self.least}" if self.least else "negative"))
        if self.most is not None and number > self.most:
            raise BadInput(f"{show(number)} is above {self.most}")
        if self.nonzero and not number:
            raise BadInput("must be more than 0")
        return number

    def __get_pydantic_core_schema__(self, *_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(self.read)


Number = Annotated[Exact, Numeric(least=None)]
_AMOUNT = Numeric()
Amount = Annotated[Exact, _AMOUNT]
Positive = Annotated[Exact, Numeric(nonzero=True)]
Count = Annotated[int, Numeric(whole=True)]
MaybeAmount = Annotated[Exact | None, Numeric(optional=True)]
MaybePositive = Annotated[Exact | None, Numeric(nonzero=True, optional=True)]
MaybeCount = Annotated[int | None, Numeric(whole=True, optional=True)]
