"""From the network's scores to a linear program, noting every choice that was not clear."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from autoopt.words.encoding import SENSES, TERMS, TWO_SIDED, WITH_TERMS, Link, Role, Verdict
from autoopt.words.mentions import Grouping, groupings, specific
from autoopt.words.program import SURE, Concern, Program, Row, Term, chance
from autoopt.words.quantities import Quantity
from autoopt.words.table import Coefficient, fill
from autoopt.words.tags import Tagged
from autoopt.words.tokens import sentence_around

_EVERY = {"both", "each", "either", "every", "all"}
_LIMITS = [role for role in Role if Role.WEIGHTED <= role < Role.COMPARISON]


@dataclass(frozen=True)
class Scores:
    """The network's logits for one text. Index 0 is the start mark, so word i is at i + 1."""

    tags: np.ndarray
    roles: np.ndarray
    senses: np.ndarray
    links: np.ndarray
    verdicts: np.ndarray


def _softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))


def link(
    words: Sequence[str], quantities: Sequence[Quantity], entities: Sequence[Tagged], scores: Scores
) -> Program | None:
    """The likeliest program, or None if the text names no variable that a number is about.

    Mentions are grouped in every plausible way, since a wrong grouping shows in what follows:
    a variable without a price, or two prices for one variable.
    """
    mentions = [run for label, run in entities if label == "VAR"]
    goals = [run for label, run in entities if label == "OBJ_DIR"]
    if not mentions:
        return None
    # The 3 of "3-seat sofa" is part of a name, if the name comes up again.
    named = [n for n in quantities if any(n.words.start in run for run in mentions)]
    repeats = Counter(n.value for n in named)
    quantities = [n for n in quantities if n not in named or repeats[n.value] == 1]
    mentions = specific(words, mentions)
    readings = []
    for grouping, against in groupings(words, mentions, scores.links[Link.SAME, 1:-1, 1:-1]):
        program = _Linker(words, quantities, grouping, scores).program(goals)
        # Words that were taken for a variable and that no number is about, such as "vehicles".
        idle = set(range(len(grouping))) - _anchored(program)
        if idle and len(idle) < len(grouping):
            kept = [group for i, group in enumerate(grouping) if i not in idle]
            program = _Linker(words, quantities, kept, scores).program(goals)
            program.concerns += [
                Concern("“{}” may be a variable, but no number is about it.", grouping[i][0], 0.5)
                for i in sorted(idle)
            ]
        if len(idle) < len(grouping):
            trouble = sum(-math.log(max(c.chance, 0.02)) for c in program.all_concerns())
            readings.append((against + trouble, program))
    if not readings:
        return None
    (cost, program), *others = sorted(readings, key=lambda reading: reading[0])
    if others and (odds := chance(others[0][0] - cost)) < SURE:
        moved = [group for group in program.mentions if group not in others[0][1].mentions]
        message = "It is not clear which mentions name the same variable as “{}”."
        program.concerns += [Concern(message, group[0], odds) for group in moved[:1]]
    return program


def _anchored(program: Program) -> set[int]:
    """The variables that something singles out, as a sum of all of them does not."""
    rows = (program.objective, *program.rows)
    count = len(program.mentions)
    return set().union(*(row.variables() for row in rows if len(row.these) < count or count == 1))


