from fractions import Fraction

import pytest

from models.errors import BadInput
from models.money import FANTASY, Coin, Money
from models.units import MONEY, POUNDS, Units

DOLLARS = Money((Coin("Dollar", "$", 1),))


@pytest.mark.parametrize(
    ("value", "text", "brief"),
    [
        ("15.2", "15 gp 2 sp", "15.2 gp"),
        ("0", "0 gp", "0 gp"),
        ("0.04", "4 cp", "4 cp"),
        ("1234.56", "1,234 gp 5 sp 6 cp", "1,234 gp"),
        ("0.005", "0.5 cp", "0.5 cp"),
        ("-3", "−3 gp", "−3 gp"),
    ],
)
def test_an_amount_is_said_in_everyday_coins_and_read_back(value, text, brief):
    assert (FANTASY.text(Fraction(value)), FANTASY.brief(Fraction(value))) == (text, brief)
    assert FANTASY.read(text.lstrip("−")) == abs(Fraction(value))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("37", 37),
        ("3gp 5sp", 3.5),
        ("3 Gold pieces, and 5 silver", 3.5),
        ("2,500 gp", 2500),
        ("1 pp 1 ep", 10.5),
        ("1 1/2 gp", 1.5),
        ("2,5", 2.5),
        ("150-37", 113),
        ("3*5 sp + 1", 2.5),
    ],
)
def test_amounts_as_people_type_them(text, value):
    assert Units().read(text, MONEY) == Fraction(str(value))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("3 zorkmids", "no coin “zorkmids”"), ("lots", "not an amount"), ("", "not an amount"), ("1/0 gp", "zero")],
)
def test_what_is_no_amount_says_why(text, cause):
    with pytest.raises(BadInput, match=cause):
        FANTASY.read(text)


def test_a_symbol_stands_before_its_number():
    assert (DOLLARS.text(Fraction(25, 2)), DOLLARS.read("$1,200")) == ("$12.5", 1200)


@pytest.mark.parametrize(
    ("text", "value"), [("150-37", 113), ("-2", -2), ("1e-1+1", 1.1), ("2 * 3 + 1/2", 6.5), ("5 lb − 2", 3)]
)
def test_a_number_may_be_a_sum(text, value):
    assert Units().read(text, POUNDS) == Fraction(str(value))


@pytest.mark.parametrize(
    ("value", "exactly", "briefly"),
    [("7/2", "3 mk 6 d", "3 mk 6 d"), ("13/12", "1 mk 1 d", "1 mk 1 d"), ("371/3", "6 cn 3 mk 8 d", "≈6 cn 3 mk")],
)
def test_coins_that_are_not_decimal_are_counted_out(value, exactly, briefly):
    money = Money.of([Coin("Crown", "cn", 20), Coin("Mark", "mk", 1), Coin("Penny", "d", Fraction(1, 12))])
    value, units = Fraction(value), Units(money=money)
    assert (money.single(value), units.editable(value, MONEY), money.brief(value)) == (exactly, exactly, briefly)
    assert units.read(exactly, MONEY) == value


def test_a_price_that_no_coins_make_is_for_a_lot():
    assert [FANTASY.price(Fraction(one)) for one in ("2/35", "0.001", "0.5")] == ["4 sp for 7", "1 cp for 10", "5 sp"]
