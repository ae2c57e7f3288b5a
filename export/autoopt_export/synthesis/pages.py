"""Composes a page: a formulation in one of many layouts, among the things found around one."""

import itertools
import re
from dataclasses import dataclass, field

import numpy as np

from autoopt.reading.vocabulary import NOTE, SUBJECT_TO, UNKNOWN
from autoopt_export.synthesis import glyphs, wording
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.expressions import Expressions
from autoopt_export.synthesis.formulations import TAB, formulation
from autoopt_export.synthesis.glyphs import Strokes
from autoopt_export.synthesis.layout import Block, Setter, drawn
from autoopt_export.synthesis.materials import Materials
from autoopt_export.synthesis.styles import Hand, Print
from autoopt_export.synthesis.transcribed import real_expression

APART = 5.5  # a keyword or a side note further than this from its row is a line of its own
_RELATION = re.compile(r"=|\\le |\\ge |\\in ")


@dataclass
class Writing:
    """A block with its baseline's origin at (x, y). Without a label it is a drawing."""

    block: Block
    label: str | None
    x: float = 0.0
    y: float = 0.0
    size: float = 1.0
    mathematical: bool = True

    @property
    def right(self) -> float:
        return self.x + self.block.width


@dataclass
class Page:
    style: Print | Hand
    writings: list[Writing] = field(default_factory=list)
    focus: list[Writing] = field(default_factory=list)  # what a user would crop to
    pitch: float = 2.0


def bounds(writings: list[Writing]) -> tuple[float, float, float, float]:
    return (
        min(w.x for w in writings),
        min(w.y - w.block.above for w in writings),
        max(w.right for w in writings),
        max(w.y + w.block.below for w in writings),
    )


def _moved(writings: list[Writing], x: float, y: float) -> list[Writing]:
    for writing in writings:
        writing.x += x
        writing.y += y
    return writings


