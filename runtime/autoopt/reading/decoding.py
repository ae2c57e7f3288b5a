"""One look at a line: the readings on which the CTC head and the decoder agree best."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from autoopt.inference.network import Network
from autoopt.reading import nesting, vocabulary
from autoopt.reading.ctc import BLANK, Lattice
from autoopt.reading.pixels import Strip

Ids = tuple[int, ...]

CTC_WEIGHT = 0.4
BEAM = 5
REACH = 7.0  # readings further than this below the best, in log-probability, are dropped
LONGEST = 250  # tokens
_SURE = -0.02
_FLOOR = -60.0

_BEGINS = frozenset(vocabulary.INDEX[token] for token in vocabulary.BEGINS)


class _Hypothesis(NamedTuple):
    ids: Ids
    spelled: float  # the decoder's log-probability
    state: np.ndarray
    awaited: nesting.Awaited = ()
    parent: int = 0


class View:
    """A strip as the encoder sees it."""

    def __init__(self, strip: Strip, encoder: Network, decoder: Network) -> None:
        [frames], self._memory = encoder.run(ink=strip.ink[None])
        self.strip, self.lattice, self._decoder = strip, Lattice(frames), decoder

    def _predict(self, tokens: np.ndarray, past: np.ndarray | None = None) -> list[np.ndarray]:
        if past is None:
            parts, _, heads, _, size = self._memory.shape
            past = np.zeros((parts, len(tokens), heads, 0, size), np.float32)
        return self._decoder.run(tokens=tokens, memory=self._memory, past=past)

    def scores(self, readings: Sequence[Ids]) -> list[float]:
        """The joint log-probability of each reading."""
        tokens = np.zeros((len(readings), max(map(len, readings)) + 2), np.int64)
        for row, ids in zip(tokens, readings, strict=True):
            row[1 : len(ids) + 1] = ids
        predicted = self._predict(tokens[:, :-1].copy())[0]
        chosen = np.take_along_axis(predicted, tokens[:, 1:, None], 2)[..., 0]
        return [
            self._joint(ids, float(logs[: len(ids) + 1].sum()))
            for ids, logs in zip(readings, chosen, strict=True)
        ]

    def _joint(self, ids: Ids, spelled: float) -> float:
        if _BEGINS.intersection(ids):  # CTC reads from left to right, and a matrix does not
            return spelled
        return CTC_WEIGHT * max(self.lattice.score(ids), _FLOOR) + (1 - CTC_WEIGHT) * spelled

    def readings(self, tall: bool) -> dict[Ids, float]:
        """The likeliest readings, with their joint log-probabilities."""
        greedy = self.lattice.greedy()[:LONGEST]
        [predicted], past = self._predict(np.array([(BLANK, *greedy)], np.int64))
        spelled = predicted[np.arange(len(greedy) + 1), (*greedy, BLANK)].cumsum()
        if (score := self._joint(greedy, float(spelled[-1]))) > _SURE:
            return {greedy: score}
        if tall and score < -3:
            alone = self._search(_Hypothesis((), 0, self.lattice.start), past[..., :0, :], 0)
            if alone and _BEGINS.intersection(max(alone, key=alone.__getitem__)):
                return alone

        # The search need not repeat the part on which both heads are sure.
        states, sure = self.lattice.states(greedy), 0
        while sure < len(greedy) and spelled[sure] > _SURE / 2:
            last = greedy[sure - 1] if sure else BLANK
            if self.lattice.continuations(states[sure], last)[greedy[sure]] < _SURE:
                break
            sure += 1
        awaited = functools.reduce(nesting.after, greedy[:sure], nesting.Awaited())
        so_far = float(spelled[sure - 1]) if sure else 0
        start = _Hypothesis(greedy[:sure], so_far, states[sure], awaited)
        return self._search(start, past[..., :sure, :], CTC_WEIGHT) or {greedy: score}

    def _search(self, start: _Hypothesis, past: np.ndarray, weight: float) -> dict[Ids, float]:
        """A beam search in which groups close before the row ends."""
        beam, finished = [start], dict[Ids, float]()
        for _ in range(len(start.ids), min(LONGEST, len(self.lattice)) + 1):
            lasts = [h.ids[-1] if h.ids else BLANK for h in beam]
            predicted, past = self._predict(
                np.array(lasts)[:, None], past[:, [h.parent for h in beam]]
            )
            spelled = predicted[:, 0] + np.array([[h.spelled] for h in beam])
            joint = (1 - weight) * spelled
            for row, hypothesis, last in zip(joint, beam, lasts, strict=True):
                if weight:
                    row += weight * self.lattice.continuations(hypothesis.state, last)
                row[nesting.forbidden(hypothesis.awaited)] = -np.inf

            flat = joint.ravel()
            best = np.argpartition(flat, -BEAM)[-BEAM:]
            least = max([flat.max(), *finished.values()]) - REACH
            following = []
            for place in best[flat[best] > least].tolist():
                i, token = divmod(place, joint.shape[1])
                if token == BLANK:
                    finished[beam[i].ids] = float(flat[place])
                else:
                    state = self.lattice.extended(beam[i].state, lasts[i], token)
                    ids, awaited = (*beam[i].ids, token), nesting.after(beam[i].awaited, token)
                    following.append(_Hypothesis(ids, float(spelled[i, token]), state, awaited, i))
            if not (beam := following):
                break
        return finished
