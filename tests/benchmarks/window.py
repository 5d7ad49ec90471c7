"""Gestures in the window, from the event to the repainted pixels. Run it under a display, such as xvfb-run."""

import os
import random
import tempfile
from contextlib import contextmanager
from itertools import cycle

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.session.delivery import prospect
from app.session.drops import Cargo, Target
from app.storage import party_file
from app.storage.preferences import Preferences
from models.carrier import Spot
from models.edits import loadouts
from rulesets import editing, registry
from tests.benchmarks.timing import measure, report
from tests.builders import seeded_party
from tests.ui.user import User
from ui.shell import launch
from ui.shell.window import Window
from ui.style import theme

RUNS = 100


@contextmanager
def application():
    """With a data folder of its own. Gives a new seed."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["HAVERSACK_HOME"] = home
        running, seed = QApplication([]), random.randrange(10**6)
        theme.install_style()
        theme.apply("light")
        print(f"Seed {seed}, on {running.platformName()}")
        yield seed


def open_on(party):
    window = Window(party, Preferences())
    window.resize(1280, 720)
    window.show()
    QTest.qWaitForWindowExposed(window)
    launch.settle_memory()
    return User(window)


def close(user):
    user.controller.mark_saved()
    user.window.close()
    QTest.qWait(50)


def painted(user, action):
    def run():
        action()
        user.settle()

    return run


def gestures(user, size, slack, rng):
    controller, aim = user.controller, {}

    def movable():
        source = rng.choice([controller.carrier, controller.beside or controller.carrier])
        return rng.choice([found for found in source.index.values() if found.item.stacks])

    def wanted(card, found):
        """With two boards, every drop crosses from one to the other."""
        return not controller.beside or card.data.target.spot.carrier != found.spot.carrier

    def take_aim():
        """Hovers over another card, as a real drag does before its drop."""
        while not controller.ghost:
            found = movable()
            homes = [card for card in user.board.cards if card.data.key == ("rig",) or card.data.target.spot.container]
            card = rng.choice([card for card in homes if card.data.target.spot != found.spot and wanted(card, found)])
            user.board.keep_in_view(card, QPoint(0, 40))
            aim["point"] = card, QPoint(60, 10)
            user.leave(aim["point"])
            user.hover(Cargo.of(controller.party, [found.item.id]), aim["point"])
        user.settle()

    report(f"Drop, {size}", measure(painted(user, lambda: user.release(aim["point"])), RUNS, take_aim), 8 * slack)
    report(f"Undo, {size}", measure(painted(user, controller.stack.undo), RUNS), 8 * slack)
    strengths = cycle(range(3, 20))

    def change_stat():
        controller.attempt(
            "Stat", lambda party: editing.set_stats(party, controller.carrier.id, {"strength": next(strengths)})
        )

    report(f"Stat change, {size}", measure(painted(user, change_stat), RUNS), 8 * slack)

    def judge_a_hover():
        other = rng.choice(controller.party.carriers)
        return prospect(controller, Cargo.of(controller.party, [movable().item.id]), Target(Spot(other.id, "rig")))

    report(f"Hover preview, worked out, {size}", measure(judge_a_hover, RUNS), 2 * slack)
    report(
        f"Hover preview, painted, {size}",
        measure(painted(user, lambda: controller.preview(judge_a_hover().judge)), RUNS),
        16,
    )
    controller.preview(None)

    def lift():
        user.hover(Cargo.of(controller.party, [movable().item.id]), user.foot("Ground"))

    report(
        f"Start of a drag, all places previewed, {size}",
        measure(painted(user, lift), 20, painted(user, lambda: user.leave(user.foot("Ground")))),
        16,
    )
    user.leave(user.foot("Ground"))


def navigation(user, size, slack):
    controller, window = user.controller, user.window
    report(f"Next carrier, {size}", measure(painted(user, lambda: window.carriers.step(1)), 40), 16)
    report(f"Drop pack, {size}", measure(painted(user, window.commands["packs"].trigger), 40), 16)
    queries = cycle(["r", "ro", "rop", "rope", "", "t", "to", "tor"])
    report(
        f"Find keystroke, {size}",
        measure(painted(user, lambda: window.toolbar.find_field.setText(next(queries))), 40),
        16,
    )
    window.toolbar.find_field.clear()
    everyone = window.commands["everyone"].menu()
    opening = painted(user, lambda: everyone.popup(QPoint()))
    report(f"The menu for everyone, {size}", measure(opening, 10, everyone.hide), 50)
    everyone.hide()
    controller.apply("Save", loadouts.save(controller.party, "March"))
    entries = {}

    def open_menu():
        entries.update(user.entries("loadout"))

    def drop_packs():
        window.commands["all_packs"].trigger()
        user.settle()

    report(
        f"The menu of loadouts, every carrier to change, {size}",
        measure(open_menu, 6, lambda: (entries and entries["March"].trigger(), drop_packs())),
        50,
    )
    entries["March"].trigger()
    apply = painted(user, lambda: entries["March"].trigger())
    report(f"Apply a loadout, {size}", measure(apply, 6, lambda: (drop_packs(), open_menu())), 16 * slack)
    party, order = controller.party, cycle([*registry.ids(), registry.ids()[1]])

    def forget_verdicts():
        await_sidebar()
        controller.reset(party_file.loads(party_file.dumps(party.evolve(ruleset=next(order)))))
        user.settle()

    def await_sidebar():
        while not window.party_list.updatesEnabled():
            user.settle()

    switch = painted(user, lambda: controller.switch_ruleset(next(order)))
    report(f"Ruleset switch, nothing cached, {size}", measure(switch, 14, forget_verdicts), 50 if slack == 1 else 16)
    whole = painted(user, lambda: (switch(), await_sidebar()))
    report(f"The same, until the sidebar has followed, {size}", measure(whole, 14, forget_verdicts))


def big_catalogue(user, rng):
    catalogue = user.controller.catalogue
    names = [entry.name for entry in catalogue.entries]
    made = ({"name": f"{rng.choice(names)} of {rng.choice(names)} {at}", "weight": 1} for at in range(20_000))
    user.controller.change_catalogue("Fill", {data["name"].casefold(): data for data in made})
    typed = cycle(
        [word[:length] for word in ("silk ropes", "épée", "torches", "e") for length in range(1, len(word) + 1)]
    )
    keystroke = painted(user, lambda: user.window.catalogue.field.setText(next(typed)))
    report("Catalogue keystroke, 20,000 entries", measure(keystroke, RUNS), 16)


def main():
    with application() as seed:
        for carriers, rows, slack in ((8, 400, 1), (100, 4000, 2)):
            user, size = open_on(seeded_party(seed, carriers, rows)), f"{rows:,} rows"
            gestures(user, size, slack, random.Random(seed))
            navigation(user, size, slack)
            close(user)
        user = open_on(seeded_party(seed, 8, 400))
        user.controller.show_beside(user.controller.party.carriers[1].id)
        gestures(user, "400 rows, two boards", 1, random.Random(seed))
        close(user)
        gestures(user := open_on(seeded_party(seed, 2, 2000)), "1,000 on one carrier", 2, random.Random(seed))
        close(user)
        big_catalogue(user := open_on(seeded_party(seed, 8, 400)), random.Random(seed))
        close(user)


if __name__ == "__main__":
    main()
