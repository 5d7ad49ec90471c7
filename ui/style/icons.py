"""Icons: Lucide's line drawings, tinted to the theme."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import resources
from ui.style import theme

_FOLDER = resources.FOLDER / "icons"
# By category, kind of carrier or place. Any other name is Lucide's own, and is listed in resources/icons.txt.
_NAMES = {
    "gear": "package", "tool": "hammer", "light": "flame", "food": "apple", "potion": "flask-round",
    "book": "book-open", "instrument": "music", "trade_good": "boxes", "treasure": "gem", "coin": "coins",
    "weapon_1h": "sword", "weapon_2h": "swords", "ammunition": "move-up-right", "shield": "shield",
    "armor_light": "shirt", "armor_medium": "shield-half", "armor_heavy": "shield-plus", "helmet": "hard-hat",
    "clothing": "shirt", "jewellery": "crown", "saddle": "armchair", "howdah": "castle", "harness": "link",
    "backpack": "backpack", "rucksack": "backpack", "saddlebags": "briefcase", "bag": "shopping-bag",
    "pouch": "wallet", "bandolier": "rows-3", "holder": "tag", "chest": "archive", "litter": "bed-single",
    "kit": "layers", "carrier": "paw-print",
    "character": "user", "animal": "paw-print", "vehicle": "caravan", "stash": "tent", "shop": "store",
    "hands": "hand", "worn": "shirt", "rig": "layout-grid", "dragged": "anchor", "dropped": "arrow-down-to-line",
}  # fmt: skip


@cache
def _draw(name: str, color: str, size: int, ratio: float) -> QPixmap:
    svg = (_FOLDER / f"{_NAMES.get(name, name)}.svg").read_bytes().replace(b"currentColor", color.encode())
    image = QPixmap(round(size * ratio), round(size * ratio))
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(svg).render(painter)
    image.setDevicePixelRatio(ratio)
    return image


def pixmap(name: str, color: QColor, ratio: float, size: int = 16) -> QPixmap:
    return _draw(name, color.name(), size, ratio)


def icon(name: str) -> QIcon:
    ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    return QIcon(pixmap(name, theme.colors().text, ratio))
