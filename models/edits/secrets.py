"""What the players may see. Every export, copy and handout is made from what these give."""

from collections.abc import Container, Iterable, Sequence
from functools import partial, reduce
from typing import Any

from models import journal
from models.carrier import Carrier
from models.edits import moves, roster
from models.errors import BadInput, Refused
from models.item import PARTY, Item
from models.loadout import Loadout, Placement
from models.numbers import LARGEST
from models.party import Party
from models.setting import Setting
from models.syntax import parse_toml, to_toml

# The fields that are the GM's, whatever a players' copy says.
GMS_ALONE = ("hidden", "secret", "gm_notes")


def is_disguised(item: Item) -> bool:
    return bool(item.secret and item.secret.name and not item.provides)


def as_known(item: Item) -> Item:
    """One row without the GM's part. Its contents are rows of their own."""
    if is_disguised(item):
        # Charges, attunement and room for 500 lb would give a disguised thing away.
        item = item.having(uses=None, capacity=None, tags=tuple(tag for tag in item.tags if tag != "attunement"))
    return item.having(secret=None, gm_notes="")


def with_truth_of(item: Item, whole: Item) -> Item:
    """A row as the players have it, with what `as_known` took from `whole`."""
    known = as_known(whole)
    veiled = {
        key: getattr(whole, key) for key in ("uses", "capacity", "tags") if getattr(item, key) == getattr(known, key)
    }
    return item.having(gm_notes=item.gm_notes or whole.gm_notes, secret=item.secret or whole.secret, **veiled)


def wholly_known(item: Item) -> Item:
    return as_known(item).having(contents=all_as_known(item.contents))


def all_as_known(items: Sequence[Item]) -> tuple[Item, ...]:
    """Rows that lie together, with their contents."""
    stacks = _as_stacks(_lookalikes(items))
    return tuple(wholly_known(new) for item in items for new in stacks.get(item.id, (item,)))


def _lookalikes(items: Sequence[Item], bearer: str | None = None) -> list[list[Item]]:
    found: dict[str, list[tuple[Item, list[Item]]]] = {one.name: [] for one in items if one.secret or one.gm_notes}
    for item in (one for one in items if one.name in found):
        known = as_known(item.having(owner=None) if item.owner == bearer else item)
        if rows := next((rows for first, rows in found[item.name] if first.is_like(known)), None):
            rows.append(item)
        else:
            found[item.name].append((known, [item]))
    return [
        sorted(rows, key=lambda one: (bool(one.secret), bool(one.gm_notes)))
        for namesakes in found.values()
        for _, rows in namesakes
        if any((one.secret, one.gm_notes) != (rows[0].secret, rows[0].gm_notes) for one in rows)
        and sum(one.quantity for one in rows) <= LARGEST
    ]


def lookalikes(party: Party) -> list[list[Item]]:
    """Rows that only the GM's part keeps from being one stack, the plainest first. The players get them as that row."""
    found = []
    for carrier in party.carriers:
        spots = (row.spot for row in carrier.index.values() if row.item.secret or row.item.gm_notes)
        for spot in dict.fromkeys(spots):
            if spot.container or spot.place != "hands":
                found += _lookalikes(carrier.items_at(spot), carrier.id)
    return found


def _as_stacks(groups: list[list[Item]]) -> dict[str, tuple[Item, ...]]:
    """What takes the place of each row, by its id."""
    stacks = {rows[0].id: (reduce(partial(moves.merged, Party()), rows),) for rows in groups}
    return {one.id: stacks.get(one.id, ()) for rows in groups for one in rows}


def identify(party: Party, ids: Iterable[str]) -> Party:
    """The truth becomes what the players know. The GM's notes stay the GM's."""
    known = []
    for item in (party.locate(key).item for key in ids):
        if truth := item.secret:
            notes = "\n".join(filter(None, (item.notes, truth.notes)))
            value = item.value if truth.value is None else truth.value
            known.append(item.evolve(name=truth.name or item.name, value=value, notes=notes, secret=None))
    if not known:
        raise Refused("There is no secret to reveal")
    return moves.replace(party, *known)