class _Linker:
    def __init__(
        self,
        words: Sequence[str],
        quantities: Sequence[Quantity],
        grouping: Grouping,
        scores: Scores,
    ) -> None:
        self.words = words
        self.quantities, self.grouping, self.scores = quantities, grouping, scores
        self.roles = _softmax(scores.roles[1:-1])
        self.concerns: list[Concern] = []
        # A link to any one mention is a link to the variable: [channel, word + 1, variable].
        self.to_variable = np.stack(
            [
                np.logaddexp.reduce(scores.links[:, :, [i + 1 for run in group for i in run]], 2)
                for group in grouping
            ],
            axis=2,
        )

    def program(self, goals: Sequence[range]) -> Program:
        objective = self._objective(goals)
        rows, coefficients, divisors = self._comparisons(), [], []
        for number in self.quantities:
            role = self._role(number)
            if role in TERMS:
                coefficients.append((number, role))
            elif role == Role.DIVISOR:
                divisors.append(number)
            elif role == Role.UNUSED:
                self._unused(number)
            elif role != Role.WORDING:
                rows.append(self._row(role, number.words, number))
        self._place(coefficients, objective, [row for row in rows if row.role in WITH_TERMS])
        for number in divisors:
            self._divide(number, [row for row in rows if row.role == Role.MULTIPLE])
        self._finish_objective(objective)
        rows = [part for row in rows for part in self._finish(row)]
        rows.sort(key=lambda row: row.words.start)
        whole = bool(self.scores.verdicts[Verdict.WHOLE] > 0)
        return Program(self.grouping, objective, rows, whole, self.concerns)

    def _unused(self, number: Quantity) -> None:
        self.concerns.append(Concern("The model does not use “{}”.", number.words, 0.1))

    def _role(self, number: Quantity) -> Role:
        chances = self.roles[number.words.start]
        role = Role(1 + int(chances[1 : Role.COMPARISON].argmax()))
        if chances[role] < SURE and role != Role.UNUSED:
            message = "It is not clear what “{}” stands for."
            self.concerns.append(Concern(message, number.words, float(chances[role])))
        return role

    def _objective(self, goals: Sequence[range]) -> Row:
        score = float(self.scores.verdicts[Verdict.MAXIMIZE])
        words = goals[-1] if goals else self.grouping[0][0]
        row = Row(Role.WEIGHTED, words, ">" if score > 0 else "<")
        if not goals:
            message = "The text does not say what to maximize or minimize."
            row.concerns.append(Concern(message, words, about_sense=True))
        elif chance(abs(score)) < SURE:
            message = "It is not clear whether “{}” asks for a maximum or a minimum."
            row.concerns.append(Concern(message, words, chance(abs(score)), about_sense=True))
        return row

    def _comparisons(self) -> list[Row]:
        """Constraints without a number. A run of words may carry one, and the surest speaks."""
        chances = self.roles[:, Role.COMPARISON].copy()
        for number in self.quantities:
            chances[number.words] = 0
        rows = []
        for likely, places in groupby(range(len(chances)), lambda i: chances[i] > 1 - SURE):
            run = list(places)
            peak = max(run, key=lambda i: chances[i])
            words, sureness = range(run[0], run[-1] + 1), float(chances[peak])
            if likely and sureness > 0.5:
                rows.append(replace(self._row(Role.COMPARISON, range(peak, peak + 1)), words=words))
            if likely and sureness < SURE:
                message = "It is not clear whether “{}” compares two variables."
                self.concerns.append(Concern(message, words, max(sureness, 1 - sureness)))
        return rows

    def _row(self, role: Role, words: range, number: Quantity | None = None) -> Row:
        place = words.start + 1
        senses = _softmax(self.scores.senses[place])
        row = Row(role, words, SENSES[senses.argmax()], number)
        if senses.max() < SURE:
            message = "It is not clear whether “{}” sets an upper or a lower limit."
            row.concerns.append(Concern(message, words, float(senses.max()), about_sense=True))
        these, those = self.to_variable[[Link.THESE, Link.THOSE], place]
        if role in TWO_SIDED and len(these) > 1:
            pairs = these[:, None] + those - np.diag(np.full(len(these), np.inf))
            left, right = divmod(int(pairs.argmax()), len(these))
            row.these = self._choose(row, these, left, [right])
            row.those = self._choose(row, those, right, row.these)
        elif role not in WITH_TERMS:
            row.these = self._choose(row, these, int(these.argmax()))
        return row

    def _choose(
        self, row: Row, logits: np.ndarray, best: int, barred: Sequence[int] = ()
    ) -> list[int]:
        chosen = [i for i, x in enumerate(logits) if i == best or (x > 0 and i not in barred)]
        weakest = min(chance(x if i in chosen else -x) for i, x in enumerate(logits))
        if weakest < SURE:
            message = "It is not clear which variables “{}” applies to."
            row.concerns.append(Concern(message, row.words, weakest))
        return chosen

    def _place(
        self, coefficients: list[tuple[Quantity, Role]], objective: Row, limits: list[Row]
    ) -> None:
        anchors = [0, *(row.words.start + 1 for row in limits)]
        to_row, to_variable = self.scores.links[Link.ROW][:, anchors], self.to_variable[Link.THESE]
        linked = [
            Coefficient(n, role, to_row[n.words.start + 1], to_variable[n.words.start + 1])
            for n, role in coefficients
        ]
        for number in fill([objective, *limits], linked):
            self._unused(number)

    def _divide(self, number: Quantity, rows: list[Row]) -> None:
        links = self.scores.links[Link.ROW, number.words.start + 1]
        free = [row for row in rows if row.divisor is None]
        best = max(free, key=lambda row: links[row.words.start + 1], default=None)
        if best and links[best.words.start + 1] > 0:
            best.divisor = number
        else:
            self._unused(number)

    def _finish_objective(self, row: Row) -> None:
        counts = float(self.scores.verdicts[Verdict.COUNTS])
        agreement = chance(-counts if row.terms else counts)
        if agreement < SURE:
            message = "It is not clear which quantity “{}” refers to."
            row.concerns.append(Concern(message, row.words, agreement))
        if row.terms:
            message = "“{}” has no coefficient in the objective."
            missing = set(range(len(self.grouping))) - row.variables()
            row.concerns += [Concern(message, self.grouping[i][0]) for i in sorted(missing)]
        else:
            these = self.to_variable[Link.THESE, 0]
            row.role, row.these = Role.TOTAL, self._choose(row, these, int(these.argmax()))

    def _is_for_all(self, term: Term) -> bool:
        """Whether a rate's sentence names no variable, and speaks of "both" or "each"."""
        sentence = sentence_around(self.words, term.number.words.start)
        named = any(run.start in sentence for group in self.grouping for run in group)
        return not named and any(self.words[i].lower() in _EVERY for i in sentence)

    def _finish(self, row: Row) -> list[Row]:
        """The constraints that a limit stands for."""
        if row.role in WITH_TERMS and not row.terms:
            assert row.number
            plain = [role for role in _LIMITS if role not in WITH_TERMS]
            role = max(plain, key=lambda role: self.roles[row.words.start, role])
            row = self._row(role, row.words, row.number)
            row.concerns.append(Concern("No rates were found for the limit “{}”.", row.words))
        if row.role == Role.WEIGHTED and len(row.terms) == 1 and self._is_for_all(row.terms[0]):
            row.terms = [replace(row.terms[0], variable=i) for i in range(len(self.grouping))]
            message = "“{}” was taken to hold for every variable."
            row.concerns.append(Concern(message, row.terms[0].number.words, 0.8))
        if row.role in TWO_SIDED and not row.those:
            self.concerns.append(
                Concern("“{}” compares with a variable that is missing.", row.words)
            )
            return []
        if row.role == Role.EACH:
            return [replace(row, role=Role.TOTAL, these=[variable]) for variable in row.these]
        if row.role == Role.SHARED:
            return _by_resource(row)
        if row.role == Role.SHARE and row.number and row.number.value > 1:
            row.concerns.append(
                Concern("“{}” was read as a share, but is more than all.", row.words)
            )
        return [row]


def _by_resource(row: Row) -> list[Row]:
    """Splits "each machine can run 8 hours": the rates are taken to come in the same order."""
    seen: Counter[int] = Counter()
    parts: dict[int, list[Term]] = {}
    for term in row.terms:
        parts.setdefault(seen[term.variable], []).append(term)
        seen[term.variable] += 1
    if len(set(seen.values())) > 1:
        row.concerns.append(Concern("It is not clear which rates share the limit “{}”.", row.words))
    return [replace(row, role=Role.WEIGHTED, terms=terms) for terms in parts.values()]
