from fractions import Fraction
from random import Random

import pytest

from app.library.catalogue import Catalogue
from app.session.drops import Cargo, Target, transfer, usual_target
from app.session.means import ways_to_pay
from app.storage import gate, party_file
from app.trade import purse, shops, together
from app.trade.purse import Means, TooLight
from app.trade.together import Backing, Ware
from models.carrier import Spot
from models.edits import roster
from models.errors import Refused
from models.money import FANTASY
from models.trade import Shop
from rulesets import registry
from rulesets.judge import Judge
from tests.builders import item, named, party


def coins(owner=None, **counts):
    by_symbol = {coin.symbol: coin for coin in FANTASY.coins}
    mark = {} if owner is None else {"owner": owner}
    return [
        item(by_symbol[key].name, "coin", quantity=count, value=by_symbol[key].value, weight="1/50", **mark)
        for key, count in counts.items()
    ]


def held(whole, name):
    symbols = {coin.value: coin.symbol for coin in FANTASY.coins}
    rows = (row.item for row in whole.by_name[name].index.values())
    return {symbols[one.value]: one.quantity for one in rows if one.category == "coin"}


def means(whole, name, fund=None, **keys):
    return Means(whole.by_name[name].id, fund and whole.by_name[fund].id, **keys)


@pytest.mark.parametrize(
    ("start", "amount", "left"),
    [
        ({"gp": 50}, "37", {"gp": 13}),
        ({"gp": 1, "sp": 3}, "5 sp", {"sp": 8}),
        ({"pp": 1}, "3 gp 5 sp", {"gp": 6, "sp": 5}),
        ({"pp": 3}, "1 cp", {"pp": 2, "gp": 9, "sp": 9, "cp": 9}),
        ({"gp": 2, "cp": 500}, "1", {"gp": 1, "cp": 500}),
        ({"gp": 2, "cp": 500}, "4", {"cp": 300}),
        ({"ep": 3, "gp": 1}, "2", {"ep": 1}),
    ],
)
def test_change_is_made_as_a_person_would(start, amount, left):
    whole = party({"rig": [item("Pouch", "pouch", contents=coins(**start))]})
    after = purse.pay(whole, means(whole, "A"), FANTASY.read(amount))
    assert held(after, "A") == left
    assert all(row.inside for row in purse.purse(after, after.carriers[0].id))


def test_only_the_payers_own_coins_are_spent_and_those_at_hand_first():
    whole = party(
        {"rig": [*coins(gp=5), *coins("B", gp=100)]}, {}, {"name": "Mule", "kind": "animal", "rig": coins("A", gp=10)}
    )
    assert purse.pay(whole, means(whole, "A"), 5).by_name["Mule"].cash == 10
    after = purse.pay(whole, means(whole, "A"), 15)
    assert (after.by_name["A"].cash, after.by_name["Mule"].cash) == (100, 0)
    with pytest.raises(TooLight, match="A has 15 gp, and needs 1 gp more"):
        purse.pay(whole, means(whole, "A"), 16)


def test_a_light_purse_draws_on_the_fund_or_owes_and_later_settles():
    hoard = {"name": "Hoard", "kind": "stash", "hidden": True, "rig": coins(gp=900)}
    whole = party({"rig": coins(gp=5)}, {}, {"name": "Fund", "kind": "stash", "rig": coins(gp=150)}, hoard)
    to = whole.by_name["B"].id
    with pytest.raises(TooLight) as refusal:
        purse.pay(whole, means(whole, "A"), 20, to)
    assert [title.partition(" (")[0] for title, _ in ways_to_pay(refusal.value, credit=None)] == ["Draw on Fund"]
    assert [one.cash for one in purse.pay(whole, means(whole, "A", "Fund"), 20, to).carriers] == [0, 20, 135, 900]
    owing = roster.rename(purse.pay(whole, means(whole, "A", on_credit=True), 20, to), to, "Jen")
    [debt] = party_file.loads(party_file.dumps(owing)).by_name["A"].debts
    assert (debt.amount, debt.to) == (15, "Jen")
    settled = purse.settle(owing, means(whole, "A", "Fund"), debt)
    assert (settled.by_name["A"].debts, settled.by_name["Jen"].cash) == ((), 20)


def test_less_than_the_smallest_coin_is_refused():
    whole = party({"rig": coins(gp=5)})
    with pytest.raises(Refused, match="smallest coin is 1 cp"):
        purse.pay(whole, means(whole, "A"), Fraction(1, 200))


