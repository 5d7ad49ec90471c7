import pytest

from rulesets import registry
from tests.builders import item, named, party, seeded_party
from ui.autopack.dialog import AutopackDialog


@pytest.fixture
def user(open_window):
    rig = [item("Rock", quantity=10, weight=2, value="0.01"), item("Idol", weight=15, value=500), item("Cup", weight=1)]
    return open_window(party({"rig": rig, "dragged": [item("Log", weight=8)]}, {"name": "Mule", "kind": "animal"}))


def test_why_leads_with_the_rule_and_the_ways_down_and_folds_the_plain_rows(user):
    lines = user.texts(why := user.window.load.why)
    assert lines[0] == user.controller.verdict.meters[0].rule
    assert lines[1].startswith("Shed over")
    assert lines[2].startswith("Hand Rock ×") and lines[3].startswith("Set down Rock ×")
    assert any(line.startswith("Log (dragged") for line in lines)
    assert "3 other plain rows: 36" in lines
    user.click(user.row(why, "Show every row"))
    user.click(user.row(why, "Idol"))
    assert [one.name for one in user.board.selected_items()] == ["Idol"]


def test_a_click_takes_the_way_down(user):
    user.click(user.row(user.window.load.why, "Hand Rock"))
    assert (user.level, user.controller.party.by_name["Mule"].rig[0].name) == ("0 degrees", "Rock")


def test_a_way_says_that_it_takes_the_last_of_a_supply(open_window):
    rig = [item("Rations", weight=2, provides={"food": 1}), item("Idol", weight=34, value=500)]
    user = open_window(party({"rig": rig}))
    assert user.texts(user.window.load.why)[2].startswith("Set down Rations (no food left)")


def test_the_one_heavy_thing_is_offered_beside_cheaper_supplies(open_window):
    rig = [item("Torch", quantity=12, weight=1, value="0.01", provides={"light": 1}), item("Anvil", weight=25, value=9)]
    user = open_window(party({"rig": rig}))
    why = user.window.load.why
    assert [line.split(":")[0] for line in user.texts(why)[2:4]] == ["Set down Torch ×3", "Set down Anvil"]
    user.click(user.row(why, "Set down Anvil"))
    assert [one.name for one in user.controller.carrier.dropped] == ["Anvil"]


def test_a_way_that_is_out_of_date_undoes_nothing(user):
    why = user.window.load.why
    stale = why.row_at(why.indexAt(user.row(why, "Set down")[1]))
    user.drop(user.pick_up("Cup"), user.foot("Left hand"))
    why.choose(stale)
    assert named(user.controller.party, "Cup").spot.place == "hands"


def test_a_click_on_an_illegal_total_leads_to_its_meter(open_window):
    poles = [item(f"Pole {at}", rules={"degrees": {"slots": 3}}) for at in range(5)]
    user = open_window(party({"rig": [*poles, item("Anvil", weight=80)]}))
    user.click(user.row(user.window.load.status, "Cannot pack"))
    lines = user.texts(user.window.load.why)
    assert lines[0] == user.controller.verdict.meters[1].rule and lines[1].endswith("legal")


def test_with_no_simple_way_down_auto_pack_is_offered(open_window):
    user = open_window(party({"rig": [item(f"Brick {at}", weight=2) for at in range(30)]}))
    user.click(user.row(user.window.load.why, "Let Auto-pack"))
    assert user.window.findChild(AutopackDialog).isVisible()


@pytest.mark.parametrize("ruleset", registry.ids())
def test_every_row_of_the_meters_can_be_asked_about(open_window, ruleset):
    user = open_window(seeded_party(1, 2, 60, ruleset))
    status, why = user.window.load.status, user.window.load.why
    for row in [row for row in status.source.rows if row.item is None] * 2:
        status.choose(row)
        keys = [one.key for one in why.source.rows]
        assert keys and len(set(keys)) == len(keys) == why.source.rowCount()


