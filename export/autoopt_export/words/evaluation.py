"""Scores a reader without a solver: its entities, and whether its models are as labelled."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from autoopt.errors import InputError
from autoopt.words.encoding import SENSES, Link, Role
from autoopt.words.linking import Scores
from autoopt.words.quantities import find_quantities
from autoopt.words.reader import Analysis, Reader
from autoopt.words.tags import TAGS, runs_of
from autoopt.words.tokens import split_words
from autoopt_export.words.annotate import annotate
from autoopt_export.words.markup import Column, parse, to_example
from autoopt_export.words.nl4opt import Record, entity_f1

_SURE = 20.0


def ideal_analysis(problem: str, reader: Reader) -> Analysis:
    """What a perfect network would make of a labelled problem."""
    example, text = to_example(problem, reader.vocabulary), " ".join(parse(problem)[1])
    target = example.targets.T
    names = target[Column.NAMES]
    links = np.empty((len(Link), len(names), len(names)), bool)
    for link, source, end in (
        (Link.SAME, names, names),
        (Link.THESE, target[Column.THESE], names),
        (Link.THOSE, target[Column.THOSE], names),
        (Link.ROW, target[Column.IN_ROWS], target[Column.IS_ROW]),
    ):
        links[link] = source[:, None] & end > 0
    roles = np.where(target[Column.ROLE] < 0, Role.WORDING, target[Column.ROLE])
    answers = (
        np.eye(len(TAGS))[target[Column.TAG]],
        np.eye(len(Role))[roles],
        np.eye(len(SENSES))[target[Column.SENSE]],
        links,
        example.verdicts > 0,
    )
    scores = Scores(*(_SURE * (2.0 * answer - 1) for answer in answers))
    words = split_words(text)
    quantities = find_quantities([word.text for word in words])
    return Analysis(text, words, quantities, runs_of(target[Column.TAG, 1:-1].tolist()), scores)


def meaning(analysis: Analysis) -> tuple[object, ...]:
    """A model without its names and wholeness: variables count in the order of first mention."""
    program = analysis.program()
    firsts = [group[0].start for group in program.mentions]
    rank = [sorted(firsts).index(first) for first in firsts]
    rows = [
        (
            row.role,
            row.sense,
            [number.value for number in (row.number, row.divisor) if number],
            sorted(rank[i] for i in row.these),
            sorted(rank[i] for i in row.those),
            sorted(
                (rank[t.variable], t.number.value, t.negative) for t in row.terms if t.number.value
            ),
        )
        for row in (program.objective, *program.rows)
    ]
    return repr(rows[0]), frozenset(map(repr, rows[1:]))


def verdict(problem: str, reader: Reader) -> str:
    """One of "right", "right but flagged", "flagged" and "silent"."""
    ideal = ideal_analysis(problem, reader)
    try:
        analysis = reader.analyse(ideal.text)
        flagged = bool(analysis.program().all_concerns())
    except InputError:
        return "flagged"
    if meaning(analysis) == meaning(ideal):
        return "right but flagged" if flagged else "right"
    return "flagged" if flagged else "silent"


def score_models(problems: Iterable[str], reader: Reader) -> dict[str, int]:
    complete = (p for p in problems if not {"tags", "other"} & set(p.partition(" | ")[0].split()))
    return dict(sorted(Counter(verdict(problem, reader) for problem in complete).items()))


def score_split(records: Sequence[Record], reader: Reader) -> dict[str, object]:
    """Entity F1, and agreement with the published formulations, mistakes in those included."""
    pairs = ((reader.analyse(r.fields["document"]).tagged, r.entities) for r in records)
    return {"f1": entity_f1(pairs), "models": score_models(map(annotate, records), reader)}
