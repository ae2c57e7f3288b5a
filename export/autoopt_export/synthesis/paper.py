"""What lies between ink and a file: paper, light, lens and compression."""

import math
from functools import cache

import cv2
import numpy as np

from autoopt_export.synthesis.chance import Chance


def photograph(
    ink: np.ndarray, digit: float, pitch: float, by_hand: bool, papers: np.ndarray, c: Chance
) -> tuple[np.ndarray, np.ndarray]:
    """The grey picture, and the homography that takes the ink's points into it."""
    camera = c.maybe(0.5 if by_hand else 0.2)
    faint = camera and c.maybe(0.3)
    if faint or (by_hand and c.maybe(0.2)):  # uneven pressure, or the grain under a pencil
        cell = c.one(digit, digit / 2, 1.5)
        ink = cv2.multiply(ink, _field(ink.shape, cell, 190, c.uniform(20, 50), c), scale=1 / 215)
    ink = cv2.max(ink, _marks(ink, digit, pitch, by_hand, c))
    strength = c.uniform(0.35, 0.65) if faint else c.uniform(0.7, 1)
    grey = cv2.convertScaleAbs(ink, alpha=-strength, beta=255)
    if c.maybe(0.1):
        _tint(grey, digit, c)

    warp = np.eye(3)
    if camera or c.maybe(0.3 if by_hand else 0.1):
        grey, warp = _warped(grey, digit, camera, c)
    if camera:
        grey = _lit(grey, digit, papers, c)
    if c.maybe(0.04):  # a blackboard or a dark screen
        grey = cv2.bitwise_not(grey)
    return _captured(grey, digit, camera, by_hand, c), warp


@cache
def _noise() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((1400, 2800), np.float32)


def _normal(shape: tuple[int, ...], c: Chance) -> np.ndarray:
    height, width = min(shape[0], 1300), min(shape[1], 2700)
    y, x = c.randrange(1400 - height), c.randrange(2800 - width)
    patch = _noise()[y : y + height, x : x + width]
    return patch if patch.shape == shape else cv2.resize(patch, shape[::-1])


def _field(
    shape: tuple[int, ...], cell: float, mean: float, spread: float, c: Chance
) -> np.ndarray:
    coarse = _normal((int(shape[0] / cell) + 2, int(shape[1] / cell) + 2), c)
    return cv2.resize(np.clip(coarse * spread + mean, 0, 255).astype(np.uint8), shape[::-1])


def _marks(ink: np.ndarray, digit: float, pitch: float, by_hand: bool, c: Chance) -> np.ndarray:
    """Rules, show-through, specks and stray lines."""
    height, width = ink.shape
    marks = np.zeros_like(ink)
    if c.maybe(0.14):
        other_side = cv2.blur(cv2.flip(ink, c.one(1, -1)), (int(digit / 6) + 1,) * 2)
        marks = cv2.convertScaleAbs(other_side, alpha=c.uniform(0.05, 0.22))
    elif c.maybe(0.03):  # a watermark: the same writing, huge, pale and turned
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), c.uniform(-40, 40), c.uniform(3, 6))
        marks = cv2.convertScaleAbs(
            cv2.warpAffine(ink, turn, (width, height)), alpha=c.uniform(0.1, 0.3)
        )
    paper = (
        c.weighted({"plain": 50, "ruled": 30, "squared": 16, "dotted": 4}) if by_hand else "plain"
    )
    if paper != "plain":
        step = digit * (pitch if paper == "ruled" and c.maybe(0.7) else c.uniform(1, 2.6))
        level, thick = int(c.one(c.uniform(15, 70), c.uniform(30, 150))), c.one(1, 1, 1, 2)
        ys = np.arange(c.uniform(0, step), height, step).astype(int)
        xs = np.arange(c.uniform(0, step), width, step).astype(int)
        for shift in range(thick if digit > 12 else 1):
            if paper == "dotted":
                marks[np.ix_(ys - shift, np.concatenate([xs, xs - 1]))] = level + 40
                continue
            marks[ys - shift] = level
            if paper == "squared":
                marks[:, xs - shift] = level
    for _ in range(c.one(0, 0, 0, 3, 12)):
        centre = c.randrange(width), c.randrange(height)
        cv2.circle(marks, centre, int(digit * c.uniform(0, 0.07)), c.randint(40, 170), -1)
    for _ in range(c.one(0, 0, 0, 0, 1, 2)):  # a margin, a frame or the edge of the sheet
        near = c.one(c.uniform(0, 0.6), c.uniform(0, 3)) * digit
        x, y = int(c.one(near, width - near)), int(c.one(near / 3, height - near / 3))
        ends = c.one(((x, 0), (x + c.randint(-4, 4), height)), ((0, y), (width, y)))
        cv2.line(marks, *ends, c.randint(60, 220), c.randint(1, 2))
    return marks


