import json
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from app.copies import words
from app.copies.handing_out import _unpacked, hand_out, take_back
from app.copies.merging import merge
from app.library import settings
from app.session.bookkeeping import commit, noted
from app.storage import party_file
from app.trade import purse, shops
from models.carrier import Spot
from models.edits import groups, loadouts, loot, moves, roster, uses
from models.edits.drop_pack import drop_packs
from models.edits.secrets import for_players, identify, with_secrets_of
from models.errors import BadInput, Refused
from models.item import Item
from models.journal import Entry
from models.money import FANTASY
from models.trade import Debt, Shop
from models.traits import Secret
from rulesets import editing, registry
from tests.app.test_journal import done, give, told
from tests.app.test_money import coins
from tests.builders import item, named, party


def campaign():
    ring = item("Ring", secret={"name": "SECRET ring", "value": 777, "notes": "SECRET curse"}, gm_notes="SECRET")
    pack = item("Pack", "backpack", contents=[item("Arrow", quantity=20), item("Torch", quantity=9), ring])
    return party(
        {"name": "Jen", "gm_notes": "SECRET", "rig": [pack, item("Sword"), *coins(gp=300, sp=4)]},
        {
            "name": "Pip",
            "rig": [item("Sack", "bag"), item("Wand", uses={"most": 9}), item("Arrow", quantity=30), *coins(pp=30)],
        },
        {"name": "Mule", "kind": "animal", "rig": [item("Potion", quantity=3, secret={"name": "SECRET poison"})]},
        {"name": "SECRET spy", "hidden": True, "group": "SECRET band", "on": "Mule", "rig": [item("SECRET map")]},
    )


def reopened(whole):
    return party_file.loads(party_file.dumps(whole))


def merged(whole, copy, theirs=()):
    result = merge(whole, take_back(whole, reopened(copy)), theirs)
    return reopened(commit(whole, result.party, "Merge")[0]), result.conflicts


def count(whole):
    units = Counter(cash=sum(one.cash for one in whole.carriers))
    for row in (row for one in whole.carriers for row in one.index.values() if row.item.category != "coin"):
        units[row.item.name] += row.item.quantity
    return units


def spend(name, units):
    return lambda whole: moves.adjust_quantity(whole, [named(whole, name).item.id], -units)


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


def an_edit(rng, whole):
    seen = [one for one in whole.carriers if not one.hidden]
    rows = [row.item for one in seen for row in one.index.values()]
    row, taker = rng.choice(rows or [Item(name="Nothing")]), rng.choice(seen)
    bags = [one.spot._replace(container=one.item.id) for one in taker.index.values() if one.item.is_container]
    spot = rng.choice([Spot(taker.id, "rig"), *bags])
    match rng.randrange(14):
        case 0:
            return moves.put(whole, [Item(name=rng.choice(["Arrow", "Rope", "Box"]), quantity=2)], spot)
        case 1:
            return moves.adjust_quantity(whole, [row.id], rng.choice([-2, -1, 3]))
        case 2:
            return purse.pay(whole, purse.Means(taker.id), FANTASY.read(f"{rng.randrange(90)} sp"))
        case 3:
            return moves.split(whole, row.id, 1)
        case 4 if rng.random() < 0.3:
            return moves.remove(whole, [row.id])
        case 5:
            return moves.replace(whole, row.evolve(owner=rng.choice([taker.id, "", None]), notes=rng.choice("ab")))
        case 6:
            return uses.adjust(whole, [row.id], -1)
        case 7:
            return rng.choice([whole.with_carriers(drop_packs(taker)), loadouts.save(whole, rng.choice("XY"))])
        case 8:
            return roster.rename(roster.mount(whole, taker.id, rng.choice(seen).id), taker.id, rng.choice("CDE"))
        case 9 if rng.random() < 0.3:
            return roster.remove(whole, taker.id) if len(seen) > 2 else roster.duplicate(whole, taker.id)
        case 10:
            return moves.move(whole, [row.id], Spot(taker.id, "hands"), count=1, hand="left")
    return moves.move(whole, [row.id], spot, count=rng.choice([None, 1, 2]))


def evening(rng, whole):
    for _ in range(rng.randrange(1, 6)):
        with suppress(Refused):
            whole = commit(whole, an_edit(rng, whole), "Edit")[0]
    return whole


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


