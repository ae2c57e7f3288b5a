import os
import random
import shutil
import subprocess
import threading

import pytest
from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPixmap
from PySide6.QtMultimedia import QCamera, QMediaDevices, QVideoFrame
from PySide6.QtTest import QTest

from autoopt_desktop.capture import camera
from autoopt_desktop.capture.snip import Overlay
from autoopt_desktop.capture.steadiness import SAMPLE, Steadiness


def scene(picture, shift=0):
    """A sheet held up to a camera."""
    frame = QImage(1280, 720, QImage.Format.Format_RGB32)
    frame.fill(picture.pixelColor(1, 1))
    page = picture.scaledToWidth(800, Qt.TransformationMode.SmoothTransformation)
    with QPainter(frame) as painter:
        painter.drawImage(240 + shift, (720 - page.height()) // 2, page)
    return frame


def sample(frame):
    small = frame.scaled(*SAMPLE, mode=Qt.TransformationMode.SmoothTransformation)
    return bytes(small.convertToFormat(QImage.Format.Format_Grayscale8).constBits())


def fires(frames):
    steadiness = Steadiness()
    return any(steadiness.update(frame, n / 10) >= 1 for n, frame in enumerate(frames))


def test_only_a_page_that_is_held_still_is_captured(picture):
    chance, still = random.Random(0), sample(scene(picture))
    noisy = [bytes(min(max(p + chance.randint(-4, 4), 0), 255) for p in still) for _ in range(30)]
    assert fires(noisy)
    assert not fires(noisy[:15])
    assert not fires(sample(scene(picture, shift=5 * n)) for n in range(40))
    assert not fires([bytes([200]) * len(still)] * 40)
    assert not fires([chance.randbytes(len(still))] * 40)


@pytest.fixture
def page(user):
    if QMediaDevices.videoInputs():
        pytest.skip("a real camera would be switched on")
    user.window.commands.camera.trigger()
    user.wait_until(lambda: user.window.camera.trouble.message.text() == camera.NO_CAMERA)
    return user.window.camera


def test_a_steady_page_in_the_video_sink_is_captured_and_solved(user, page, picture):
    expected = user.solve(picture).objective
    user.session.forget(None)
    user.window.commands.camera.trigger()
    page.when_steady.setChecked(True)
    film = QTimer(interval=50)
    film.timeout.connect(lambda: page.sink.setVideoFrame(QVideoFrame(scene(picture))))
    film.start()
    user.wait_until(lambda: user.session.result)
    film.stop()
    assert user.settle().objective == pytest.approx(expected)
    assert [entry.title[:16] for entry in user.entries("camera")] == ["max 30x₁ + 50x₂;"]
    assert page.preview.image.isNull()


def test_a_key_captures_and_frames_that_were_not_captured_are_not_kept(user, page, picture):
    page.when_steady.setChecked(False)
    page.sink.setVideoFrame(QVideoFrame(scene(picture)))
    user.wait_until(page.shutter.isEnabled)
    user.press("Esc")
    assert user.window.home.isVisible()
    assert page.preview.image.isNull()
    assert user.entries() == []

    user.window.commands.camera.trigger()
    page.sink.setVideoFrame(QVideoFrame(scene(picture, shift=40)))
    user.wait_until(page.shutter.isEnabled)
    user.press("Space")
    user.settle()
    assert QImage.fromData(user.session.problem.sheets[0].content) == scene(picture, shift=40)


def test_a_refused_or_busy_camera_says_what_to_do(page):
    device = page.findChild(QCamera)
    device.errorOccurred.emit(QCamera.Error.CameraError, "Permission denied")
    assert page.trouble.message.text() == camera.DENIED
    device.errorOccurred.emit(QCamera.Error.CameraError, "Camera is in use")
    assert "Close any other program" in page.trouble.message.text()


@pytest.mark.parametrize("scale", [1, 1.5, 2])
def test_the_overlay_cuts_out_exactly_what_was_dragged_over(qtbot, user, scale):
    screen = QGuiApplication.primaryScreen()
    shot = QPixmap(screen.size() * scale)
    shot.setDevicePixelRatio(scale)
    shot.fill(QColor("white"))
    with QPainter(shot) as painter:
        painter.fillRect(QRect(300, 200, 120, 80), QColor("red"))
    overlay = Overlay(screen, shot)
    qtbot.addWidget(overlay)
    overlay.show()
    with qtbot.waitSignal(overlay.ended) as ended:
        user.drag(overlay, QPoint(420, 280), QPoint(300, 200))
    red = QImage(round(120 * scale), round(80 * scale), ended.args[0].format())
    red.fill(QColor("red"))
    assert ended.args[0] == red


def test_snipping_works_again_after_a_snip_and_after_a_cancel(user, monkeypatch):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    snipper, widths = user.window.snipper, []
    snipper.taken.connect(note := lambda image: widths.append(image.width()))
    for width in 100, None, 200:
        user.window.commands.snip.trigger()
        assert not user.window.isVisible()
        user.wait_until(lambda: snipper.overlays)
        overlay = snipper.overlays[0]
        if width:
            user.drag(overlay, QPoint(10, 10), QPoint(10 + width, 60))
        else:
            QTest.keyClick(overlay, Qt.Key.Key_Escape)
        assert user.window.isVisible()
        assert not snipper.overlays
    snipper.taken.disconnect(note)
    assert widths == [100, 200]


@pytest.fixture
def wayland(monkeypatch, tmp_path):
    """A session bus of our own, on which no service can be started."""
    if not shutil.which("dbus-daemon"):
        pytest.skip("needs dbus-daemon")
    config = tmp_path / "bus.conf"
    config.write_text(
        f"<busconfig><listen>unix:abstract=autoopt-test-{os.getpid()}</listen>"
        '<policy context="default"><allow own="*"/><allow send_destination="*"/>'
        '<allow receive_sender="*"/></policy></busconfig>'
    )
    command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-test")
        yield
        daemon.terminate()


def portal(answers):
    """Stands in for the desktop, and answers one request for each of `answers`."""
    from jeepney import DBusAddress, HeaderFields, message_bus, new_method_return, new_signal
    from jeepney.io.blocking import Proxy, open_dbus_connection

    bus = open_dbus_connection("SESSION")
    Proxy(message_bus, bus).RequestName("org.freedesktop.portal.Desktop")

    def serve():
        with bus:
            for answer in answers:
                while (call := bus.receive()).header.fields[HeaderFields.member] != "Screenshot":
                    pass
                sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
                token = call.body[1]["handle_token"][1]
                path = f"/org/freedesktop/portal/desktop/request/{sender}/{token}"
                bus.send(new_method_return(call, "o", (path,)))
                request = DBusAddress(path, interface="org.freedesktop.portal.Request")
                bus.send(new_signal(request, "Response", "ua{sv}", answer))

    threading.Thread(target=serve, daemon=True).start()


def test_under_wayland_the_desktop_takes_the_snip(user, wayland, picture, tmp_path):
    file = tmp_path / "Bildschirmfoto vom März.png"
    picture.save(str(file))
    portal([(1, {}), (0, {"uri": ("s", file.as_uri())})])
    for taken in False, True:
        user.window.commands.snip.trigger()
        user.wait_until(user.window.isVisible)
        user.settle()
        assert (user.session.problem is not None) == taken
    assert (
        user.session.previews.get(user.session.problem.sheets[0]).size == picture.size().toTuple()
    )


def test_under_wayland_without_a_portal_the_window_returns_and_says_what_to_do(user, wayland):
    user.window.commands.snip.trigger()
    assert "xdg-desktop-portal" in user.complaint()
    assert "paste" in user.complaint()
