"""An NPC and its animals with one choice of gear, as the ledger judges them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from app.npcs.gear import Pick, lay_out, true_value
from app.npcs.stats import borrowed
from app.placing import Piece
from models.carrier import Carrier, How
from models.numbers import Exact, divide
from models.party import Party
from models.units import MONEY, Units
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.explain import problem_text
from rulesets.ledger.ledger import Verdict


class Terms(NamedTuple):
    """What each NPC has to meet. `party` gives the ruleset and the house rules."""

    party: Party
    level: int = 0
    budget: Exact | None = None
    units: Units = Units()


class Packed(NamedTuple):
    """One carrier: its body with what the catalogue or the solver gave it, each line's pick, and the two together."""

    body: Carrier
    picks: dict[int, Pick]
    carrier: Carrier


def pack(terms: Terms, body: Carrier, picks: dict[int, Pick]) -> Packed:
    return Packed(body, picks, lay_out(terms.party, borrowed(body, registry.of(terms.party)), picks.values()))


def _only_adds(piece: Piece) -> bool:
    """Whether what is laid out already can stay where it is."""
    return not (piece.item.is_container or piece.hand or piece.place in ("hands", "worn"))


def _ride(carrier: Carrier) -> dict[str, object]:
    return {"on": carrier.on, "with_": carrier.with_, "how": carrier.how}


class Outfit:
    """The NPC is the first of `members`."""

    def __init__(self, terms: Terms, members: Sequence[Packed]) -> None:
        self.terms, self.members = terms, tuple(members)
        self.party = terms.party.evolve(carriers=tuple(member.carrier for member in members))

    def with_picks(self, member: int, picks: dict[int, Pick]) -> "Outfit":
        body, before, carrier = self.members[member]
        if before.keys().isdisjoint(picks) and all(map(_only_adds, chain.from_iterable(picks.values()))):
            laid_out = lay_out(self.terms.party, carrier, picks.values())
            return self.with_member(member, Packed(body, before | picks, laid_out))
        packed = pack(self.terms, body, before | picks)
        return self.with_member(member, packed._replace(carrier=packed.carrier.having(**_ride(carrier))))

    def with_member(self, member: int, packed: Packed) -> "Outfit":
        return Outfit(self.terms, (*self.members[:member], packed, *self.members[member + 1 :]))

    def borne(self, bearers: Sequence[int], how: How = "carried") -> "Outfit":
        """With the first member on these."""
        (body, picks, carrier), (on, *others) = self.members[0], (self.members[at].body.id for at in bearers)
        return self.with_member(0, Packed(body, picks, carrier.evolve(on=on, with_=tuple(others), how=how)))

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return Judge(self.party).all()

    @cached_property
    def value(self) -> Exact:
        return true_value(found.item for carrier in self.party.carriers for found in carrier.index.values())

    @property
    def affordable(self) -> bool:
        return self.terms.budget is None or self.value <= self.terms.budget

    @property
    def legal(self) -> bool:
        return all(verdict.legal for verdict in self.verdicts)

    @property
    def fits(self) -> bool:
        return self.affordable and self.legal and all(one.level <= self.terms.level for one in self.verdicts)

    @cached_property
    def strain(self) -> Exact:
        """How far it is from fitting. It falls as the load and the price do, so that a search can follow it."""
        strain: Exact = 0 if self.affordable else divide(self.value, max(1, self.terms.budget or 0))
        for verdict in self.verdicts:
            if not verdict.legal or verdict.level > self.terms.level:
                strain += len(verdict.problems) + max(0, verdict.level - self.terms.level)
                strain += sum(divide(one.pool.value, one.limit or 1) for one in verdict.meters if one.level)
        return strain

    def repacked(self) -> "Outfit":
        """The same gear as the solver would lay it out. Whatever is added later leaves that layout alone."""
        from app.autopack import Wishes, balance

        party = balance(self.party, wishes=Wishes(all_gear=True)).party
        return Outfit(self.terms, [Packed(one, {}, one) for one in party.carriers])

    def objections(self) -> list[str]:
        """Why it does not fit. Price comes alone, since the cheapest gear is seldom the lightest."""
        terms, found = self.terms, []
        if terms.budget is not None and not self.affordable:
            cost, budget = (terms.units.amount(amount, MONEY) for amount in (self.value, terms.budget))
            return [f"they cost {cost}, and the budget is {budget}"]
        for verdict in self.verdicts:
            found += [f"for {verdict.carrier.name}: {problem_text(one, terms.units)}" for one in verdict.problems]
            if verdict.level > terms.level:
                readings = ", ".join(f"{one.title} {one.reading(terms.units)}" for one in verdict.meters if one.level)
                found.append(
                    f"they put {verdict.carrier.name} at level {verdict.level} ({verdict.label}: {readings}),"
                    f" and the highest allowed is {terms.level}"
                )
        return found
