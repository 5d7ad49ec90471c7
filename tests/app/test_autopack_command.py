import pytest

from app.storage import party_file
from tests.app.autopack_parties import ROCK, fifth, stash, strong
from tests.builders import census, item, party


@pytest.fixture
def saved(tmp_path):
    start = party(strong(10, rig=[item("Rock", weight=12, value=1)]), strong(20), stash(item("Cup", weight=9, value=5)))
    party_file.save(start, tmp_path / "in.haversack")
    return tmp_path / "in.haversack", tmp_path / "out.haversack"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Rock: A › Carried → B › Carried"),
        (["--haul", "vault"], "Cup: Vault → A › Carried"),
        (["--lighten", "A"], "Leaves 1 gp behind"),
        (["--carrier", "A"], "A still has too much"),
    ],
)
def test_the_command_answers_each_question(haversack, saved, arguments, said):
    status, out, _ = haversack("pack", saved[0], "-o", saved[1], "--ruleset", "srd5", *arguments)
    assert status == 0 and said in out
    assert census(party_file.load(saved[1])) == census(party_file.load(saved[0]))


def test_the_command_writes_the_nearest_plan_and_exits_1(haversack, saved):
    party_file.save(fifth(strong(2, hands=[ROCK]), strong(9), stash(item("Cup", weight=9, value=5))), saved[0])
    status, out, _ = haversack("pack", saved[0], "-o", saved[1], "--haul", "Vault")
    assert status == 1 and "18 lb too much" in out
    assert not party_file.load(saved[1]).by_name["Vault"].rig


def test_personal_gear_moves_only_with_all_gear(haversack, saved):
    party_file.save(fifth(strong(2, rig=[item("Maul", "weapon_2h", weight=10, value=10)])), saved[0])
    status, out, _ = haversack("pack", saved[0], "-o", saved[1], "--lighten", "A")
    assert status == 1 and "--all-gear" in out
    assert haversack("pack", saved[0], "-o", saved[1], "--lighten", "A", "--all-gear")[0] == 0
    assert party_file.load(saved[1]).carriers[0].dropped


def test_worn_armor_is_left_only_with_leave_armor(haversack, saved):
    party_file.save(party({"worn": [item("Plate", "armor_heavy", weight=60, value=90)]}), saved[0])
    status, out, _ = haversack("pack", saved[0], "-o", saved[1], "--lighten", "A")
    assert status == 1 and "Plate is worn, so it stays on. Add --leave-armor" in out
    assert haversack("pack", saved[0], "-o", saved[1], "--lighten", "A", "--leave-armor")[0] == 0
    assert [one.name for one in party_file.load(saved[1]).carriers[0].dropped] == ["Plate"]


def test_packing_in_place_keeps_the_old_layout(haversack, saved):
    before = saved[0].read_bytes()
    assert haversack("pack", saved[0], "-o", saved[0], "--ruleset", "srd5")[0] == 0
    assert saved[0].with_suffix(".haversack.bak").read_bytes() == before != saved[0].read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--haul", "Cave"], "there is no stash “Cave” (it has Vault)"),
        (["--haul", "A"], "A is not a stash"),
        (["--lighten", "Vault"], "Vault is a stash"),
        (["--haul", "Vault", "--max-level", "-1"], "--max-level"),
        (["--seconds", "0"], "--seconds"),
        (["--max-level", "1"], "goes with --haul"),
        (["--haul", "Vault", "--lighten", "A"], "not allowed with"),
    ],
)
def test_the_command_refuses_bad_input(haversack, saved, arguments, cause):
    status, out, error = haversack("pack", saved[0], "-o", saved[1], *arguments)
    assert (status, out) == (2, "") and cause in error
    assert not saved[1].exists()
