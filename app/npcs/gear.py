"""From a role's lines to gear on a carrier: rolling a line, listing its alternatives, and laying things out."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, product
from math import ceil
from random import Random

from app.library.catalogue import Catalogue
from app.npcs import tables
from app.npcs.line import RoleLine, Table
from app.placing import Piece, place
from models.carrier import Carrier
from models.categories import PACKS, WEAPONS
from models.item import Item, flatten
from models.money import FANTASY, Money
from models.numbers import LARGEST, Exact, total
from models.party import Party
from rulesets import registry

MOST_ALTERNATIVES = 48
_SAMPLES_OF_A_TABLE = 4
# Bags with no strap, which are carried and not worn.
_STRAPLESS = frozenset({"sack", "basket"})
# With no pack, light things of these kinds go in a pouch and do not hang loose.
_POCKETED = frozenset({"gear", "book", "potion", "treasure"})
_USUAL_COINS = frozenset(coin.name for coin in FANTASY.coins)

# One way in which a line can come out.
Pick = tuple[Piece, ...]


def true_value(items: Iterable[Item]) -> Exact:
    """What they are worth, or are taken to be worth if that is more; each without its contents."""
    return total((max(item.value, (item.secret and item.secret.value) or 0), item.quantity) for item in items)


def price(pick: Pick) -> Exact:
    return true_value(flatten(piece.item for piece in pick))


def happens(chance: Exact, rng: Random) -> bool:
    return chance == 100 or rng.randrange(1_000_000) < chance * 10_000


def roll(line: RoleLine, rng: Random) -> Pick:
    if not happens(line.chance, rng):
        return ()
    if line.one_of:
        return _placed(line, _one_of(line.one_of, rng))
    if line.table:
        draws = range(line.quantity.roll(rng))
        return _placed(line, tuple(piece for _ in draws for piece in _drawn(line.table, rng)))
    if line.all_of:
        return _placed(line, _rolled(line.all_of, rng))
    return _pieces(line, line.quantity.roll(rng), lambda: _rolled(line.contents, rng))


def _one_of(lines: Sequence[RoleLine], rng: Random) -> Pick:
    return roll(rng.choices(lines, [0 if one.last_resort else float(one.odds) for one in lines])[0], rng)


def _drawn(table: Table, rng: Random) -> Pick:
    def fill(item: Item) -> Item:
        return tables.filled(item, table.words, rng).having(contents=tuple(map(fill, item.contents)))

    return tuple(piece._replace(item=fill(piece.item)) for piece in _one_of(table.lines, rng))


def _rolled(lines: Iterable[RoleLine], rng: Random) -> Pick:
    return tuple(piece for line in lines for piece in roll(line, rng))


def alternatives(line: RoleLine, desperate: bool = False) -> list[Pick]:
    """The ways in which the line can come out with its dice at their lowest. The cheapest is always among them.

    A table gives only a few samples, and last resorts count only when `desperate`.
    """
    if (key := f"alternatives/{desperate}") not in line.memo:
        if not line.chance:
            found = []
        elif line.one_of:
            choices = [one for one in line.one_of if desperate or not one.last_resort]
            # Nobody is handed a rarity because it happens to be light.
            choices = [one for one in choices if not any(inner.table for inner in one.walk())] or choices
            found = [_placed(line, pick) for one in choices for pick in alternatives(one, desperate)]
        elif line.table:
            found = [_placed(line, _drawn(line.table, Random(seed))) for seed in range(_SAMPLES_OF_A_TABLE)]
        elif line.all_of:
            found = [_placed(line, pick) for pick in _combined(line.all_of, desperate)]
        else:
            fewest = min(max(1, line.quantity.least), line.quantity.most)
            found = [_pieces(line, fewest, inside.__iter__) for inside in _combined(line.contents, desperate)]
        if line.chance < 100 or line.quantity.least < 1:
            found.append(())
        line.memo[key] = sorted(found, key=price)[:MOST_ALTERNATIVES]
    known: list[Pick] = line.memo[key]
    return known


def _combined(lines: Sequence[RoleLine], desperate: bool) -> list[Pick]:
    ways = product(*(alternatives(line, desperate) for line in lines))
    return [tuple(chain.from_iterable(picks)) for picks in islice(ways, MOST_ALTERNATIVES)]


def put_away(pick: Pick, catalogue: Catalogue) -> Pick:
    """Each blade that the role gives no place is sheathed, and other weapons and shields are slung."""
    return tuple(piece if piece.place or piece.into or piece.hand else _put_away(piece, catalogue) for piece in pick)


def _put_away(piece: Piece, catalogue: Catalogue) -> Piece:
    item = piece.item
    if item.category in WEAPONS and "blade" in item.tags and item.quantity == 1:
        holder = catalogue.find("Sheath" if item.weight <= 1 else "Scabbard")
        assert holder
        return Piece(holder.items[0].fresh().evolve(contents=(item,)))
    return Piece(item, "rig") if item.category in WEAPONS or item.category == "shield" else piece


def _pieces(line: RoleLine, count: int, contents: Callable[[], Iterable[Piece]]) -> Pick:
    items: list[Item] = []
    for item in line.item if count > 0 else ():
        if line.contents:
            for _ in range(count):
                inside = (*item.contents, *(piece.item for piece in contents()))
                items.append(item.evolve(quantity=1, contents=inside).fresh())
        else:
            items += item.times(min(LARGEST, count * item.quantity))
    return tuple(Piece(item, line.place, line.into, line.hand) for item in items)


def _placed(line: RoleLine, pick: Pick) -> Pick:
    """A line's place goes to the lines inside it that give none."""
    if not (line.place or line.into or line.hand):
        return pick
    return tuple(
        piece if piece.place or piece.into else Piece(piece.item, line.place, line.into, piece.hand or line.hand)
        for piece in pick
    )


