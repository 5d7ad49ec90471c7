"""The controller of the players' view. Its party has no secret, so nothing built on it can show one."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from app.library.catalogue import Amendment
from app.session.controller import Controller
from models.edits.secrets import for_players
from models.party import Party

_ONLY_SHOWS = "The players' view only shows. Changes are made in the GM's window."


class Mirror(Controller):
    def follow(self, gm: Controller) -> None:
        self._gm, self._led_to = gm, ""
        self._seen: Party | None = None
        # After the GM's window has answered the gesture.
        pause = QTimer(self, singleShot=True, interval=60)
        pause.timeout.connect(self.catch_up)
        gm.changed.connect(pause.start)
        self.catch_up()

    def catch_up(self) -> None:
        gm = self._gm
        if gm.party is not self._seen:
            self._seen, self._saved = gm.party, (known := for_players(gm.party))
            self._show(known, self._current)
        if gm.carrier and gm.carrier.id != self._led_to and gm.carrier.id in self.party.by_id:
            self._led_to = gm.carrier.id
            self.select(self._led_to)

    def apply(self, text: str, party: Party, select: str | None = None, **_: object) -> None:
        self.refuse(_ONLY_SHOWS)

    def push(self, text: str, redo: Callable[[], object], undo: Callable[[], object]) -> None:
        self.refuse(_ONLY_SHOWS)

    def change_catalogue(self, text: str, changes: Amendment) -> bool:
        self.refuse(_ONLY_SHOWS)
        return False
