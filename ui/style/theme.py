"""Colours and fonts: light, dark or in high contrast, at the system's size."""

from functools import cache, lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QGuiApplication,
    QPalette,
    QStyleHints,
)
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QWidget,
)

from rulesets.ledger.ledger import Verdict

FRAME_MS = 16
# A colour by its part in the theme, for values that must outlast a change of theme.
Tone = Literal["text", "muted", "accent", "fine", "mild", "heavy", "danger"]


def severity(level: int, top: int) -> Tone:
    if not level:
        return "fine"
    return "danger" if level >= top > 1 else "heavy" if 2 * level > top else "mild"


def tone(verdict: Verdict) -> Tone:
    if verdict.carrier.kind == "stash":
        return "muted"
    return severity(verdict.level, verdict.ruleset.top_level) if verdict.legal else "danger"


class Colors(NamedTuple):
    window: QColor
    card: QColor
    line: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    # Behind what is selected.
    wash: QColor
    track: QColor
    # The severity scale.
    fine: QColor
    mild: QColor
    heavy: QColor
    danger: QColor

    def named(self, name: Tone) -> QColor:
        color: QColor = getattr(self, name)
        return color

    def severity(self, level: int, top: int) -> QColor:
        return self.named(severity(level, top))

    def of(self, verdict: Verdict) -> QColor:
        return self.named(tone(verdict))


def _colors(names: str) -> Colors:
    return Colors(*(QColor(f"#{name}") for name in names.split()))


LIGHT = _colors("f3f1ec ffffff dcd8cf 23211d 6b665c aaa498 2f62b8 dfe9fa e6e2d9 2e7d4f 9a6a00 c04e12 c0262d")
DARK = _colors("1b1c1f 26282c 393c42 e9e7e2 b0afa9 686a6e 7fadf7 2e3d57 3a3d43 62c28b e0b54a f08c4e f9706f")
STARK_LIGHT = _colors("ffffff ffffff 000000 000000 000000 595959 0037a6 cfe0ff c8c8c8 005a26 5e4000 8a2c00 a30008")
STARK_DARK = _colors("000000 000000 ffffff ffffff ffffff b0b0b0 8fd0ff 14366b 4a4a4a 6dff9e ffe45c ffb070 ff9a9a")
_current = LIGHT
_edition = 0


def colors() -> Colors:
    return _current


def edition() -> int:
    """Changes whenever the colours or the fonts do."""
    return _edition


@cache
def hints() -> QStyleHints:
    """Held on to, since PySide takes its accessibility hints for deleted once it is let go."""
    return QGuiApplication.styleHints()


def wants_contrast() -> bool:
    return hints().accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast


def _stark_system() -> Colors:
    """High contrast, on the paper and in the ink that the system has chosen."""
    QApplication.setPalette(QPalette())
    paper, ink = QApplication.palette().base().color(), QApplication.palette().text().color()
    stark = STARK_DARK if paper.lightness() < ink.lightness() else STARK_LIGHT
    return stark._replace(window=paper, card=paper, line=ink, text=ink, muted=ink)


def _is_stark_dark(some: Colors) -> bool:
    return some.line == some.text and some.window.lightness() < some.text.lightness()


def install_style() -> None:
    """The first window looks the same in plain Fusion, and opens sooner: PySide takes long to build QStyle."""
    from ui.style.fusion import Fusion, Outlined

    stark = _is_stark_dark(_current)
    QApplication.setStyle(Outlined(lambda: (_current.line, _current.accent)) if stark else Fusion())


def apply(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    global _current, _edition
    system_is_dark = hints().colorScheme() == Qt.ColorScheme.Dark
    if wants_contrast():
        now = _stark_system() if choice == "system" else STARK_DARK if choice == "dark" else STARK_LIGHT
    else:
        now = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    before, _current, _edition = _current, now, _edition + 1
    if _is_stark_dark(now) != _is_stark_dark(before):
        install_style()
    role = QPalette.ColorRole
    palette = QPalette(now.card, now.window)
    for color, roles in (
        (now.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (now.card, (role.ToolTipBase,)),
        # Fusion outlines fields and check boxes darker than the window, which is lost in the dark.
        (QColor("#323438") if now is DARK else now.card, (role.Base,)),
        (now.window, (role.AlternateBase,)),
        (now.muted, (role.PlaceholderText,)),
        (now.wash, (role.Highlight,)),
        (now.accent, (role.Accent, role.Link, role.LinkVisited)),
        (now.line, (role.Mid,)),
    ):
        for one in roles:
            palette.setColor(one, color)
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor("#8a8884"))
    QApplication.setPalette(palette)


def clear_viewport(area: QAbstractScrollArea) -> None:
    """One made in Python: given Qt's own, PySide builds every class of widget to find out which it is."""
    area.setViewport(viewport := QWidget())
    viewport.setAutoFillBackground(False)


def slim_scroll_bar(area: QAbstractScrollArea) -> None:
    """The grey is translucent, so that it suits both themes."""
    area.verticalScrollBar().setStyleSheet(
        "QScrollBar { width: 10px; background: transparent; }"
        "QScrollBar::handle { background: #6e808080; border-radius: 3px; min-height: 28px; margin: 2px; }"
        "QScrollBar::handle:disabled { background: transparent; }"
        "QScrollBar::add-line, QScrollBar::sub-line { height: 0; }"
        "QScrollBar::add-page, QScrollBar::sub-page { background: none; }"
    )


class Type:
    def __init__(self, font: QFont) -> None:
        self.font, self.metrics = font, QFontMetrics(font)
        self.height, self.ascent = self.metrics.height(), self.metrics.ascent()
        # Caching Qt's own method would ask for its docstring, and make PySide parse all its signatures.
        self.width = lru_cache(maxsize=4096)(self._measure)

    def _measure(self, text: str) -> int:
        return self.metrics.horizontalAdvance(text)

    def fit(self, text: str, width: float) -> str:
        return self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))


def _points(font: QFont) -> float:
    """A font that was given in pixels has no size in points of its own."""
    return font.pointSizeF() if font.pointSizeF() > 0 else QFontInfo(font).pointSizeF()


@cache
def typeface(scale: float = 1.0, *, bold: bool = False) -> Type:
    font = QApplication.font()
    font.setPointSizeF(_points(font) * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return Type(font)


def body() -> Type:
    return typeface()


def strong() -> Type:
    return typeface(bold=True)


def small() -> Type:
    return typeface(0.88)


@cache
def row_height() -> int:
    return body().height + 8


@cache
def px(pixels: int) -> int:
    """A length that suits the usual font, grown with the system's."""
    return round(pixels * max(1, body().height / 18))


def follow_font() -> None:
    """Takes up a change of the system's font, also in the widgets that were given a size of their own."""
    global _edition
    growth = _points(QApplication.font()) / body().font.pointSizeF()
    for measure in (typeface, row_height, px):
        measure.cache_clear()
    _edition += 1
    for widget in QApplication.allWidgets():
        if growth != 1 and widget.testAttribute(Qt.WidgetAttribute.WA_SetFont):
            font = widget.font()
            font.setPointSizeF(_points(font) * growth)
            widget.setFont(font)
        widget.updateGeometry()