def test_a_pack_that_is_set_down_says_what_riches_go_with_it(open_window):
    bricks = [item(f"Brick {at}", weight=4, value=10) for at in range(20)]
    user = open_window(
        party({"worn": [item("Pack", "backpack", contents=bricks)], "stats": {"srd5": {"capacity": 5}}}, ruleset="srd5")
    )
    assert any(line.startswith("Set down Pack (holds 200 gp in value)") for line in user.texts(user.window.load.why))


def test_the_mule_takes_the_dearest_where_it_cannot_take_all_and_the_last_weapon_is_told_of(open_window):
    rig = [
        item("Statue", weight=40, value=300),
        item("Club", "weapon_1h", weight=20),
        item("Log", weight=9, pinned=True),
    ]
    mule = {"name": "Mule", "kind": "animal", "stats": {"srd5": {"capacity": 50}}}
    user = open_window(
        party(
            {"rig": rig, "stats": {"srd5": {"capacity": 10}}},
            mule,
            ruleset="srd5",
            options={"srd5": {"variant": False}},
        )
    )
    user.click(user.row(user.window.load.why, "Hand Statue to Mule, and set down Club (no weapon left)"))
    first, mule = user.controller.party.carriers
    assert ([one.name for one in (*mule.rig, *first.dropped)], user.level) == (["Statue", "Club"], "Unencumbered")


@pytest.mark.parametrize("ruleset", registry.ids())
def test_a_sack_is_offered_only_where_it_raises_the_limit(open_window, ruleset):
    user = open_window(party({"rig": [item(f"Brick {at}", weight=15) for at in range(13)]}, ruleset=ruleset))
    why = user.window.load.why
    offered = any(line.startswith("Add a Sack") for line in user.texts(why))
    assert offered == (ruleset == "age")
    if offered:
        user.click(user.row(why, "Add a Sack"))
        assert user.controller.verdict.level == 0 and not user.controller.carrier.dropped


def test_of_two_meters_the_one_that_is_cheaper_to_mend_comes_first(open_window):
    poles = item("Pole", quantity=7, value="0.05", rules={"degrees": {"slots": 1}})
    user = open_window(party({"rig": [poles, item("Anvil", weight=80, value=9, rules={"degrees": {"slots": 3}})]}))
    user.click(user.row(user.window.load.status, user.level))
    lines = user.texts(user.window.load.why)
    assert lines[1].startswith("Slots") and next(one for one in lines if one.startswith("Set down")).startswith(
        "Set down Pole"
    )
    assert any(line.startswith("Set down Anvil (down to 1 degree)") for line in lines)


def ways_in(user):
    user.click(user.row(user.window.load.status, user.level))
    return user.texts(user.window.load.why)


def test_a_way_says_how_few_of_the_last_arrows_it_leaves(open_window):
    arrows = item("Arrow", "ammunition", quantity=20, weight=1, value="0.05")
    user = open_window(party({"rig": [arrows, item("Idol", weight=27, value=900)]}))
    assert any(line.startswith("Set down Arrow ×13 (leaves only Arrow ×7)") for line in ways_in(user))


@pytest.mark.parametrize(
    ("name", "value", "changed"), [("Silver", "0.1", "Gold coin ×200"), ("Gold", 1, "Platinum coin ×200")]
)
def test_small_coins_are_changed_before_any_are_set_down(open_window, name, value, changed):
    coins = item(f"{name} coin", "coin", quantity=2000, weight="0.02", value=value)
    user = open_window(party({"rig": [coins]}, ruleset="slots"))
    assert next(line for line in ways_in(user) if line.startswith(("Change", "Set down"))).startswith("Change")
    user.click(user.row(user.window.load.why, "Change small coins"))
    assert [one.title for one in user.controller.carrier.rig] == [changed]


def test_several_sacks_are_offered_where_one_is_not_enough(open_window):
    user = open_window(party({"rig": [item(f"Brick {at}", weight=2) for at in range(16)]}, ruleset="age"))
    assert any(line.startswith("Add 2 Sacks") for line in ways_in(user))
    user.click(user.row(user.window.load.why, "Add 2 Sacks"))
    assert user.controller.verdict.level == 0
