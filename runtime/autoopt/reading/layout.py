"""Sorts the rows of a document into formulations, and whatever else is on its pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from autoopt.reading.content import COMPARISONS, RELATIONS, SIGNS, Role, symbols, text_of
from autoopt.reading.row import Row, is_grammatical
from autoopt.reading.vocabulary import SENSES, SUBJECT_TO

_ROW_GAP = 4.0  # the most space, in digit heights, between the rows of one block
_MARGIN = 40.0
_NEAR = 9.0  # how far a block without an objective may lie from the one that it completes


@dataclass(eq=False)
class Block:
    """Rows that stand together. In doubt, `unsure` rows are taken in and `spurned` ones not."""

    rows: list[Row]
    unsure: list[Row] = field(default_factory=list)
    spurned: list[Row] = field(default_factory=list)
    is_open: bool = True

    @property
    def left(self) -> float:
        return min(row.left for row in self.rows)

    @property
    def right(self) -> float:
        return max(row.right for row in self.rows)

    @property
    def top(self) -> float:
        return min(row.top for row in self.rows)

    @property
    def bottom(self) -> float:
        return max(row.bottom for row in self.rows)

    @property
    def is_whole(self) -> bool:
        """Whether it has both an objective and a constraint, in one row or in several."""
        constrained = self.having(Role.STATEMENT) or any(map(_compares, self.rows))
        return bool(constrained and self.having(Role.OBJECTIVE))

    def having(self, role: Role) -> list[Row]:
        return [row for row in self.rows if row.role == role]

    def overlap(self, other: "Row | Block") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def distance(self, other: "Row | Block") -> float:
        return max(-self.overlap(other), other.top - self.bottom, self.top - other.bottom, 0)

    def letters(self) -> set[str]:
        return {symbol[0].lower() for row in self.rows for symbol in symbols(row.content.tokens)}

    def knows(self, row: Row) -> bool:
        """Whether the row is about this block's variables."""
        own = {symbol[0].lower() for symbol in symbols(row.content.tokens)}
        return bool(own & self.letters()) and own - set("ijkmn") <= self.letters()


def bands(rows: Iterable[Row]) -> list[list[Row]]:
    """The rows in reading order, grouped by the level that they share."""
    levels: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: (row.sheet.page, row.middle)):
        if levels and any(map(row.is_level_with, levels[-1])):
            levels[-1].append(row)
        else:
            levels.append([row])
    return [sorted(level, key=lambda row: row.left) for level in levels]


def in_order(rows: Iterable[Row]) -> list[Row]:
    return [row for level in bands(rows) for row in level]


def is_keyword(row: Row) -> bool:
    return row.role == Role.KEYWORD or row.content.outermost in [(sense,) for sense in SENSES]


def formulations(pages: Sequence[Sequence[Row]]) -> list[Block]:
    """The blocks that have an objective, completed from those that have none."""
    found: list[Block] = []
    leftover: list[Block] = []
    last: Block | None = None
    for rows in pages:
        blocks = _blocks(rows)
        headed = [block for block in blocks if block.having(Role.OBJECTIVE)]
        loose = [b for b in blocks if b not in headed and b.having(Role.STATEMENT)]
        if last and loose and _continues(last, loose[0], rows):
            last.rows += loose.pop(0).rows
        leftover += [block for block in loose if not _adopted(block, headed)]
        found += headed
        last = next((block for block in headed if _ends_page(block, rows)), None)
    for block in found:
        _prune(block)
    found = [block for block in found if not all(map(is_keyword, block.rows))]
    if any(block.is_whole for block in found):  # then a passing mention of an objective is not one
        found = [b for b in found if b.is_whole or all(row.is_displayed for row in b.rows)]
    found.sort(key=lambda block: (not block.is_whole, not all(row.is_sound for row in block.rows)))
    return found or sorted(leftover, key=lambda block: -len(block.rows))[:1]


def _blocks(rows: Iterable[Row]) -> list[Block]:
    blocks: list[Block] = []
    for level in bands(rows):
        for i, row in enumerate(level):
            if row.role == Role.NOTE:
                continue
            # A keyword stands clear of the rows that it introduces.
            led = [b for b in blocks if i and b.rows[-1] is level[i - 1] and is_keyword(b.rows[-1])]
            above = led if row.role != Role.OBJECTIVE and led else _above(row, blocks)
            block = max(above, key=lambda block: block.overlap(row), default=None)
            if row.role == Role.WORDS:
                if block and all(other.role in (Role.WORDS, Role.NOTE) for other in level):
                    block.is_open = block.overlap(row) < 0 or not block.having(Role.STATEMENT)
            elif block and (row.role != Role.OBJECTIVE or _takes_objective(block, row)):
                block.rows.append(row)
            else:
                if block and block.overlap(row) > 0:
                    block.is_open = False
                blocks.append(Block([row]))
    return blocks


def _above(row: Row, blocks: Iterable[Block]) -> list[Block]:
    """The blocks that a row may go on. Keywords stand at the margin, and displayed rows do not."""

    def slack(block: Block) -> float:
        if all(map(is_keyword, block.rows)) or (row.role == Role.KEYWORD and row.left < block.left):
            return _MARGIN
        return 1 if block.having(Role.STATEMENT) else 5

    near = (block for block in blocks if block.is_open and row.top - block.bottom < _ROW_GAP)
    return [block for block in near if block.overlap(row) > -slack(block)]


