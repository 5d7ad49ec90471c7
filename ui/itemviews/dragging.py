"""A drag in progress: what is carried, what each place would make of it, and the drop."""

from functools import partial

from PySide6.QtCore import QMimeData, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QDrag, QDropEvent, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from app.session.controller import Controller
from app.session.delivery import Prospect, deliver, land, prospect
from app.session.drops import Cargo, Target
from app.trade.shops import shops_of
from rulesets.judge import Judge
from ui.itemviews import mime
from ui.style import paint, theme
from ui.style.gear_icons import gear_icon
from ui.widgets.speech import speak

_COPY = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_ASK = Qt.KeyboardModifier.ShiftModifier


def label_drag(drag: QDrag, title: str, icon: str, ratio: float) -> None:
    """The badge hangs below the pointer, clear of the outcome that is shown under it."""
    colors, body = theme.colors(), theme.body()
    rect = QRect(0, 0, min(260, body.width(title) + 42), theme.row_height())
    image = QPixmap(rect.size() * ratio)
    image.setDevicePixelRatio(ratio)
    image.fill(colors.card)
    with QPainter(image) as painter:
        paint.box(painter, rect, colors.wash, colors.accent, 2)
        paint.icon(painter, 8, rect, icon, colors.accent)
        paint.text(painter, rect.adjusted(30, 0, -6, 0), title, body, colors.text)
    drag.setPixmap(image)
    drag.setHotSpot(QPoint(-18, -26))


class Dragging(QObject):
    """One for each window, shared by all that can be dragged from or dropped on."""

    # A drag began or ended, or turned from a move into a copy.
    changed = Signal()

    def __init__(self, controller: Controller, window: QWidget) -> None:
        super().__init__(window)
        self._controller, self._window = controller, window
        self.cargo: Cargo | None = None
        self._ours = self._copy = False
        self._spoken = ""
        self._prospects: dict[Target, Prospect] = {}
        self._judged: Judge | None = None

    def start(self, cargo: Cargo, data: QMimeData | None = None) -> None:
        """Runs a drag until it is dropped or given up."""
        self._ours = True
        self._carry(cargo)
        self.run(
            data or mime.pack(cargo, self._controller.party),
            cargo.summary,
            gear_icon(cargo.items[0].name, cargo.items[0].category),
        )
        self._ours = False
        self._carry(None)

    def run(self, data: QMimeData, title: str, icon: str) -> None:
        # The window owns it: the row that it came from may be gone before it ends.
        drag = QDrag(self._window)
        drag.setMimeData(data)
        label_drag(drag, title, icon, self._window.devicePixelRatioF())
        drag.exec(Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, Qt.DropAction.MoveAction)

    def _carry(self, cargo: Cargo | None, *, copy: bool = False) -> None:
        self.cargo, self._copy, self._spoken = cargo, copy, ""
        self._prospects.clear()
        self._controller.preview(None)
        self.changed.emit()

    def prospect(self, target: Target | None) -> Prospect | None:
        """What a drop there would do. None when nothing is being dragged."""
        if self.cargo is None or target is None:
            return None
        if self._judged is not self._controller.judge:
            self._judged = self._controller.judge
            self._prospects.clear()
        if target not in self._prospects:
            self._prospects[target] = prospect(self._controller, self.cargo, target, copy=self._copy)
        return self._prospects[target]

    def enter(self, event: QDropEvent) -> bool:
        """Whether the event carries items. Those from another window are read here."""
        if self.cargo is None and (cargo := mime.unpack(event.mimeData(), self._controller.party)):
            self._carry(cargo)
        event.setAccepted(self.cargo is not None)
        return self.cargo is not None

    def hover(self, event: QDropEvent, target: Target | None) -> None:
        if self.cargo is None:
            return
        if (copy := bool(event.modifiers() & _COPY)) != self._copy:
            self._carry(self.cargo, copy=copy)
        there = self.prospect(target)
        if (text := there.text if there else "") != self._spoken:
            self._spoken = text
            speak(self._window, text)
        self._controller.preview(there.judge if there else None)
        # A forbidden place takes the drop too, so that it can give its reason.
        event.setDropAction(Qt.DropAction.MoveAction if self.cargo.ids and not copy else Qt.DropAction.CopyAction)
        event.setAccepted(target is not None)

    def leave(self) -> None:
        if self._ours:
            self._controller.preview(None)
        else:
            self._carry(None)

    def drop(self, event: QDropEvent, target: Target | None) -> None:
        self.hover(event, target)
        cargo, copy, there = self.cargo, self._copy, self.prospect(target)
        self.cargo = None
        if cargo and target and there:
            most = max(item.quantity for item in cargo.items) if cargo.ids and not copy else None
            sellers = [shop for shop in shops_of(self._controller.party, cargo.ids) if not copy]
            most = None if any(shop.endless for shop in sellers) else most
            if event.modifiers() & _ASK and (most is None or most > 1):
                send = partial(deliver, self._controller, cargo, target, copy=copy)
                start = self._room(target) or (1 if sellers else (most or 2) // 2)
                from ui.widgets.count_box import ask_count

                ask_count(self._window, cargo.title, most, start, lambda count: send(count=count))
            else:
                land(self._controller, cargo, target, there, copy=copy)
        self._carry(None)

    def _room(self, target: Target) -> int:
        """How many more go into a container that counts them, such as a quiver."""
        caps = self._controller.judge[target.spot.carrier].fills.get(target.spot.container or "", ())
        return max(0, min((int(-cap.excess) for cap in caps if not cap.unit), default=0))
