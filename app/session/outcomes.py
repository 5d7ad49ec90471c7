"""What an edit would do to a carrier: the facts, and a few words for them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from models.units import Units, listed
from rulesets.judge import Judge
from rulesets.ledger.facts import Action, Gravity, Problem
from rulesets.ledger.ledger import Verdict

_GRAVE = {Gravity.DEATH: "dead", Gravity.INJURY: "injured", Gravity.STOP: "stopped"}


class Outcome(NamedTuple):
    before: Verdict
    after: Verdict

    @property
    def new_problems(self) -> list[Problem]:
        known = {problem.key for problem in self.before.problems}
        return [problem for problem in self.after.problems if problem.key not in known]

    @property
    def new_problem(self) -> Problem | None:
        return next(iter(self.new_problems), None)

    @property
    def changes_level(self) -> bool:
        return self.after.standing != self.before.standing

    @property
    def gravity(self) -> Gravity:
        if self.new_problem:
            return Gravity.ILLEGAL
        if not self.changes_level:
            return Gravity.NONE
        return Gravity.WORSE if self.after.standing > self.before.standing else Gravity.CHANGE

    @property
    def verdict_text(self) -> str:
        """ "still 1 degree" or "now 2 degrees", or else what becomes illegal."""
        if problem := self.new_problem:
            return f"illegal: {problem.text}"
        if self.after.carrier.kind == "stash":
            return ""
        return f"{'now' if self.changes_level else 'still'} {self.after.label}"

    def text(self, units: Units) -> str:
        """ "+10 lb, still 1 degree"."""
        changes = [
            units.change(new.pool.value - old.pool.value, new.unit)
            for old, new in zip(self.before.meters, self.after.meters, strict=False)
            if new.unit and new.pool.value != old.pool.value
        ]
        return ", ".join(part for part in (*changes, self.verdict_text) if part) or "no change"


def is_harmless(before: Judge, after: Judge, carrier_id: str, beasts_to: tuple[int, ...] = ()) -> bool:
    """To the carrier and to all that are under it. A beast or a cart may be slowed as far as `beasts_to`."""
    carrier = after.party.by_id[carrier_id]
    return all(
        after[one.id].standing <= max(before[one.id].standing, () if one.kind == "character" else beasts_to)
        and len(after[one.id].problems) <= len(before[one.id].problems)
        for one in (carrier, *after.party.bearers(carrier))
    )


def party_outcome(before: Judge, after: Judge, most: int = 4, actions: Iterable[Action] = ()) -> str:
    """What happens to whom, the gravest first; empty if nothing does. No death, injury or stop is left out."""
    done, news = {action.carrier.id: action for action in actions if action.gravity}, []
    for new in after.all():
        key = new.carrier.id
        if key not in before.party.by_id or (new is before[key] and key not in done):
            continue
        outcome, action = Outcome(before[key], new), done.get(key)
        gravity = max(outcome.gravity, action.gravity if action else Gravity.NONE)
        # What is illegal about a death goes without saying.
        level = [outcome.verdict_text] if outcome.gravity and gravity < Gravity.DEATH else []
        if gravity:
            news.append((gravity, f"{new.carrier.name} {', '.join([*level, *([action.brief] if action else [])])}"))
    news.sort(key=lambda pair: -pair[0])
    shown = max(most, sum(gravity >= Gravity.STOP for gravity, _ in news))
    # A menu has room for only the first few words, so several grave things are first counted.
    grave = Counter(gravity for gravity, _ in news if gravity >= Gravity.STOP)
    counts = ", ".join(f"{count} {_GRAVE[gravity]}" for gravity, count in grave.items())
    return (f"{counts}: " if grave.total() > 1 else "") + listed([text for _, text in news], shown, "; ")
