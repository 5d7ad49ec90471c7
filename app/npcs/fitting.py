"""Rolling one NPC and fitting it to the level and the budget. Extras go first; then essentials get lighter."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import NamedTuple

from app.library.catalogue import Catalogue, built_in
from app.npcs import cargo, gear, stats
from app.npcs.gear import Pick
from app.npcs.outfit import Outfit, Packed, Terms, pack
from app.npcs.role import Animal, Member, Role
from models.carrier import Carrier
from models.categories import PACKS, WEAPONS
from models.edits import moves, roster
from models.errors import Refused
from models.item import flatten
from models.party import Party

# How many combinations of essentials are tried when swapping one at a time leads nowhere.
MOST_COMBINATIONS = 300
MOST_ALTERNATIVES_OF_AN_EXTRA = 4
# Essentials that have to get cheaper aim at this share of the budget, which leaves a little for food and coins.
THRIFT = Fraction(9, 10)
_FIRST_EXTRAS = (7, 4)
_ARMS = WEAPONS | {"shield"}


class Unfit(Refused):
    """The essentials cannot meet the terms. The message says which they are, and why."""


class Npc(NamedTuple):
    # The NPC, then its animals.
    carriers: tuple[Carrier, ...]
    # What was rolled, and then shed or swapped for something lighter or cheaper.
    shed: tuple[str, ...] = ()


class _Rolled(NamedTuple):
    """One carrier as the dice gave it. Picks are numbered by line: the essentials, then the extras."""

    member: Member
    body: Carrier
    essentials: dict[int, Pick]
    extras: dict[int, Pick]
    # Where sheaths come from, once the weapons are put away.
    sheaths: Catalogue | None = None
    # Whether last resorts are among its alternatives.
    desperate: bool = False

    @property
    def optional(self) -> bool:
        return isinstance(self.member, Animal) and self.member.chance < 100

    @property
    def ridden(self) -> bool:
        return isinstance(self.member, Animal) and self.member.ridden

    @property
    def pulls(self) -> bool:
        return isinstance(self.member, Animal) and self.member.pulls

    def alternatives(self, number: int) -> list[Pick]:
        found = gear.alternatives(self.member.lines[number], self.desperate)
        return [gear.put_away(pick, self.sheaths) for pick in found] if self.sheaths else found

    def at_ease(self, sheaths: Catalogue) -> "_Rolled":
        essentials, extras = (
            {number: gear.put_away(pick, sheaths) for number, pick in picks.items()}
            for picks in (self.essentials, self.extras)
        )
        return self._replace(essentials=essentials, extras=extras, sheaths=sheaths)


def make(role: Role, name: str, terms: Terms, rng: Random) -> Npc:
    base = _body(role, name, rng)
    rolled = [_roll(role, base.evolve(name=name, notes=role.name if role.is_person else base.notes), rng)]
    for animal in role.animals:
        if gear.happens(animal.chance, rng):
            base = _body(animal, name, rng)
            title = animal.name or base.name.partition(",")[0].lower()
            called = roster.free_name(f"{name}’s {title}", {one.body.name for one in rolled})
            rolled.append(_roll(animal, base.evolve(name=called), rng))
    refusals = []
    for first in _concessions(role, rolled[0], terms):
        try:
            return _fitted(role, [first, *(one._replace(desperate=first.desperate) for one in rolled[1:])], terms, rng)
        except Unfit as unfit:
            refusals.append(unfit)
    raise refusals[-1]


def _body(member: Role | Animal, name: str, rng: Random) -> Carrier:
    return rng.choice(member.use).fresh() if member.use else Carrier(name=name, kind=member.kind)


def _concessions(role: Role, rolled: _Rolled, terms: Terms) -> Iterator[_Rolled]:
    """As the role would have it; then with weapons in hand, which some rules count for less; then with last resorts."""
    ways = [rolled] if role.on_guard else [rolled.at_ease(built_in(terms.party)), rolled]
    yield from ways
    if any(line.last_resort for one in (role, *role.animals) for top in one.essentials for line in top.walk()):
        yield from (way._replace(desperate=True) for way in ways)


def _fitted(role: Role, rolled: list[_Rolled], terms: Terms, rng: Random) -> Npc:
    outfit, kept, whole = (
        Outfit(terms, [pack(terms, one.body, one.essentials | one.extras) for one in rolled]),
        rolled,
        True,
    )
    if not outfit.fits:
        if outfit.affordable and _solver_may_help(outfit) and (solved := _repacked(outfit)):
            outfit = solved
        else:
            outfit, kept = _essentials(role, rolled, terms, rng)
            outfit, whole = _with_extras(outfit, kept, rng), False
    outfit = _mounted(outfit, kept)
    for number, one in enumerate(kept):
        outfit = cargo.laden(outfit, number, [gear.roll(line, rng) for line in one.member.cargo], rng)
    carriers = _finished(outfit)
    return Npc(carriers, () if whole else _shed(rolled, carriers))


def _roll(member: Member, base: Carrier, rng: Random) -> _Rolled:
    like = (rng.choice(member.build),) if member.build else ()
    layers = [*map(stats.shared_build, like), member.stats]
    body = base.evolve(like=(*base.like, *like), stats=stats.roll(base.stats, layers, rng))
    picks = list(enumerate(gear.roll(line, rng) for line in (*member.essentials, *member.extras)))
    return _Rolled(member, body, dict(picks[: len(member.essentials)]), dict(picks[len(member.essentials) :]))


def _solver_may_help(outfit: Outfit) -> bool:
    """The solver is slow beside the ledger, so it is asked only about a load that moving things could mend.

    There must be a fault in the layout, someone to share with, or a loose thing outside a pack; and what is held,
    worn, sheathed and slung must fit by itself.
    """
    first = outfit.members[0].carrier
    loose = any(item.stacks and item.category not in _ARMS for item in first.rig)
    unpacked = loose and any(item.category in PACKS for item in first.in_use())
    if outfit.legal and len(outfit.members) == 1 and not unpacked:
        return False
    return Outfit(outfit.terms, [one._replace(carrier=_bare(one.carrier)) for one in outfit.members]).fits


def _bare(carrier: Carrier) -> Carrier:
    worn = tuple(item if item.category == "holder" else item.evolve(contents=()) for item in carrier.worn)
    rig = tuple(item.evolve(contents=()) for item in carrier.rig if item.is_container or item.category in _ARMS)
    return carrier.evolve(worn=worn, rig=rig)


def _repacked(outfit: Outfit) -> Outfit | None:
    """The solver's layout, if it fits and leaves what is held, worn, sheathed and slung as it was."""
    solved = outfit.repacked()
    pairs = zip(solved.members, outfit.members, strict=True)
    return solved if all(_dress(new.carrier) == _dress(old.carrier) for new, old in pairs) and solved.fits else None


