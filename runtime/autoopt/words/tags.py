"""The NL4Opt entity labels as BIO tags, and Viterbi decoding of tag scores."""

from collections.abc import Iterable, Sequence

import numpy as np

LABELS = ("VAR", "PARAM", "LIMIT", "CONST_DIR", "OBJ_DIR", "OBJ_NAME")
TAGS = ("O", *(f"{part}-{label}" for label in LABELS for part in "BI"))

Tagged = tuple[str, range]  # a label and the words that carry it

_NEVER = -1e4
# Added to the score of each step from one tag to the next: I-X only continues an X.
TRANSITIONS = np.array(
    [[_NEVER * (to[0] == "I" and to[2:] != at[2:]) for to in TAGS] for at in TAGS], np.float32
)


def viterbi(scores: np.ndarray, transitions: np.ndarray = TRANSITIONS) -> list[int]:
    """The best sequence of tags for `scores[word, tag]`. A text starts as if after an O."""
    best = transitions[0] + scores[0]
    origins = []
    for row in scores[1:]:
        steps = best[:, None] + transitions
        origins.append(steps.argmax(0))
        best = steps.max(0) + row
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]


def runs_of(tags: Sequence[int]) -> list[Tagged]:
    """The entities that a sequence of tags spells."""
    found: list[Tagged] = []
    for place, tag in enumerate(tags):
        part, label = TAGS[tag][0], TAGS[tag][2:]
        if part == "I" and found and found[-1][0] == label and found[-1][1].stop == place:
            found[-1] = (label, range(found[-1][1].start, place + 1))
        elif part != "O":
            found.append((label, range(place, place + 1)))
    return found


def tags_of(runs: Iterable[Tagged], length: int) -> list[int]:
    """The tags of `length` words with these entities."""
    tags = [0] * length
    for label, run in runs:
        begin = TAGS.index(f"B-{label}")
        tags[run.start : run.stop] = [begin] + [begin + 1] * (len(run) - 1)
    return tags
