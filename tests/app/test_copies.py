"""What a player did to their copy is done again to the GM's party, and every unit is accounted for."""

import json
from collections import Counter
from random import Random

import pytest

from app.copies import words
from app.copies.handing_out import hand_out, take_back
from app.library import settings
from app.storage import party_file
from app.trade import purse
from models.edits import moves, uses
from models.errors import BadInput
from models.money import FANTASY
from models.trade import Debt
from rulesets import editing
from tests.app.merges import campaign, count, evening, merged, spend
from tests.app.test_journal import done, give
from tests.app.test_money import coins
from tests.builders import item, named, party


def test_quantities_add_as_differences_and_secrets_stay():
    whole = campaign()
    copy = done(done(hand_out(whole), spend("Torch", 3)), give("Ring", "Pip"))
    copy = done(copy, lambda was: uses.adjust(was, [named(was, "Wand").item.id], -2))
    whole = done(done(whole, spend("Torch", 4)), lambda was: uses.adjust(was, [named(was, "Wand").item.id], -3))
    after, conflicts = merged(whole, copy)
    ring = named(after, "Ring")
    assert (conflicts, count(after)["Torch"], named(after, "Wand").item.uses.left, len(after.journal)) == ([], 2, 4, 5)
    assert (ring.spot.carrier, ring.item.secret.value, after.by_name["SECRET spy"].on) == (
        after.carriers[1].id,
        777,
        after.carriers[2].id,
    )
    assert merged(after, copy) == (after, [])
    later = done(copy, spend("Torch", 1))
    after = merged(after, later)[0]
    assert (count(after)["Torch"], merged(after, copy)[0]) == (1, after)


def test_the_one_sword_given_twice_is_put_to_the_gm():
    whole = campaign()
    copy, whole = done(hand_out(whole), give("Sword", "Pip")), done(whole, give("Sword", "Mule"))
    after, [conflict] = merged(whole, copy)
    assert words.sides(conflict, after) == ("Sword", "Mule has it", "given to Pip")
    theirs = merged(whole, copy, {conflict.key})[0]
    assert [named(one, "Sword").spot.carrier for one in (after, theirs)] == [one.id for one in whole.carriers[2:0:-1]]
    assert count(after) == count(theirs) == count(whole)


def test_stats_merge_key_by_key():
    whole = campaign()
    restat = lambda was, **stats: editing.set_stats(was, was.carriers[0].id, stats)  # noqa: E731
    after, [conflict] = merged(restat(whole, strength=9, fatigue=1), restat(hand_out(whole), fatigue=2, exhaustion=3))
    assert after.carriers[0].stats["degrees"] == {"strength": 9, "fatigue": 1, "exhaustion": 3}
    assert (conflict.field, conflict.theirs) == ("stats › degrees › fatigue", 2)
    assert words.sides(conflict, after) == ("Jen: Fatigue", "1", "2")


@pytest.mark.parametrize("seed", range(60))
def test_three_copies_merge_in_any_order_and_every_unit_is_accounted_for(seed):
    rng, whole = Random(seed), campaign()
    copies = [hand_out(whole) for _ in range(3)]
    for _ in range(2):
        whole = evening(rng, whole)
        for at in rng.sample(range(3), 3):
            sent = evening(rng, copies[at])
            expected, before = count(whole), whole
            expected.update(count(sent))
            expected.subtract(count(copies[at]))
            whole, conflicts = merged(whole, sent)
            expected["cash"] += sum(one.ours for one in conflicts if one.kind == "overspent")
            for conflict in (one for one in conflicts if one.kind == "lost"):
                coin = FANTASY.coin(conflict.subject)
                expected["cash" if coin else conflict.subject] += conflict.units * (coin.value if coin else 1)
            # What was given to a carrier that the GM has removed goes with it.
            assert count(whole) == expected or any(one.kind == "absent" for one in conflicts)
            assert merged(whole, sent) == (whole, [])
            merged(before, sent, {one.key for one in conflicts})
            rows = (row.item for one in whole.carriers for row in one.index.values())
            assert all(one.secret for one in rows if one.name == "Ring" and one.gm_notes)
            copies[at] = sent


@pytest.mark.parametrize("seed", range(20))
def test_with_no_edit_of_the_gms_the_party_becomes_the_copy(seed):
    rng, whole = Random(seed), campaign()
    copy = evening(rng, evening(rng, hand_out(whole)))
    after, conflicts = merged(whole, copy)

    def layout(state):
        places = Counter()
        for row in (row for one in state.carriers if not one.hidden for row in one.index.values()):
            places[row.spot.carrier, tuple(bag.name for bag in row.inside), row.item.name] += row.item.quantity
        return places

    assert layout(after) == layout(copy)
    assert all(one.kind == "left" for one in conflicts)


