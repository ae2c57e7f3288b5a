"""Ink in or next to a formulation that belongs to no line: perhaps a sign that was missed."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from autoopt.reading.pixels import FULL_INK
from autoopt.reading.row import Row
from autoopt.transcript import Box

_REACH = 2.0  # digit heights beyond the rows


def unexplained(rows: Sequence[Row]) -> Iterator[tuple[Row, Box]]:
    """Each such mark, with the nearest of the rows, which must be on one sheet."""
    sheet = rows[0].sheet
    scale, digit = sheet.survey.scale, sheet.digit * sheet.survey.scale
    outlines = np.vstack([row.line.outline(row.line.left, row.line.right) for row in rows]) * scale
    x0, y0 = np.maximum(outlines.min(0) - 2 * _REACH * digit, 0).astype(int)
    x1, y1 = (outlines.max(0) + 2 * _REACH * digit).astype(int)
    ink = (sheet.survey.ink[y0:y1, x0:x1] > FULL_INK // 2).view(np.uint8)

    explained = np.zeros_like(ink)
    for found in sheet.lines:
        line = found.line
        # The recognizer sees a little beyond each end of a line.
        polygon = line.outline(line.left - 0.6 * line.digit, line.right + 0.6 * line.digit, 0.3)
        cv2.fillPoly(explained, [np.rint(polygon * scale - (x0, y0)).astype(np.int32)], 1)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    covered = np.bincount(labels[explained > 0], minlength=count)

    marks: dict[Row, list[tuple[float, float]]] = {}
    for (left, top, width, height, area), hidden in zip(stats[1:], covered[1:], strict=True):
        # Rules, braces and frames are larger than any symbol, and specks are smaller.
        if hidden or not 0.45 * digit < max(width, height) < 2.2 * digit or area < 0.6 * digit:
            continue
        corners = (
            np.array([(left, top), (left + width, top + height)]) + np.array((x0, y0))
        ) / scale
        x, y = sheet.level(*corners.mean(0))
        row = min(rows, key=lambda row: abs(row.middle - y))
        level = abs(row.middle - y) < 0.6 and row.left - _REACH < x < row.right + _REACH
        between = rows[0].middle < y < rows[-1].middle and row.left < x < row.right
        if level or (between and height > 0.6 * digit and width > 0.35 * digit):
            marks.setdefault(row, []).extend(corners)
    for row, corners in marks.items():
        yield row, sheet.box(np.array(corners))
