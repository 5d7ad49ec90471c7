"""On Linux, a second core loads Qt's libraries and the list of fonts while this one imports the models."""

import ctypes
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

_LIBRARIES = (
    *(f"Qt/lib/libQt6{name}.so.6" for name in ("Core", "Gui", "Widgets", "Svg", "XcbQpa")),
    *(f"Qt{name}.abi3.so" for name in ("Core", "Gui", "Widgets")),
)


def preload() -> None:
    # Only one library loads at a time, and pydantic needs several.
    import pydantic.fields  # noqa: F401

    Thread(target=_load, daemon=True).start()
    import app.storage.party_file  # noqa: F401


def _load() -> None:
    """Through C, since Python's own ways hold its lock meanwhile. What is missing is reported by the real import."""
    spec, dlopen = find_spec("PySide6"), ctypes.CDLL(None).dlopen
    for name in _LIBRARIES:
        dlopen(os.fsencode(Path((spec and spec.origin) or "").parent / name), os.RTLD_LAZY)
    with suppress(OSError):
        ctypes.CDLL("libfontconfig.so.1").FcInit()
