"""Reads one line, a second time at another scale if the first look leaves room for doubt."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from autoopt.inference import Models
from autoopt.reading import pixels, vocabulary
from autoopt.reading.decoding import Ids, View
from autoopt.reading.pixels import Line

Tokens = tuple[str, ...]

LONGEST_LINE = 240  # digit heights
_SETTLED = -0.05
_LEGIBLE = -0.25  # log-probability for each token


def _ids(tokens: Sequence[str]) -> Ids:
    return tuple(vocabulary.INDEX[token] for token in tokens)


class Recognition:
    """`scores` holds each reading that was tried, with its log-probability given the ink."""

    def __init__(self, grey: np.ndarray, line: Line, models: Models) -> None:
        self.line, self._grey = line, grey
        self._networks = models.network("reader/encoder"), models.network("reader/decoder")
        self._views = [View(pixels.cut(grey, line), *self._networks)]
        self._tall = line.above + line.below > 2.4 * line.digit
        self._found = [self._views[0].readings(self._tall)]
        self.scores: dict[Tokens, float] = {}
        self._combine()

    @property
    def best(self) -> Tokens:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def is_legible(self) -> bool:
        return self.scores[self.best] > _LEGIBLE * len(self.best)

    def look_again(self) -> None:
        if len(self._views) == 1 and self.scores[self.best] < _SETTLED:
            line = replace(self.line, digit=self.line.digit / 1.15)
            self._views.append(View(pixels.cut(self._grey, line, (1.7, 1.7)), *self._networks))
            self._found.append(self._views[1].readings(self._tall))
            self._combine()

    def consider(self, readings: Iterable[Tokens]) -> None:
        """Score readings that something other than the ink suggests."""
        self._combine(map(_ids, readings))

    def _combine(self, suggested: Iterable[Ids] = ()) -> None:
        readings = sorted(set(suggested).union(*self._found))
        for view, found in zip(self._views, self._found, strict=True):
            if missing := [ids for ids in readings if ids not in found]:
                found.update(zip(missing, view.scores(missing), strict=True))
        for ids in readings:
            score = sum(found[ids] for found in self._found) / len(self._found)
            self.scores[tuple(vocabulary.TOKENS[i] for i in ids)] = score

    def places(self, tokens: Tokens) -> np.ndarray:
        """The x of each token in the picture."""
        view = self._views[0]
        xs = view.strip.centres[:, 0]
        return np.interp(view.lattice.places(_ids(tokens)), np.linspace(0, 1, len(xs)), xs)
