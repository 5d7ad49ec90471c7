"""A player sells loot of which the GM has kept some."""

from fractions import Fraction

import pytest

from app.copies.handing_out import hand_out
from app.session.bookkeeping import commit
from app.trade import purse, shares, shops
from models.trade import Rates, Shop
from tests.app.merges import listed, merged
from tests.app.shopping import hand
from tests.app.test_journal import done
from tests.app.test_money import coins
from tests.builders import item, party


def sold(bearer, terms):
    """The GM's party, and the player's copy after the sale."""
    loot = [item("Torc", "jewellery", value=150, owner=""), item("Mail", "armor_heavy", value=50, owner="")]
    whole = party(
        {"name": "Ada", "rig": coins(gp=99)},
        {"name": "Bram"},
        {"name": "Cole"},
        {"name": "Hoard", "kind": "stash", "rig": loot},
    )
    for one in loot if bearer != "Hoard" else ():
        whole = done(whole, hand("Hoard", one["name"], bearer))
    copy = hand_out(whole)
    return whole, commit(copy, shops.sell_loot(copy, [copy.by_name[bearer]], terms).party, "Sell", terms)[0]


def rates(usual, jewellery):
    return Shop(buys_at=Fraction(usual), categories={"jewellery": Rates(buys_at=Fraction(jewellery))})


@pytest.mark.parametrize(
    ("terms", "kept", "left"),
    [
        (rates("1/2", 1), "Torc", 25),
        (rates("1/2", 1), "Mail", 150),
        (rates("1/5", 1), "Torc", 10),
        (rates("4/5", "4/5"), "Torc", 40),
    ],
)
def test_what_is_kept_gives_back_what_it_fetched(terms, kept, left):
    whole, copy = sold("Hoard", terms)
    after, _ = merged(done(whole, hand("Hoard", kept, "Ada")), copy)
    assert sum(one.cash for one in after.carriers) == 99 + left


@pytest.mark.parametrize("bearer", ["Hoard", "Cole"])
def test_shares_of_a_sale_that_is_undone_go_back(bearer):
    whole, copy = sold(bearer, rates("1/2", 1))
    sharers = {copy.by_name[name].id: 1 for name in ("Ada", "Bram")}
    copy = done(copy, lambda was: shares.split(was, was.by_name[bearer].index, sharers, make_change=True).party)
    whole = done(whole, hand(bearer, "Torc", "Ada"))
    after, _ = merged(whole, copy)
    assert [purse.worth(purse.purse(after, key)) for key in sharers] == [99 + Fraction(25, 2), Fraction(25, 2)]
    assert (after.by_name["Ada"].cash, after.by_name[bearer].cash) == (99, 25)
    assert not any(one.debts for one in after.carriers)
    assert "Ada gives back 75 gp; Bram gives back 75 gp" in listed(whole, copy)
