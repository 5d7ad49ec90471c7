"""Run under Xvfb by test_real_drags: drags with the real pointer, and prints the meters after each drag."""

import json

from PySide6.QtCore import QProcess
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.storage.preferences import Preferences
from tests.builders import item, party
from tests.ui.user import User
from ui.shell.window import Window
from ui.style import theme


def drag(start, end):
    (x, y), (to_x, to_y) = (view.viewport().mapToGlobal(point).toTuple() for view, point in (start, end))
    steps = [f"mousemove {x} {y}", "mousedown 1", *(f"mousemove {x + far} {y}" for far in (5, 25, 40))]
    steps += [f"mousemove {to_x - 5} {to_y}", f"mousemove {to_x} {to_y}", "mouseup 1", "sleep .45"]
    pointer = QProcess()
    pointer.start("xdotool", " sleep .08 ".join(steps).split())
    while pointer.state() != QProcess.ProcessState.NotRunning:
        QTest.qWait(20)


def main():
    application = QApplication([])
    theme.install_style()
    theme.apply("light")
    spears = item("Spear", "weapon_1h", weight=4, rules={"degrees": {"slots": 3}})
    worn = [item("Backpack", "backpack"), item("Rucksack", "rucksack", weight=4)]
    mule = {"name": "Mule", "kind": "animal", "worn": [item("Saddlebags", "saddlebags", weight=6)]}
    window = Window(party({"worn": worn, "dropped": [spears]}, mule), Preferences())
    window.show()
    QTest.qWaitForWindowExposed(window)
    user = User(window)

    def report(name):
        print(json.dumps([name, *(user.meter(title).split(".")[0] for title in ("Weight", "Slots"))]))

    for place in ("Left hand", "Rig", "Backpack", "Rucksack"):
        drag(user.item("Spear"), user.foot(place))
        report(place)
    drag(user.item("Spear"), user.member("Mule"))
    user.click(user.member("Mule"))
    report("Mule")
    drag(user.item("Spear"), user.foot("Saddlebags"))
    report("Saddlebags")
    window.catalogue.field.setText("torch")
    drag(user.row(window.catalogue.entries, "Torch"), user.foot("Saddlebags"))
    report("Catalogue")
    drag(user.member("A"), user.member("Mule"))
    user.click(user.member("Mule"))
    report("Rider")
    window.controller.mark_saved()
    window.close()
    application.processEvents()


if __name__ == "__main__":
    main()
