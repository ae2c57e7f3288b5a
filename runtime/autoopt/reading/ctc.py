"""Probabilities of token sequences under the CTC head, one token at a time."""

from collections.abc import Sequence

import numpy as np

BLANK = 0


class Lattice:
    """The head's output for one strip.

    A state stands for a prefix. It holds, for each number of frames from 0 up, the log-probability
    that they spell the prefix and end in its last token (row 0), or in a blank (row 1).
    """

    def __init__(self, frames: np.ndarray) -> None:
        self._logs = frames.T.astype(np.float64)
        self._probabilities = np.exp(self._logs).T
        self._totals = np.pad(self._logs.cumsum(1), ((0, 0), (1, 0)))
        self.start = np.stack([np.full(len(frames) + 1, -np.inf), self._totals[BLANK]])

    def __len__(self) -> int:
        return self._logs.shape[1]

    def greedy(self) -> tuple[int, ...]:
        best = self._logs.argmax(0)
        return tuple(best[(best != BLANK) & (np.diff(best, prepend=BLANK) != 0)].tolist())

    def extended(self, state: np.ndarray, last: int, token: int) -> np.ndarray:
        following = np.full_like(state, -np.inf)
        following[0, 1:] = self._held(_ready(state, last == token), token)
        following[1, 1:] = self._held(following[0, :-1], BLANK)
        return following

    def _held(self, entering: np.ndarray, token: int) -> np.ndarray:
        """Sums over the frame at which a run of `token` began."""
        totals = self._totals[token]
        return totals[1:] + np.logaddexp.accumulate(entering - totals[:-1])

    def continuations(self, state: np.ndarray, last: int) -> np.ndarray:
        """The log-probability that the row goes on with each token, or (at `BLANK`) ends."""
        ready = _ready(state, repeats=False)
        peak = max(ready.max(), -1e9)
        scores = np.exp(ready - peak) @ self._probabilities
        scores[last] = np.exp(state[1, :-1] - peak) @ self._probabilities[:, last]
        scores = np.log(scores + 1e-300) + peak
        scores[BLANK] = np.logaddexp(*state[:, -1])
        return scores

    def states(self, tokens: Sequence[int]) -> list[np.ndarray]:
        """The state after each prefix, from the empty one on."""
        states = [self.start]
        for last, token in zip((BLANK, *tokens), tokens, strict=False):
            states.append(self.extended(states[-1], last, token))
        return states

    def score(self, tokens: Sequence[int]) -> float:
        return float(np.logaddexp(*self.states(tokens)[-1][:, -1]))

    def places(self, tokens: Sequence[int]) -> np.ndarray:
        """Where each token is, as a share of the strip's width."""
        return (np.array([state[0].argmax() for state in self.states(tokens)[1:]]) - 0.5) / len(
            self
        )


def _ready(state: np.ndarray, repeats: bool) -> np.ndarray:
    """A token that repeats the last needs a blank before it."""
    return state[1, :-1] if repeats else np.logaddexp(state[0, :-1], state[1, :-1])
