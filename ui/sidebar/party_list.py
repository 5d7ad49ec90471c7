"""The party: each carrier with a small live meter. Gear can be dropped on one, and one carrier on another."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent

from app.session import links
from app.session.controller import Controller
from app.session.drops import Target, usual_target
from app.session.outcomes import party_outcome
from app.session.upkeep import PlannedEdit, perform
from models.carrier import Carrier
from models.edits import groups, roster
from models.errors import Refused
from models.units import counted
from rulesets.judge import Judge
from ui.itemviews import mime
from ui.itemviews.dragging import Dragging
from ui.itemviews.row_model import ROOT, Index
from ui.sidebar.party_model import Note, PartyRow
from ui.sidebar.party_tree import PartyTree
from ui.style import theme
from ui.widgets.speech import speak

# Resting a drag on someone opens their board, so that it can end in one of their bags.
SPRING_MS = 1200


class Ride(NamedTuple):
    """What dropping the dragged carrier here could do, the natural way first; or why it can do nothing."""

    ways: list[PlannedEdit]
    note: Note


class PartyList(PartyTree):
    # A drag has rested on someone, whose board should be seen.
    sprung = Signal()
    # Other things that the last drop could have meant: a list of titles, each with what to call for it.
    offered = Signal(list)

    def __init__(self, controller: Controller, dragging: Dragging) -> None:
        self._dragging = dragging
        # The id of the carrier under a drag, or the name of the group.
        self._aimed: str | None = None
        self._aimed_group = ""
        # The carrier being dragged, from the party or the catalogue.
        self._rider: Carrier | None = None
        self._ride: Ride | None = None
        super().__init__(controller)
        self._spring = QTimer(self, singleShot=True, interval=SPRING_MS)
        self._spring.timeout.connect(self._open_aimed)
        self.setDragEnabled(True)
        self.setAcceptDrops(True)
        # The frame in which a drag starts is full with the board's previews. Those of the names come in the next.
        self._next_frame = QTimer(self, singleShot=True, interval=theme.FRAME_MS)
        self._next_frame.timeout.connect(self.viewport().update)
        dragging.changed.connect(self._follow_drag)

    def _follow_drag(self) -> None:
        if self._dragging.cargo:
            self._next_frame.start()
        else:
            self._next_frame.stop()
            self.viewport().update()

    def note(self, row: PartyRow) -> Note:
        if row.carrier is None:
            is_joined = row.group == self._aimed_group and self._ride is not None and bool(self._ride.ways)
            return Note("Join", aimed=True) if is_joined else Note()
        carrier = row.carrier
        cargo, aimed = self._dragging.cargo, carrier.id == self._aimed
        if aimed and self._ride:
            return self._ride.note
        wanted = cargo and (aimed or not (self.source.standing_of(row).ghost or self._next_frame.isActive()))
        if wanted and (there := self._dragging.prospect(self._target(carrier.id))):
            return Note(there.text, there.warning, aimed)
        return super().note(row)

    def startDrag(self, actions: Qt.DropAction) -> None:
        row, self._pressed = self.row_at(self.currentIndex()), None
        if row and row.carrier:
            carrier, count = row.carrier, len(self._dragged(row.carrier))
            title = carrier.name if count == 1 else counted(count, "carrier")
            self._dragging.run(self.source.mimeData([self.currentIndex()]), title, carrier.kind)

    def _dragged(self, rider: Carrier) -> list[str]:
        ids = [one.id for one in self.chosen()]
        return ids if rider.id in ids else [rider.id]

    def _carrier_in(self, data: QMimeData) -> Carrier | None:
        if data.hasFormat(mime.READY_MADE):
            entry = self._controller.catalogue.find(mime.named(data, mime.READY_MADE))
            return entry.carrier.fresh() if entry and entry.carrier else None
        return None if data.hasText() else self._controller.party.by_id.get(mime.named(data, mime.CARRIER))

    def _target(self, carrier_id: str | None) -> Target | None:
        return usual_target(self._controller.party.by_id[carrier_id]) if carrier_id else None

    def _ways(self, rider: Carrier, bearer_id: str | None) -> list[PlannedEdit]:
        party = self._controller.party
        if group := self._aimed_group:
            party = party if rider.id in party.by_id else roster.add(party, [rider])
            joined = groups.join(party, self._dragged(rider), group)
            return [] if joined is party else [PlannedEdit(f"Move into {group}", joined, "")]
        if rider.id not in party.by_id:
            party = roster.add(party, [rider])
            if bearer_id is None:
                return [PlannedEdit(f"Add {rider.name}", party, "")]
            # An animal brought to a person is there to be ridden.
            if rider.kind == "animal" and party.by_id[bearer_id].kind == "character":
                return links.ways(Judge(party), bearer_id, rider.id)
        if bearer_id is None:
            return [links.get_off(party, rider.id)] if rider.on else []
        return [] if bearer_id == rider.id else links.ways(Judge(party), rider.id, bearer_id)

    def _aim(self, index: Index) -> None:
        row, carrier_id = self.row_at(index), self.carrier_at(index)
        group = row.group if row and row.heading else ""
        if (carrier_id, group) != (self._aimed, self._aimed_group):
            self._aimed, self._aimed_group, self._ride = carrier_id, group, None
            self._spring.start()
            self.viewport().update()
        if self._rider is None or self._ride:
            return
        try:
            ways = self._ways(self._rider, carrier_id)
        except Refused as refusal:
            self._ride, after = Ride([], Note(str(refusal), warning=True, aimed=True)), None
        else:
            after = Judge(ways[0].party) if ways else None
            outcome = party_outcome(self._controller.judge, after, 1) if after else ""
            text = ": ".join(filter(None, [ways[0].title, outcome])) if ways else ""
            self._ride = Ride(ways, Note(text, aimed=bool(ways)))
        self._controller.preview(after)
        speak(self, self._ride.note.text)

    def _let_go(self) -> None:
        self._rider = self._ride = None
        self._aim(ROOT)

    def _open_aimed(self) -> None:
        if self._aimed_group in self.source.folded:
            self.source.folded.remove(self._aimed_group)
            self.refresh()
        if self._aimed and self._dragging.cargo:
            if not self._controller.is_shown(self._aimed):
                self._controller.select(self._aimed)
            self.sprung.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._rider = self._carrier_in(event.mimeData())
        if self._rider:
            event.accept()
        else:
            self._dragging.enter(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        point = event.position().toPoint()
        self._aim(self.indexAt(point))
        if self._rider:
            event.accept()
        else:
            self._dragging.hover(event, self._target(self._aimed))
        edge = theme.row_height()
        nudge = min(0, point.y() - edge) + max(0, point.y() - self.viewport().height() + edge)
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + nudge)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._let_go()
        self._dragging.leave()

    def dropEvent(self, event: QDropEvent) -> None:
        self._aim(self.indexAt(event.position().toPoint()))
        target, ride = self._target(self._aimed), self._ride
        self._let_go()
        if ride is None:
            self._dragging.drop(event, target)
            return
        self._controller.preview(None)
        if ride.ways:
            self._take(ride.ways, ride.ways[0])
        elif ride.note.warning:
            self._controller.refuse(ride.note.text)

    def _take(self, ways: list[PlannedEdit], way: PlannedEdit) -> None:
        def instead(other: PlannedEdit) -> None:
            if self._controller.party is way.party and self._controller.stack.index() == step:
                self._controller.stack.undo()
                self._take(ways, other)

        perform(self._controller, way)
        step = self._controller.stack.index()
        if self._controller.party is way.party:
            self.offered.emit([(other.title, partial(instead, other)) for other in ways if other is not way])