def _dress(carrier: Carrier) -> tuple[object, ...]:
    sheathed = {item.id for holder in carrier.in_use() if holder.category == "holder" for item in holder.contents}
    arms = {one.item.id for one in carrier.index.values() if one.item.category in _ARMS and not one.inside}
    return carrier.hands, {item.id for item in carrier.worn}, sheathed, arms


def _mounted(outfit: Outfit, rolled: Sequence[_Rolled]) -> Outfit:
    """Hitched or in the saddle, if the animals can bear that within the level. Otherwise they are led."""
    team = [number for number, one in enumerate(rolled) if one.pulls]
    rides = [outfit.borne(team, "pulled")] if team else []
    rides += [outfit.borne([number]) for number, one in enumerate(rolled) if one.ridden]
    return next((ride for ride in rides if ride.fits), outfit)


def _essentials(role: Role, rolled: list[_Rolled], terms: Terms, rng: Random) -> tuple[Outfit, list[_Rolled]]:
    """The essentials alone, made to fit; then each optional animal, if it can be had without touching them."""
    kept = [one for one in rolled if not one.optional]
    outfit = _insist(role, kept, terms, rng)
    for one in rolled:
        if one.optional:
            joined = Outfit(terms, (*outfit.members, pack(terms, one.body, one.essentials)))
            if (joined := _swap_down(joined, _slots([one], len(kept)), rng)).fits:
                outfit, kept = joined, [*kept, one]
    return outfit, kept


class _Slot(NamedTuple):
    member: int
    number: int
    alternatives: list[Pick]


def _slots(rolled: Sequence[_Rolled], first: int = 0) -> list[_Slot]:
    return [
        _Slot(member, number, one.alternatives(number))
        for member, one in enumerate(rolled, first)
        for number in one.essentials
    ]


def _insist(role: Role, rolled: list[_Rolled], terms: Terms, rng: Random) -> Outfit:
    """Tries ever harder to fit the essentials, and raises Unfit if nothing will do."""
    slots = _slots(rolled)
    outfit = Outfit(terms, [pack(terms, one.body, one.essentials) for one in rolled])
    if terms.budget and not outfit.affordable:
        thrifty = Outfit(terms._replace(budget=terms.budget * THRIFT), outfit.members)
        outfit = Outfit(terms, _swap_down(thrifty, slots, rng).members)
    if (outfit := _swap_down(outfit, slots, rng)).fits:
        return outfit
    nearest = _chosen(outfit, slots, [slot.alternatives[0] for slot in slots])
    if nearest.affordable:
        for start in (outfit, *_strongest(outfit, rolled, rng)):
            best = _swap_down(start, slots, rng)
            if not best.fits:
                best = _best_combination(best, slots)
            if best.fits:
                return best
            if best.affordable and (solved := best.repacked()).fits:
                return solved
            nearest = min(nearest, best, key=lambda one: (not one.affordable, one.strain))
    names = ", ".join(one.item.title for carrier in nearest.party.carriers for one in carrier.index.values())
    why = "; ".join(nearest.objections())
    raise Unfit(
        f"The essentials of {role.name} do not fit under {nearest.verdicts[0].ruleset.title}. At their"
        f" {'lightest' if nearest.affordable else 'cheapest'} ({names or 'no gear'}), {why}."
    )


