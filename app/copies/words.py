"""A returned copy's changes and conflicts, in words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from app.copies.conflicts import Conflict, Refund
from app.copies.deals import cash_event, is_goods
from app.copies.handing_out import Return
from app.copies.lots import Lot
from app.copies.merging import LINKS, Merge
from app.session.bookkeeping import entry_for
from app.session.outcomes import Outcome
from app.trade.purse import money_of, purse, worth
from app.trade.reading import cash_by_purpose, sentence
from models.carrier import Carrier
from models.changes import Diff, diff
from models.edits.secrets import lookalikes
from models.frozen import Facts
from models.item import NATURE, Item
from models.journal import Entry, Event, cash_flow, direction, summed
from models.money import Money
from models.numbers import Exact, show
from models.party import Party
from models.syntax import to_json
from models.units import Units, counted
from rulesets import registry
from rulesets.judge import Judge
from rulesets.ledger.fields import Label, labels

_SECRET = " (has a secret)"


def changes(back: Return, party: Party, merged: Merge, units: Units) -> Iterator[str]:
    """For the GM, of `party`. Which things had a secret depends on how the conflicts were settled."""
    change, money = diff(back.base, back.copy), units.money
    yield from (f"{one.name} joined" for one in change.joined)
    yield from (f"{one.name} was removed" for one in change.left)
    for key, names in change.altered_carriers.items():
        old, new = back.base.by_id[key], back.copy.by_id[key]
        yield from (f"{new.name}: {text}" for text in _stats(old.stats, new.stats, party, units))
        if names := tuple(name for name in names if name != "stats"):
            yield f"{new.name}: {_fields(names)} changed"
    ours = {one.name for side in (back.base, back.copy, party) for one in side.carriers if side.is_ours(one)}
    lines, deals = _moves(back, merged.lots, ours, {one.name for one in (*change.joined, *change.left)}, money)
    yield from lines
    net = entry_for(back.base, back.copy, change, "")
    others = [one for one in (net.events if net else ()) if not is_goods(one)]
    apart = cash_by_purpose(entry for entry in back.entries if entry.id not in deals)
    if not (apart or deals):
        apart = [(one, "") for one in others if one.is_cash]
    for event in (one for one in others if not one.is_cash):
        used = party.find(event.item) if event.kind in ("used", "allotted") else None
        yield sentence(event, money) + _SECRET * bool(used and used.item.secret)
    yield from (sentence(event, money) + purpose for event, purpose in apart)
    for conflict, refund in zip(merged.conflicts, merged.refunds, strict=True):
        if text := _refund(refund, money):
            yield text if conflict.kind == "overspent" else f"{conflict.subject}: {text}"
    dealt = [entry for entry in back.entries if entry.id in deals]
    told = [*(one for entry in dealt for one in entry.events), *(event for event, _ in apart)]
    # The line of a basket has only its sum.
    in_baskets = {name for entry in dealt if len(entry.names & ours) > 1 for name in entry.names}
    yield from _totals(back.copy, party, merged.party, told, in_baskets, money)
    yield from _handling(change, party, merged.lots, money)
    yield from (f"Note: {entry.title}" for entry in back.entries if entry.kind == "note")


def _totals(
    copy: Party, before: Party, after: Party, told: list[Event], in_baskets: set[str], money: Money
) -> Iterator[str]:
    """What the merge does to each purse, unless one line has said just that."""
    for one in (one for one in copy.carriers if copy.is_ours(one) and one.id in before.by_id and one.id in after.by_id):
        gain = worth(purse(after, one.id)) - worth(purse(before, one.id))
        flows = [event.value * way for event in told if (way := direction(event, {one.name}))]
        owed = _owed(after.by_id[one.id]) - _owed(before.by_id[one.id])
        debts = f", and owes {money.text(max(owed, -owed))} {'more' if owed > 0 else 'less'}" * bool(owed)
        if gain and (debts or flows != [gain] or one.name in in_baskets):
            yield f"In all, {sentence(cash_event((one.name, one.name), gain), money)}{debts}"
        elif debts or sum(flows) != gain:
            yield f"In all, {one.name} has as much as before{debts}"


def _owed(carrier: Carrier) -> Exact:
    return sum(debt.amount for debt in carrier.debts)


def _moves(
    back: Return, lots: list[Lot], ours: set[str], passing: set[str], money: Money
) -> tuple[list[str], set[str]]:
    """In the order of the journal, and the ids of its deals. Like moves with no secret are one line."""
    carried: dict[tuple[str, int], list[Lot]] = defaultdict(list)
    for lot in lots:
        for leg in lot.path:
            carried[leg[:2]].append(lot)
    lines, deals, alike = list[str](), set[str](), dict[object, tuple[int, Event]]()

    def tell(event: Event, mark: str) -> None:
        key = len(lines) if mark else (event.kind, event.thing, event.names)
        at, earlier = alike.get(key, (len(lines), None))
        alike[key] = at, (event := summed([earlier, event._replace(flow=earlier.flow)])[0] if earlier else event)
        lines[at : at + 1] = [_move(event, mark, money)]

    for entry in back.entries:
        goods = [(one, _mark(carried[entry.id, at], money)) for at, one in enumerate(entry.events) if is_goods(one)]
        if text := _deal(entry, goods, ours, money):
            deals.add(entry.id)
            lines.append(text)
        for event, mark in () if text else goods:
            tell(event, mark)
    for lot in (lot for lot in lots if lot.path and not lot.path[-1].entry):
        event, mark = lot.path[-1].event, _mark([lot], money)
        if mark or ((ends := set(event.names) - {""}) & ours and ends - passing):
            tell(event, mark)
    return lines, deals


def _handling(change: Diff, party: Party, lots: list[Lot], money: Money) -> Iterator[str]:
    """What was altered or repacked."""
    stacks, moved = {one.id: rows for rows in lookalikes(party) for one in rows}, 0
    for one in (one for one in change.changes if one.before and one.before.item.id == one.item.id):
        if names := tuple(name for name in one.fields if name not in ("owner", "uses")):
            row = party.find(one.item.id)
            rows = stacks.get(one.item.id, [row.item] if row else [])
            lot = Lot(one.item, sum(item.quantity for item in rows), None, None, truth=rows)
            yield f"{one.item.name}{_mark([lot], money, renamed=False)}: {_fields(names)} changed"
    by_rows: dict[tuple[str, str], list[Lot]] = defaultdict(list)
    for lot in lots:
        if lot.before and lot.after and not lot.is_still:
            by_rows[lot.item.id, lot.after.item.id].append(lot)
    for group in by_rows.values():
        old, new, mark = group[0].before, group[0].after, _mark(group, money)
        assert old and new
        names = tuple(name for name in NATURE if name != "uses" and getattr(old.item, name) != getattr(new.item, name))
        if names and not group[0].is_one_row:
            yield f"{new.item.name}{mark}: {_fields(names)} changed"
        elif old.spot.carrier == new.spot.carrier and mark:
            yield f"{new.item.name}{mark} was repacked"
        elif old.spot.carrier == new.spot.carrier:
            moved += 1
    if moved:
        yield f"{counted(moved, 'thing')} repacked"


def _mark(lots: list[Lot], money: Money, *, renamed: bool = True) -> str:
    """Whether these units were the ones with a secret."""
    truth = [(one, lot) for lot in lots for one in lot.truth if one.quantity]
    every, secret = sum(lot.units for lot in lots), sum(one.quantity for one, _ in truth if one.secret)
    changed = Counter[str]()
    for one, lot in truth:
        if renamed and not one.secret and (facts := _since(one, lot, money)):
            changed[facts] += one.quantity
    mark = "".join(f" ({f'{count:,} ' * (every > 1)}{facts})" for facts, count in changed.items())
    if secret:
        return (_SECRET if secret == every else f" ({secret:,} with a secret)") + mark
    return mark or " (no secret)" * bool(truth and any(lot.is_mixed for lot in lots))


def _since(item: Item, lot: Lot, money: Money) -> str:
    """What the GM has made of it since it was handed out, and a note that would go with it."""
    seen = [lot.item, *([lot.after.item] if lot.after else [])]
    facts = [f"now known as {item.name}"] * all(item.name != one.name for one in seen)
    if all(item.value != one.value for one in seen):
        facts.append(f"{'now ' * (not facts)}worth {money.price(item.value)}")
    facts += ["with your note"] * bool(item.gm_notes and not lot.after)
    return ", ".join(facts)


def _move(event: Event, mark: str, money: Money) -> str:
    is_priced = event.kind in ("gained", "lost") and event.value
    return sentence(event, money) + mark + f", worth {money.text(event.value)}" * bool(is_priced)


def _deal(entry: Entry, goods: list[tuple[Event, str]], ours: set[str], money: Money) -> str:
    """Empty unless goods went one way and money the other."""
    received, spent = cash_flow(entry.events, ours, as_party=True)
    paid = spent - received + sum(one.value for one in entry.events if one.kind == "owed")
    bought = [(one, mark) for one, mark in goods if one.target in ours and one.source not in ours]
    sold = [(one, mark) for one, mark in goods if one.source in ours and one.target not in ours]
    is_all = len(bought) + len(sold) == len(goods) and all(one.kind != "consumed" for one, _ in goods)
    if not paid or not is_all or not (bought if paid > 0 else sold):
        return ""
    things: dict[str, list[str]] = {}
    for one, mark in (*bought, *sold):
        who = f"{one.target} bought" if one.target in ours else f"{one.source} sold"
        things.setdefault(who, []).append(one.thing + f" ×{show(one.units)}" * (one.units != 1) + mark)
    terms = " for" if not (bought and sold) else ", paying" if paid > 0 else ", getting"
    told = " and ".join(f"{who} {', '.join(names)}" for who, names in things.items())
    return f"{told}{terms} {money.text(max(paid, -paid))}"


def illegal(before: Judge, after: Judge) -> list[str]:
    """What the merge makes illegal."""
    pairs = ((before[key], after[key]) for key in after.party.by_id if key in before.party.by_id)
    found = ((new.carrier.name, Outcome(old, new).new_problem) for old, new in pairs)
    return [f"{name} would be illegal: {problem.text}" for name, problem in found if problem]


def _label(party: Party, ruleset_id: str, key: str) -> Label:
    """A stat of another game than the party's says which."""
    if ruleset_id not in registry.ids(party):
        return Label(key)
    ruleset = registry.of(party, ruleset_id)
    label = labels(ruleset.stats_model).get(key, Label(key))
    return label if ruleset_id == party.ruleset else replace(label, title=f"{label.title} ({ruleset.title})")


