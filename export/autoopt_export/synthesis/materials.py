"""What pages are made from: glyphs of fonts, real pen strokes, paper and words, in one file."""

import gzip
import json
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from autoopt.reading import vocabulary
from autoopt_export.synthesis import fonts
from autoopt_export.synthesis.glyphs import CHARACTERS, Glyph, Strokes

PERMISSIVE = ("detexify", "omniglot_latin_greek")
TRAINING = ("crohme_train", "unipen_chars", "unipen_words", *PERMISSIVE)
VALIDATION = ("crohme_test2016", "digilets")

_SYNONYMS = {
    r"\leq": r"\le", r"\geq": r"\ge", r"\leqslant": r"\le", r"\geqslant": r"\ge", r"\neq": r"\ne",
    r"\rightarrow": r"\to", r"\ldots": r"\dots", r"\prime": "'", r"\ast": "*", r"\varphi": r"\phi",
    r"\varepsilon": r"\epsilon", r"\textasteriskcentered": "*", r"\leqq": r"\le", r"\geqq": r"\ge",
}  # fmt: skip
_MARKS = {r"\checkmark": "✓", r"\bigstar": "★", r"\star": "★", r"\otimes": "⊗", r"\oplus": "⊕"}


def crohme_tokens(record: dict[str, Any]) -> list[tuple[str, int]]:
    """A CROHME label in the reader's tokens, each with the index of its symbol or -1."""
    result: list[tuple[str, int]] = []
    for token, symbol in zip(record["tokens"], record["token_symbol"], strict=True):
        if result and symbol < 0 and token in "{[":
            result[-1] = result[-1][0] + token, result[-1][1]
        else:
            result.append((_SYNONYMS.get(token, token), symbol))
    for i, (token, symbol) in enumerate(result[1:-1], 1):
        if token == "." and not (result[i - 1][0].isdigit() and result[i + 1][0].isdigit()):
            result[i] = r"\cdot", symbol
    return result


def records(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def prepare(
    target: Path,
    font_folders: Sequence[Path],
    pens: Path | None,
    texts: Sequence[Path],
    permissive: bool = False,
) -> None:
    """Gather the materials. `texts` are plain text: word lists, or a paragraph on each line."""
    rasters = list(fonts.rasterize(font_folders))
    index: dict[str, Any] = {"fonts": [(*raster[:3], raster[3].shape) for raster in rasters]}
    index["texts"] = [line for path in texts for line in path.read_text("utf-8").splitlines()]
    index |= {"symbols": [], "expressions": []}
    strokes: list[np.ndarray] = [np.zeros((1, 2), np.int16)]
    papers = [np.full((256, 256), 128, np.uint8)]
    for source in () if pens is None else PERMISSIVE if permissive else TRAINING + VALIDATION:
        assert pens is not None
        for record in records(pens / f"{source}.jsonl.gz"):
            _add_record(record, source, index, strokes)
    if pens is not None:
        with tarfile.open(pens / "paper_textures.tar") as archive:
            for file in filter(None, map(archive.extractfile, archive)):
                paper = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_GRAYSCALE)
                papers.append(cv2.resize(paper, (256, 256), interpolation=cv2.INTER_AREA))
    np.savez_compressed(
        target,
        index=np.frombuffer(json.dumps(index, separators=(",", ":")).encode(), np.uint8),
        bitmaps=np.concatenate([raster[3].ravel() for raster in rasters]),
        steps=np.diff(np.concatenate(strokes), axis=0, prepend=0).astype(np.int16).T.copy(),
        lengths=np.array([len(stroke) for stroke in strokes], np.int16),
        papers=np.stack(papers),
    )