def test_platinum_is_not_changed_down_along_with_the_copper():
    whole = party({"rig": coins(pp=3, cp=500)})
    after = purse.change_up(whole, whole.carriers[0].id).carriers[0]
    assert sorted(one.title for one in after.rig) == ["Gold coin ×5", "Platinum coin ×3"]


def test_coins_are_changed_up_for_each_owner_apart():
    whole = party({"rig": [*coins(cp=12345), *coins("", sp=100)]})
    key = whole.carriers[0].id
    after = purse.change_up(whole, key, odd=True)
    assert sorted((row.item.quantity, row.item.value) for row in purse.purse(after, key))[-1] == (12, 10)
    assert (purse.worth(purse.party_coins(after, key)), after.carriers[0].cash) == (10, whole.carriers[0].cash)
    gems = [one for entry in Catalogue().entries for one in entry.items if "gem" in one.tags]
    jewelled = purse.change_up(whole, key, gems=gems).carriers[0]
    assert (jewelled.value, jewelled.cash) == (whole.carriers[0].value, Fraction("3.45"))


def town(**terms):
    stock = [item("Piton", value="0.05", quantity=40), item("Mace", "weapon_1h", value=5, quantity=2)]
    return party(
        {"rig": [*coins(gp=14), item("Idol", "treasure", value=25), item("Axe", "weapon_1h", value=10, owner="B")]},
        {},
        {"name": "Smith", "kind": "stash", "shop": terms, "rig": stock},
    )


def dragged(whole, name, to, count=None):
    cargo = Cargo.of(whole, [named(whole, name).item.id])
    return transfer(Judge(whole), cargo, usual_target(whole.by_name[to]), count=count).party


def test_a_drag_out_of_a_shop_buys_one_and_a_drag_into_it_pays_the_owner():
    whole = town(markup="1.5", categories={"treasure": {"buys_at": 1}})
    after = dragged(whole, "Piton", "A")
    assert (after.by_name["A"].cash, after.by_name["Smith"].cash) == (Fraction("13.92"), 0)
    assert named(after.evolve(carriers=after.carriers[2:]), "Piton").item.quantity == 39
    with pytest.raises(TooLight):
        dragged(whole, "Mace", "A", 2)
    assert dragged(whole, "Idol", "Smith").by_name["A"].cash == 39
    assert [one.cash for one in dragged(whole, "Axe", "Smith").carriers] == [14, 5, 0]
    assert dragged(town(endless=True), "Piton", "A", 100).by_name["Smith"].value == whole.by_name["Smith"].value


def test_a_basket_sells_first_and_all_loot_is_sold_in_one_step():
    whole = town()
    a, b, smith = whole.by_id
    mace, piton, idol = ((named(whole, name).item.id,) for name in ("Mace", "Piton", "Idol"))
    wanted = {b: [(Ware(mace), 2), (Ware(piton), 40)], a: [(Ware(idol, sold=True), 1)]}
    receipt = together.check_out(whole, smith, Shop(), wanted, [a], Backing())
    assert (receipt.cost, receipt.proceeds, receipt.party.by_name["A"].cash) == (12, Fraction(25, 2), Fraction(29, 2))
    sack = item("Sack", "bag", value=1, contents=[item("Letter"), item("Cup", value=3)])
    camp = party({}, {"kind": "stash", "rig": [sack, item("Sword", value=15, quantity=3), *coins(gp=2)]})
    sold = shops.sell_loot(camp, camp.carriers[1:], Shop()).party.carriers[1]
    assert (sold.cash, {row.item.name for row in sold.index.values()}) == (26, {"Sack", "Letter", "Gold coin"})


@pytest.mark.parametrize("seed", range(8))
def test_no_run_of_trades_at_par_makes_or_loses_value(seed):
    rng, whole = Random(seed), town(buys_at=1)
    ours = lambda state: sum(one.value for one in state.carriers[:2])  # noqa: E731
    start = ours(whole)
    for _ in range(60):
        rows = [row for one in whole.carriers for row in one.index.values()]
        row, taker = rng.choice(rows), rng.choice(whole.carriers)
        try:
            if rng.random() < 0.3:
                payer, payee = rng.sample(whole.carriers[:2], 2)
                after = purse.pay(whole, Means(payer.id), Fraction(rng.randrange(900), 100), payee.id)
            else:
                target = Target(Spot(taker.id, "rig"), usual=rng.random() < 0.5)
                after = transfer(Judge(whole), Cargo.of(whole, [row.item.id]), target, count=rng.randrange(1, 4)).party
        except Refused:
            continue
        gate.check(whole, whole := after)
        assert ours(whole) == start