def test_no_output_for_players_holds_a_secret(haversack, tmp_path):
    whole = done(campaign(), give("SECRET map", "Pip"), "Take the SECRET map from the SECRET spy")
    whole = done(whole, lambda was: loadouts.save(was, "March"))
    disguise = named(whole, "SECRET map").item.evolve(name="Paper", secret=Secret(name="SECRET map"))
    whole = done(done(whole, lambda was: moves.replace(was, disguise)), lambda was: noted(was, "SECRET", private=True))
    whole = purse.pay(whole, purse.Means(whole.carriers[2].id, on_credit=True), 5, whole.carriers[3].id)
    entry = {"name": "Lamp", "gm_notes": "SECRET", "secret": {"name": "SECRET genie"}}
    whole = merged(
        whole.evolve(setting=whole.setting.evolve(catalogue=(entry,))), done(hand_out(whole), spend("Torch", 1))
    )[0]
    party_file.save(whole, path := tmp_path / "gm.haversack")
    texts = [haversack("log", path)[1], haversack("log", path, "--json")[1]]
    for suffix in ("haversack", "md", "txt", "csv"):
        for chosen in ((), ("--carrier", "Pip")):
            out = tmp_path / f"players.{suffix}"
            assert haversack("export", path, "-o", out, *chosen)[0] in (0, 1)
            texts.append(out.read_text())
    texts.append(party_file.dumps(_unpacked(hand_out(whole).handed_out)))
    assert all("Pip" in text and "SECRET" not in text for text in texts)
    assert named(identify(whole, [disguise.id]), "SECRET map").item.secret is None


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


def camp():
    band = {"group": "Bandits", "hidden": True}
    return party(
        {"name": "Jen"},
        {"name": "Cutter", "rig": [item("Knife")], "on": "Nag", **band},
        {"name": "Boss", "rig": [item("Sabre")], "on": "Charger", **band},
        {"name": "Nag", "kind": "animal", **band},
        {"name": "Charger", "kind": "animal", **band},
        {"name": "Camp", "kind": "stash", **band},
    )


def test_some_fall_the_rest_flee_and_the_camp_is_there_to_take():
    whole = camp()
    half = loot.defeat(whole, "Bandits", [whole.by_name["Cutter"].id])
    assert [one.name for one in half.carriers if not one.hidden] == ["Jen", "Loot"]
    assert len(loot.defeat(half, "Bandits").by_name["Loot"].index) == 2
    after = groups.take(loot.flee(half, "Bandits"), [whole.by_name["Nag"].id])
    assert [(one.name, one.group, one.hidden) for one in after.carriers[2:]] == [
        ("Nag", "", False),
        ("Camp", "Bandits", True),
    ]


def test_a_group_is_duplicated_renamed_and_joined_as_a_whole():
    whole = groups.duplicate(camp(), "Bandits")
    assert (whole.groups, whole.by_id[whole.by_name["Boss 2"].on].name) == (["Bandits", "Bandits 2"], "Charger 2")
    with pytest.raises(Refused, match="already"):
        groups.rename(whole, "Bandits", "Bandits 2")
    after = groups.join(groups.rename(whole, "Bandits", "Raiders"), [whole.by_name["Camp 2"].id], "Raiders")
    assert [one.group for one in after.carriers] == ["", *["Raiders"] * 6, *["Bandits 2"] * 4]
    assert roster.remove(after, *(one.id for one in groups.members(after, "Raiders"))).groups == ["Bandits 2"]


def test_what_was_veiled_for_the_players_is_put_back_whole():
    whole = done(campaign(), give("SECRET map", "Pip"))
    whole = roster.mount(roster.mount(whole, whole.carriers[3].id), whole.carriers[0].id, whole.carriers[3].id)
    whole = loadouts.save(roster.shift(done(whole, give("Sword", "SECRET spy")), whole.carriers[3].id, -2), "March")
    assert with_secrets_of(for_players(whole), whole) == whole


def test_an_unidentified_wand_shows_no_charges():
    wand = item("Stick", uses={"most": 7}, tags=["attunement"], secret={"name": "Wand"})
    whole = party({"rig": [wand]}, {})
    copy = hand_out(whole)
    assert (named(copy, "Stick").item.uses, named(copy, "Stick").item.tags) == (None, ())
    assert named(merged(whole, done(copy, give("Stick", "B")))[0], "Stick").item == named(whole, "Stick").item
    assert with_secrets_of(for_players(whole), whole) == whole


def test_money_that_both_spent_is_let_go_with_a_note_or_becomes_a_debt():
    whole = party({"rig": coins(gp=14)})
    copy, whole = (
        done(one, lambda was: purse.pay(was, purse.Means(was.carriers[0].id), 9)) for one in (hand_out(whole), whole)
    )
    after, [conflict] = merged(whole, copy)
    assert after.journal[-1].title == "A overspent by 4 gp, which was let go."
    assert [debt.amount for debt in merged(whole, copy, {conflict.key})[0].carriers[0].debts] == [4]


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


