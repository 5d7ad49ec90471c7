"""A returned copy's changes and conflicts, in words."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from app.copies.conflicts import Conflict
from app.copies.handing_out import Return
from app.copies.merging import LINKS
from app.session.bookkeeping import entry_for
from app.trade.purse import money_of
from app.trade.reading import sentence
from models.changes import Diff, diff
from models.edits.secrets import lookalikes
from models.frozen import Facts
from models.journal import GEAR, Entry, Event, cash_flow, summed
from models.money import Money
from models.numbers import show
from models.party import Party
from models.syntax import to_json
from models.units import Units, counted
from rulesets import registry
from rulesets.ledger.fields import Label, labels

# What to say of a thing with a secret: by its row's id, and by its bearer's name with its own.
_Marks = dict[str | tuple[str, str], str]


def changes(back: Return, party: Party, units: Units) -> Iterator[str]:
    """For the GM, whose `party` says which things have a secret."""
    change, money = diff(back.base, back.copy), units.money
    marks = _marks(change, back, party)
    yield from (f"{one.name} joined" for one in change.joined)
    yield from (f"{one.name} was removed" for one in change.left)
    for key, names in change.altered_carriers.items():
        old, new = back.base.by_id[key], back.copy.by_id[key]
        yield from (f"{new.name}: {text}" for text in _stats(old.stats, new.stats, party, units))
        if names := tuple(name for name in names if name != "stats"):
            yield f"{new.name}: {_fields(names)} changed"
    ours = {one.name for side in (back.base, back.copy) for one in side.carriers if side.is_ours(one)}
    deals = [(entry, text) for entry in back.entries if (text := _deal(entry, ours, marks, money))]
    yield from (text for _, text in deals)
    dealt = summed(event for entry, _ in deals for event in entry.events)
    told, touched = {event[:6] for event in dealt}, {(one.thing, name) for one in dealt for name in one.names if name}
    entry = entry_for(back.base, back.copy, change, "")
    for event in (one for one in (entry.events if entry else ()) if one[:6] not in told):
        text = sentence(event, money) + _mark(event, marks)
        if any((event.thing, name) in touched for name in event.names):
            yield f"In all, {text}"
        else:
            is_priced = event.kind in ("gained", "lost") and event.value and not event.is_cash
            yield text + f", worth {money.text(event.value)}" * bool(is_priced)
    for one in change.changes:
        mark = marks.get(one.item.id, "")
        if names := tuple(name for name in one.fields if name not in ("owner", "uses")):
            yield f"{one.item.name}{mark}: {_fields(names)} changed"
        elif one.kind == "moved" and mark:
            yield f"{one.item.name}{mark} was repacked"
    if moved := sum(one.kind == "moved" and one.item.id not in marks for one in change.changes):
        yield f"{counted(moved, 'thing')} repacked"
    yield from (f"Note: {entry.title}" for entry in back.entries if entry.kind == "note")


def _marks(change: Diff, back: Return, party: Party) -> _Marks:
    stacks, marks = {one.id: rows for rows in lookalikes(party) for one in rows}, _Marks()
    secret = {(one.id, row.item.name): row for one in party.carriers for row in one.index.values() if row.item.secret}
    for one in change.changes:
        # A piece that an earlier merge brought over has another id here.
        if one.before and (
            row := party.find(one.before.item.id) or secret.get((one.before.spot.carrier, one.before.item.name))
        ):
            rows = stacks.get(row.item.id, [row.item])
            some, every = sum(item.quantity for item in rows if item.secret), sum(item.quantity for item in rows)
            if some:
                key = one.before.spot.carrier
                name = (back.copy.by_id.get(key) or back.base.by_id[key]).name
                mark = " (has a secret)" if some == every else f" (of a stack of {every:,}, {some:,} with a secret)"
                marks[one.item.id] = marks[name, "" if one.item.category == "coin" else one.item.name] = mark
                marks[name, GEAR] = " (some with a secret)"
    return marks


def _mark(event: Event, marks: _Marks) -> str:
    return "" if event.kind == "gained" else marks.get((event.source, event.thing)) or marks.get(event.item, "")


def _deal(entry: Entry, ours: set[str], marks: _Marks, money: Money) -> str:
    """Empty unless goods went one way and money the other."""
    received, spent = cash_flow(entry.events, ours, as_party=True)
    paid = spent - received + sum(one.value for one in entry.events if one.kind == "owed")
    goods = [one for one in entry.events if not one.is_cash and one.kind in ("gained", "lost", "handed")]
    bought = [one for one in goods if one.target in ours and one.source not in ours]
    sold = [one for one in goods if one.source in ours and one.target not in ours]
    if not paid or not (bought if paid > 0 else sold):
        return ""
    things: dict[str, list[str]] = {}
    for one in (*bought, *sold):
        who = f"{one.target} bought" if one.target in ours else f"{one.source} sold"
        things.setdefault(who, []).append(one.thing + f" ×{show(one.units)}" * (one.units != 1) + _mark(one, marks))
    terms = " for" if not (bought and sold) else ", paying" if paid > 0 else ", getting"
    told = " and ".join(f"{who} {', '.join(names)}" for who, names in things.items())
    return f"{told}{terms} {money.text(max(paid, -paid))}"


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
    kind, _, subject, ours, theirs, units, field, _ = conflict
    if kind == "altered":
        if field == "owner":
            ours, theirs = (party.by_id[key].name if key in party.by_id else "the party" for key in (ours, theirs))
        elif field.startswith("stats › ") and len(path := field.split(" › ")) > 2:
            field = " › ".join([_label(party, *path[1:3]).title, *path[3:]])
        return f"{subject}: {field}", _value(ours), _value(theirs)
    if kind == "overspent":
        return f"{subject} has spent {money_of(party).text(theirs)} more than there was", "let it go", "note a debt"
    if kind == "left":
        return subject, "stays, with what you have given or noted", "removed"
    if kind == "absent":
        return subject, "removed", "comes back, with what they were given"
    what = subject if units == 1 else f"{subject} ×{units:,}"
    return (
        what,
        f"{ours} has it" if ours else "there are not that many left",
        f"given to {theirs}" if theirs else "used, sold or lost",
    )


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction):
        return show(value)
    return "nothing" if value in (None, "", ()) else value if isinstance(value, str) else to_json(value)
