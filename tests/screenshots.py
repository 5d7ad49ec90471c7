"""Regenerates docs/images from the real window. Run it under a display, such as xvfb-run."""

import os
import tempfile

import numpy
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import resources
from app.session.document import sample_party
from app.storage.preferences import Preferences
from tests.ui.user import User
from ui.npcs.dialog import NpcDialog
from ui.shell.window import Window
from ui.style import theme

COLOURS = 96


def save(widget, name):
    QTest.qWait(600)
    picture = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    with_palette(picture).save(str(resources.DOCS / "images" / f"{name}.png"), quality=0)


def with_palette(picture):
    """The picture in its chief colours, at a fraction of the size: pictures count towards every download."""
    pixels = numpy.frombuffer(picture.constBits(), numpy.uint32)
    colours, counts = numpy.unique(pixels, return_counts=True)
    channels = colours.view(numpy.uint8).reshape(-1, 4).astype(float)
    palette, error = [], numpy.full(len(colours), 1e6)
    for _ in range(COLOURS):
        palette.append(int(colours[worst := numpy.argmax(error * counts)]))
        error = numpy.minimum(error, ((channels - channels[worst]) ** 2).sum(axis=1))
    return picture.convertToFormat(QImage.Format.Format_Indexed8, palette)


def drag(user, name, cargo, point):
    user.hover(cargo, point)
    save(user.window, name)
    user.leave(point)


def shoot(user):
    window = user.window
    save(window, "window")
    window.catalogue.field.setText("chain")
    drag(user, "drag", user.from_catalogue("Chain"), user.foot("Rucksack, size 4"))
    window.catalogue.field.clear()
    user.choose("beside", "Trading post")
    drag(user, "shop", user.pick_up("Grappling hook"), user.foot("Rig", side=0))
    user.choose("beside", "Vault")
    user.sort(user.board.sides[1].area.headers[0], "Value")
    drag(user, "two-boards", user.pick_up("Jeweled crown"), user.foot("Rig", side=0))
    user.choose("beside", "Nobody")

    dialog = NpcDialog(user.controller, window)
    dialog.tabs.setCurrentWidget(dialog.encounter)
    dialog.encounter.seed.setText("7")
    dialog.encounter.refresh()
    dialog.show()
    save(dialog, "encounter")
    dialog.close()

    for page, name in (("Journey", "journey"), ("House rules", "house-rules")):
        window.show_page(page)
        save(window, name)
    window.set_theme("dark")
    window.show_page("Compare")
    save(window, "compare")


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["HAVERSACK_HOME"] = home
        application = QApplication([])
        theme.install_style()
        theme.apply("light")
        window = Window(sample_party(), Preferences())
        window.resize(1280, 720)
        window.show()
        shoot(User(window))
        window.close()
        application.processEvents()


if __name__ == "__main__":
    main()
