"""A short message that floats over the board for a moment: a refusal with its reason, or news."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from ui.style import paint, theme
from ui.style.theme import px
from ui.widgets import plain
from ui.widgets.speech import speak

SHORTEST_MS, MS_PER_LETTER, MS_PER_CHOICE = 3500, 45, 3000
_MOST_IN_A_COLUMN = 3


class Toast(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text, self.refusal, self._message_height = "", False, 0
        self.choices: list[QPushButton] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def say(self, text: str, refusal: bool) -> None:
        self.hide()
        self.text, self.refusal = text[:600], refusal
        parent, body, trim = self.parentWidget(), theme.body(), px(24) + 28
        assert parent is not None
        width = min(body.width(self.text) + 2, parent.width() - trim - 40)
        self._message_height = height = paint.wrapped_height(self.text, body, width) + 20
        self.setGeometry((parent.width() - width - trim) // 2, parent.height() - height - px(56), width + trim, height)
        self.show()
        self.raise_()
        self._timer.start(SHORTEST_MS + MS_PER_LETTER * len(self.text))
        speak(self, self.text)

    def offer(self, choices: list[tuple[str, Callable[[], object]]]) -> None:
        """Buttons on a panel under the message, for what could be done instead. They go when it does."""
        if not choices:
            return
        for title, run in choices:
            button = QPushButton(plain.menu_text(title if self.refusal else f"Instead: {title}", 60), self)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(lambda _=False, run=run: run())
            self.choices.append(button)
        parent, gap, tall = self.parentWidget(), px(6), self.choices[0].sizeHint().height()
        assert parent is not None
        room, wide = parent.width() - 40, max(one.sizeHint().width() for one in self.choices) + px(16)
        columns = 2 if len(choices) > _MOST_IN_A_COLUMN and 2 * wide + 3 * gap <= room else 1
        width = min(room, max(self.width(), columns * (wide + gap) + gap))
        panel, step = ceil(len(choices) / columns) * (tall + gap) + gap, (width - gap) // columns
        self.setGeometry((parent.width() - width) // 2, self.y() - panel, width, self._message_height + panel)
        for at, button in enumerate(self.choices):
            row, column = divmod(at, columns)
            button.setGeometry(gap + column * step, self._message_height + gap + row * (tall + gap), step - gap, tall)
            button.show()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
        self._timer.start(self._timer.interval() + MS_PER_CHOICE * len(choices))

    def come_forward(self) -> None:
        self.raise_()

    def hideEvent(self, event: QHideEvent) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        while self.choices:
            (button := self.choices.pop()).hide()
            button.deleteLater()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors()
        with QPainter(self) as painter:
            message, tone = (
                QRect(0, 0, self.width(), self._message_height),
                colors.danger if self.refusal else colors.text,
            )
            if self.choices:
                paint.box(painter, self.rect(), colors.card, tone, radius=7)
            paint.box(painter, message, tone, radius=7)
            first_line = QRect(0, 10, 0, theme.body().height)
            paint.icon(painter, 13, first_line, "ban" if self.refusal else "info", colors.card, px(16))
            paint.wrapped(painter, message.adjusted(px(24) + 14, 10, -14, 0), self.text, theme.body(), colors.card)
