"""What can be done to the selected items without dragging them."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from app.library.catalogue import item_entries, kit_entry
from app.session.controller import Controller
from app.session.delivery import deliver, prospect
from app.session.drops import Cargo, Target, check, usual_target
from app.trade.shops import shops_of
from models.carrier import USUAL_PLACES, Carrier, Place, Spot
from models.changes import diff
from models.edits import moves, roster, secrets
from models.item import PARTY, Item
from models.party import Party
from rulesets.judge import Judge
from ui.board.board import Board
from ui.itemviews import mime
from ui.shell import dialogs
from ui.shell.actions.groups import receive
from ui.widgets import plain
from ui.widgets.carrier_menus import MOST_ENTRIES, list_carriers
from ui.widgets.previews import PreviewMenu

# A carrier's Move to… menu lists no more containers than this.
MOST_CONTAINERS = 40


class ItemActions:
    def __init__(self, controller: Controller, board: Board) -> None:
        self._controller, self._board = controller, board

    def cargo(self) -> Cargo:
        return Cargo.of(self._controller.party, self._board.selected_ids())

    def single(self) -> Item | None:
        items = self._board.selected_items()
        return items[0] if len(items) == 1 else None

    def stack(self) -> Item | None:
        """The selected item, if it is more than one unit."""
        item = self.single()
        return item if item and item.quantity > 1 else None

    def in_shop(self) -> bool:
        return bool(shops_of(self._controller.party, self._board.selected_ids()))

    def _holder(self) -> Carrier | None:
        """Whose board the selection is on."""
        party, items = self._controller.party, self._board.selected_items()
        return party.by_id[party.locate(items[0].id).spot.carrier] if items else None

    def add_custom(self) -> None:
        if target := self._board.target():
            self._board.add_custom(target)

    def edit(self) -> None:
        if item := self.single():
            self._board.edit(item.id)

    def remove(self, verb: str = "Remove") -> None:
        cargo = self.cargo()
        self._controller.attempt(f"{verb} {cargo.title}", lambda party: moves.remove(party, cargo.ids))

    def adjust(self, change: int) -> None:
        ids, title = self._board.selected_ids(), Cargo(tuple(self._board.selected_items())).title
        self._controller.attempt(f"{title} {change:+}", lambda party: moves.adjust_quantity(party, ids, change))

    def split(self) -> None:
        from ui.widgets.count_box import ask_count

        if item := self.stack():
            title = f"Split {item.name}"

            def split_off(count: int) -> None:
                before = self._controller.party
                if self._controller.attempt(title, lambda party: moves.split(party, item.id, count)):
                    # What was split off is what the next command is meant for.
                    rows = diff(before, self._controller.party).rows
                    self._board.select(key for key, (old, _) in rows.items() if old is None)

            ask_count(self._board, title, item.quantity, item.quantity // 2, split_off, leaving=1)

    def toggle_pin(self) -> None:
        items = self._board.selected_items()
        pinned, party = not all(item.pinned for item in items), self._controller.party
        party = moves.replace(party, *(item.evolve(pinned=pinned) for item in items))
        self._controller.apply("Pin" if pinned else "Unpin", party)

    def has_secret(self) -> bool:
        return any(item.secret for item in self._board.selected_items())

    def identify(self) -> None:
        ids = [item.id for item in self._board.selected_items()]
        self._controller.attempt(f"Identify {self.cargo().title}", lambda party: secrets.identify(party, ids))

    def reorder(self, direction: int) -> None:
        """Moves the item past its neighbour on the card."""
        item, card = self.single(), self._board.active_card()
        if item is None or card is None:
            return
        if card.sorted:
            self._controller.refuse("The cards are sorted. View → Sort By → As Arranged lets you reorder them.")
            return
        party = self._controller.party
        spot = party.locate(item.id).spot
        shown = [row.key for row in card.data.rows if row.spot == spot and row.item]
        every = [other.id for other in party.by_id[spot.carrier].items_at(spot)]
        siblings = [key for key in every if key in shown] if len(shown) > 1 else every
        at = siblings.index(item.id) + (2 if direction > 0 else -1)
        if 0 <= at <= len(siblings) and spot[1:] != ("hands", None):
            self.send(Target(spot, siblings[at] if at < len(siblings) else None))

    # Moving.

    def send(self, target: Target) -> None:
        deliver(self._controller, self.cargo(), target)

    def rig_command(self) -> str:
        carrier = self._controller.carrier
        if self._controller.beside:
            carrier = self._holder() or carrier
        return f"Move to {self._controller.ruleset.place_title(carrier, 'rig')}" if carrier else "Carry Loose"

    def send_to_place(self, place: Place) -> None:
        carrier = self._holder()
        if carrier and place in USUAL_PLACES[carrier.kind]:
            self.send(Target(Spot(carrier.id, place)))

    def _targets(self, carrier: Carrier, cargo: Cargo) -> Iterator[tuple[str, Target]]:
        for place in USUAL_PLACES[carrier.kind]:
            spot = Spot(carrier.id, place)
            if place == "hands":
                yield "Left hand", Target(spot, hand="left")
                yield "Right hand", Target(spot, hand="right")
            else:
                yield self._controller.ruleset.place_title(carrier, place), Target(spot)
        opens = self._controller.ruleset.opens
        bags = [found for found in carrier.index.values() if opens(found.item) and found.item.id not in cargo.ids]
        for bag, spot, _ in bags[:MOST_CONTAINERS]:
            inside = spot._replace(container=bag.id)
            yield self._controller.ruleset.spot_title(carrier, inside), Target(inside)

    def _offer_places(self, carrier: Carrier, menu: PreviewMenu) -> None:
        cargo = self.cargo()
        for title, target in self._targets(carrier, cargo):
            after, outcome, *_ = prospect(self._controller, cargo, target)
            menu.offer(title, outcome, after, partial(self.send, target))

    def fill_move_menu(self, menu: PreviewMenu) -> None:
        controller, cargo, holder = self._controller, self.cargo(), self._holder()
        if holder is None:
            return
        self._offer_places(holder, menu)
        menu.addSeparator()
        others = [carrier for carrier in controller.party.carriers if carrier is not holder]

        def add(carrier: Carrier, parent: PreviewMenu) -> None:
            # Judging the move for everyone in a crowd would hold the menu up.
            outcome = prospect(controller, cargo, usual_target(carrier)).text if len(others) < MOST_ENTRIES else ""
            parent.nest(carrier.name, partial(self._offer_places, carrier), outcome)

        list_carriers(menu, others, add)

    def show_move_menu(self) -> None:
        if card := self._board.active_card():
            menu = PreviewMenu(self._controller, "Move to", self.fill_move_menu, self._board)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(card.mapToGlobal(card.visualRect(card.currentIndex()).bottomLeft() + QPoint(30, 0)))

    # Sharing.

    def fill_give_menu(self, menu: PreviewMenu) -> None:
        """Says whose the things are, and leaves them where they lie."""
        now = {item.owner for item in self._board.selected_items()}

        def add(owner: str | None, title: str, parent: PreviewMenu) -> None:
            action = parent.addAction(plain.menu_text(title), partial(self._give, owner))
            action.setCheckable(True)
            action.setChecked(now == {owner})

        add(None, "Whoever Has It", menu)
        add(PARTY, "The Party", menu)
        menu.addSeparator()
        people = (one for one in self._controller.party.carriers if one.kind == "character")
        list_carriers(menu, people, lambda one, parent: add(one.id, one.name, parent))

    def _give(self, owner: str | None) -> None:
        if self._must_be_bought():
            return
        given = [item.evolve(owner=owner) for item in self._board.selected_items()]
        self._controller.attempt(f"Give {self.cargo().title}", lambda party: moves.replace(party, *given))

    def share(self) -> None:
        from ui.sharing.dialog import ShareDialog

        if (item := self.stack()) and not self._must_be_bought():
            ShareDialog(self._controller, item, self._board).open()

    def can_carry_together(self) -> bool:
        item, holder = self.single(), self._holder()
        return bool(item and holder and holder.hand_count and self._controller.judge[holder.id].can_share(item))

    def fill_partner_menu(self, menu: PreviewMenu) -> None:
        controller, item, holder = self._controller, self.single(), self._holder()
        if item is None or holder is None:
            return

        def add(partner: Carrier, parent: PreviewMenu) -> None:
            other = None if partner is holder else partner
            party = moves.replace(controller.party, item.evolve(shared_with=other.id if other else None))
            party = moves.move(party, [item.id], Spot(holder.id, "hands"), count=1)
            title = other.name if other else "Nobody"
            parent.offer_edit(title, f"Carry {item.name} together", partial(self._held, party, partner.id))

        able = (one for one in controller.party.carriers if one.hand_count and (one is not holder or item.shared_with))
        list_carriers(menu, able, add, holder.group)

    def _held(self, party: Party, partner_id: str) -> Judge:
        holder = self._holder()
        return check(self._controller.judge, party, [partner_id, *([holder.id] if holder else [])])

    # The clipboard and the catalogue.

    def copy(self) -> None:
        if not self._must_be_bought():
            QGuiApplication.clipboard().setMimeData(mime.pack(Cargo(self.cargo().items)))

    def _must_be_bought(self) -> bool:
        if in_shop := self.in_shop():
            self._controller.refuse("A shop's things have to be bought: drag them out, or use Move to")
        return in_shop

    def cut(self) -> None:
        if self._must_be_bought():
            return
        self.copy()
        self.remove("Cut")

    def paste(self) -> None:
        """Our own items go straight in; any other text goes through the import preview."""
        data, target = QGuiApplication.clipboard().mimeData(), self._board.target()
        if data is None:
            return
        if (cargo := mime.unpack(data)) and target:
            deliver(self._controller, cargo, target)
        elif band := mime.unpack_carriers(data):
            receive(self._controller, band, "Paste")
        elif data.hasFormat(mime.CARRIER):
            self._paste_carrier(mime.named(data, mime.CARRIER))
        elif data.text().strip():
            dialogs.open_import(self._controller, self._board.window(), data.text())

    def _paste_carrier(self, carrier_id: str) -> None:
        if carrier := self._controller.party.by_id.get(carrier_id):
            self._controller.attempt(f"Paste {carrier.name}", lambda party: roster.duplicate(party, carrier_id))
        else:
            self._controller.refuse("That is a summary for a chat. Party → Copy brings carriers to another window.")

    def duplicate(self) -> None:
        cargo = self.cargo()
        deliver(self._controller, cargo, Target(self._controller.party.locate(cargo.ids[0]).spot), copy=True)

    def keep(self) -> None:
        """Adds the selection to the user's catalogue: as a kit if it is several things or a packed container."""
        controller, items = self._controller, self.cargo().items
        if len(items) == 1 and not items[0].contents:
            name, own = items[0].name, item_entries(items)
        elif name := " ".join((plain.ask_text(self._board, "Add a kit", "Name of the kit:") or "").split()):
            own = kit_entry(name, items)
        else:
            return
        if controller.change_catalogue(f"Add {name} to the catalogue", own):
            whose = "the setting's" if controller.party.setting.has_library else "your"
            controller.say(f"{name} is in {whose} catalogue")
