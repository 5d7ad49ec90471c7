"""What things would count for if they were carried, under rules that count them in lots."""

from collections.abc import Sequence

from models.carrier import Carrier
from models.item import Item, flatten
from models.numbers import Exact, tidy
from models.party import Party
from rulesets.judge import Judge
from rulesets.ledger.facts import Where
from rulesets.ledger.fields import Column
from rulesets.ledger.ledger import Verdict
from rulesets.ledger.pools import Charge, Pool


def scales_of(party: Party) -> Verdict:
    """The ledger of someone with nothing, to ask for quotes."""
    porter = Carrier(name="Anyone")
    return Judge(party.evolve(carriers=(porter,)), fresh=True)[porter.id]


def in_lots(item: Item, column: Column, scales: Verdict) -> Charge | None:
    """Its charge, if it is counted in lots. A flat rate for any amount is no lot."""
    for entry in scales.quote(item, Where("rig")) if column.key != "weight" else ():
        if isinstance(entry, Charge) and entry.pool.lot and entry.pool.column == column.key:
            return entry if entry.pool.flat is None else None
    return None


def set_down(party: Party, items: Sequence[Item], columns: Sequence[Column]) -> dict[str, tuple[Exact, ...]]:
    """By id, the size of each row on the ground, contents apart. A lot is laid to the row that begins it."""
    if not items:
        return {}
    scales, so_far = scales_of(party), dict[Pool, Exact]()

    def size(item: Item, column: Column) -> Exact:
        if (charge := in_lots(item, column, scales)) is None:
            return tidy(scales.ruleset.nominal(item, column) * item.quantity)
        pool, before = charge.pool, so_far.get(charge.pool, 0)
        so_far[pool] = before + charge.amount * item.quantity
        return pool.after_steps(so_far[pool]) - pool.after_steps(before)

    return {item.id: tuple([size(item, column) for column in columns]) for item in flatten(items)}
