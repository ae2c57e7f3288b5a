"""Reads the NL4Opt files, and scores entities as the competition did."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autoopt.words.tags import LABELS, Tagged
from autoopt.words.tokens import split_words


@dataclass(frozen=True)
class Record:
    """One problem: its words, its entities, and the published fields."""

    id: str
    words: list[str]
    entities: list[Tagged]
    fields: dict[str, Any]


def read_split(folder: Path, split: str) -> list[Record]:
    """The problems of `generation_SPLIT.jsonl`."""
    records = []
    for line in (folder / f"generation_{split}.jsonl").read_text(encoding="utf-8").splitlines():
        [(name, fields)] = json.loads(line).items()
        words = split_words(fields["document"])
        entities = []
        for span in sorted(fields["spans"], key=lambda span: span["start"]):
            inside = [
                i
                for i, word in enumerate(words)
                if word.end > span["start"] and word.start < span["end"]
            ]
            entities.append((span["label"], range(inside[0], inside[-1] + 1)))
        records.append(Record(name, [word.text for word in words], entities, fields))
    return records


def entity_f1(pairs: Iterable[tuple[list[Tagged], list[Tagged]]]) -> dict[str, float]:
    """F1 of exact spans for (found, expected) pairs: by label, and micro-averaged as "all"."""
    hits: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for found, expected in pairs:
        hits.update(label for label, _ in set(found) & set(expected))
        total.update(label for label, _ in [*found, *expected])
    scores = {label: 2 * hits[label] / max(total[label], 1) for label in LABELS}
    scores["all"] = 2 * hits.total() / max(total.total(), 1)
    return {label: round(score, 4) for label, score in scores.items()}
