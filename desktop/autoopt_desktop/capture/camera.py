"""The camera page. Frames pass through memory only, and one leaves it when it is captured.

Importing this module loads Qt Multimedia, which needs further system libraries.
"""

import sys
import time

from PySide6.QtCore import QCameraPermission, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QImage, QKeyEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtMultimedia import (
    QCamera,
    QCameraDevice,
    QMediaCaptureSession,
    QMediaDevices,
    QVideoFrame,
    QVideoSink,
)
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QSizePolicy, QWidget

from autoopt_desktop import geometry, theme
from autoopt_desktop.capture.steadiness import SAMPLE, Steadiness
from autoopt_desktop.views import parts
from autoopt_desktop.views.parts import STRETCH, row

NO_CAMERA = (
    "No camera was found. Connect one and it will appear here, or take a photo with a phone "
    "and open that."
)
DENIED = "AutoOpt may not use the camera. " + {
    "darwin": "Allow it in System Settings › Privacy & Security › Camera.",
    "win32": "Allow it in Settings › Privacy & security › Camera.",
}.get(sys.platform, "Add yourself to the “video” group, or allow it in your desktop's settings.")
_FRAME_MS = 40
_MOST_PIXELS = 2600 * 2000


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Camera preview")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.image = QImage()
        self.held = 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            parts.rounded(painter, QRectF(self.rect()), 10, theme.DARK.window)
            if self.image.isNull():
                return
            whole = geometry.whole((self.image.width(), self.image.height()))
            placement = geometry.fit(whole, (10, 10, self.width() - 20, self.height() - 20))
            target = QRectF(*placement.to_widget(whole))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(target, self.image)
            if self.held:
                bar = QRectF(target.center().x() - 90, target.bottom() - 30, 180, 12)
                parts.rounded(painter, bar, 6, theme.tint(theme.DARK.window, 0.75))
                done = bar.adjusted(3, 3, -3 - 168 * (1 - self.held), -3)
                parts.rounded(painter, done, 3, theme.DARK.good)


class CameraPage(parts.Card):
    """The camera is on for exactly as long as this page is in view."""

    captured = Signal(QImage)
    dismissed = Signal()

    def __init__(self, device: str, when_steady: bool) -> None:
        super().__init__("Camera")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.device = device
        self.sink = QVideoSink(self)
        self.preview = _Preview()
        self.trouble = parts.Placeholder("camera")
        self.chooser = parts.named(QComboBox(), "Camera")
        self.when_steady = QCheckBox("Capture once the page is steady")
        self.when_steady.setChecked(when_steady)
        self.shutter = parts.button("Capture  (Space)", self.capture, "accent")
        self.header.addWidget(self.chooser)
        self.body.addWidget(self.preview, 1)
        self.body.addWidget(self.trouble, 1)
        cancel = parts.button("Cancel", self.dismissed.emit)
        self.body.addLayout(row(self.when_steady, STRETCH, cancel, self.shutter))

        self._devices = QMediaDevices(self)
        self._camera = QCamera(self)
        self._feed = QMediaCaptureSession(self)
        self._feed.setCamera(self._camera)
        self._feed.setVideoSink(self.sink)
        self._steadiness = Steadiness()
        self._frame: QVideoFrame | None = None
        # Only the newest frame is converted, however many the camera sends meanwhile.
        self._pace = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._pace.timeout.connect(self._look)
        self.sink.videoFrameChanged.connect(self._receive)
        self._devices.videoInputsChanged.connect(self._start)
        self._camera.errorOccurred.connect(self._explain)
        self.chooser.activated.connect(self._switch)

    def capture(self) -> None:
        if not self.preview.image.isNull():
            self.captured.emit(self.preview.image)

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()
        self._complain("Starting the camera…")
        QTimer.singleShot(0, self, self._start)

    def hideEvent(self, event: QHideEvent) -> None:
        self._camera.stop()
        self._frame, self.preview.image = None, QImage()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.capture()
        elif event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def _start(self) -> None:
        if not self.isVisible():
            return
        app, cameras = QApplication.instance(), QMediaDevices.videoInputs()
        assert app
        self._steadiness = Steadiness()
        self.chooser.clear()
        for camera in cameras:
            self.chooser.addItem(camera.description(), _identity(camera))
        self.chooser.setVisible(bool(cameras))
        permission = app.checkPermission(QCameraPermission())
        if permission == Qt.PermissionStatus.Denied:
            self._complain(DENIED)
        elif not cameras:
            self._complain(NO_CAMERA)
        elif permission == Qt.PermissionStatus.Undetermined:
            app.requestPermission(QCameraPermission(), self, lambda _: self._start())
        else:
            self.chooser.setCurrentIndex(max(self.chooser.findData(self.device), 0))
            self._use(cameras[self.chooser.currentIndex()])

    def _use(self, camera: QCameraDevice) -> None:
        """Handwriting needs pixels more than it needs frames."""
        self._camera.setCameraDevice(camera)
        sharpness = {
            found.resolution().width() * found.resolution().height(): found
            for found in sorted(camera.videoFormats(), key=lambda found: found.maxFrameRate())
            if found.maxFrameRate() >= 10
        }
        if fitting := [pixels for pixels in sharpness if pixels <= _MOST_PIXELS]:
            self._camera.setCameraFormat(sharpness[max(fitting)])
        self._camera.start()

    def _switch(self) -> None:
        self.device = self.chooser.currentData()
        self._start()
        self.setFocus()

    def _explain(self, error: QCamera.Error, reason: str) -> None:
        refused = any(word in reason.lower() for word in ("permission", "denied", "access"))
        advice = "Close any other program that is using it, or choose another camera."
        self._complain(DENIED if refused else f"The camera did not start ({reason}). {advice}")

    def _complain(self, message: str) -> None:
        self.trouble.message.setText(message)
        self.trouble.setVisible(bool(message))
        self.preview.setVisible(not message)
        self.shutter.setEnabled(not message)

    def _receive(self, frame: QVideoFrame) -> None:
        if self.isVisible() and frame.isValid():
            self._frame = QVideoFrame(frame)
            if not self._pace.isActive():
                self._pace.start()

    def _look(self) -> None:
        frame, self._frame = self._frame, None
        if frame is None or (image := frame.toImage()).isNull():
            return
        self._complain("")
        held = 0.0
        if self.when_steady.isChecked():
            small = image.scaled(*SAMPLE, mode=Qt.TransformationMode.SmoothTransformation)
            grey = small.convertToFormat(QImage.Format.Format_Grayscale8)
            held = self._steadiness.update(bytes(grey.constBits()), time.monotonic())
        self.preview.image, self.preview.held = image, held
        self.preview.update()
        if held >= 1:
            self.capture()


def _identity(camera: QCameraDevice) -> str:
    return bytes(camera.id().data()).hex()
