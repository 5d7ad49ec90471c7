"""What the players are given holds nothing of the GM's, and all of that can be put back."""

from app.copies.handing_out import _unpacked, hand_out
from app.library import settings
from app.session.bookkeeping import noted
from app.storage import party_file
from app.trade import purse
from models.edits import loadouts, moves, roster
from models.edits.secrets import for_players, identify, with_secrets_of
from models.traits import Secret
from tests.app.merges import campaign, merged, spend
from tests.app.test_journal import done, give
from tests.builders import item, named, party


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


def test_a_copy_has_the_setting_without_its_roles():
    whole = settings.with_role(settings.changed(campaign(), title="Fens"), "vampire", 'name = "Vampire duke"')
    copy = hand_out(whole)
    assert (copy.setting.title, copy.setting.roles) == ("Fens", {})
    assert merged(whole, copy)[0].setting == whole.setting