@pytest.mark.parametrize("ruleset", registry.ids())
def test_weightless_money_is_no_load(ruleset):
    whole = party({}, ruleset=ruleset, setting={"money": [{"name": "Credit", "symbol": "cr", "value": 1}]})
    [verdict] = Judge(purse.receive(whole, whole.carriers[0].id, 2500)).all()
    assert (verdict.carrier.cash, verdict.meters[0].value) == (2500, 0)


@pytest.mark.parametrize(
    ("amount", "cash", "debts"), [(9, [0, 2], [0, 0]), (21, [0, 0], [9.5, 0.5]), (15, [0, 0], [4, 0])]
)
def test_all_pay_evenly_as_far_as_they_can_and_share_any_debt(amount, cash, debts):
    whole = party({"rig": coins(gp=1)}, {"rig": coins(gp=10)})
    after = purse.pay_together(whole, list(whole.by_id), amount).carriers
    assert ([one.cash for one in after], [sum(debt.amount for debt in one.debts) for one in after]) == (cash, debts)


@pytest.mark.parametrize(("amount", "left"), [(20, [5, 5, 180]), (204, [3, 3, 0])])
def test_paying_together_spends_the_fund_first_but_nothing_that_is_not_the_partys(amount, left):
    stash = {"kind": "stash", "rig": coins(gp=200)}
    others = (stash | keys for keys in ({"hidden": True}, {"shop": {}}, {"group": "Band"}))
    whole = party({"rig": coins(gp=5)}, {"rig": coins(gp=5)}, stash, *others)
    after = purse.pay_together(whole, list(whole.by_id)[:2], amount).carriers
    assert [one.cash for one in after] == [*left, 200, 200, 200]
    assert not any(one.debts for one in after)


def test_a_fund_that_is_too_small_helps_everyone_alike():
    whole = party({}, {}, {"kind": "stash", "rig": coins(gp=10)})
    *payers, fund = whole.by_id
    after = together.transfer(whole, 30, payers, [], Backing(fund, on_credit=True))
    assert together.shortfalls(whole, after) == {"A": 10, "B": 10}


def test_a_beast_may_draw_on_any_character():
    whole = party({"kind": "animal"}, {"kind": "stash", "rig": coins(gp=9)}, *[{"rig": coins(gp=9)}] * 4)
    with pytest.raises(purse.TooLight) as short:
        purse.pay(whole, purse.Means(whole.carriers[0].id), 5)
    assert [means.fund for _, means in ways_to_pay(short.value)] == [*list(whole.by_id)[1:], None]


@pytest.mark.parametrize("where", ["second pouch", "rig", "chest", "dropped"])
def test_change_goes_back_where_the_coin_lay(where):
    gold = [item("Gold coin", "coin", value=1, weight="1/50", quantity=3)]
    places = {
        "second pouch": {"rig": [item("Pouch", "pouch", contents=gold)]},
        "rig": {"rig": gold},
        "chest": {"dragged": [item("Chest", "chest", contents=gold)]},
        "dropped": {"dropped": [item("Purse", "pouch", contents=gold)]},
    }[where]
    before = party({"worn": [item("Pouch", "pouch")], **places}, ruleset="srd5")
    after = purse.pay(before, Means(before.carriers[0].id), Fraction(1, 2))
    assert named(after, "Silver coin").spot == named(before, "Gold coin").spot


def test_coins_on_the_mule_are_spent_before_those_on_the_ground():
    gold = item("Gold coin", "coin", value=1, quantity=9)
    before = party({"dropped": [gold]}, {"kind": "animal", "rig": [gold | {"owner": "A"}]})
    after = purse.pay(before, Means(before.carriers[0].id), 4)
    assert [one.cash for one in after.carriers] == [9, 5]


def test_changed_coins_lie_where_most_of_their_worth_lay():
    bags = [item("Sack", "bag", contents=coins(sp=60)), item("Pouch", "bag", contents=coins(gp=20))]
    whole = party({"rig": bags})
    sack, pouch = purse.change_up(whole, whole.carriers[0].id).carriers[0].rig
    assert (sack.contents, [one.title for one in pouch.contents]) == ((), ["Gold coin ×26"])