def _tint(grey: np.ndarray, digit: float, c: Chance) -> None:
    """Highlighter and coloured panels."""
    height, width = grey.shape
    for _ in range(c.randint(1, 3)):
        x, y = c.randrange(width // 2), c.randrange(height)
        tall = digit * c.one(c.uniform(1.3, 2.2), c.uniform(3, 20))
        panel = grey[y : y + int(tall), x : x + int(c.uniform(0.2, 1) * width)]
        panel[:] = cv2.convertScaleAbs(panel, alpha=c.uniform(0.55, 0.92))


def _warped(
    grey: np.ndarray, digit: float, camera: bool, c: Chance
) -> tuple[np.ndarray, np.ndarray]:
    height, width = grey.shape
    angle = math.radians(c.gauss(0, c.one(1, 2, 6))) * min(1, 50 * digit / width)
    cos, sin = math.cos(angle), math.sin(angle)
    shear, lean = c.gauss(0, 0.05) * camera, 0.1 * camera / max(width, height)
    warp = np.array([[cos, shear - sin, 0], [sin, cos, 0], [c.gauss(0, lean), c.gauss(0, lean), 1]])
    warp = warp @ np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    corners = np.array([[[0, 0], [width, 0], [width, height], [0, height]]], np.float32)
    corners = cv2.perspectiveTransform(corners, warp)[0]
    low, high = corners.min(0), corners.max(0)
    warp = np.array([[1, 0, -low[0]], [0, 1, -low[1]], [0, 0, 1]]) @ warp
    beyond = c.randint(20, 200) if camera and c.maybe(0.2) else 255  # the desk under the sheet
    size = int(high[0] - low[0]), int(high[1] - low[1])
    return cv2.warpPerspective(grey, warp, size, borderValue=beyond), warp


def _lit(grey: np.ndarray, digit: float, papers: np.ndarray, c: Chance) -> np.ndarray:
    small = max(4, grey.shape[0] // 4), max(4, grey.shape[1] // 4)
    light = _field(small, digit * c.uniform(2, 8), c.uniform(130, 240), c.uniform(3, 22), c)
    if c.maybe(0.3):  # the shadow of a hand or a phone
        shadow = np.full_like(light, 255)
        corners = [
            (c.randint(-small[1] // 2, small[1]), c.randint(-small[0], 2 * small[0]))
            for _ in range(4)
        ]
        cv2.fillPoly(shadow, [np.array(corners)], c.randint(120, 220))
        light = cv2.multiply(light, cv2.blur(shadow, (c.randint(1, 15),) * 2), scale=1 / 255)
    if c.maybe(0.35):
        paper = cv2.resize(c.choice(papers), small[::-1])
        share = c.uniform(0.03, 0.2)
        light = cv2.addWeighted(light, 1, paper, share, -share * float(paper.mean()))
    grey = cv2.multiply(grey, cv2.resize(light, grey.shape[::-1]), scale=1 / 255)
    if c.maybe(0.1):
        glare = np.zeros_like(light)
        centre, axes = (
            (c.randrange(small[1]), c.randrange(small[0])),
            (c.randint(3, 30), c.randint(3, 20)),
        )
        cv2.ellipse(glare, centre, axes, c.uniform(0, 180), 0, 360, c.randint(20, 70), -1)
        grey = cv2.add(grey, cv2.resize(cv2.blur(glare, (c.randint(1, 9),) * 2), grey.shape[::-1]))
    return grey


def _captured(grey: np.ndarray, digit: float, camera: bool, by_hand: bool, c: Chance) -> np.ndarray:
    size = grey.shape[::-1]
    if c.maybe(0.5 if camera else 0.15):
        grey = cv2.GaussianBlur(
            grey, (5, 5), digit * c.uniform(0.02, 0.055), sigmaY=digit * c.uniform(0.02, 0.055)
        )
    coarse = c.uniform(10.5 if by_hand else 8, 16) / digit
    if coarse < 1 and c.maybe(0.35):
        grey = cv2.resize(grey, None, fx=coarse, fy=coarse, interpolation=cv2.INTER_AREA)
    elif not camera and digit > 14 and c.maybe(0.12):  # a scanner's hard contrast
        middle = (int(grey.min()) + int(grey.max())) / 2 + c.uniform(15, 50) * np.sign(
            grey.mean() - 128
        )
        grey = cv2.addWeighted(grey, 4, grey, 0, 128 - 4 * middle)
    if camera or c.maybe(0.1):
        grey = cv2.addWeighted(
            grey, 1, _normal(grey.shape, c), c.uniform(0.5, 4), 0, dtype=cv2.CV_8U
        )
    if c.maybe(0.35):
        _, file = cv2.imencode(".jpg", grey, (cv2.IMWRITE_JPEG_QUALITY, c.randint(35, 90)))
        grey = cv2.imdecode(file, cv2.IMREAD_GRAYSCALE)
    return cv2.resize(grey, size, interpolation=cv2.INTER_CUBIC)
