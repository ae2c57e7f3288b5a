"""Joins what the finder took apart, and parts what it joined, once the words are known."""

from collections.abc import Iterable, Iterator

from autoopt.reading import layout, vocabulary
from autoopt.reading.content import RELATIONS, SIGNS, Role, outermost, unclosed
from autoopt.reading.pixels import Line
from autoopt.reading.row import Row

_APART = 3.2  # digit heights between a row's last number and something that is no part of it


def mended(rows: Iterable[Row]) -> list[Row]:
    whole: list[Row] = []
    for first, *rest in layout.bands(part for row in rows for part in _parted(row)):
        whole.append(first)
        for row in rest:
            if _belong_together(whole[-1], row):
                whole[-1] = _read(row, whole[-1].line.joined(row.line))
            else:
                whole.append(row)
    return whole


def _read(near: Row, line: Line) -> Row:
    [recognition] = near.sheet.read([line])
    return Row(near.sheet, recognition)


def _parted(row: Row) -> Iterator[Row]:
    tokens, digit = row.reading, row.line.digit
    seams = [
        i
        for i in range(3, len(tokens))
        if tokens[i - 1].isdigit()
        and (tokens[i].isalnum() or tokens[i] in (*vocabulary.GREEK, "("))
        and outermost(tokens[:i])[-1:] == tokens[i - 1 : i]
        and set(outermost(tokens[:i])).intersection(RELATIONS)
    ]
    if seams and row.role == Role.STATEMENT and not set(vocabulary.BEGINS).intersection(tokens):
        xs = row.recognition.places(tokens)
        for i in seams:
            # An open bracket there begins a remark that the picture's edge cut off.
            if xs[i] - xs[i - 1] > _APART * digit or i in unclosed(tokens):
                yield _read(
                    row,
                    row.line.between(
                        row.line.left, min(xs[i - 1] + 0.7 * digit, xs[i] - 1.4 * digit)
                    ),
                )
                yield _read(row, row.line.between(xs[i] - 0.7 * digit, row.line.right + 1))
                return
    yield row


def _belong_together(first: Row, second: Row) -> bool:
    """Whether two pieces of one level are a single row with a wide gap in it."""
    a, b = first.content, second.content
    if not (a.tokens and b.tokens) or {a.role, b.role} & {Role.WORDS, Role.NOTE, Role.KEYWORD}:
        return False
    gap = second.left - first.right
    if b.role == Role.OBJECTIVE or gap > 30:
        return False
    unfinished = a.role == Role.FRAGMENT or a.tokens[-1] in SIGNS
    goes_on = b.tokens[0] in SIGNS and (b.tokens[0] != "-" or b.role == Role.FRAGMENT)
    if a.role == Role.STATEMENT and not unfinished:
        return gap < 2 and b.role == Role.FRAGMENT and not unclosed(second.reading)
    if a.role == Role.OBJECTIVE:
        return not layout.is_keyword(first) and (unfinished or goes_on)
    return goes_on or a.tokens[-1] in SIGNS or gap < 6 or (b.tokens[0] == "-" and gap < 12)