class Composer:
    def __init__(self, materials: Materials, chance: Chance, handwritten: bool) -> None:
        c = self.chance = chance
        self.materials = materials
        self.handwritten = handwritten
        self.style = (Hand if handwritten else Print)(materials, c)
        self.setter = Setter(self.style, wording.spelling(c))
        self.wording = wording.Wording(materials, c, handwritten)
        self.pitch = c.uniform(1.55, 3.1) if handwritten else c.uniform(1.65, 2.6)

    def page(self) -> Page:
        c = self.chance
        if self.handwritten and self.materials.expressions and c.maybe(0.17):
            rows = [real_expression(self.materials, self.style) for _ in range(7)]
            focus = self._stacked([Writing(*row, x=c.uniform(0, 4)) for row in rows])
            return Page(self.style, focus, focus, self.pitch)
        focus = self._prose(c.uniform(25, 60), 6) if c.maybe(0.05) else self._formulation()
        writings = list(focus)
        left, top, right, bottom = bounds(focus)
        for side in c.sample(("above", "above", "below", "left", "right"), c.one(0, 1, 1, 2, 3)):
            other = self._neighbour(max(right - left, 20), beside=side in ("left", "right"))
            x0, y0, x1, y1 = bounds(other)
            gap, indent = c.uniform(0.4, 2.5), c.uniform(-8, 3)
            if side == "above":
                _moved(other, left - x0 + indent, bounds(writings)[1] - gap - y1)
            elif side == "below":
                _moved(other, left - x0 + indent, bounds(writings)[3] + gap - y0)
            else:
                gap = c.uniform(3, 9)
                x = left - gap - x1 if side == "left" else right + gap - x0
                _moved(other, x, c.one(top - y0, c.uniform(top, bottom - 1) - y0))
            if not any(_overlap(bounds([a]), bounds([b])) for a in other for b in writings):
                writings += other
                if c.maybe(0.45) and side != "left":
                    focus = focus + other
        return Page(self.style, writings, focus, self.pitch)

    def _neighbour(self, width: float, beside: bool) -> list[Writing]:
        c = self.chance
        kinds = {"heading": 2 if beside else 5, "prose": 1 if beside else 4, "diagram": 1.5}
        match c.weighted(kinds | {"formulation": 2.5 if beside else 1, "table": 0.7}):
            case "heading":
                size = c.one(1, c.uniform(0.8, 1.5))
                heading = self._words(self.wording.phrase() + c.sometimes(0.4, ":"), size, True)
                rule = drawn(glyphs.RULE, 0, c.uniform(0.25, 0.5), heading.block.width, 0.05)
                return [heading] + [Writing(rule, None)] * c.maybe(0.3)
            case "prose":
                return self._prose(min(width * c.uniform(0.8, 1.8), 55), c.one(1, 1, 2, 4))
            case "formulation":
                return self._formulation()
            case "table":
                return self._table()
        return self._diagram()

    def _words(self, words: str, size: float = 1.0, bold: bool = False) -> Writing:
        block = self.setter.text(words, size, "bold" if bold and self.chance.maybe(0.5) else "text")
        return Writing(block, wording.label(words), size=size, mathematical=False)

    def _stacked(self, rows: list[Writing], pitch: float | None = None) -> list[Writing]:
        clear = self.chance.uniform(-0.15 if self.handwritten else 0.15, 0.6)
        for above, row in itertools.pairwise(rows):
            step = (pitch or self.pitch) * (1 + self.chance.gauss(0, self.style.jitter))
            row.y = above.y + max(step, above.block.below + row.block.above + clear)
        return rows

    def _prose(self, width: float, lines: int) -> list[Writing]:
        c = self.chance
        count = max(2, int(width / 4.2))
        author, words = Expressions(c, self.wording.words), self.wording.passage(count * lines)
        rows = []
        for start in range(0, len(words), count):
            part = words[start : start + count]
            if len(part) > 3 and c.maybe(0.2):
                at = c.randint(1, len(part) - 2)
                inline = c.one(
                    author.variable(), author.linear(2) + author.relation() + author.number()
                )
                row, after = self._words(" ".join(part[:at])), self._words(" ".join(part[at + 1 :]))
                row.block.append(self.setter.set(inline), 0.5).append(after.block, 0.5)
                rows.append(Writing(row.block, f"{row.label}{inline}{after.label}"))
            else:
                rows.append(self._words(" ".join(part)))
        return self._stacked(rows, min(self.pitch, 2.6 if self.handwritten else 2))

    def _table(self) -> list[Writing]:
        c = self.chance
        author, columns, step = Expressions(c, self.wording.words), c.randint(2, 5), c.uniform(4, 6)
        rows, rules = [], []
        for i in range(c.randint(2, 4)):
            cells = [author.integer() if i else author.variable() for _ in range(columns)]
            block = Block()
            for j, cell in enumerate(cells):
                block.put(self.setter.set(cell), j * step)
            rows.append(Writing(block, r"\quad ".join(cells), y=2.3 * i, mathematical=False))
            for j in range(columns):
                rules.append(
                    Writing(drawn(glyphs.FRAME, 0, -1.6, step, 2.3), None, j * step - 0.7, 2.3 * i)
                )
        return rows + rules * c.maybe(0.8)

    def _diagram(self) -> list[Writing]:
        c = self.chance
        width, height, block = c.uniform(5, 18), c.uniform(4, 12), Block()
        for _ in range(c.randint(2, 6)):
            points = [(c.random(), c.random()) for _ in range(c.randint(2, 5))]
            axes = Strokes.of([(0, 0), (0, 1), (1, 1)])
            shape = c.one(
                Strokes.of(points),
                Strokes.of(glyphs.curve(*points)),
                axes,
                glyphs.FRAME,
                glyphs.CIRCLE,
            )
            w, h = c.uniform(0.3, 1) * width, c.uniform(0.3, 1) * height
            block.put(drawn(shape, c.uniform(0, width - w), c.uniform(0, height - h), w, h), 0)
        return [Writing(block, None)]

    def _formulation(self) -> list[Writing]:
        c = self.chance
        model = formulation(Expressions(c, self.wording.words), self.handwritten)
        texts = [*model.objectives, *model.constraints, *model.domains]
        comma = c.weighted({"": 75, ",": 18, ";": 3, ".": 4})
        texts = [text + comma for text in texts[:-1]] + [texts[-1] + c.sometimes(0.25, ".")]
        texts = self._in_sentences(
            [_blotted(text, c) if c.maybe(0.025) else text for text in texts]
        )
        rows, first = self._aligned(texts)
        self._stacked(rows)
        extra: list[Writing] = []
        left = min(row.x for row in rows)
        under = rows[first:]
        braced = len(under) > 1 and c.maybe(0.16)
        if braced:
            extra.append(self._brace(under, r"\{"))
            left = min(left, extra[0].x)
        if len(under) > 1 and c.maybe(0.04):
            extra.append(self._brace(under, r"\}"))
            note = self._words(self.wording.phrase(2))
            extra += _moved([note], extra[-1].right + 1, extra[-1].y)
        else:
            extra += self._side_notes(rows, first)
        extra += self._keywords(model.operator, rows, first, left, braced, extra)
        if c.maybe(0.1):
            self._prefix(rows[0], self._words(self.wording.phrase(1) + c.one(":", ":", ".")), 0.9)
        elif c.maybe(0.05):
            extra += self._prefix(rows[0], self._tag(0, c.one(18, 19, 20, 4, 5)), c.uniform(0.8, 3))
        if self.handwritten and under and c.maybe(0.05):
            self._cross_out(c.choice(under))
        return rows + extra

    def _in_sentences(self, texts: list[str]) -> list[str]:
        """Rows with the words that run on from the text around them."""
        c = self.chance
        if c.maybe(0.05):
            texts[0] += c.sometimes(0.3, ",") + r"\gap " + SUBJECT_TO
            if len(texts) > 2 and c.maybe(0.4):
                texts[:2] = [texts[0] + r"\gap " + texts[1].replace(TAB, "")]
        if len(texts) > 1 and c.maybe(0.07):
            word = c.one("with", "where", "and", "with", "avec", "com", "con", "et")
            texts[-1] = wording.label(word) + texts[-1].replace(TAB, "")
        if c.maybe(0.02):
            names = (wording.label(c.choice(self.wording.words)) for _ in texts)
            texts[1:] = [f"{name}={text}" for name, text in zip(names, texts[1:], strict=False)]
        return texts

    def _aligned(self, texts: list[str]) -> tuple[list[Writing], int]:
        """The rows, side by side as the author aligns them, and how many the objective takes."""
        c = self.chance
        mode = c.weighted({"left": 48, "columns": 26, "relation": 12, "right": 7, "centre": 7})
        table = [text.split(TAB) for text in texts]
        if mode == "columns" and len(table) > 1 and len(table[1]) > 2:
            return self._columns(table), 1
        texts = ["".join(cells) for cells in table]
        parts = _wrapped(texts[0], c) if c.maybe(0.07 + 0.5 * (len(texts[0]) > 110)) else texts[:1]
        rows = [Writing(self.setter.set(text), text) for text in parts + texts[1:]]
        width = max(row.block.width for row in rows)
        for i, row in enumerate(rows[1:], 1):
            share = {"right": 1, "centre": 0.5}.get(mode, 0)
            if mode == "relation" and (found := _RELATION.search(row.label or "")):
                share = found.start() / len(row.label or "")
            row.x = (width - row.block.width) * share * 0.8 + c.gauss(0, 6 * self.style.jitter)
            row.x += c.uniform(1, 4) * (i < len(parts))
        return rows, len(parts)

    def _columns(self, table: list[list[str]]) -> list[Writing]:
        c = self.chance
        name, equals, table[0][0] = table[0][0].rpartition("=")
        if any(cell.count("{") != cell.count("}") for cell in table[0]):
            name, equals, table[0] = "", "", [name + equals + "".join(table[0])]
        cells = [[self.setter.set(cell) for cell in row] for row in table]
        widths = [
            max((row[j].width for row in cells if len(row) > max(j, 1)), default=0)
            for j in range(max(map(len, cells)))
        ]
        gap = c.one(c.uniform(0.15, 0.5), c.uniform(0.3, 1.5))
        starts = np.cumsum([0, *widths]) + gap * np.arange(len(widths) + 1)
        align, last = c.one(1, 1, 1, 0, 0.5), c.one(0, 1)
        rows = []
        for row, texts in zip(cells, table, strict=True):
            block = Block()
            for j, cell in enumerate(row):
                share = last if j == len(widths) - 1 else align
                x = starts[j] + (widths[j] - cell.width) * share + c.gauss(0, self.style.jitter)
                if len(row) == 1:
                    x = c.one(0, max(0, starts[-2] + 1 - cell.width))
                if cell.marks:
                    block.put(cell, float(x))
            indent = min(mark.left for mark in block.marks)
            rows.append(Writing(Block().put(block, -indent), "".join(texts), indent))
        if name:
            head = Writing(self.setter.set(name + equals), name + equals)
            self._prefix(rows[0], head, min(rows[0].x + 0.5, APART))
        return rows

    def _brace(self, rows: list[Writing], token: str) -> Writing:
        left, top, right, bottom = bounds(rows)
        half = (bottom - top) / 2 * self.chance.uniform(0.8, 1.05)
        block = self.setter.delimiter(token, Block(above=half + 0.4), 1, always=True)
        gap = self.chance.uniform(0, 0.8)
        x = left - block.width - gap if token == r"\{" else right + gap
        return Writing(block, None, x, (top + bottom) / 2 + 0.4)

    def _prefix(self, row: Writing, before: Writing, gap: float, lift: float = 0) -> list[Writing]:
        """Put something to the left of a row: in it if it is near, or else returned as a line."""
        before.x, before.y = row.x - gap - before.block.width, row.y - lift
        if gap > APART:
            return [before]
        row.block = Block().put(before.block, 0, -lift).append(row.block, gap)
        row.x, row.label = before.x, f"{before.label} {row.label}"
        return []

    def _keywords(
        self,
        operator: str,
        rows: list[Writing],
        first: int,
        left: float,
        braced: bool,
        notes: list[Writing],
    ) -> list[Writing]:
        c = self.chance
        keywords = [(operator, 0)] * bool(operator)
        if len(rows) > first and c.maybe(0.85):
            keywords.append((SUBJECT_TO, first))
        blocks = [self.setter.set(keyword) for keyword, _ in keywords]
        column = max((block.width for block in blocks), default=0)
        gap, flush = c.one(c.uniform(0.3, 1.4), c.uniform(0.8, 3.5)), c.one(0, 1)
        alone = c.one(0, 0, 0, 0, 0.5, 1)
        lines = []
        for (keyword, at), block in zip(keywords, blocks, strict=True):
            writing, row = Writing(block, keyword), rows[at]
            x = left - gap - column + (column - block.width) * flush
            if at and braced:
                middle = (row.y + rows[-1].y) / 2
                row = min(rows[at:], key=lambda row: abs(row.y - middle))
                if abs(row.y - middle) > 0.5:
                    lines += _moved([writing], left - block.width - 0.4, middle)
                else:
                    lines += self._prefix(row, writing, row.x - left + 0.4, row.y - middle)
            elif c.maybe(alone * (1 if at else 0.4)):
                room = max(self.pitch, block.below + row.block.above + 0.3)
                lines += _moved([writing], x + c.uniform(-3, column), row.y - room * (not at))
                _moved([w for w in rows + notes if at and w.y >= row.y - 0.5], 0, room)
            else:
                lift = c.gauss(0, 2.5 * self.style.jitter)
                lift += c.uniform(0.3, 1.1) * (self.handwritten and at > 0 and c.maybe(0.15))
                far = row.x - x - block.width if at or c.maybe(0.6) else c.uniform(0.3, 1)
                lines += self._prefix(row, writing, max(far, 0.3), lift)
        return lines

    def _tag(self, number: int, kind: int) -> Writing:
        text = self.wording.tag(number, kind)
        block = self.setter.text(text, self.chance.uniform(1, 1.8) if text in "∗★✓" else 1)
        if self.handwritten and text in "①②③④⑤⑥":
            digit = self.setter.text(str(number % 6 + 1), 0.7)
            block = drawn(glyphs.CIRCLE, 0, -1.15, 1.3, 1.4).put(
                digit, 0.65 - digit.width / 2, -0.1
            )
        return Writing(block, NOTE + " ", mathematical=False)

    def _side_notes(self, rows: list[Writing], first: int) -> list[Writing]:
        c = self.chance
        kind = c.weighted(
            {"": 72, "tag": 13, "words": 9, "front tag": 3, "front words": 4, "range": 2}
        )
        if not kind:
            return []
        tags, share, form = c.randrange(1000), c.one(1, 1, 0.5), c.one("({})", "({})", "{}", "[{}]")
        arrow = c.sometimes(0.3, c.one(r"\to ", r"\leftarrow ", r"\Rightarrow ", r"\dots ", "="))
        column = max(row.right for row in rows) + c.one(c.uniform(1, 4), c.uniform(2, 22))
        lines = []
        for number, row in enumerate(rows):
            if not c.maybe(share) or (kind.startswith("front") and number <= first):
                continue
            if kind == "front words":
                self._prefix(row, self._words(self.wording.phrase(2) + c.one(":", ":", ")")), 1)
                continue
            if kind == "front tag":
                self._prefix(row, self._tag(number, tags), c.uniform(0.8, 2))
                continue
            if kind == "range":
                latex = c.one(r"\forall ", "") + rf"{c.choice('ijk')}=1,\dots ,{c.choice('nm5')}"
                note = Writing(self.setter.set(latex), latex)
            elif kind == "tag":
                note = self._tag(number, tags)
            else:
                note = self._words(("{}" if arrow else form).format(self.wording.phrase(2)))
            if arrow and kind != "range" and (kind == "words" or arrow != "="):
                note.block = self.setter.set(arrow).append(note.block, 0.5)
                note.label = arrow + (note.label or "")
            if column - row.right > APART:
                lines += _moved([note], column, row.y)
            else:
                marked = str(note.label).startswith("\\") or str(row.label).endswith(",")
                apart = r"\quad " * (kind == "range" and not marked)
                row.block.put(note.block, column - row.x)
                row.label = f"{row.label} {apart}{note.label}"
        return lines

    def _cross_out(self, row: Writing) -> None:
        c = self.chance
        turns = c.one(2, 2, 3, int(row.block.width))
        zigzag = [(i / max(turns - 1, 1), i % 2 + c.gauss(0, 0.2)) for i in range(max(turns, 2))]
        shape = Strokes.of(zigzag if turns > 3 else [(i % 2, i + c.random()) for i in range(turns)])
        height = c.uniform(0.15, 0.5) + 0.5 * (turns > 3)
        row.block.put(drawn(shape, 0, -0.45 - height / 2, row.block.width, height), 0)
        row.label = UNKNOWN


def _overlap(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _blotted(latex: str, chance: Chance) -> str:
    """The row with one digit made illegible."""
    digits = [found.start() for found in re.finditer(r"(?<!\{)\d", latex)]
    if not digits:
        return latex
    at = chance.choice(digits)
    return f"{latex[:at]}{UNKNOWN} {latex[at + 1 :]}"


def _wrapped(latex: str, chance: Chance) -> list[str]:
    """The row broken at one of its outermost signs."""
    depth, places = 0, []
    for found in re.finditer(r"\\begin|\\end|[{}()\[\]+-]", latex):
        depth += (found[0] in ("{", "(", "[", r"\begin")) - (found[0] in ("}", ")", "]", r"\end"))
        if found[0] in "+-" and depth == 0 and found.start() > len(latex) / 3:
            places.append(found.start())
    if not places:
        return [latex]
    at = chance.choice(places) + chance.maybe(0.25)
    return [latex[:at], latex[at:]]
