"""The Journal page at 20,000 entries: from the gesture to the repainted pixels, in processor time."""

import random
import time
from itertools import cycle

from PySide6.QtWidgets import QApplication

from app.session.bookkeeping import noted
from app.storage.preferences import Preferences
from tests.benchmarks.campaign import with_journal
from tests.benchmarks.timing import measure, report
from tests.builders import seeded_party
from ui.shell.launch import settle_memory
from ui.shell.window import Window
from ui.style import theme


def main():
    application, seed = QApplication([]), random.randrange(10**6)
    print(f"Seed {seed}")
    theme.install_style()
    theme.apply("light")
    window = Window(seeded_party(seed, 8, 400), Preferences())
    controller = window.controller
    window.resize(1280, 720)
    window.show()

    def timed(name, action, runs, prepare=None):
        def run():
            action()
            application.processEvents()
            application.processEvents()

        report(name, measure(run, runs, prepare, clock=time.process_time))

    def reopen():
        window.show_page("Board")
        controller.reset(with_journal(controller.party, random.Random(seed), 20_000))
        application.processEvents()
        settle_memory()

    timed("First showing", lambda: window.show_page("Journal"), 3, reopen)
    page, queries = window.pages["Journal"], cycle(["t", "to", "tor", "torx", "", "1", "12"])
    timed("Filter keystroke", lambda: page.field.setText(next(queries)), 21)
    page.field.clear()
    bar = page.table.verticalScrollBar()
    timed("Scroll by a page", lambda: bar.setValue(bar.value() + bar.pageStep()), 20)
    timed("Add a note", lambda: controller.apply("Note", noted(controller.party, "Rain")), 10)


if __name__ == "__main__":
    main()