def test_a_copy_has_the_setting_without_its_roles():
    whole = settings.with_role(settings.changed(campaign(), title="Fens"), "vampire", 'name = "Vampire duke"')
    copy = hand_out(whole)
    assert (copy.setting.title, copy.setting.roles) == ("Fens", {})
    assert merged(whole, copy)[0].setting == whole.setting


@pytest.mark.parametrize("by_count", [False, True])
def test_the_last_coin_leaves_no_empty_row(by_count):
    def spend(amount):
        if by_count:
            return lambda was: moves.adjust_quantity(was, was.carriers[0].index, -amount)
        return lambda was: purse.pay(was, purse.Means(was.carriers[0].id), amount)

    whole = party({"rig": coins(gp=14)})
    assert not merged(whole, done(hand_out(whole), spend(14)))[0].carriers[0].index
    assert not merged(done(whole, spend(5)), done(hand_out(whole), spend(9)))[0].carriers[0].index


def listed(whole, copy, theirs=()):
    back = take_back(whole, copy)
    return list(words.changes(back, whole, merge(whole, back, theirs), registry.units(whole)))


def test_the_list_marks_secrets_and_names_stats():
    whole = campaign()
    whole = editing.set_stats(whole, whole.carriers[0].id, {"strength": 5})
    copy = done(done(hand_out(whole), spend("Potion", 1)), give("Sword", "Pip"))
    copy = editing.set_stats(done(copy, give("Ring", "Jen")), whole.carriers[0].id, {"strength": 7, "fatigue": 2})
    assert sorted(listed(whole, copy)) == [
        "Jen → Pip: Sword",
        "Jen: Fatigue set to 2",
        "Jen: Strength 5 → 7",
        "Mule parted with Potion (has a secret)",
        "Ring (has a secret) was repacked",
    ]


def test_the_list_has_the_price_of_each_deal():
    ring = item("Ring", value=10, secret={"value": 900})
    whole = party({"name": "Jen", "rig": [ring, item("Ring", value=10), *coins(gp=20)]})
    jen = whole.carriers[0].id

    def add(name, price):
        return lambda was: purse.pay(
            moves.put(was, [Item(name=name, value=2)], Spot(jen, "rig")), purse.Means(jen), price
        )

    copy = done(hand_out(whole), lambda was: shops.sell(was, Shop(), {named(was, "Ring").item.id: 2}).party)
    assert listed(whole, copy) == [sale := "Jen sold Ring ×2 (1 with a secret) for 10 gp"]
    assert listed(whole, done(done(copy, add("Rope", 3)), add("Lamp", 0))) == [
        sale,
        "Jen bought Rope for 3 gp",
        "Jen gained Lamp, worth 2 gp",
        "In all, Jen received 7 gp",
    ]


def test_the_journal_has_only_the_move_that_stands():
    whole = campaign()
    copy = done(done(hand_out(whole), give("Sword", "Mule")), give("Sword", "Pip"))
    whole = done(done(whole, give("Sword", "Mule")), lambda was: roster.rename(was, was.carriers[0].id, "Jenny"))
    after, [conflict] = merged(whole, copy)
    assert (told(after), after.journal[-1].kind) == (["Jenny → Mule: Sword"], "note")
    assert merged(after, copy) == (after, [])
    assert told(merged(whole, copy, {conflict.key})[0]) == ["Jenny → Mule: Sword", "Mule → Pip: Sword"]


def test_the_journal_uses_up_no_more_than_there_was():
    whole = campaign()
    copy, whole = done(hand_out(whole), spend("Torch", 7)), done(whole, spend("Torch", 6))
    after, [conflict] = merged(whole, copy)
    sides = after, merged(whole, copy, {conflict.key})[0]
    assert [[one.units for entry in side.journal for one in entry.events] for side in sides] == [[6, 3], [2, 7]]


def test_merged_entries_stand_in_order_of_time():
    def with_notes(whole, *days):
        return whole.evolve(journal=whole.journal.plus(*(Entry(at=f"2030-01-0{day}", kind="note") for day in days)))

    whole = with_notes(campaign(), 2)
    after = merged(with_notes(whole, 4, 6), with_notes(hand_out(whole), 1, 5, 7))[0]
    # The player's clock was slow, but nothing of theirs came before the copy was made.
    assert "".join(entry.at[-1] for entry in after.journal) == "214567"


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