def data_as_known(data: Any) -> Any:
    """A catalogue entry or a role as its file has it, without the GM's part at any depth."""
    if isinstance(data, list | tuple):
        return list(map(data_as_known, data))
    if not isinstance(data, dict):
        return data
    # What stands under these is named by a ruleset, which may call a value anything.
    public = {key: value for key, value in data.items() if key not in ("secret", "gm_notes")}
    return {key: value if key in ("rules", "stats") else data_as_known(value) for key, value in public.items()}


def _role_as_known(text: str) -> str | None:
    """None for one that cannot be read, and so might hide anything."""
    try:
        data = parse_toml(text)
        return text if (known := data_as_known(data)) == data else to_toml(known)
    except (BadInput, TypeError, RecursionError):
        return None


def setting_as_known(setting: Setting) -> Setting:
    roles = {key: known for key, text in setting.roles.items() if (known := _role_as_known(text)) is not None}
    known_setting = setting.evolve(catalogue=tuple(map(data_as_known, setting.catalogue)), roles=roles)
    return setting if known_setting == setting else known_setting


def for_players(party: Party, revealed: Container[str] = (), only: Container[str] | None = None) -> Party:
    """No secret, no GM's note, and no hidden carrier but the `revealed` ones. With `only`, nobody else at all."""
    hidden = {one.id: one.name for one in party.carriers if one.hidden and one.id not in revealed}
    others = {key for key in party.by_id if key not in hidden and only is not None and key not in only}
    names = set(hidden.values())
    rows = (row for one in party.carriers for row in one.index.values()) if party.journal or party.loadouts else ()
    disguises = {key: row.item for row in rows if row.item.secret for key in (row.item.id, *row.item.stands_for)}
    shown = None if only is None else {one.name for one in party.carriers if one.id in only}
    entries = journal.without_uses(party.journal, {key for key, item in disguises.items() if is_disguised(item)})
    entries = journal.as_seen(journal.disguised(entries, disguises), names, only=shown)

    def lent(item: Item) -> Item:
        """What belongs to someone who is left out must not pass for its bearer's."""
        return as_known(item.evolve(owner=PARTY) if item.owner in others else item)

    def known(carrier: Carrier) -> Carrier:
        debts = tuple(debt.evolve(to="") if debt.to in names else debt for debt in carrier.debts)
        return carrier.having(gm_notes="", hidden=False, debts=debts).map_items(lent)

    if groups := lookalikes(party):
        party = moves.substitute(party, _as_stacks(groups))
    party = party.having(carriers=tuple(one if one.id in hidden else known(one) for one in party.carriers))
    party = roster.remove(party, *hidden, *others) if hidden or others else party
    stack_ids = {one.id: group[0].id for group in groups for one in group}
    loadouts = tuple(_loadout_as_known(_restacked(one, stack_ids), disguises) for one in party.loadouts)
    return party.having(setting=setting_as_known(party.setting), loadouts=loadouts, journal=entries, merged=())


def _restacked(loadout: Loadout, stack_ids: dict[str, str]) -> Loadout:
    """Using it must not part the lookalikes again."""
    placed: dict[object, Placement] = {}
    for at, one in enumerate(loadout.placements if stack_ids else ()):
        stack = stack_ids.get(one.item)
        key = (stack, one.carrier, one.place, one.inside, one.hand) if stack else at
        units = one.quantity + (placed[key].quantity if key in placed else 0)
        placed[key] = one.having(item=stack or one.item, quantity=min(LARGEST, units))
    return loadout.having(placements=tuple(placed.values())) if stack_ids else loadout