def test_one_file_sent_to_two_players_brings_in_both():
    whole = campaign()
    copy = hand_out(whole)
    for units in (3, 4):
        whole = merged(whole, done(copy, spend("Torch", units)))[0]
    assert count(whole)["Torch"] == 2


def test_files_without_ids_that_are_edited_as_text_merge(haversack, tmp_path):
    gm, copy = tmp_path / "gm.haversack", tmp_path / "copy.haversack"
    sack = item("Sack", "bag", contents=[item("Arrow", quantity=20)])
    text = json.dumps({"format": 2, "carriers": [{"name": "Jen", "rig": [sack]}, {"name": "Pip"}]})
    gm.write_text(text)
    assert haversack("export", gm, "-o", copy, "--carrier", "Jen")[0] == 0
    gm.write_text(text.replace("20", "15"))
    for old, new, left in ((20, 12, 7), (12, 12, 7), (12, 10, 5)):
        copy.write_text(copy.read_text().replace(f'"quantity": {old}', f'"quantity": {new}'))
        assert haversack("merge", gm, copy, "-o", gm)[0] == 0
        assert (count(party_file.load(gm))["Arrow"], len(party_file.load(gm).carriers)) == (left, 2)
    assert haversack("merge", gm, gm, "-o", tmp_path / "out.haversack")[0] == 2
    with pytest.raises(BadInput, match="another party"):
        take_back(party({"name": "Bob"}), party_file.load(copy))


def test_money_that_both_spent_is_let_go_with_a_note_or_becomes_a_debt():
    whole = party({"rig": coins(gp=14)})
    copy, whole = (
        done(one, lambda was: purse.pay(was, purse.Means(was.carriers[0].id), 9)) for one in (hand_out(whole), whole)
    )
    after, [conflict] = merged(whole, copy)
    assert after.journal[-1].title == "A overspent by 4 gp, which was let go."
    [debt] = merged(whole, copy, {conflict.key})[0].carriers[0].debts
    assert (debt.amount, debt.notes) == (4, "overspent, as found in a merge")


@pytest.mark.parametrize(
    ("ours", "theirs", "owed"), [(15, 13, [18]), (10, 0, []), (0, 0, []), (0, 13, [3]), (4, 10, [4])]
)
def test_debts_add_as_differences(ours, theirs, owed):
    def owing(whole, amount):
        debts = (Debt(amount=amount, to="Inn"),) if amount else ()
        return whole.with_carriers(whole.carriers[0].evolve(debts=debts))

    whole = owing(party({}), 10)
    after = merged(owing(whole, ours), owing(hand_out(whole), theirs))[0]
    assert [debt.amount for debt in after.carriers[0].debts] == owed


@pytest.mark.parametrize("by_count", [False, True])
def test_the_last_coin_leaves_no_empty_row(by_count):
    def spend(amount):
        if by_count:
            return lambda was: moves.adjust_quantity(was, was.carriers[0].index, -amount)
        return lambda was: purse.pay(was, purse.Means(was.carriers[0].id), amount)

    whole = party({"rig": coins(gp=14)})
    assert not merged(whole, done(hand_out(whole), spend(14)))[0].carriers[0].index
    assert not merged(done(whole, spend(5)), done(hand_out(whole), spend(9)))[0].carriers[0].index


def test_coins_follow_their_new_name_and_weight_also_from_an_older_copy():
    whole = party({"rig": [*coins(gp=14, sp=3), item("Old doubloon", "coin", value=1)]}, {})
    copy = done(hand_out(whole), lambda was: purse.receive(was, was.carriers[1].id, 5))
    crowns = [one._replace(name="Crown", weight=0) if one.value == 1 else one for one in FANTASY.coins]
    whole = done(whole, lambda was: settings.changed(was, money=crowns))
    assert ([one.name for one in whole.carriers[0].rig], len(whole.journal)) == (
        ["Crown", "Silver coin", "Old doubloon"],
        0,
    )
    [gained] = merged(whole, copy)[0].carriers[1].index.values()
    assert gained.item.is_like(whole.carriers[0].rig[0]) and gained.item.is_like(crowns[1].item)
    assert settings.changed(whole, money=None).carriers[0].rig[0].is_like(FANTASY.base.item)


def test_a_stack_that_is_moved_and_added_to_leaves_nothing_behind():
    whole = campaign()
    after = merged(whole, spend("Torch", -2)(give("Torch", "Jen")(hand_out(whole))))[0]
    assert [
        (row.item.quantity, row.inside) for row in after.carriers[0].index.values() if row.item.name == "Torch"
    ] == [(11, ())]


def test_what_was_given_away_before_its_stack_was_renamed_keeps_its_name():
    whole = campaign()
    copy = done(hand_out(whole), give("Torch", "Pip", 2))
    copy = done(copy, lambda was: moves.replace(was, named(was, "Torch").item.evolve(name="Brand")))
    after, conflicts = merged(whole, copy)
    assert (count(after)["Torch"], count(after)["Brand"], conflicts) == (2, 7, [])
