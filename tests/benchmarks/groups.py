"""A campaign at the window: uv run python -m tests.benchmarks.groups"""

import time

from PySide6.QtCore import QPoint

from tests.benchmarks.timing import measure, report
from tests.benchmarks.window import application, close, open_on, painted
from tests.builders import seeded_party

CLOCK = time.process_time


def campaign(size, bands):
    party = seeded_party(1, size, 12 * size)
    npcs = (one.evolve(group=f"Band {at % bands}", hidden=True) for at, one in enumerate(party.carriers[6:]))
    return party.evolve(carriers=(*party.carriers[:6], *npcs))


def main():
    with application():
        for size, bands in ((300, 40), (1000, 1)):
            time_campaign(user := open_on(campaign(size, bands)), f"{size:,} carriers")
            close(user)


def time_campaign(user, size):
    window = user.window
    user.controller.reveal(user.controller.carrier.rig[0].id)
    for key in ("mount", "move_menu", "give", "beside", "join"):
        menu = window.commands[key].menu()
        report(
            f"Menu {key}, {size}",
            measure(painted(user, lambda menu=menu: menu.popup(QPoint())), 10, menu.hide, CLOCK),
            50,
        )
        menu.hide()
    members = window.party_list
    report(
        f"Fold a group, {size}",
        measure(painted(user, lambda: members.fold("Band 0", not members.source.folded & {"Band 0"})), 20, clock=CLOCK),
        16,
    )
    report(f"Next carrier, {size}", measure(painted(user, lambda: window.carriers.step(1)), 20, clock=CLOCK), 16)
    queries = iter(["r", "ro", "rop", "rope", ""] * 9)
    report(
        f"Find keystroke, {size}",
        measure(painted(user, lambda: window.toolbar.find_field.setText(next(queries))), 20, clock=CLOCK),
        16,
    )


if __name__ == "__main__":
    main()