def _is_pocketed(item: Item) -> bool:
    return item.category in _POCKETED and item.weight * item.quantity <= 1


def _exchanged(item: Item, money: Money) -> list[Item]:
    """Our roles name the usual coins. In a world that lacks them, they become its own, rounded up."""
    if item.contents:
        return [item.having(contents=tuple(new for old in item.contents for new in _exchanged(old, money)))]
    if item.name not in _USUAL_COINS or (item.name, item.value) in ((coin.name, coin.value) for coin in money.coins):
        return [item]
    worth = -(-item.value * item.quantity // money.least) * money.least
    return [coin.item.evolve(quantity=ceil(count)) for coin, count in money.made_up(worth)]


def lay_out(party: Party, body: Carrier, picks: Iterable[Pick]) -> Carrier:
    """`body` with each thing where the role wants it, or else where it belongs under the party's rules."""
    tailor, pieces = registry.of(party).tailor, []
    given = list(chain.from_iterable(picks))
    if (money := registry.units(party).money) != FANTASY:
        given = [piece._replace(item=item) for piece in given for item in _exchanged(piece.item, money)]
    has_pack = any(item.category in PACKS for item in (*body.in_use(), *(piece.item for piece in given)))
    for piece in given:
        if not (has_pack or piece.place or piece.into or piece.hand) and _is_pocketed(piece.item):
            piece = piece._replace(place="pouch")
        if piece.item.category in PACKS and not (piece.place or piece.into or piece.hand):
            if not _STRAPLESS.isdisjoint(piece.item.name.casefold().split()):
                piece = piece._replace(place="rig")
            elif body.kind == "animal":
                # A role's animal is meant to wear the bags that it is given, which one in the party would only carry.
                piece = piece._replace(place="worn")
        pieces.append(piece._replace(item=tailor(piece.item, None, body)))
    return place(party.evolve(carriers=(body.having(on=None),)), body.id, pieces).carriers[0].having(on=body.on)
