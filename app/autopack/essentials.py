"""What leaving things behind costs beyond their price, by the same measure as the ways down in Why."""

from collections import Counter
from collections.abc import Sequence

from app.autopack.program import Linear, Program, add_up, combine
from app.session.shedding import last_of
from models.carrier import Carrier
from models.item import Item

# Each tool, and what is of no use without it.
_FEEDS = {"lamp": "fuel", "bow": "ammunition"}


def purpose(item: Item) -> tuple[str, ...]:
    """Rows that differ in this are not missed alike."""
    return *last_of(item, True), *item.tags


def essentials(program: Program, carrier: Carrier, left: Sequence[tuple[Item, Linear]]) -> tuple[Linear, Linear]:
    """Given the units of each row that are left: the units kept without their tool, and the worth of what is missed."""
    borne = [row.item for row in carrier.index.values() if row.spot.place != "dropped" and row.item.quantity]
    has_lamp = any("lamp" in item.tags for item in borne)
    stock, gone, wanted = Counter[str](), dict[str, list[Linear]](), dict[str, tuple[int, int]]()
    for item in borne:
        wanted |= (kinds := last_of(item, has_lamp))
        stock.update(dict.fromkeys(kinds, item.quantity))
    for item, units in left:
        for kind in last_of(item, has_lamp):
            gone.setdefault(kind, []).append(units)
    short = {
        kind: program.positive_part(add_up(units).plus(min(0, wanted[kind][0] - stock[kind])))
        for kind, units in gone.items()
    }
    stranded = []
    for tool, feed in _FEEDS.items():
        if tool in short:
            fed = [(item, units) for item, units in left if item.is_a([feed])]
            most = sum(program.bounds.most(units) for _, units in fed)
            stranded.append(program.positive_part(short[tool].times(most).minus(add_up(units for _, units in fed))))
    return add_up(stranded), combine((wanted[kind][1], units) for kind, units in short.items())
