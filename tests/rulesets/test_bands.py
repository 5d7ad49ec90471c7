import pytest

from app.session.upkeep import pack_edits
from models.errors import BadInput
from models.units import Units
from rulesets import editing
from rulesets.judge import Judge
from rulesets.ledger.facts import Where
from tests.builders import party, verdict
from tests.rulesets.helpers import actions, after, maker, meter, reading, remarks, row

gear = maker("bands")
IDOL = gear(name="Idol", slots=4)
SWORD = gear("weapon_1h", "Sword")


def delver(slots=0, stats=None, **carrier):
    """Capacity 12."""
    rig = [gear(slots=1, quantity=slots), *carrier.pop("rig", [])]
    return verdict("bands", {"might": 2} | (stats or {}), rig=rig, **carrier)


@pytest.mark.parametrize(
    ("slots", "label", "effects"),
    [
        (6, "Unladen", []),
        (12, "Laden", ["Strenuous rolls: −1 die", "Travel: −1 die"]),
        (18, "Overladen", ["Strenuous rolls: −2 dice", "Travel: −1 die, 1 stress a leg"]),
        (19, "Pinned", ["Strenuous rolls: impossible", "Travel: impossible"]),
    ],
)
def test_bands(slots, label, effects):
    assert (delver(slots).label, delver(slots).effects()) == (label, effects)


def test_the_band_table_is_named_as_house_values_and_can_be_changed():
    assert delver(6).house_values == ["Band edges", "Band names"]
    assert delver(7).house_values == ["Band edges", "Effects on strenuous rolls"]
    assert "Effects on travel" in delver(19).house_values
    assert delver(12, options={"thresholds": [1, 2, 3], "band_names": list("abcd")}).label == "a"
    assert delver(99, kind="stash").house_values == []


def test_capacity_in_the_settings_unit():
    assert [meter(delver(stats=stats)).limit for stats in ({"might": -1}, {"might": -11}, {"capacity": 40})] == [
        9,
        0,
        40,
    ]
    assert meter(delver(3, options={"unit": "kilos"})).reading(Units()) == "3 of 12 kilos"
    assert meter(delver(4)).headroom_text(Units()) == "Room for 2 slots more before Laden"


def test_worn_gear_counts_unless_the_option_frees_it():
    worn = [gear("armor_heavy", full_harness=True), gear("bag", slots=1, contents=[SWORD])]
    strict, gentle = (delver(worn=worn, hands=[SWORD], options={"count_worn": on}) for on in (True, False))
    assert [(meter(one).value, one.level) for one in (strict, gentle)] == [(5, 1), (2, 0)]
    assert "Worn gear counts" in gentle.house_values
    assert delver(rig=worn).level == 0


@pytest.mark.parametrize(
    ("carrier", "legal"),
    [
        ({"hands": [IDOL]}, True),
        ({"dragged": [IDOL]}, True),
        ({"hands": [IDOL, SWORD]}, False),
        ({"rig": [IDOL]}, False),
        ({"worn": [gear("backpack", contents=[IDOL])]}, False),
    ],
)
def test_a_cumbersome_load(carrier, legal):
    assert delver(**carrier).legal == legal
    assert delver(**carrier).effects() == ["Cannot fight or climb while bearing Idol"]


def test_what_is_not_cumbersome():
    for free in (
        delver(kind="animal", rig=[IDOL]),
        delver(worn=[gear("armor_heavy", slots=3)]),
        delver(dropped=[IDOL]),
    ):
        assert (free.legal, free.effects()) == (True, [])


def test_asking_about_a_place_changes_no_effects():
    empty = delver(dropped=[IDOL])
    assert list(empty.quote(row(empty, "Idol").item, Where("hands")))
    assert empty.effects() == []


