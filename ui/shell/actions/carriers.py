"""What can be done to the current carrier, and to the list of them."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from app.library.catalogue import CARRIER
from app.session import links, parting
from app.session.controller import Controller
from app.session.outcomes import party_outcome
from models.carrier import KINDS, Carrier, Kind
from models.edits import groups, roster
from models.errors import Refused
from rulesets.judge import Judge
from ui.itemviews import mime
from ui.shell.actions.groups import title_of
from ui.sidebar.party_list import PartyList
from ui.sidebar.party_model import listed
from ui.style import icons
from ui.widgets import plain
from ui.widgets.carrier_menus import list_carriers
from ui.widgets.previews import PreviewMenu


class CarrierActions:
    def __init__(self, controller: Controller, party_list: PartyList) -> None:
        self._controller, self._list = controller, party_list

    @property
    def _current(self) -> Carrier:
        assert self._controller.carrier is not None
        return self._controller.carrier

    def _join(self, carrier: Carrier) -> None:
        self._controller.apply(f"Add {carrier.name}", roster.add(self._controller.party, [carrier]))

    def add(self, kind: Kind) -> None:
        self._join(Carrier(name=kind.title(), kind=kind))
        self._list.rename()

    def fill_add_menu(self, menu: PreviewMenu) -> None:
        for kind in KINDS:
            menu.addAction(icons.icon(kind), f"&{kind.title()}", partial(self.add, kind))
        menu.addSeparator()
        menu.nest("Ready-made", self._fill_ready_made)

    def _fill_ready_made(self, menu: PreviewMenu) -> None:
        for entry in self._controller.catalogue.search("", frozenset({CARRIER})):
            if carrier := entry.carrier:
                menu.addAction(
                    icons.icon(carrier.kind), plain.menu_text(entry.name), partial(self._join, carrier.fresh())
                )

    def duplicate(self) -> None:
        party, chosen = self._controller.party, self._list.chosen()
        if group := self._list.chosen_group():
            party = groups.duplicate(party, group)
        elif len(chosen) == 1:
            party = roster.duplicate(party, chosen[0].id)
        else:
            party = roster.add(party, roster.copies(groups.apart(party, chosen).carriers))
        self._controller.apply(f"Duplicate {title_of(chosen, group)}", party)

    def remove(self) -> None:
        chosen = self._list.chosen()
        title, text = title_of(chosen, self._list.chosen_group()), self._controller.units.money.text
        after, handed_back, forfeited, owing = parting.remove(self._controller.party, chosen)
        news = [f"Removed {title}, {'who first handed back what is not theirs' if handed_back else 'gear and all'}."]
        news += [f"Others hold {text(forfeited)} of theirs, which is now the party's."] * bool(forfeited)
        news += [f"They still owed {text(owing)}."] * bool(owing)
        outcome = handed_back and party_outcome(self._controller.judge, Judge(after))
        self._controller.apply(f"Remove {title}", after, news=" ".join([*news, outcome or "Undo brings them back."]))

    def shift(self, direction: int) -> None:
        controller, first = self._controller, self._list.chosen()[0]
        if group := self._list.chosen_group():
            controller.apply(f"Reorder {group}", groups.shift(controller.party, group, direction))
        else:
            controller.apply(f"Reorder {first.name}", groups.shift_member(controller.party, first.id, direction))

    def step(self, direction: int) -> None:
        """Past the groups that are folded."""
        current, folded = self._current, self._list.source.folded
        everyone = [carrier for carrier, _ in listed(self._controller.party)]
        ids = [one.id for one in everyone if one is current or one.group not in folded]
        self._controller.select(ids[(ids.index(current.id) + direction) % len(ids)])

    def fill_mount_menu(self, menu: PreviewMenu) -> None:
        party, rider = self._controller.party, self._current
        if rider.on:
            menu.offer_planned(links.get_off(party, rider.id))
        others = (one for one in party.carriers if one is not rider)
        list_carriers(menu, others, lambda one, to: to.nest(one.name, partial(self._offer_ways, one.id)), rider.group)

    def _offer_ways(self, bearer_id: str, menu: PreviewMenu) -> None:
        try:
            for planned in links.ways(self._controller.judge, self._current.id, bearer_id):
                menu.offer_planned(planned)
        except Refused as refusal:
            menu.refuse("No way", str(refusal))

    def rename_party(self) -> None:
        party = self._controller.party
        if (name := plain.ask_text(self._list, "Name the party", "Name:", party.name)) is not None:
            self._controller.apply("Name the party", party.evolve(name=name.strip()))

    def copy_as_text(self) -> None:
        from app.exports import chat_text
        from ui.widgets.waiting import waiting

        controller, chosen = self._controller, groups.meant(self._list.chosen())
        data = mime.naming(mime.CARRIER, chosen[0].id if len(chosen) == 1 else "")
        whose = f"{chosen[0].name}'s gear" if len(chosen) == 1 else f"The gear of {title_of(chosen)}"
        with waiting(self._list.window(), "Copy as text"):
            data.setText(chat_text(controller.judge, [one.id for one in chosen], controller.units))
            QGuiApplication.clipboard().setMimeData(data)
            controller.say(f"{whose} is on the clipboard")