def _takes_objective(block: Block, row: Row) -> bool:
    """Whether an objective is one of several, or a follower's, and not a new problem's."""
    objectives = block.having(Role.OBJECTIVE)
    if not objectives:
        return all(map(is_keyword, block.rows))
    if row.top - block.bottom > 2.5 or block.overlap(row) < 0:
        return False
    if len(objectives) == len(block.rows) and not block.is_whole:
        return True
    tokens = row.content.tokens
    follows = tokens[0] == SUBJECT_TO or block.rows[-1].role == Role.KEYWORD
    return follows or (tokens[1:2] == ("_{",) and row.left > objectives[0].left + 1.5)


def _is_bound(row: Row) -> bool:
    """A domain, a simple bound or a quantifier."""
    outer = row.content.outermost
    plain = not {"+", r"\sum"}.intersection(outer)
    return row.content.declares or qualifies(row) or r"\in" in outer or (plain and _compares(row))


def qualifies(row: Row) -> bool:
    """Whether a row only completes the one to its left, as "i = 1, 2" and "integer" do."""
    tokens, outer = row.content.tokens, row.content.outermost
    start = tokens[tokens[0] == "(" :][:2]
    is_range = start[1:] in [("=",), (r"\in",)] and (start[0] in "ijkt" or r"\dots" in outer)
    starts_in_words = tokens[0] == r"\forall" or bool(text_of(tokens[0]))
    return is_range or (starts_in_words and (row.content.quantifies or row.content.declares))


def _compares(row: Row) -> bool:
    return bool(set(row.content.outermost).intersection(COMPARISONS))


def _adopted(block: Block, headed: Sequence[Block]) -> bool:
    """Gives a block without an objective to the formulation that it completes, if there is one."""
    statements = block.having(Role.STATEMENT)
    for owner in sorted(headed, key=block.distance):
        beside = block.top < owner.bottom and owner.top < block.bottom
        gap = max(block.top - owner.bottom, owner.top - block.bottom)
        if gap > _NEAR or block.overlap(owner) < -(2 * _MARGIN if beside else _MARGIN):
            break
        if not owner.having(Role.STATEMENT) and block.letters() & owner.letters():
            owner.rows += block.rows
            return True
        if beside and block.left < owner.left:
            continue
        if block.bottom < owner.top + 1:
            if block.distance(owner) < 2:
                owner.spurned += [row for row in statements if _compares(row) and owner.knows(row)]
            continue
        if all(map(_is_bound, statements)) and (beside or any(map(owner.knows, statements))):
            owner.rows += block.rows
            return True
        known = [row for row in statements if owner.knows(row) and is_grammatical(row.content)]
        if len(known) == len(statements) and any(map(_compares, known)):
            owner.rows += statements
            owner.unsure += statements
            return True
        owner.spurned += [row for row in known if _compares(row)]
        break
    return False


def _ends_page(block: Block, rows: Iterable[Row]) -> bool:
    return not any(row.top > block.bottom and _has_substance(row) for row in rows)


def _continues(last: Block, block: Block, rows: Iterable[Row]) -> bool:
    is_first = not any(row.bottom < block.top and _has_substance(row) for row in rows)
    return is_first and bool(block.letters() & last.letters())


def _has_substance(row: Row) -> bool:
    """Page numbers and running heads do not."""
    return row.role in (Role.OBJECTIVE, Role.STATEMENT) or row.content.words > 6


def _prune(block: Block) -> None:
    """Drops remarks beside the rows, and stray fragments."""
    kept: list[Row] = []
    levels = bands(block.rows)
    for i, level in enumerate(levels):
        main = next((row for row in level if not is_keyword(row)), None)
        for row in level:
            if row is not main and not is_keyword(row):
                if row.role == Role.FRAGMENT or not (_is_bound(row) or block.knows(row)):
                    if kept and row.left - kept[-1].right < 3 and block.knows(row):
                        block.spurned.append(row)
                    continue
                if not _is_bound(row):
                    block.unsure.append(row)
            elif row.role == Role.FRAGMENT and not _is_wrapped(row, kept, levels[i + 1 :]):
                is_stray = i == len(levels) - 1 and not row.content.words
                if len(symbols(row.content.tokens)) > is_stray:
                    block.spurned.append(row)
                continue
            kept.append(row)
    block.rows = kept


def continues(previous: Row, row: Row) -> bool:
    """Whether a row carries on with the statement of the one before it."""
    a, b = previous.content, row.content
    if row.role in (Role.OBJECTIVE, Role.KEYWORD) or b.tokens[0] == SUBJECT_TO:
        return False
    if a.role == b.role == Role.STATEMENT and b.tokens[0] not in RELATIONS:
        return False  # each has a relation of its own
    if is_keyword(previous) or a.tokens[-1] in (*SIGNS, ",") or b.tokens[0] in (*RELATIONS, "+"):
        return True
    return b.tokens[0] in SIGNS and Role.FRAGMENT in (a.role, b.role)


def _is_wrapped(row: Row, earlier: Sequence[Row], later: Sequence[Sequence[Row]]) -> bool:
    if earlier and continues(earlier[-1], row):
        return True
    return bool(later) and continues(row, later[0][0])
