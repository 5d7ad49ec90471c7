"""Widgets and prompts in which users' text stays text: Qt would otherwise read <b> as markup and & as a shortcut."""

import textwrap
from html import escape

from PySide6 import QtWidgets
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLabel, QMenu, QWidget

from models.frozen import LONGEST_NAME
from ui.style.theme import Type


def label(text: str = "", face: Type | None = None, *, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if face:
        widget.setFont(face.font)
    return widget


def tell(widget: QLabel, text: str, color: QColor) -> None:
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.WindowText, color)
    widget.setPalette(palette)
    widget.setText(text)


def tooltip(text: str) -> str:
    """Wrapped here, since Qt wraps rich tooltips to a few words a line."""
    lines = (
        part for line in text.splitlines() for part in (textwrap.wrap(line, 90) if len(line) > 90 else [line]) if part
    )
    return f"<p style='white-space: pre'>{'<br>'.join(map(escape, lines))}</p>" if text else ""


def menu_text(text: str, most: int = 80) -> str:
    """For a menu entry, button or tab."""
    return (text if len(text) <= most else text[: most - 1] + "…").replace("&", "&&")


def ask(parent: QWidget | None, text: str, *answers: str, detail: str = "") -> str | None:
    """The answer chosen; the first is the default. None for Cancel, which is always offered."""
    box = _box(parent, QtWidgets.QMessageBox.Icon.Question, text, detail)
    buttons = [box.addButton(answer, QtWidgets.QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QtWidgets.QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), None)


def ask_text(parent: QWidget | None, title: str, prompt: str, start: str = "") -> str | None:
    text, accepted = QtWidgets.QInputDialog.getText(_behind(parent), title, prompt, text=start)
    return text[:LONGEST_NAME] if accepted else None


def warn(parent: QWidget | None, text: str, detail: str = "") -> None:
    box = _box(parent, QtWidgets.QMessageBox.Icon.Warning, text, detail)
    box.exec()
    box.deleteLater()


def _behind(parent: QWidget | None) -> QWidget | None:
    """A menu is a window of its own, and a prompt would open over the place where it was."""
    while isinstance(parent, QMenu):
        parent = parent.parentWidget()
    return parent


def _box(parent: QWidget | None, icon: "QtWidgets.QMessageBox.Icon", text: str, detail: str) -> "QtWidgets.QMessageBox":
    # PySide builds a class when it is first named, which for a dialog need not be before the first window.
    box = QtWidgets.QMessageBox(icon, "Haversack", "", parent=_behind(parent))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{detail}" if detail else text)
    return box
