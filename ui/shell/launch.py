"""Starting the window, and surviving what goes wrong in it."""

import builtins
import gc
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler

from app import BAD_INPUT
from app.storage import files
from models.errors import BadInput

LINUX_PACKAGES = """haversack: the window needs system libraries that are missing. Install them with one of:
  sudo apt install libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0 libegl1 libgl1
  sudo dnf install xcb-util-cursor xcb-util-wm xcb-util-keysyms libxkbcommon-x11 mesa-libEGL mesa-libGL
  sudo pacman -S xcb-util-cursor xcb-util-wm xcb-util-keysyms libxkbcommon-x11 libglvnd"""
NO_DISPLAY = "haversack: there is no display to open a window on. “haversack --help” lists what works without one."


def launch(file: str | None) -> int:
    # PySide hooks every later import, to offer a snake_case mode that we do not use. That costs 45 ms.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    try:
        from ui.shell.application import Application
    except ImportError as error:
        print(f"{LINUX_PACKAGES}\n({error})" if sys.platform == "linux" else error, file=sys.stderr)
        return BAD_INPUT
    heard: list[str] = []
    qInstallMessageHandler(lambda kind, context, text: _explain_failure(kind, context, text, heard))
    application = Application()
    qInstallMessageHandler(None)
    sys.excepthook = _survive
    open_window(Path(file) if file else None)
    settle_memory()
    return application.exec()


def settle_memory() -> None:
    """Keeps the collector off what start-up made, so that its pauses stay far below a frame."""
    gc.freeze()
    # One gesture makes a few thousand objects, and nearly all of them live on in the undo stack.
    # Searching the older ones takes longer, so `IdleCollector` does it in a pause, unless none comes.
    gc.set_threshold(20_000, 50, 1)
    gc.enable()


def _explain_failure(kind: QtMsgType, _: QMessageLogContext, text: str, heard: list[str]) -> None:
    """Qt would abort with a page about plugins."""
    heard.append(text)
    if kind == QtMsgType.QtFatalMsg:
        displayless = any("could not connect to display" in line for line in heard)
        print(
            text if sys.platform != "linux" else NO_DISPLAY if displayless else LINUX_PACKAGES,
            file=sys.stderr,
            flush=True,
        )
        os._exit(BAD_INPUT)


def open_window(path: Path | None) -> None:
    """Opens `path`, else the last file, else the sample party."""
    from PySide6.QtGui import QGuiApplication, QIcon

    import resources
    from app.session.document import Origin, sample_party
    from app.storage import party_file
    from app.storage.preferences import Preferences
    from ui.shell.window import Window
    from ui.style import theme
    from ui.widgets import plain

    preferences, complaint = Preferences.load()
    theme.apply(preferences.theme)
    complaints = [complaint]
    party, origin = None, None
    if wanted := path or next((Path(name) for name in preferences.recent[:1] if files.exists(Path(name))), None):
        try:
            origin, party = Origin.of(wanted), party_file.load(wanted)
        except BadInput as error:
            complaints.append(f"This party could not be opened. The file has not been touched.\n\n{error}")
    window = Window(party or sample_party(), preferences, origin if party else None, menus_later=True)
    window.show()

    def greet() -> None:
        # The first picture needs none of these three.
        window.commands.fill_menus()
        theme.install_style()
        QGuiApplication.setWindowIcon(QIcon(str(resources.FOLDER / "haversack.svg")))
        if origin and party:
            window.files.opened(origin.path)
        for text in filter(None, [*complaints, window.controller.catalogue.complaint]):
            plain.warn(window, text)
        window.files.offer_recovery()

    QTimer.singleShot(150, window, greet)


_reported: set[str] = set()


def _survive(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Logs an unexpected error, secures the work, and says so. The party is immutable, so it is still whole."""
    import traceback

    from ui.shell.window import Window
    from ui.widgets import plain

    if issubclass(kind, KeyboardInterrupt):
        for window in Window.opened:
            window.files.recovery.flush()
        os._exit(130)
    report = "".join(traceback.format_exception(kind, error, trace))
    # An error in painting would otherwise come back with every frame.
    if report in _reported:
        return
    _reported.add(report)
    log = files.data_folder() / "errors.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')}\n{report}\n")
    if not Window.opened:
        sys.__excepthook__(kind, error, trace)
        return
    for window in Window.opened:
        window.files.recovery.flush()
    text, detail = (
        "Something went wrong, but your party is unharmed.",
        f"{kind.__name__}: {error}\n\nThe details are in {log}.",
    )
    # Never the players' view, which opens after the GM's window and closes with it.
    first = Window.opened[0]
    QTimer.singleShot(0, first, lambda: plain.warn(first, text, detail))
