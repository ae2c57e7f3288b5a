"""A text as parsed rows, each of which is mathematics or a remark."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.limits import MAX_GOALS, MAX_NESTING
from autoopt.notation.syntax.clauses import Clauses
from autoopt.notation.syntax.keywords import with_keywords
from autoopt.notation.syntax.labels import without_labels
from autoopt.notation.syntax.layout import Row, rows_of
from autoopt.notation.syntax.lexer import Lexer
from autoopt.notation.syntax.numbers import with_numbers
from autoopt.notation.syntax.quantifiers import STATEMENTS, attached
from autoopt.notation.syntax.tokens import Notes, Token, closing, extent, has
from autoopt.notation.syntax.vocabulary import (
    CLOSERS,
    DESCRIBING,
    OPENERS,
    VARIABLE_LETTERS,
    fold,
)
from autoopt.notation.syntax.words import with_names
from autoopt.notation.tree import Node
from autoopt.transcript import Span


@dataclass
class Line:
    row: Row
    clauses: list[Node]

    @property
    def is_remark(self) -> bool:
        return all(isinstance(clause, t.Mark) for clause in self.clauses)


class Text:
    """The rows of a text, and the means to parse each."""

    def __init__(self, notes: Notes, known: Collection[str] = ()) -> None:
        lexer = Lexer(notes.text)
        tokens = with_numbers(with_names(with_keywords(lexer.run()), known, notes), notes)
        self.notes, self.macros = notes, lexer.scanner.definitions
        self.indices = _index_letters(tokens)
        self.rows = rows_of(tokens, notes)
        goals = [row.tokens[0] for row in self.rows if row.tokens[0].kind == "sense"]
        for goal in goals[MAX_GOALS:][:1]:
            raise InputError(f"There are more objectives than the limit of {MAX_GOALS}.", goal.span)

    def line(self, row: Row) -> Line:
        depths = accumulate(
            (token.kind in OPENERS) - (token.kind in CLOSERS) for token in row.tokens
        )
        if deep := next(
            (k for k, depth in zip(row.tokens, depths, strict=True) if depth > MAX_NESTING), None
        ):
            raise InputError(f"This is nested deeper than the limit of {MAX_NESTING}.", deep.span)
        tokens = without_labels(row.tokens, self.notes)
        if not tokens:
            return Line(row, [])
        is_formal = any(
            token.kind in ("rel", "sense", "domain", "forall", "hint") for token in tokens
        )
        words = [token.text for token in tokens if token.kind == "text"]
        is_prose = words or all(token.outside or token.upright for token in tokens)
        if not is_formal and words and _says_more(tokens, self.notes):
            return Line(
                row, [t.Mark("text", " ".join(words)), t.Mark("unread", span=extent(tokens))]
            )
        if not is_formal and (is_prose or _is_heading(tokens)):
            keywords = [t.Mark(k.kind, span=k.span) for k in tokens if k.kind in ("st", "where")]
            if not (is_prose and words) and keywords:
                return Line(row, [*keywords])
            return Line(row, [t.Mark("text", " ".join(words), span=extent(tokens)), *keywords])
        clauses = Clauses(tokens, self.notes, self.indices).row()
        return Line(row, attached(clauses, self.indices))


def words_in(span: Span, notes: Notes) -> set[str]:
    return set(re.findall(r"表示|\w+", fold(notes.source(span))))


def _says_more(tokens: list[Token], notes: Notes) -> bool:
    """Whether a sentence with symbols in it may do more than say what they stand for."""
    kinds = {token.kind for token in tokens if not (token.upright or token.outside)}
    if "name" not in kinds:
        return False
    if not kinds.isdisjoint(("+", "*", "frac", "big", "fn")):
        return True
    is_about_symbol = (
        next(token.kind for token in tokens if token.kind not in ("st", "where", "-", "and", "num"))
        == "name"
    )
    words = words_in(extent(tokens), notes)
    return is_about_symbol and not words & DESCRIBING and not has(tokens, ":")


def _is_heading(tokens: list[Token]) -> bool:
    """Such as "(P)", "3." or "Model A:"."""
    if len(tokens) < 8 and tokens[0].kind == "(" and tokens[-1].kind == ")":
        return not has(tokens[1:-1], "+", "-")
    is_number = len(tokens) == 2 and tokens[1].kind in (".", ")")
    is_title = all(token.worded or token.kind in ("num", ":", ".", "-") for token in tokens)
    return is_number or tokens[-1].kind == ":" or (is_title and tokens[0].worded)


def _index_letters(tokens: list[Token]) -> frozenset[str]:
    letters = set()
    for position, token in enumerate(tokens[:-1]):
        before = tokens[position - 1].kind
        is_script = token.kind == "_" and before not in ("sense", "arg", "chance", "big")
        if is_script or (token.kind == "[" and not token.gap and before == "name"):
            start = position + is_script
            end = closing(tokens[start : start + 40], 0) + start
            while end + 1 < len(tokens) and tokens[end + 1].run:
                end += 1
            letters |= {part.text for part in tokens[start : end + 1] if part.kind == "name"}
        elif token.text in ("i", "j", "k") and before in ("(", ",", "^", "{", ":", "forall"):
            letters.add(token.text)
        elif before == "{" and position > 1 and tokens[position - 2].kind == "^":
            letters |= {token.text} & set("kst")
    summed = {
        tokens[n + 3].text
        for n, token in enumerate(tokens[:-4])
        if token.kind == "big" and tokens[n + 4].text in ("=", "in")
    }
    letters -= VARIABLE_LETTERS - summed
    return frozenset(letters | {f"{letter}'" for letter in letters})


def is_row(latex: str) -> bool:
    """Whether this parses as an objective, statements, a keyword, or a part of a wrapped row."""
    try:
        text = Text(Notes(latex))
        return bool(text.rows) and all(_is_row(text, row) for row in text.rows)
    except (InputError, RecursionError):
        return False


def _is_row(text: Text, row: Row) -> bool:
    tokens = row.tokens
    is_wrapped = tokens[0].kind in ("+", "-", "*", "rel", "to") or tokens[-1].kind in (
        "+",
        "-",
        "*",
    )
    if tokens[0].kind in ("*", "rel", "to"):
        tokens.insert(0, tokens[0].but("name", "x"))
    if (tokens[-1].kind in ("+", "-", "*", "sense") or tokens[-1].text == "=") and (
        len(tokens) < 3 or tokens[-2].kind != "to"
    ):
        tokens.append(tokens[-1].but("name", "x"))
    clauses = text.line(row).clauses
    formal = [c for c in clauses if not isinstance(c, t.Mark) or c.kind in ("st", "where")]
    parts = (*STATEMENTS, t.Problem, t.Scope, t.Mark, t.Dots)
    return bool(formal) and (is_wrapped or all(isinstance(clause, parts) for clause in formal))