def _swap_down(outfit: Outfit, slots: list[_Slot], rng: Random) -> Outfit:
    """Takes any one swap that brings it nearer to fitting, in a random order, so that NPCs stay unalike."""
    swaps = [(slot, pick) for slot in slots for pick in slot.alternatives]
    before = None
    while not outfit.fits and outfit is not before:
        before = outfit
        rng.shuffle(swaps)
        for slot, pick in swaps:
            if pick != outfit.members[slot.member].picks[slot.number]:
                swapped = outfit.with_picks(slot.member, {slot.number: pick})
                if swapped.fits:
                    return swapped
                if swapped.strain < outfit.strain:
                    outfit = swapped
    return outfit


def _chosen(outfit: Outfit, slots: list[_Slot], picks: Sequence[Pick]) -> Outfit:
    for member in {slot.member for slot in slots}:
        own = {slot.number: pick for slot, pick in zip(slots, picks, strict=True) if slot.member == member}
        outfit = outfit.with_picks(member, own)
    return outfit


def _best_combination(outfit: Outfit, slots: list[_Slot]) -> Outfit:
    """For when two things must change at once, as lighter armor that needs a cheaper sword."""
    for picks in islice(product(*(slot.alternatives for slot in slots)), MOST_COMBINATIONS):
        if (other := _chosen(outfit, slots, picks)).fits:
            return other
        outfit = min(outfit, other, key=lambda one: (not one.affordable, one.strain))
    return outfit


def _strongest(outfit: Outfit, rolled: list[_Rolled], rng: Random) -> Iterator[Outfit]:
    """The same gear on the best bodies that each of the role's builds can give."""
    for turn in range(max(1, *(len(one.member.build) for one in rolled))):
        members: list[Packed] = []
        for one, (body, picks, _) in zip(rolled, outfit.members, strict=True):
            names = one.member.build
            layers = [*([stats.shared_build(names[turn % len(names)])] if names else []), one.member.stats]
            members.append(pack(outfit.terms, body.evolve(stats=stats.roll(body.stats, layers, rng, best=True)), picks))
        yield Outfit(outfit.terms, members)


def _with_extras(outfit: Outfit, rolled: list[_Rolled], rng: Random) -> Outfit:
    """Adds each extra that still fits, in the role's order: as rolled, or else smaller or another of its choices."""
    for member, one in enumerate(rolled):
        extras = [(number, pick) for number, pick in one.extras.items() if pick]
        # The first few nearly always fit, and are tried together.
        runs = ((count, outfit.with_picks(member, dict(extras[:count]))) for count in _FIRST_EXTRAS if extras[count:])
        count, outfit = next((run for run in runs if run[1].fits), (0, outfit))
        for number, wanted in extras[count:]:
            # A table's few samples would make everyone alike.
            drawn = any(line.table for line in one.member.lines[number].walk())
            others = [] if drawn else [pick for pick in one.alternatives(number) if pick and pick != wanted]
            others = rng.sample(others, min(len(others), MOST_ALTERNATIVES_OF_AN_EXTRA))
            tries = (outfit.with_picks(member, {number: pick}) for pick in (wanted, *_halves(wanted, others), *others))
            outfit = next((tried for tried in tries if tried.fits), outfit)
    return outfit


def _halves(pick: Pick, smallest: list[Pick]) -> Iterator[Pick]:
    """A stack halved again and again, while it stays larger than the role's least of it."""
    if len(pick) == 1:
        piece, count = pick[0], pick[0].item.quantity
        least = next((other[0].item.quantity for other in smallest if other[0].item.name == piece.item.name), count)
        while (count := count // 2) > least:
            yield (piece._replace(item=piece.item.evolve(quantity=count)),)


def _finished(outfit: Outfit) -> tuple[Carrier, ...]:
    """Independent copies, in which like stacks that met in one place are one."""
    party = Party.model_construct(carriers=tuple(roster.copies(outfit.party.carriers)))
    for carrier in party.carriers:
        seen = set()
        for item, spot, _ in carrier.index.values():
            if (spot, item.name) in seen and item.stacks:
                party = moves.move(party, [item.id], spot, hand=item.hand)
            seen.add((spot, item.name))
    return party.carriers


def _shed(rolled: list[_Rolled], carriers: tuple[Carrier, ...]) -> tuple[str, ...]:
    there = {carrier.name for carrier in carriers}
    have = {found.item.name for carrier in carriers for found in carrier.index.values()}
    picks = (pick for one in rolled if one.body.name in there for pick in (one.essentials | one.extras).values())
    # Coins may have been changed for the setting's.
    has_cash = any(found.item.category == "coin" for carrier in carriers for found in carrier.index.values())
    wanted = flatten(piece.item for pick in picks for piece in pick)
    gone = [item.name for item in wanted if item.name not in have and not (has_cash and item.category == "coin")]
    return tuple(dict.fromkeys([*(one.body.name for one in rolled if one.body.name not in there), *gone]))
