"""The garbage collector's long searches, kept out of gestures."""

import gc

from PySide6.QtCore import QObject, QTimer

_PAUSE_MS, _YOUNG_SEARCHES = 1500, 10


class IdleCollector(QTimer):
    """Start it at each edit. A step that falls off the undo stack is a cycle of old objects."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=_PAUSE_MS)
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        if gc.get_count()[1] >= _YOUNG_SEARCHES:
            gc.collect()
