"""Sets tokens in two dimensions, as TeX would or as a hand does."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from autoopt.reading import vocabulary
from autoopt_export.synthesis import glyphs
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.glyphs import Glyph, Strokes
from autoopt_export.synthesis.styles import Style

AXIS = 0.4  # fraction bars and signs are this far above the baseline


class Mark(NamedTuple):
    shape: np.ndarray | Strokes
    left: float
    top: float
    width: float
    height: float
    joins: bool = False


@dataclass
class Block:
    """Marks around a baseline, from x = 0 to `width`."""

    marks: list[Mark] = field(default_factory=list)
    width: float = 0.0
    above: float = 0.0
    below: float = 0.0

    def put(self, other: "Block", x: float, y: float = 0.0) -> "Block":
        self.marks += [Mark(s, a + x, b + y, w, h, j) for s, a, b, w, h, j in other.marks]
        self.width = max(self.width, x + other.width)
        if other.marks:
            self.above = max(self.above, other.above - y)
            self.below = max(self.below, other.below + y)
        return self

    def append(self, other: "Block", gap: float = 0.0, y: float = 0.0) -> "Block":
        return self.put(other, self.width + gap, y)


def drawn(
    shape: np.ndarray | Strokes, left: float, top: float, width: float, height: float
) -> Block:
    return Block([Mark(shape, left, top, width, height)], left + width, -top, top + height)


def _blot(c: Chance) -> np.ndarray | Strokes:
    """A symbol that is lost under a stain, or scribbled over."""
    if c.maybe(0.5):
        return Strokes.of([(c.random(), c.random()) for _ in range(c.randint(14, 30))])
    y, x = np.ogrid[-1:1:24j, -1:1:24j]
    edge = 0.9 + c.uniform(0, 0.15) * np.sin(c.randint(2, 5) * np.arctan2(y, x) + c.random())
    return ((np.hypot(x, y) < edge) * c.randint(100, 255)).astype(np.uint8)


_SEPARATORS = ("}", "}{", "]{", "&", "\\\\", *vocabulary.ENDS)
_BRACKETS = {"bmatrix": "[]", "pmatrix": "()", "cases": "{"}


class Setter:
    """`spelling` gives the words that this page writes for each keyword token."""

    def __init__(self, style: Style, spelling: dict[str, str]) -> None:
        self.style = style
        self.chance = style.chance
        self.spelling = spelling
        self.dots = self.chance.weighted({"...": 6, "⋅⋅⋅": 3, "....": 0.5, "..": 0.3})
        self._rest: list[str] = []

    def set(self, latex: str, size: float = 1.0) -> Block:
        self._rest = vocabulary.tokenize(latex)[::-1]
        return self._sequence(size, 0)

    def text(self, words: str, size: float = 1.0, role: str = "text") -> Block:
        block = Block()
        for word in re.findall(r"\w+|.", words):
            if word == " ":
                block.width += self.style.word_space * size
            elif whole := self.style.word(word):
                block.append(self._placed(whole, size))
            else:
                for character in word:
                    block.append(self._placed(self.style.glyph(character, role), size))
        return block

    def _placed(self, glyph: Glyph, size: float, stretch: float = 1.0) -> Block:
        shift = 0.0
        if jitter := self.style.jitter:
            shift = self.chance.gauss(0, 0.7 * jitter) * size
            size *= 1 + self.chance.gauss(0, 1.2 * jitter)
        wide, top, height = size * stretch, glyph.top * size + shift, glyph.height * size
        mark = Mark(glyph.shape, glyph.left * wide, top, glyph.width * wide, height, glyph.joins)
        return Block([mark], glyph.advance * wide, -top, top + height)

    def _sequence(self, size: float, depth: int, closers: Iterable[str] = ()) -> Block:
        """`depth` is 0 on the line, 1 in a fraction or matrix, and 2 in a script."""
        block, style = Block(), self.style
        previous = "("
        tight = 0.25 * style.handwritten if depth > 1 else 1.0
        while self._rest and self._rest[-1] not in _SEPARATORS and self._rest[-1] not in closers:
            token = self._rest.pop()
            before = after = 0.0
            if token in vocabulary.RELATIONS:
                before = after = style.relation_space
            elif token in vocabulary.OPERATORS:
                unary = previous in (*vocabulary.RELATIONS, *vocabulary.OPENING, ",", r"\gap")
                before = after = 0 if unary else style.operator_space
                if token == r"\cdot":
                    before = after = before / 2 + 0.05
            elif token in ",;:":
                before, after = 0.25 * (token == ":"), 0.25
            elif token == vocabulary.TEXT and block.marks and previous not in vocabulary.OPENING:
                before = after = style.word_space
            elif token in (*vocabulary.FUNCTIONS, *vocabulary.LARGE, r"\max", r"\min"):
                before, after = 0.2, 0.25
            elif token in (r"\gap", r"\quad"):
                block.width += self.chance.uniform(0.4 if token == r"\gap" else 1.2, 2.8) * size
                previous = r"\gap"
                continue
            loose = size * tight * self.chance.uniform(1 - 6 * style.jitter, 1 + 6 * style.jitter)
            atom = self._scripts(self._atom(token, size, depth), token, size, depth)
            block.append(atom, before * loose if block.marks else 0)
            block.width += after * loose * bool(self._rest)
            previous = token
        return block

    def _group(self, size: float, depth: int) -> Block:
        block = self._sequence(size, depth)
        self._rest.pop()
        return block

    def _atom(self, token: str, size: float, depth: int) -> Block:
        style, c = self.style, self.chance
        if token == vocabulary.TEXT:
            words = "".join(iter(self._rest.pop, "}"))
            return self.text(words.replace("\\", ""), size)
        if token in self.spelling and depth == 0:
            return self.text(self.spelling[token], size)
        if token in (*vocabulary.FUNCTIONS, r"\max", r"\min"):
            return self.text(token[1:], size)
        if token == r"\dots":
            block = Block()
            for dot in self.dots:
                block.append(self._atom(dot, size, depth), 0.15 * size)
            return block
        if token == r"\frac{":
            return self._fraction(size, depth)
        if token in (r"\sqrt{", r"\sqrt["):
            return self._root(token, size, depth)
        if token in vocabulary.ACCENTS:
            block, height = self._group(size, depth), 0.02 if token == r"\bar{" else 0.2 * size
            top = -block.above - 0.18 * size - height
            return block.put(
                drawn(glyphs.ACCENT_SHAPES[token], 0.1, top, block.width * 0.85, height), 0
            )
        if token in vocabulary.BEGINS:
            return self._environment(token[7:-1], size)
        if token in vocabulary.OPENING:
            closer = vocabulary.CLOSING[vocabulary.OPENING.index(token)]
            inner = self._sequence(size, depth, [closer])
            block = self.delimiter(token, inner, size).append(inner)
            if self._rest[-1:] == [closer]:
                block.append(self.delimiter(self._rest.pop(), inner, size))
            return block
        if token in (r"\le", r"\ge") and style.typed_relations:
            return self.text("<=" if token == r"\le" else ">=", size)
        if token == vocabulary.UNKNOWN and c.maybe(0.75):
            width, height = c.uniform(0.7, 1.4) * size, c.uniform(0.9, 1.4) * size
            return drawn(_blot(c), 0, -0.5 * size - height / 2, width, height)
        character = c.choice(glyphs.STRANGE) if token == vocabulary.UNKNOWN else token
        character = glyphs.CHARACTERS.get(character, character)
        if token in vocabulary.LARGE:
            large = style.display and depth == 0
            glyph = style.glyph(character, "large" if large else "math")
            height = size * (c.uniform(1.3, 2.2) if style.handwritten else 2.05 if large else 1.45)
            width = glyph.width * height / glyph.height
            return drawn(glyph.shape, 0.05, -AXIS * size - height / 2, width, height)
        stretch = style.script_stretch if depth > 1 else 1.0
        return self._placed(style.glyph(character, "math"), size, stretch)

    def delimiter(self, token: str, around: Block, size: float, always: bool = False) -> Block:
        character = glyphs.CHARACTERS.get(token, token)
        glyph = self.style.glyph(character, "math")
        half = max(around.above - AXIS * size, around.below + AXIS * size) + 0.08
        if half < 0.95 * size or not (always or self.style.tall_brackets):
            return self._placed(glyph, size)
        shape = glyph.shape
        if (
            character in glyphs.TALL
            and half > 1.6
            and not (self.style.jitter and self.chance.maybe(0.6))
        ):
            shape = glyphs.TALL[character]
        width = min(0.9, max(glyph.width, 0.25) * half**0.45)
        block = drawn(shape, 0.12, -AXIS * size - half, width, 2 * half)
        block.width += 0.12
        return block

    def _scripts(self, base: Block, token: str, size: float, depth: int) -> Block:
        style, c = self.style, self.chance
        stacked = token in (*vocabulary.LARGE, r"\max", r"\min") and style.display and depth == 0
        small = size * style.script_size * (1 + c.gauss(0, style.jitter))
        if token in vocabulary.LARGE or stacked:
            small = min(small, 0.7 * size)
        scripts = {}
        while self._rest[-1:] in (["_{"], ["^{"]):
            kind = self._rest.pop()
            scripts[kind] = self._group(max(small, 0.4), 2)
        if not scripts:
            return base
        lower, upper = scripts.get("_{", Block()), scripts.get("^{", Block())
        if stacked:
            width = max(base.width, lower.width, upper.width)
            gap = c.uniform(0.18, 0.33)
            block = Block().put(base, (width - base.width) / 2)
            for script, y in (
                (lower, base.below + gap + max(lower.above, 0.4)),
                (upper, -base.above - gap - upper.below),
            ):
                block.put(script, (width - script.width) / 2 + c.gauss(0, 2 * style.jitter), y)
            return block
        x = base.width
        tall = base.above + base.below > 1.42 * size
        drop = max(style.drop * size + c.gauss(0, style.jitter), base.below * tall)
        rise = max(style.rise * size, base.above - 0.45 * size)
        if lower.marks and upper.marks:
            drop = max(drop, lower.above + upper.below + 0.2 * size - rise)
        base.put(lower, x - 0.03, drop).put(upper, x + 0.03, -rise)
        base.width += 0.06 * size
        return base

    def _fraction(self, size: float, depth: int) -> Block:
        full = self.style.display and depth == 0
        inner = size * (self.chance.uniform(0.65, 1) if self.style.jitter else 1 if full else 0.72)
        top, bottom = (self._group(inner, max(depth, 1 if full else 2)) for _ in range(2))
        width = max(top.width, bottom.width) + self.chance.uniform(0, 5 * self.style.jitter)
        gap, bar = size * (0.3 if full else 0.17), -AXIS * size
        block = drawn(glyphs.RULE, 0.15, bar, width, 0.01)
        block.put(top, 0.15 + (width - top.width) / 2, bar - gap - max(top.below, 0.12 * full))
        block.put(
            bottom, 0.15 + (width - bottom.width) / 2, bar + gap + max(bottom.above, inner * 0.9)
        )
        block.width += 0.15
        return block

    def _root(self, token: str, size: float, depth: int) -> Block:
        index = self._group(0.5 * size, 2) if token == r"\sqrt[" else Block()
        inner = self._group(size, max(depth, 1))
        top = -max(inner.above, 0.8 * size) - self.chance.uniform(0.15, 0.35) * size
        hook = self.chance.uniform(0.6, 1.1) * size
        block = drawn(glyphs.RADICAL, 0.1, top, hook, inner.below + 0.15 - top)
        block.put(drawn(glyphs.RULE, 0.1 + hook, top, inner.width + 0.1, 0.01), 0)
        return block.put(index, 0.1, top * 0.55).put(inner, hook + 0.15)

    def _environment(self, kind: str, size: float) -> Block:
        c = self.chance
        rows: list[list[Block]] = [[]]
        while True:
            rows[-1].append(self._sequence(size, 1))
            separator = self._rest.pop()
            if separator in vocabulary.ENDS:
                break
            rows += [[]] * (separator == "\\\\")
        widths = [max(cell.width for cell in column) for column in zip(*rows, strict=True)]
        gap, pitch = c.uniform(0.9, 1.7) * size, c.uniform(1.6, 2.1) * size
        align = 0 if kind == "cases" else c.one(0.5, 0.5, 1)
        grid, y = Block(), 0.0
        for i, row in enumerate(rows):
            y = max(y + pitch, grid.below + 0.25 + max(cell.above for cell in row)) if i else 0
            for j, cell in enumerate(row):
                grid.put(cell, sum(widths[:j]) + j * gap + (widths[j] - cell.width) * align, y)
        body = Block().put(grid, 0.1, (grid.above - grid.below) / 2 - AXIS * size)
        body.width += 0.1
        left, *right = (self.delimiter(d, body, size, always=True) for d in _BRACKETS[kind])
        return left.append(body).append(right[0] if right else Block())
