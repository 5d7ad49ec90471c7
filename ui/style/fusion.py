"""Qt's Fusion style, with two small changes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter
from PySide6.QtWidgets import QProxyStyle, QStyle, QStyleOption, QStyleOptionComplex, QWidget


class Fusion(QProxyStyle):
    """Without Qt's pictures on OK, Cancel and their like, which follow no theme."""

    def __init__(self) -> None:
        super().__init__("Fusion")

    def standardIcon(
        self, icon: QStyle.StandardPixmap, option: QStyleOption | None = None, widget: QWidget | None = None
    ) -> QIcon:
        return QIcon() if icon.name.startswith("SP_Dialog") else super().standardIcon(icon, option, widget)


class Outlined(Fusion):
    """For light ink on black, where Fusion's outlines, which are darker than the window, cannot be seen."""

    def __init__(self, colors: Callable[[], tuple[QColor, QColor]]) -> None:
        """`colors` gives those of an outline, and of one that has the focus."""
        super().__init__()
        self._colors = colors

    def drawPrimitive(
        self, element: QStyle.PrimitiveElement, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        super().drawPrimitive(element, option, painter, widget)
        if element.name in ("PE_FrameLineEdit", "PE_PanelButtonCommand", "PE_IndicatorCheckBox", "PE_Frame"):
            self._outline(option, painter)

    def drawComplexControl(
        self,
        control: QStyle.ComplexControl,
        option: QStyleOptionComplex,
        painter: QPainter,
        widget: QWidget | None = None,
    ) -> None:
        super().drawComplexControl(control, option, painter, widget)
        if control in (QStyle.ComplexControl.CC_ComboBox, QStyle.ComplexControl.CC_SpinBox):
            self._outline(option, painter)

    def _outline(self, option: QStyleOption, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(self._colors()[bool(option.state & QStyle.StateFlag.State_HasFocus)])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(option.rect.adjusted(0, 0, -1, -1))
        painter.restore()