def _loadout_as_known(loadout: Loadout, disguises: dict[str, Item]) -> Loadout:
    """It has the names that things had when it was saved."""
    placements = (
        one.having(name=disguises[one.item].name) if one.item in disguises else one for one in loadout.placements
    )
    return loadout.having(placements=tuple(placements)) if disguises else loadout


def _unstacked(party: Party, source: Party) -> Party:
    """Parts the stacks that stand for lookalikes. It is the plainest that have been used up, or added to."""
    for plainest, *others in lookalikes(source):
        bearer = party.by_name.get(source.by_id[source.locate(plainest.id).spot.carrier].name)
        namesakes = (row for row in bearer.index.values() if row.item.name == plainest.name) if bearer else ()
        row = party.find(plainest.id) or next((row for row in namesakes if not source.find(row.item.id)), None)
        if row and row.item.stacks and not any(party.find(one.id) for one in others):
            left, parts = row.item.quantity, list[Item]()
            for one in (*reversed(others), plainest):
                units = left if one is plainest else min(left, one.quantity)
                left -= units
                if units or not one.quantity or (one is plainest and not parts):
                    parts.insert(
                        0, row.item.evolve(id=one.id, quantity=units, spent=one.spent, stands_for=one.stands_for)
                    )
            party = moves.substitute(party, {row.item.id: tuple(parts)})
    return party


def with_secrets_of(party: Party, source: Party) -> Party:
    """Puts back what `for_players` took from `source`, and its shops. A thing is known by its id, else by its name."""
    party = _unstacked(party, source)
    unseen = {one.id: one for one in source.carriers if (one.hidden or one.shop) and one.id not in party.by_id}
    seen = roster.remove(for_players(source), *unseen)
    by_id = {key: found.item for carrier in source.carriers for key, found in carrier.index.items()}

    def restored(carrier: Carrier) -> Carrier:
        was = source.by_id.get(carrier.id) or source.by_name.get(carrier.name)
        gear = [found.item for found in was.index.values()] if was else []
        private = {item.name: item for item in gear if as_known(item) is not item and not party.find(item.id)}

        def restore(item: Item) -> Item:
            old = by_id.get(item.id) or private.pop(item.name, None)
            if old is None:
                return item
            ties = ("owner", "shared_with") if item in carrier.hands else ("owner",)
            links = {key: getattr(old, key) for key in ties if getattr(old, key) in unseen}
            return with_truth_of(item, old).having(**links)

        carrier = carrier.map_items(restore)
        if was is None:
            return carrier
        # What is just as the players had it was not changed, only veiled.
        known, is_here = seen.by_id.get(was.id, was), party.by_id.keys() >= set(was.bearer_ids)
        if is_here and (carrier.bearer_ids, carrier.how) == (known.bearer_ids, known.how):
            carrier = carrier.having(on=was.on, how=was.how, with_=was.with_)
        debts = was.debts if carrier.debts == known.debts else carrier.debts
        return carrier.having(gm_notes=carrier.gm_notes or was.gm_notes, hidden=was.hidden, debts=debts)

    if party.setting == seen.setting:
        party = party.having(setting=source.setting)
    if not party.by_id.keys().isdisjoint(source.by_id):
        party = party.evolve(journal=source.journal, merged=source.merged)
    party, rank = roster.add(party, unseen.values()), {key: at for at, key in enumerate(source.by_id)}
    if [key for key in party.by_id if key not in unseen] == list(seen.by_id):
        party = party.evolve(carriers=tuple(sorted(party.carriers, key=lambda one: rank[one.id])))
    whole = {known.name: (known, was) for known, was in zip(seen.loadouts, source.loadouts, strict=True)}
    loadouts = (
        pair[1]
        if (pair := whole.get(one.name)) and pair[0] == one and party.by_id.keys() >= pair[1].carrier_ids
        else one
        for one in party.loadouts
    )
    party = party.evolve(loadouts=tuple(loadouts))
    return party.with_carriers(*(restored(one) for one in party.carriers if one.id not in unseen))
