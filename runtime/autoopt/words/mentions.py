"""Groups the mentions of variables, and gives each variable a readable name."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from autoopt.words.encoding import fold, stem

# Beyond this score a merge is taken as certain, or as certainly wrong.
_CERTAIN = 7.0

Grouping = list[list[range]]


def spelling(words: Sequence[str], mention: range) -> tuple[str, ...]:
    """What two mentions have in common if they differ only by number, case or hyphens."""
    return tuple(stem(words[i]).lower() for i in mention if words[i] != "-")


def specific(words: Sequence[str], mentions: Sequence[range]) -> list[range]:
    """Without "vans" among "small vans" and "large vans", where it stands for either or both."""
    spellings = {spelling(words, mention) for mention in mentions}

    def is_general(own: tuple[str, ...]) -> bool:
        longer = [other for other in spellings if other[-len(own) :] == own != other]
        return len({other[-len(own) - 1] for other in longer}) > 1

    return [mention for mention in mentions if not is_general(spelling(words, mention))]


def groupings(
    words: Sequence[str], mentions: Sequence[range], same: np.ndarray
) -> list[tuple[Grouping, float]]:
    """The plausible groupings, by average linkage, each with the score that speaks against it."""
    alike: dict[tuple[str, ...], list[range]] = {}
    for mention in mentions:
        alike.setdefault(spelling(words, mention), []).append(mention)
    groups = list(alike.values())
    same = (same + same.T) / 2
    steps, scores = [list(groups)], []
    while len(groups) > 1:
        members = np.zeros((len(groups), len(words)))
        for row, group in zip(members, groups, strict=True):
            for mention in group:
                row[mention] = 1 / len(mention) / len(group)
        affinity = members @ same @ members.T
        affinity[np.tril_indices(len(groups))] = -np.inf
        first, second = divmod(int(affinity.argmax()), len(groups))
        if affinity[first, second] < -_CERTAIN:
            break
        scores.append(float(affinity[first, second]))
        groups[first] = sorted(groups[first] + groups.pop(second), key=lambda run: run.start)
        steps.append(list(groups))
    costs = [
        sum(max(0, -score) for score in scores[:n]) + sum(max(0, score) for score in scores[n:])
        for n in range(len(steps))
    ]
    return [pair for pair in zip(steps, costs, strict=True) if pair[1] < min(costs) + _CERTAIN]


def names(words: Sequence[str], grouping: Grouping) -> list[str]:
    """Distinct identifiers such as `ox_carts`, from each variable's usual mention."""
    chosen: list[str] = []
    for group in grouping:
        uses = Counter(spelling(words, mention) for mention in group)
        usual = max(
            group,
            key=lambda run: (uses[spelling(words, run)], len("".join(words[i] for i in run))),
        )
        parts = [words[i] if len(words[i]) == 1 else fold(words[i]) for i in usual]
        name = "_".join(re.findall("[A-Za-z0-9]+", " ".join(parts).replace("'s", "")))
        if not name[:1].isalpha():
            name = f"x_{name}".rstrip("_")
        while name in chosen:
            name += f"_{len(chosen) + 1}"
        chosen.append(name)
    return chosen
