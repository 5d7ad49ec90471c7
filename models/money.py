"""A setting's coins, and amounts in them. Every value is stored in the base coin, the one worth 1."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from models.errors import BadInput
from models.item import Item
from models.numbers import Exact, divide, exact, show, tidy, total

# The tag of money that is only a figure, and so no load even in a game that counts coins by number.
WEIGHTLESS = "weightless"


class Coin(NamedTuple):
    name: str
    symbol: str
    value: Exact
    # In pounds.
    weight: Exact = 0
    # Taken in payment, but never given as change or used to say an amount.
    odd: bool = False

    @property
    def item(self) -> Item:
        tags = () if self.weight else (WEIGHTLESS,)
        return Item(name=self.name, category="coin", weight=self.weight, value=self.value, tags=tags)

    def amount(self, number: Exact) -> str:
        """ "15 gp", but "$15"."""
        return f"{show(number)} {self.symbol}" if self.symbol[0].isalpha() else f"{self.symbol}{show(number)}"


@dataclass(frozen=True)
class Money:
    # The most valuable first.
    coins: tuple[Coin, ...]

    @classmethod
    def of(cls, coins: Iterable[Coin]) -> "Money":
        found = sorted(coins, key=lambda coin: -coin.value)
        for coin in found:
            if not all(0 < len(word) <= 40 and word.isprintable() for word in (coin.name, coin.symbol)) or re.search(
                r"[\d.,+-]", coin.symbol
            ):
                raise BadInput("each coin needs a short name, and a symbol with no digit or sign in it")
            if coin.value <= 0 or coin.weight < 0:
                raise BadInput(f"{coin.name} must be worth more than 0, and weigh 0 or more")
        for what, keys in (
            ("value", {one.value for one in found}),
            ("name", {one.name.casefold() for one in found}),
            ("symbol", {one.symbol.casefold() for one in found}),
        ):
            if len(keys) < len(found):
                raise BadInput(f"two coins have the same {what}")
        if all(coin.value != 1 for coin in found) or all(coin.odd for coin in found):
            raise BadInput("one coin must have the value 1, which all prices are in, and not every coin can be odd")
        return cls(tuple(found))

    @cached_property
    def base(self) -> Coin:
        return next(coin for coin in self.coins if coin.value == 1)

    @cached_property
    def everyday(self) -> list[Coin]:
        return [coin for coin in self.coins if not coin.odd]

    @cached_property
    def least(self) -> Exact:
        """The value of the smallest coin that is given as change."""
        return self.everyday[-1].value

    @cached_property
    def _has_cents(self) -> bool:
        """Whether amounts read as "$1.50"."""
        return not self.coins[0].symbol[0].isalpha() and [coin.value * 100 for coin in self.coins] == [100, 1]

    @cached_property
    def is_decimal(self) -> bool:
        """Whether a decimal of one everyday coin can be read as so many of the others."""
        return all(re.fullmatch("10*", str(divide(coin.value, self.least))) for coin in self.everyday)

    def text(self, value: Exact) -> str:
        """ "15 gp 2 sp". What is less than the smallest coin stays with that, as a fraction."""
        if value < 0:
            return "−" + self.text(-value)
        if self._has_cents and value % 1 and not value * 100 % 1:
            return f"{self.base.amount(value // 1)}.{value * 100 % 100 // 1:02}"
        return " ".join(coin.amount(count) for coin, count in self.made_up(value)) or self.base.amount(0)

    def price(self, value: Exact) -> str:
        """Of one unit; or "4 sp for 7", where no coins make that."""
        lot = divide(value, self.least).denominator
        return f"{self.text(value * lot)} for {lot}" if 1 < lot <= 100 else self.text(value)

    def made_up(self, value: Exact) -> list[tuple[Coin, Exact]]:
        """In the fewest everyday coins."""
        parts, (*larger, smallest) = list[tuple[Coin, Exact]](), self.everyday
        for coin in larger:
            whole, value = divmod(value, coin.value)
            parts.append((coin, whole))
            if not value:
                break
        return [part for part in (*parts, (smallest, value and divide(value, smallest.value))) if part[1]]

    def single(self, value: Exact) -> str:
        """For a column on paper: exact, and in one coin if they are decimal. "22.08 gp"."""
        coin = self._largest_in(value)
        return self.text(value) if self._has_cents or not self.is_decimal else coin.amount(divide(value, coin.value))

    def _largest_in(self, value: Exact) -> Coin:
        everyday = self.everyday
        return next((coin for coin in everyday if coin.value <= value), everyday[-1]) if value else self.base

    def brief(self, value: Exact) -> str:
        """For a column: in one coin, rounded down to four figures or a whole number. "146.7 gp", "4 cp".

        Coins that are not decimal are counted out, but for those too small to matter: "3 mk 6 d", "≈124 mk".
        """
        return _brief(self, *value.as_integer_ratio())

    def __hash__(self) -> int:
        return hash(self.base.symbol)

    def _briefly(self, value: Exact) -> str:
        if value < 0:
            return "−" + self.brief(-value)
        if self._has_cents:
            return self.text(value // 1 if value >= 100 else divide(value * 100 // 1, 100))
        if value > self.least and not self.is_decimal:
            step = self._largest_in(divide(value, 100)).value
            return "≈" * bool(value % step) + self.text(tidy(value // step * step))
        coin = self._largest_in(value)
        number = divide(value, coin.value)
        whole = number.numerator // number.denominator
        scale = 1 if whole >= 1000 else 10 if whole >= 100 else 100
        return coin.amount(divide(number * scale // 1, scale) if scale % number.denominator else number)

    def coin(self, word: str) -> Coin | None:
        """The one called this: "gp", "gold", "Gold coins", "gold pieces"."""
        typed = re.sub(r" (coin|piece)s?$", "", " ".join(word.casefold().split()).rstrip("."))
        for coin in self.coins:
            names = (coin.symbol.casefold(), coin.name.casefold().removesuffix(" coin"))
            if typed in names or typed.removesuffix("s") in names:
                return coin
        return self.base if typed in ("", "coin", "coins") else None

    def counts(self, text: str) -> list[tuple[Coin, Exact]]:
        """The coins that "10 gp, 5 sp" names, and how many of each. A bare number is of the base coin."""
        body = re.sub(r"([^\w\s.,/+−-])\s*([\d.,]+)", r"\2 \1", text[:200].strip())
        parts = re.findall(r"([\d.¼-¾](?:[\d.,/¼-¾]|\s+(?=\d+/))*)(?<!,)\s*(\D*)", body)
        if not parts or not body.startswith(parts[0][0]) or len(text) > 200:
            raise BadInput(f"“{text[:40]}” is not an amount such as {self.base.amount(15)}")
        found = []
        for number, word in parts:
            if (coin := self.coin(name := re.sub(r"[\s,]*(\band\b)?\s*$", "", word))) is None:
                raise BadInput(f"there is no coin “{name}” (there are {', '.join(one.symbol for one in self.coins)})")
            # Nobody means a decimal comma in 2,500 gp.
            found.append(
                (coin, exact(number.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", number) else number))
            )
        return found

    def read(self, text: str) -> Exact:
        return exact(total((count * coin.value, 1) for coin, count in self.counts(text)))


@lru_cache(maxsize=4096)
def _brief(money: Money, top: int, bottom: int) -> str:
    """Every row in sight has one."""
    return money._briefly(divide(top, bottom))


_FIFTIETH = Fraction(1, 50)
FANTASY = Money(
    (
        Coin("Platinum coin", "pp", 10, _FIFTIETH, odd=True),
        Coin("Gold coin", "gp", 1, _FIFTIETH),
        Coin("Electrum coin", "ep", Fraction(1, 2), _FIFTIETH, odd=True),
        Coin("Silver coin", "sp", Fraction(1, 10), _FIFTIETH),
        Coin("Copper coin", "cp", Fraction(1, 100), _FIFTIETH),
    )
)