def test_two_carriers_share_a_load_with_a_hand_each():
    pair = Judge(party({"hands": [IDOL | {"shared_with": "B"}, SWORD]}, {"hands": [SWORD]}, ruleset="bands")).all()
    for one in pair:
        assert (reading(one), one.legal) == ((3, 10), True)
        assert one.effects() == ["Cannot fight or climb while bearing Idol"]


def test_bulky_in_a_pack_is_only_a_warning():
    packed = delver(worn=[gear("backpack", contents=[gear("weapon_2h", "Maul")])])
    assert (packed.legal, remarks(packed, "Maul")) == (True, ["Bulky: wants a hand or a strap"])


def test_coins_pool_and_a_purse_is_free():
    def rich(*piles, **carrier):
        return delver(rig=[gear("coin", quantity=pile) for pile in piles], **carrier)

    assert [meter(one).value for one in (rich(499), rich(250, 250), rich(2499))] == [0, 1, 4]
    assert "Coins in a slot" in rich(499).house_values
    assert meter(rich(499, options={"coins_per_slot": 100})).value == 4
    assert rich(1500).legal
    strict = {"cumbersome_hoards": True}
    assert [rich(pile, options=strict).legal for pile in (1499, 1500)] == [True, False]
    hauling = delver(dragged=[gear("coin", quantity=1500)], options=strict)
    assert (hauling.legal, hauling.effects()) == (True, ["Cannot fight or climb while bearing a hoard of coins"])


def test_a_carried_person_is_cumbersome_unless_bound():
    ally, prisoner = {"rig": [SWORD]}, {"stats": {"bands": {"bound": True}}}
    rescuer = delver(riders=[ally])
    assert (meter(rescuer).value, rescuer.legal) == (4, True)
    assert rescuer.effects() == ["Cannot fight or climb while bearing B"]
    assert not delver(riders=[ally], hands=[SWORD]).legal
    assert not delver(riders=[ally, ally]).legal
    assert delver(riders=[ally], hands=[SWORD], options={"person_needs_hands": False}).legal
    assert delver(kind="animal", riders=[ally, ally]).legal
    jailer = delver(riders=[prisoner], hands=[SWORD])
    assert (meter(jailer).value, jailer.legal, jailer.effects()) == (3, True, [])


def test_a_travel_leg():
    assert [after(delver(slots, {"stress": 2}), "travel").stats.stress for slots in (6, 12, 13, 19)] == [2, 2, 3, 2]
    assert actions(delver(19))["travel"].outcome == "cannot travel (Pinned)"
    assert actions(delver(kind="stash")) == {}


def test_a_guess_by_weight_does_not_make_unlabelled_armor_illegal():
    mail, anvil = delver(rig=[gear(weight=55)]), delver(rig=[gear(weight=100)])
    assert (meter(mail).value, mail.legal, mail.estimated, anvil.legal) == (2, True, True, False)


def test_the_fighting_load_is_what_is_worn_or_in_hand():
    whole = party({"rig": [gear(slots=5), SWORD], "dragged": [IDOL]}, ruleset="bands")
    [carrier] = whole.carriers
    assert meter(Judge(whole)[carrier.id]).reading(Units()) == "10 of 10 slots"
    [drop] = pack_edits(whole, [carrier.id])
    assert meter(Judge(whole).fighting(carrier.id)).value == meter(Judge(drop.party)[carrier.id]).value == 1
    assert [one.party for one in pack_edits(drop.party, [carrier.id])] == [whole]


@pytest.mark.parametrize("typed", ["2", " -1.5", "100 g"])
def test_a_number_is_refused_as_the_unit_but_a_file_that_has_one_opens(typed):
    stored = party({}, ruleset="bands", options={"bands": {"unit": typed}})
    assert editing.set_options(stored, {"unit": "kilos"}).options == {"bands": {"unit": "kilos"}}
    assert editing.set_options(stored, {"person": 9}).options["bands"]["person"] == 9
    with pytest.raises(BadInput, match="a word, not a number"):
        editing.set_options(stored, {"unit": typed})
