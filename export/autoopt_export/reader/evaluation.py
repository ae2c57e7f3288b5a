"""Scores an exported reader, through the same code that the app runs."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from autoopt import reading
from autoopt.errors import InputError
from autoopt.inference import Models
from autoopt.reading import doubts, finding, vocabulary
from autoopt.reading.content import Role, content_of
from autoopt.reading.pixels import Line
from autoopt.reading.recognition import Recognition
from autoopt.reading.row import Row
from autoopt.reading.sheet import Sheet
from autoopt_export.labels import Labelled
from autoopt_export.metrics import text_scores
from autoopt_export.synthesis import materials
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.pictures import picture

_BANDS = (0, 0.5, 0.9, 0.99, 1.01)


def unseen_writers(prepared: materials.Materials, pages: int, models: Models) -> dict[str, object]:
    """Rows in hands and fonts that training never saw: how many are right, at each confidence."""
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for seed in range(pages):
        page = picture(prepared, Chance(seed), 18)
        sheet = Sheet(page.grey, 0, 0, models)
        for true in page.rows:
            label = content_of(tuple(true.tokens))
            if not true.whole or label.role not in (Role.OBJECTIVE, Role.STATEMENT):
                continue
            [read] = sheet.read([true.line])
            read.look_again()
            row = Row(sheet, read)
            band = np.searchsorted(_BANDS, doubts.probabilities(row)[row.reading], "right")
            groups = ["handwritten" if page.handwritten else "printed", f"from {_BANDS[band - 1]}"]
            total.update(groups)
            if doubts.meaning(row.content).lower() == doubts.meaning(label).lower():
                right.update(groups)
    return {group: [round(right[group] / n, 3), n] for group, n in sorted(total.items())}


def crohme(path: Path, models: Models) -> dict[str, float]:
    """The share of a CROHME set's expressions whose every token is right."""
    written, labels = [], []
    for record in materials.records(path):
        tokens = materials.crohme_tokens(record) if "tokens" in record else []
        labels.append(" ".join(token for token, _ in tokens) or record["latex"])
        written.append(" ".join(_expression(_drawn(record["strokes"]), models)))
    return text_scores(written, labels)


def _drawn(strokes: Sequence[Sequence[Sequence[int]]]) -> np.ndarray:
    lines = [np.array([*stroke, stroke[-1]], np.int32) + 100 for stroke in strokes]
    width, height = np.vstack(lines).max(0) + 100
    grey = np.full((height, width), 255, np.uint8)
    cv2.polylines(grey, lines, False, 0, 5, cv2.LINE_AA)
    return cv2.resize(grey, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)


def _expression(grey: np.ndarray, models: Models) -> list[str]:
    """All the ink as one row, at the size and level of the longest line that is found."""
    ys, xs = np.nonzero(grey < 128)
    lines = [found.line for found in finding.survey(grey, models.network("reader/finder")).lines]
    if not lines:
        return []
    main = max(lines, key=lambda line: line.right - line.left)
    middle = float(np.median(main.points[:, 1]))
    points = np.array([(xs.min(), middle), (xs.max() + 1, middle)])
    read = Recognition(grey, Line(points, main.digit, middle - ys.min(), ys.max() - middle), models)
    read.look_again()
    known = [t for t in read.scores if not {vocabulary.TEXT, vocabulary.NOTE}.intersection(t)]
    best = max(known or read.scores, key=read.scores.__getitem__)
    return ["," if token == "{,}" else token for token in best if token != r"\quad"]


def pictures(examples: Sequence[Labelled], models: Models) -> dict[str, float]:
    """BLEU and character error rate of whole pictures."""
    written = []
    for example in examples:
        try:
            transcripts = reading.read([example.page()], models).transcripts
        except InputError:
            transcripts = ()
        written.append(_visible(transcripts[0].latex) if transcripts else "")
    return text_scores(written, [_visible(example.latex) for example in examples])


_INVISIBLE = re.compile(
    r"\\(?:begin|end)\{(?:array|alignat\*?|alignedat)\}(?:\{[^}]*\})?|\\(?:begin|end|label|tag)\*?\{[^}]*\}"
    r"|\\(?:left|right|[bB]igg?[lr]?|q?quad|text[a-z]*|math(?:rm|bf|it|cal)|mbox|operatorname|boldsymbol"
    r"|displaystyle|(?:no)?limits|nonumber|notag)(?![A-Za-z])|\\[ ,;:!\[\]\\]|[{}&$~]"
)
_SYNONYMS = {
    "leq": "le", "leqslant": "le", "geq": "ge", "geqslant": "ge", "ldots": "dots", "cdots": "dots",
    "dfrac": "frac", "tfrac": "frac", "rightarrow": "to", "neq": "ne",
}  # fmt: skip


def _visible(latex: str) -> str:
    """One token after another, without what only sets spacing, alignment and font."""
    tokens = re.findall(r"\\[A-Za-z]+|\S", _INVISIBLE.sub(" ", latex))
    return " ".join("\\" + _SYNONYMS[t[1:]] if t[1:] in _SYNONYMS else t for t in tokens)
