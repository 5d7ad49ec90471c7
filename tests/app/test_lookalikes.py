"""A thing with a secret that lies with its like: one stack to the players, and two rows to the GM."""

from collections import Counter
from random import Random

import pytest

from app.copies.handing_out import hand_out
from app.exports.own_csv import to_csv
from app.session.drops import Cargo
from models.carrier import Spot
from models.edits import loadouts, moves
from models.edits.secrets import for_players, with_secrets_of
from rulesets import registry
from rulesets.judge import Judge
from tests.app.merges import count, evening, merged, reopened, spend
from tests.app.test_journal import done, give
from tests.builders import item, named, party
from ui.itemviews import mime


def potions(units, secret=None, **more):
    return item("Potion", quantity=units, weight="0.5", **({"secret": {"name": secret}} if secret else {}), **more)


def shelf():
    return party({"name": "Jen", "rig": [potions(1, "Poison"), item("Rope"), potions(3)]}, {"name": "Pip"})


def rows(whole):
    found = ((one.name, row.item) for one in whole.carriers for row in one.index.values())
    return sorted(
        (name, one.quantity, one.secret.name if one.secret else "") for name, one in found if one.name != "Rope"
    )


def test_what_a_merge_lays_beside_its_like_is_one_stack_in_all_that_the_players_get():
    whole = party({"name": "Jen", "rig": [potions(1, "Poison")]}, {"name": "Pip", "rig": [potions(3)]})
    whole = merged(whole, done(hand_out(whole), give("Potion", "Pip")))[0]
    assert rows(whole) == [("Pip", 1, "Poison"), ("Pip", 3, "")]
    assert rows(hand_out(whole)) == [("Pip", 4, "")]
    assert to_csv(whole).count(b',"Potion",') == 1


def test_copied_text_has_one_line_for_them(qapp):
    whole = party({"rig": [item("Sack", "bag", contents=[potions(2), potions(1, gm_notes="Stolen")])]})
    assert mime.pack(Cargo(whole.carriers[0].rig)).text().splitlines()[1:] == ["  3x Potion (0.5 lb each)"]


def test_rows_stay_apart_where_ordinary_ones_would():
    whole = party({"hands": [potions(1), potions(1, "Poison")], "rig": [potions(1, "Poison", notes="Red"), potions(1)]})
    assert len(rows(for_players(whole))) == 4


@pytest.mark.parametrize("ruleset", registry.ids())
def test_the_players_meters_agree_with_the_gms(ruleset):
    whole = shelf().evolve(ruleset=ruleset)
    gm, players = ([one.pool.value for one in Judge(side).all()[0].meters] for side in (whole, for_players(whole)))
    assert gm == players


@pytest.mark.parametrize(
    ("edit", "after"),
    [
        (spend("Potion", 3), [("Jen", 0, ""), ("Jen", 1, "Poison")]),
        (spend("Potion", -2), [("Jen", 1, "Poison"), ("Jen", 5, "")]),
        (give("Potion", "Pip"), [("Pip", 1, "Poison"), ("Pip", 3, "")]),
        (give("Potion", "Pip", 2), [("Jen", 1, ""), ("Jen", 1, "Poison"), ("Pip", 2, "")]),
    ],
)
def test_what_is_done_to_the_stack_is_done_to_the_plain_ones_first(edit, after):
    whole = shelf()
    copy = done(hand_out(whole), edit)
    result, conflicts = merged(whole, copy)
    assert (rows(result), conflicts, rows(hand_out(result))) == (after, [], rows(copy))


def test_a_stack_that_is_renamed_or_moved_goes_as_a_whole():
    whole = done(shelf(), lambda was: moves.adjust_quantity(was, [was.carriers[0].rig[2].id], -3))
    copy = done(hand_out(whole), lambda was: moves.replace(was, named(was, "Potion").item.evolve(name="Tonic")))
    after = merged(whole, done(copy, give("Tonic", "Pip")))[0]
    assert (rows(after), count(after)["Tonic"]) == ([("Pip", 1, "Poison")], 1)


