"""The answer to a question, and how it reads."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from typing import Literal

from app.autopack.deal import Move
from app.autopack.obstacles import Obstacle
from app.autopack.program import magnitude
from app.autopack.search import LEEWAY
from models.carrier import Carrier, Spot
from models.item import Item, total_value
from models.numbers import Exact, show
from models.party import Party
from models.units import MONEY, Units, counted, listed
from rulesets import registry
from rulesets.ledger.explain import full_label
from rulesets.ledger.ledger import Verdict

Question = Literal["balance", "haul", "lighten"]


@dataclass(frozen=True)
class Plan:
    question: Question
    before: Party
    party: Party
    moves: tuple[Move, ...] = ()
    obstacles: tuple[Obstacle, ...] = ()
    # What stays in the stash, or is put on the ground.
    left: tuple[Item, ...] = ()
    # The value taken in a haul, or left behind in lightening.
    value: Exact = 0
    # No plan takes more than this, or leaves less.
    bound: Exact = 0
    # Whether no plan could be more legal or have lower levels. Only then is `bound` proven.
    proven: bool = True
    # The value that went for whole stacks, few moves and things with no price.
    given_up: Exact = 0
    out_of_time: bool = False
    # Whether letting personal gear change hands would meet the request, do better, or spare the last supplies.
    all_gear: Literal["meets", "helps", "spares"] | None = None
    # Whether some gear had to stay with its owner.
    held_back: bool = False
    # What is left behind without anybody knowing its worth.
    unpriced: tuple[Item, ...] = ()
    # The vehicles that might have helped, if anybody pulled them.
    idle: tuple[Carrier, ...] = ()
    # Why a haul may not move some of what is `left`, by its id.
    fixed: dict[str, str] = field(default_factory=dict)
    # Whether a balance leaves anyone with a penalty.
    penalised: bool = False
    # The worst off of those whom a balance leaves weighed down by gear that they could put on the ground.
    burdened: Verdict | None = None
    # What is worn, and would have to be left to get any lower.
    armor: Item | None = None

    @property
    def met(self) -> bool:
        """Whether those concerned end up legal, and within the level if one was asked for."""
        return not self.obstacles

    @property
    def changes_anything(self) -> bool:
        """It may pin a row without moving any."""
        return self.party != self.before

    @property
    def optimal(self) -> bool:
        return self.proven and self.value == self.bound

    @property
    def gap(self) -> float:
        """The most by which the value may fall short of the best, as a share."""
        return abs(float((self.value - self.bound) / Fraction(max(self.value, self.bound) or 1)))

    def headline(self, units: Units) -> str:
        worth, count = units.amount(self.value, MONEY), counted(len(self.moves), "move")
        if self.question == "haul":
            whole = self.value + total_value(self.left)
            if not self.value and not self.out_of_time:
                nothing = "Nothing can be taken" if whole or self.unpriced else "There is nothing to take"
                return f"Takes only things with no price, in {count}" if self.moves else nothing
            share = f"{worth} of {units.amount(whole, MONEY)}" if whole > self.value else f"all {worth}"
            return f"Takes {share}, in {count}"
        if not self.moves:
            if not self.proven:
                return "No better layout was found"
            return "No move would help" if self.all_gear or self.penalised or not self.met else "Nothing needs to move"
        if self.question == "lighten" and self.left:
            return f"Leaves {worth if self.value else 'only things with no price'} behind, in {count}"
        return f"Nothing is left behind, in {count}" if self.question == "lighten" else f"Repacks in {count}"

    def quality(self, units: Units) -> str:
        if not self.proven:
            return f"The best plan found{' in the time' * self.out_of_time}; a better one may exist."
        if self.optimal and self.burdened:
            return "Optimal: no way of packing all this gear does better."
        if self.optimal:
            rival = "plan that spares personal gear" if self.held_back and self.question == "lighten" else "plan"
            return f"Optimal: no {rival} {'does better' if self.met else 'comes nearer'}."
        percent = show(Fraction(ceil(self.gap * 10_000), 100))
        short = magnitude(self.bound - self.value)
        cost = ("" if self.given_up == short else "at most ") + units.amount(short, MONEY)
        if self.out_of_time or self.gap > LEEWAY:
            return f"Within {percent}% of the best: no plan does better by more than {units.amount(short, MONEY)}."
        unpriced = self.question == "haul" and any(not move.item.value for move in self.moves)
        causes = "whole stacks, few moves and things with no price" if unpriced else "whole stacks and few moves"
        return f"Within {percent}% of the best: {causes} cost {cost}."

    def notes(self) -> list[str]:
        """What a careful quartermaster would add."""
        notes = [f"Nobody pulls {one.name}, so it is given nothing. Hitch a team and plan again." for one in self.idle]
        if self.unpriced:
            names = listed([one.name for one in self.unpriced], 3)
            notes.append(f"Left behind with no price, for lack of room: {names}. Price what matters to you.")
        if fixed := [f"{one.name} ({self.fixed[one.id]})" for one in self.left if one.id in self.fixed]:
            notes.append(f"This haul may not move {listed(fixed, 3)}.")
        if self.all_gear == "meets":
            notes.append("It can be done, but only if personal gear leaves its owner.")
        elif self.all_gear == "spares":
            notes.append("This leaves the last of some necessities. Fewer would go if personal gear could go instead.")
        elif self.all_gear:
            notes.append("Someone would be better off if personal gear could leave its owner.")
        if one := self.burdened:
            notes.append(f"{one.carrier.name} still has too much ({full_label(one)}). Lighten finds what to leave.")
        elif self.penalised and self.met:
            notes.append("The penalties that remain come from what auto-pack may not move, or not from gear at all.")
        return notes

    def what(self, move: Move) -> str:
        """ "Torch ×7", or "Torch ×3 of 7"."""
        item = move.item
        return item.title if move.units == item.quantity else f"{item.name} ×{move.units:,} of {item.quantity:,}"

    def where(self, spot: Spot) -> str:
        """ "Brenna › Rucksack"."""
        carrier = self.before.by_id[spot.carrier]
        if carrier.kind == "stash" and spot.container is None:
            return carrier.name
        return f"{carrier.name} › {registry.of(self.before).spot_title(carrier, spot)}"