def _stats(old: Facts, new: Facts, party: Party, units: Units) -> Iterator[str]:
    for ruleset_id in old | new:
        was, now = old.get(ruleset_id, {}), new.get(ruleset_id, {})
        for key in (key for key in was | now if was.get(key) != now.get(key)):
            label = _label(party, ruleset_id, key)
            before, after = (
                units.amount(one, label.unit) if label.unit and isinstance(one, int | Fraction) else _value(one)
                for one in (was.get(key), now.get(key))
            )
            if isinstance(now.get(key, was.get(key)), dict | tuple | list):
                yield f"{label.title} changed"
            else:
                yield f"{label.title} {before} → {after}" if key in was else f"{label.title} set to {after}"


def _fields(names: tuple[str, ...]) -> str:
    return ", ".join(dict.fromkeys("bearer" if name in LINKS else name for name in names))


def sides(conflict: Conflict, party: Party) -> tuple[str, str, str]:
    """What it is about, the GM's side, and the player's."""
    kind, _, subject, ours, theirs, units, field, refunds, buyer, is_sold = conflict
    text = money_of(party).text
    money = [told and f"; {told}" for told in (_refund(one, money_of(party)) for one in refunds)]
    if kind == "altered":
        if field == "owner":
            ours, theirs = (party.by_id[key].name if key in party.by_id else "the party" for key in (ours, theirs))
        elif field.startswith("stats › ") and len(path := field.split(" › ")) > 2:
            field = " › ".join([_label(party, *path[1:3]).title, *path[3:]])
        return f"{subject}: {field}", _value(ours), _value(theirs)
    if kind == "overspent":
        rest = "let it go" if ours == theirs else f"let {text(ours)} go" if ours else "it was not there to give"
        return f"{subject} has spent {text(theirs)} more than there was", rest + money[0], f"{subject} owes it"
    if kind == "left":
        return subject, "stays, with what you have given or noted", "removed"
    if kind == "absent":
        return subject, "removed", "comes back, with what they were given"
    what = subject if units == 1 else f"{subject} ×{units:,}"
    fate = f"given to {theirs}" if theirs else "used, sold or lost"
    if is_sold:
        fate = f"sold to {theirs}" if theirs else "sold"
    if buyer:
        fate = f"bought by {buyer}" + f" and {fate}" * (buyer != theirs)
    return what, (f"{ours} has it" if ours else "there are not that many left") + money[0], fate + money[1]


def _refund(refund: Refund, money: Money) -> str:
    parts = [
        f"{name} is refunded {money.text(amount)}" if amount > 0 else f"{name} gives back {money.text(-amount)}"
        for name, amount in refund.amounts
    ]
    if refund.basis == "unknown":
        parts.append("no journal entry has a price for it, so put right by hand anything that was paid")
    return "; ".join(parts) + " by the shop's terms, since no journal entry has the price" * (refund.basis == "terms")


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction):
        return show(value)
    return "nothing" if value in (None, "", ()) else value if isinstance(value, str) else to_json(value)