def test_more_of_a_thing_with_a_secret_are_plain():
    whole = party({"name": "Jen", "rig": [potions(1, "Poison")]})
    copy = done(hand_out(whole), spend("Potion", -2))
    whole = merged(whole, copy)[0]
    assert rows(whole) == [("Jen", 1, "Poison"), ("Jen", 2, "")]
    assert ("Jen", 1, "Poison") in rows(merged(whole, done(copy, spend("Potion", 1)))[0])


def test_loadouts_neither_part_them_for_the_players_nor_leave_one_behind():
    whole = loadouts.save(shelf(), "March")
    copy = done(reopened(hand_out(whole)), give("Potion", "Pip"))
    assert rows(loadouts.apply(copy, "March").party) == [("Jen", 4, "")]
    after = merged(whole, loadouts.apply(loadouts.save(copy, "Camp"), "March").party)[0]
    assert rows(loadouts.apply(after, "Camp").party) == [("Pip", 1, "Poison"), ("Pip", 3, "")]


@pytest.mark.parametrize("keeps_ids", [True, False])
def test_a_players_sheet_that_is_imported_again_gets_its_secrets_back(keeps_ids):
    whole = shelf()
    sheet = spend("Potion", 1)(for_players(whole))
    sheet = sheet if keeps_ids else sheet.evolve(carriers=tuple(one.fresh() for one in sheet.carriers))
    assert rows(reopened(with_secrets_of(sheet, whole))) == [("Jen", 1, "Poison"), ("Jen", 2, "")]


def test_a_stack_that_is_dealt_out_to_two_loses_no_unit():
    whole = party({"name": "Jen", "rig": [potions(2), potions(2, "Poison")]}, {"name": "Pip"}, {"name": "Sam"})
    copy = hand_out(whole)
    stack = copy.carriers[0].rig[0].id
    for taker in copy.carriers[1:]:
        copy = moves.move(copy, [stack], Spot(taker.id, "rig"), count=2)
    assert rows(merged(whole, copy)[0]) == [("Pip", 2, ""), ("Sam", 2, "Poison")]


def test_a_secret_survives_in_a_stack_that_the_player_then_renames():
    whole = party({"name": "Jen", "rig": [potions(1, "Poison")]}, {"name": "Pip", "rig": [potions(3)]})
    copy = give("Potion", "Pip")(hand_out(whole))
    copy = moves.replace(copy, named(copy, "Potion").item.evolve(name="Tonic"))
    after = merged(whole, copy)[0]
    assert (rows(after), rows(hand_out(after))) == ([("Pip", 1, "Poison"), ("Pip", 3, "")], [("Pip", 4, "")])


@pytest.mark.parametrize("seed", [*range(40), 304])
def test_after_any_evening_the_players_get_back_what_they_sent_and_no_secret_is_multiplied(seed):
    def layout(state):
        places = Counter()
        for row in (row for one in state.carriers for row in one.index.values()):
            places[row.spot.carrier, tuple(bag.name for bag in row.inside), row.item.name] += row.item.quantity
        return +places

    sack = item("Sack", "bag", contents=[potions(2, "Flight"), potions(2)])
    whole = party(
        {"rig": [potions(1, "Poison"), potions(3), sack]}, {"rig": [potions(1, "Love")]}, {"rig": [potions(2)]}
    )
    rng = Random(seed)
    for _ in range(3):
        copy = evening(rng, hand_out(whole))
        after, conflicts = merged(whole, copy)
        assert (layout(hand_out(after)), [one for one in conflicts if one.kind != "left"]) == (layout(copy), [])
        was, now = (sum(units for _, units, secret in rows(one) if secret) for one in (whole, after))
        used = sum(
            event.units for entry in copy.journal for event in entry.events if event.kind in ("lost", "consumed")
        )
        assert was - used <= now <= was
        whole = after
