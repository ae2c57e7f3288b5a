"""Puts an NL4Opt problem into the format of `markup`.

The published declarations give numbers as strings, not as places, so each has to be matched to
one of the text's numbers with that value. A problem that cannot be matched keeps only its tags.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from autoopt.words.encoding import stem
from autoopt.words.mentions import spelling
from autoopt.words.quantities import CURRENCIES, find_quantities
from autoopt.words.tokens import split_texts
from autoopt_export.words.markup import PLAIN
from autoopt_export.words.nl4opt import Record

_LETTERS = {label: letter for letter, label in PLAIN.items()}
_FAR = 1e3
_REUSE = 8.0
# NL4Opt does not say which variables are whole. These words mark the ones that are not.
_DIVISIBLE = re.compile(
    r"how much|invest in|(how many|per|each|an?) (acre|hectare|kg|kilogram|gram|cup|serving|hour|"
    r"lit(er|re)|ton|pound|gallon|day|glass|unit)s? (of|at|in|should|a week)",
    re.IGNORECASE,
)

Need = tuple[str, Callable[[range], float]]  # a number as written, and what each place costs


class _Unmatched(Exception):
    pass


def annotate(record: Record) -> str:
    """The problem with all its labels if possible, and otherwise with its entities."""
    codes = {run: _LETTERS[label] for label, run in record.entities}
    head = "tags"
    if not record.fields.get("suspect"):
        try:
            head, found = _Matcher(record).labels()
            codes |= found
        except _Unmatched:
            pass
    words = [word.replace("[", "(").replace("]", ")") for word in record.words]
    for run, code in codes.items():
        words[run[0]] = f"[{code} {words[run[0]]}"
        words[run[-1]] += "]"
    return f"{head} | {' '.join(words)}"


def _value(words: Sequence[str]) -> object:
    numbers = find_quantities(["a", *words])
    return numbers[0].value * (100 if numbers[0].percent else 1) if numbers else None


class _Matcher:
    def __init__(self, record: Record) -> None:
        self.record, self.words = record, record.words
        self.sentence = list(accumulate(word in ".?" for word in self.words))
        self.columns = {}
        for name, column in record.fields["order_mapping"].items():
            self.columns[self._key(name)] = column
        self.mentions = {
            run: self.columns.get(spelling(self.words, run)) for run in self._runs("VAR")
        }

    def _runs(self, *labels: str) -> list[range]:
        return [run for label, run in self.record.entities if label in labels]

    def _key(self, name: str) -> tuple[str, ...]:
        words = split_texts(name)
        return spelling(words, range(len(words)))

    def _column(self, name: str) -> int:
        if (column := self.columns.get(self._key(name))) is None:
            raise _Unmatched
        return column

    def _distance(self, run: range, others: Sequence[range]) -> float:
        return min(
            (
                0.05 * abs(run.start - other.start)
                + 3 * (self.sentence[run.start] != self.sentence[other.start])
                for other in others
            ),
            default=5,
        )

    def _to_variable(self, run: range, name: str) -> float:
        column = self._column(name)
        return self._distance(run, [m for m, c in self.mentions.items() if c == column])

    def _context(self, run: range, before: int) -> set[str]:
        after = []
        for word in self.words[run.stop : run.stop + 5]:
            if word in (",", ".", "and") or word[0].isdigit():
                break
            after.append(word)
        start = self.words[max(0, run.start - before) : run.start]
        return {stem(word) for word in start + after if len(word) > 2 or word in CURRENCIES}

    def _assign(self, needs: Sequence[Need], runs: Sequence[range]) -> list[range]:
        """A place for each need. Places are shared only at a price, and order breaks ties."""
        from scipy.optimize import linear_sum_assignment

        costs = np.full((len(needs), len(runs)), _FAR)
        for i, (text, cost) in enumerate(needs):
            wanted = _value(split_texts(text))
            for j, run in enumerate(runs):
                if wanted is not None and _value(self.words[run.start : run.stop]) == wanted:
                    costs[i, j] = cost(run) - 0.005 * i * j
        copies = np.hstack([costs + _REUSE * copy for copy in range(4)])
        rows, places = linear_sum_assignment(copies)
        if len(rows) < len(needs) or (copies[rows, places] >= _FAR).any():
            raise _Unmatched
        return [runs[place % len(runs)] for place in places]

    def _limit_need(self, row: dict[str, Any]) -> Need:
        said = split_texts(row["direction"])
        directions = [
            run for run in self._runs("CONST_DIR") if self.words[run.start : run.stop] == said
        ]
        name = row.get("var") or row.get("x_var")
        return (
            row.get("limit") or row["param"],
            lambda run: (
                self._distance(run, directions) + (self._to_variable(run, name) if name else 0)
            ),
        )

    def _term_need(self, name: str, text: str, limit: range | None) -> Need:
        def cost(run: range) -> float:
            if limit is None:
                fit = -min(1.5, 3 * self._distance(run, self._runs("OBJ_NAME")))
            else:
                fit = len(self._context(run, 1) & self._context(limit, 6))
            return self._to_variable(run, name) - fit

        return text, cost

    def labels(self) -> tuple[str, dict[range, str]]:
        fields = self.record.fields
        if None in self.mentions.values():
            raise _Unmatched
        codes = {run: f"v{column}" for run, column in self.mentions.items()}
        everyone = "".join(map(str, sorted(set(self.columns.values()))))
        numbered = [row for row in fields["const_declarations"] if row["type"] != "xy"]
        numbers = self._runs("PARAM", "LIMIT")
        limits = self._assign(
            [self._limit_need(row) for row in numbered], self._runs("LIMIT", "PARAM")
        )
        at_limit = defaultdict(list)
        for row, limit in zip(numbered, limits, strict=True):
            at_limit[limit].append(row)

        objective = fields["obj_declaration"]
        terms: list[tuple[str, str, str, range | None]] = [
            (name, text, "o", None) for name, text in objective.get("terms", {}).items()
        ]
        for letter, (limit, rows) in zip("abcdefghijklm", at_limit.items(), strict=False):
            codes[limit] = self._limit_code(rows, letter, everyone)
            terms += [
                (n, t, letter, limit) for row in rows for n, t in row.get("terms", {}).items()
            ]
        needs = [self._term_need(name, text, limit) for name, text, _, limit in terms]
        uses = defaultdict(list)
        free = [run for run in numbers if run not in codes]
        for (name, _, letter, _), run in zip(terms, self._assign(needs, free), strict=True):
            uses[run].append((str(self._column(name)), letter))
        for run, pairs in uses.items():
            variables, letters = ("".join(sorted(set(side))) for side in zip(*pairs, strict=True))
            loss = "loss" in self.words[run.stop : run.stop + 1]
            codes[run] = f"{'n' if loss else 'p'}{variables}{letters}"

        for row in fields["const_declarations"]:
            if row["type"] == "xy":
                codes[self._comparison(row, codes)] = self._limit_code([row], "", everyone)
        head = ["min" if objective["direction"].lower().startswith(("min", "low")) else "max"]
        head += [f"count{everyone}"] * (objective["type"] == "objvar")
        head += ["whole"] * (not _DIVISIBLE.search(fields["document"]))
        return " ".join(head), codes

    def _comparison(self, row: dict[str, Any], codes: dict[range, str]) -> range:
        said = split_texts(row["direction"])
        runs = [
            r
            for r in self._runs("CONST_DIR")
            if self.words[r.start : r.stop] == said and r not in codes
        ]
        if not runs:
            raise _Unmatched
        return min(
            runs,
            key=lambda r: self._to_variable(r, row["x_var"]) + self._to_variable(r, row["y_var"]),
        )

    def _limit_code(self, rows: list[dict[str, Any]], letter: str, everyone: str) -> str:
        row, kinds = rows[0], {(row["type"], row["operator"]) for row in rows}
        sense = "<" if row["operator"] == "LESS_OR_EQUAL" else ">"
        bound = row["type"].endswith("bound")
        if len(kinds) > 1 or (len(rows) > 1 and not bound and row["type"] != "linear"):
            raise _Unmatched
        if row["type"] == "linear":
            return f"{'k' if len(rows) > 1 else 'w'}{letter}{sense}"
        if row["type"] == "sum":
            return f"t{everyone}{sense}"
        if row["type"] in ("xy", "xby"):
            x, y = self._column(row["x_var"]), self._column(row["y_var"])
            return f"{'c' if row['type'] == 'xy' else 'm'}{x}/{y}{sense}"
        these = "".join(str(self._column(row["var"])) for row in rows)
        return f"{'h' if not bound else 'e' if len(rows) > 1 else 't'}{these}{sense}"
