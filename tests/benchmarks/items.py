"""The Items page: from the gesture to the repainted pixels. Run it under xvfb-run."""

import random
from itertools import cycle

from PySide6.QtWidgets import QApplication

from app.storage.preferences import Preferences
from models.edits import moves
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
    window = Window(seeded_party(seed, 100, 10_000), Preferences())
    window.resize(1280, 720)
    window.show()
    application.processEvents()
    settle_memory()

    def painted(action):
        def run():
            action()
            application.processEvents()
            application.processEvents()

        return run

    def rebuild():
        window.controller.reset(seeded_party(seed, 100, 10_000))
        window.show_page("Board")
        application.processEvents()

    report("First showing, 10,000 rows", measure(painted(lambda: window.show_page("Items")), 3, rebuild))
    page = window.pages["Items"]
    columns, queries = cycle(range(len(page.model.columns))), cycle(["r", "ro", "rope", "", "e", "carrier 1 gear"])
    report("Sort, each column in turn", measure(painted(lambda: page.table.sort_by(next(columns))), 27), 50)
    report("Filter keystroke", measure(painted(lambda: page.field.setText(next(queries))), 30), 50)
    page.field.clear()
    report("Select all, with totals", measure(painted(page.table.selectAll), 9, page.table.clearSelection), 50)
    page.table.clearSelection()
    stack = next(row.item.id for row in page.model.rows if row.item.stacks)
    more = painted(lambda: window.controller.attempt("More", lambda party: moves.adjust_quantity(party, [stack], 1)))
    report("An edit, sorted again", measure(more), 50)


if __name__ == "__main__":
    main()