def _add_record(
    record: dict[str, Any], source: str, index: dict[str, Any], strokes: list[np.ndarray]
) -> None:
    words = source == "unipen_words"
    first = len(index["symbols"])
    # A twentieth of UNIPEN's writers join the sets that are kept for validation.
    spared = source.startswith("unipen") and zlib.crc32(str(record["writer"]).encode()) % 20 == 0
    held_out = source in VALIDATION or spared
    for symbol in record["symbols"]:
        label = _SYNONYMS.get(symbol["label"], symbol["label"])
        if words and not (label.isascii() and label.isalpha() and len(label) > 1):
            return
        if source == "detexify" and label not in (*vocabulary.INDEX, *_MARKS):
            return
        label = label if words else CHARACTERS.get(label) or _MARKS.get(label, label)
        writer = f"{source}:{record['writer']}"
        index["symbols"].append((label, writer, held_out, len(symbol["strokes"])))
        strokes += [np.array(record["strokes"][i], np.int16) for i in symbol["strokes"]]
    if source.startswith("crohme") and "tokens" in record:
        tokens = crohme_tokens(record)
        if all(token in vocabulary.INDEX for token, _ in tokens):
            index["expressions"].append((first, len(record["symbols"]), held_out, tokens))


@dataclass(frozen=True, eq=False)
class Sample:
    """One symbol or word as somebody wrote it."""

    label: str
    points: np.ndarray
    ends: np.ndarray

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        left, top = self.points.min(0).tolist()
        right, bottom = self.points.max(0).tolist()
        return left, top, max(right - left, 1), max(bottom - top, 1)

    @cached_property
    def shape(self) -> Strokes:
        left, top, width, height = self.box
        points = ((self.points - (left, top)) / (width, height)).astype(np.float32)
        return Strokes(points, self.ends, width / height)


class Materials:
    """The training part of a prepared file, or the writers and fonts that training never sees."""

    def __init__(self, path: Path, validation: bool = False) -> None:
        with np.load(path) as file:
            index = json.loads(file["index"].tobytes())
            self.papers = file["papers"]
            self._load_fonts(index["fonts"], file["bitmaps"])
            self._load_pens(index, file["steps"].T.cumsum(0), file["lengths"], validation)
        usable = [f for f in fonts.FAMILIES if all(face in self.faces for face in f[1:])]
        spared = [f for f in fonts.VALIDATION_FAMILIES if f.upright in self.faces]
        self.families = spared if validation and spared else usable
        self.hand_faces = [face for face in fonts.HANDS if face in self.faces]
        self.paragraphs = [text for text in index["texts"] if " " in text and text.isascii()]
        self.words = [text for text in index["texts"] if text.isascii() and text.isalpha()]

    def _load_fonts(self, entries: list[Any], pixels: np.ndarray) -> None:
        self.faces: dict[str, dict[str, Glyph]] = {}
        start = 0
        for face, character, (left, top, advance), (height, width) in entries:
            bitmap = pixels[start : start + height * width].reshape(height, width)
            start += bitmap.size
            glyph = Glyph(bitmap, left, top, width / fonts.DIGIT, height / fonts.DIGIT, advance)
            self.faces.setdefault(face, {})[character] = glyph

    def _load_pens(
        self, index: dict[str, Any], points: np.ndarray, lengths: np.ndarray, validation: bool
    ) -> None:
        ends = lengths.cumsum()
        samples = []
        by_label: dict[str, dict[str, list[Sample]]] = defaultdict(lambda: defaultdict(list))
        stroke = 1
        for label, writer, held_out, count in index["symbols"]:
            start, own = ends[stroke - 1], ends[stroke : stroke + count]
            stroke += count
            samples.append(Sample(label, points[start : own[-1]], own - start))
            # Detexify alone has the rare signs, so validation needs it too.
            if writer.startswith("detexify"):
                by_label[label][f"detexify:{len(samples)}"].append(samples[-1])
            elif held_out == validation:
                by_label[label][writer].append(samples[-1])
        self.by_writer = {label: dict(writers) for label, writers in by_label.items()}
        self.writers = {label: list(writers) for label, writers in by_label.items()}
        self.written_words = [word for word in by_label if len(word) > 1 and word.isalpha()]
        self.expressions = [
            (samples[first : first + count], tokens)
            for first, count, held_out, tokens in index["expressions"]
            if held_out == validation
        ]
