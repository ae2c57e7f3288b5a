import itertools
from collections import Counter

import numpy as np
import pytest

from autoopt.reading.ctc import BLANK, Lattice


def spelled_by_every_path(frames):
    totals = Counter()
    for path in itertools.product(range(frames.shape[1]), repeat=len(frames)):
        tokens = tuple(token for token, _ in itertools.groupby(path) if token != BLANK)
        totals[tokens] += np.exp(frames[np.arange(len(frames)), path].sum())
    return totals


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_sums_over_all_paths(seed):
    frames = np.log(np.random.default_rng(seed).dirichlet([0.5] * 3, 6))
    lattice, totals = Lattice(frames), spelled_by_every_path(frames)
    for tokens, total in totals.items():
        assert np.exp(lattice.score(tokens)) == pytest.approx(total)
        following = np.exp(lattice.continuations(lattice.states(tokens)[-1], (BLANK, *tokens)[-1]))
        assert following[BLANK] == pytest.approx(total)
        for token in 1, 2:
            prefix = (*tokens, token)
            starting = sum(p for other, p in totals.items() if other[: len(prefix)] == prefix)
            assert following[token] == pytest.approx(starting, abs=1e-12)


def test_tokens_are_placed_where_they_are_seen():
    frames = np.log(np.eye(3)[[0, 1, 0, 0, 1, 0, 0, 0, 2, 0]] * 0.97 + 0.01)
    lattice = Lattice(frames)
    assert lattice.greedy() == (1, 1, 2)
    assert lattice.places((1, 1, 2)) == pytest.approx([0.15, 0.45, 0.85])
