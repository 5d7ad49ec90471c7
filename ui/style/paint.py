"""The strokes that all our drawn widgets share. Text drawn here is always plain text."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from ui.style import icons
from ui.style.theme import Type, typeface

LEFT, RIGHT, CENTER = range(3)
WRAP = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute) | Qt.TextFlag.TextWordWrap.value
_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
_ENDS = 14
_SMOOTH = QPainter.RenderHint.Antialiasing


def text(painter: QPainter, rect: QRect, words: str, face: Type, color: QColor, align: int = LEFT) -> int:
    """Draws one line, cut short with … if it must be, and gives the width that it took."""
    if not words or (room := rect.width()) < 12:
        return 0
    words = words.replace("\n", " ")
    width = face.width(words)
    if width > room:
        words, width = face.fit(words, room), room
    painter.setFont(face.font)
    painter.setPen(color)
    # From a point, since aligning in a rectangle makes Qt lay the text out twice.
    spare = 0 if align == LEFT else room - face.width(words)
    baseline = rect.top() + (rect.height() - face.height) // 2 + face.ascent
    painter.drawText(rect.left() + (spare if align == RIGHT else spare // 2), baseline, words)
    return width


def wrapped_height(words: str, face: Type, width: int) -> int:
    return face.metrics.boundingRect(0, 0, width, 0, WRAP, words).height()


def wrapped(painter: QPainter, rect: QRect, words: str, face: Type, color: QColor) -> None:
    painter.setFont(face.font)
    painter.setPen(color)
    painter.drawText(rect, WRAP, words)


def squeezed(painter: QPainter, rect: QRect, words: str, color: QColor, align: int = LEFT) -> int:
    """Two lines of very small type, for what has no room on one. Gives the width that it took."""
    face, parts = typeface(0.78), words.split(" ")
    count = next((at for at in range(len(parts), 1, -1) if face.width(" ".join(parts[:at])) <= rect.width()), 1)
    lines = [line for line in (" ".join(parts[:count]).strip(), " ".join(parts[count:]).strip()) if line]
    step = min(face.height, rect.height() // 2)
    row = QRect(
        rect.left(), rect.center().y() + 1 - (step * (len(lines) - 1) + face.height) // 2, rect.width(), face.height
    )
    widths = [text(painter, row.translated(0, at * step), one, face, color, align) for at, one in enumerate(lines)]
    return max(widths, default=0)


def box(
    painter: QPainter, rect: QRect | QRectF, fill: QColor | None, edge: QColor | None = None, radius: float = 5
) -> None:
    painter.setRenderHint(_SMOOTH)
    painter.setPen(QPen(edge, 1) if edge is not None else _NO_PEN)
    painter.setBrush(fill if fill is not None else _NO_BRUSH)
    inset = 0.5 if edge is not None else 0
    painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius)


def panel(painter: QPainter, rect: QRect, fill: QColor, edge: QColor, behind: QColor) -> None:
    """A large box on `behind`. Its rounded ends are copied, which is many times quicker than drawing them."""
    width, height, half = rect.width(), rect.height(), _ENDS // 2
    ends = _ends(width, fill.rgb(), edge.rgb(), behind.rgb(), painter.device().devicePixelRatioF())
    painter.drawPixmap(0, 0, ends)
    painter.drawPixmap(0, height - _ENDS, ends)
    painter.fillRect(0, half, 1, height - _ENDS, edge)
    painter.fillRect(width - 1, half, 1, height - _ENDS, edge)
    painter.fillRect(1, half, width - 2, height - _ENDS, fill)


@lru_cache(maxsize=16)
def _ends(width: int, fill: int, edge: int, behind: int, ratio: float) -> QPixmap:
    picture = QPixmap(QSize(width, _ENDS) * ratio)
    picture.setDevicePixelRatio(ratio)
    picture.fill(QColor(behind))
    with QPainter(picture) as painter:
        box(painter, QRect(0, 0, width, _ENDS), QColor(fill), QColor(edge), 6)
    return picture


def icon(painter: QPainter, x: int, row: QRect, name: str, color: QColor, size: int = 16) -> None:
    """Draws an icon at `x`, in the middle of `row`'s height."""
    image = icons.pixmap(name, color, painter.device().devicePixelRatioF(), size)
    painter.drawPixmap(x, row.top() + (row.height() - size) // 2, image)


def faded(color: QColor, opacity: float) -> QColor:
    thin = QColor(color)
    thin.setAlphaF(opacity)
    return thin
