"""The settings dialog."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from autoopt.options import CHOICES
from autoopt_desktop.settings import LONGEST_LIMIT, THEMES, Settings
from autoopt_desktop.status import METHOD_NAMES
from autoopt_desktop.views import parts
from autoopt_desktop.views.parts import STRETCH, column, row

_NAMES = METHOD_NAMES | {
    "cpu": "Processor",
    "tensorrt": "NVIDIA graphics card (TensorRT)",
    "system": "Like the system",
}


def _choice(values: tuple[str, ...], current: str) -> QComboBox:
    box = QComboBox()
    for value in values:
        box.addItem(_NAMES.get(value, value.capitalize()), value)
    box.setCurrentIndex(values.index(current))
    return box


class SettingsDialog(QDialog):
    def __init__(self, settings: Settings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self._old = settings
        self.method = _choice(CHOICES["method"], settings.method)
        self.time_limit = QSpinBox(maximum=LONGEST_LIMIT, suffix=" s")
        self.time_limit.setSpecialValueText("None")
        self.time_limit.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.time_limit.setToolTip("In seconds. 0 means none.")
        self.time_limit.setValue(settings.time_limit)
        self.device = _choice(CHOICES["device"], settings.device)
        self.models = QLineEdit(settings.models, placeholderText="Those that come with AutoOpt")
        self.models.setAccessibleName("Models folder")
        self.theme = _choice(THEMES, settings.theme)
        self._complaint = parts.label("There is no such folder.", "bad")
        self._complaint.hide()

        form = QFormLayout(horizontalSpacing=18, verticalSpacing=10)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Solve &with", self.method)
        form.addRow("&Time limit", self.time_limit)
        form.addRow("&Read on", self.device)
        browse = parts.button("Choose…", self._browse)
        form.addRow("Models folder", column(row(self.models, browse), self._complaint, gap=4))
        form.addRow("&Appearance", self.theme)
        save = parts.button("Save", self.accept, "accent")
        buttons = row(STRETCH, parts.button("Cancel", self.reject), save)
        self.setLayout(column(form, buttons, gap=20, margin=22))
        save.setDefault(True)

    @property
    def settings(self) -> Settings:
        folder = self.models.text().strip()
        return replace(
            self._old,
            method=self.method.currentData(),
            time_limit=self.time_limit.value(),
            device=self.device.currentData(),
            models=folder and str(Path(folder).expanduser().absolute()),
            theme=self.theme.currentData(),
        )

    def accept(self) -> None:
        if self.settings.models and not Path(self.settings.models).is_dir():
            self._complaint.show()
            self.models.setFocus()
        else:
            super().accept()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Models folder", self.models.text()):
            self.models.setText(folder)
