"""Two journals become one, in order of time, which tells only of what stands."""

from datetime import datetime
from unittest.mock import Mock

from app.copies.handing_out import hand_out
from app.session import bookkeeping
from app.trade import reading
from models.edits import roster
from models.journal import Entry
from models.money import FANTASY
from tests.app.merges import campaign, merged, spend
from tests.app.test_journal import done, give, told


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


def test_entries_of_one_minute_keep_their_order_and_the_merges_own_notes_come_last(monkeypatch):
    seconds = iter(range(10, 60))
    monkeypatch.setattr(bookkeeping, "datetime", Mock(now=lambda: datetime(2030, 1, 1, 20, 15, next(seconds))))
    whole = campaign()
    copy = done(hand_out(whole), spend("Torch", 1), "First")
    whole = done(whole, spend("Arrow", 1), "Second")
    copy = done(done(copy, spend("Torch", 1), "Third"), give("Sword", "Pip"))
    whole = done(whole, give("Sword", "Mule"), "Fourth")
    lines = reading.lines(merged(whole, copy)[0].journal, FANTASY)
    titles = "First", "Second", "Third", "Fourth", "Sword ×1 was no longer there to go to Pip."
    assert [line for line in lines if line[0] != " "] == [f"2030-01-01 20:15  {title}" for title in titles]
