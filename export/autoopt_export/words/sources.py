"""The stream of training examples. It needs no PyTorch, so worker processes start quickly."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from multiprocessing.queues import Queue
from pathlib import Path

import numpy as np

from autoopt.words.encoding import MOST_WORDS, SIZES, SPECIAL, Vocabulary, fold
from autoopt.words.quantities import find_quantities
from autoopt.words.tokens import split_texts
from autoopt_export.words.annotate import annotate
from autoopt_export.words.augment import augment, frame, loose_constraints, mistype, reword
from autoopt_export.words.generator import generate
from autoopt_export.words.grammar import corpus_lines
from autoopt_export.words.markup import Example, entities_of, parse, plain_text, to_example
from autoopt_export.words.nl4opt import Record, read_split

# Generated, model-written and augmented, NL4Opt's augmented, NL4Opt's as published.
_MIX = (40, 38, 18, 4)
_USUAL_WORDS = 170
_NO_NOUNS = re.compile(r".*(ly|ed|ing|est|s|er|th|teen|ty)$")


def written_problems() -> list[str]:
    """Model-written problems in free prose, which a grammar cannot supply."""
    return corpus_lines("problems.txt")


@dataclass(frozen=True)
class Sources:
    pieces: Sequence[str]
    published: Sequence[tuple[str, np.ndarray | None]] = ()  # with the teacher's probabilities

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.pieces)

    @cached_property
    def strangers(self) -> list[str]:
        """Words that the scenes do not know: rarer pieces, and made-up pairs of them."""
        words = [p for p in self.pieces[len(self.pieces) // 3 :] if p.isascii() and p.isalpha()]
        words = [word for word in words if len(word) > 3 and not _NO_NOUNS.match(word)]
        endings = [p[2:] for p in self.pieces if re.fullmatch("##[a-z]{1,3}[a-rt-z]", p)]
        rng = random.Random(0)
        words += [rng.choice(words)[:5] + rng.choice(endings) for _ in words[::2] if endings]
        plain = [word for word in words if not find_quantities(["a", word])]
        return plain if len(plain) > 10 else []

    @cached_property
    def loose(self) -> list[str]:
        return loose_constraints([*written_problems(), *(text for text, _ in self.published)])

    def _roughen(self, problem: str, rng: random.Random) -> str:
        if rng.random() < 0.7:
            problem = reword(problem, rng, self.strangers)
        if rng.random() < 0.15:
            problem = mistype(problem, rng)
        return frame(problem, rng) if rng.random() < 0.07 else problem

    def examples(self, seed: int, count: int) -> list[Example]:
        rng, written, found = random.Random(seed), written_problems(), []
        for source in rng.choices(range(4), _MIX if self.published else (*_MIX[:2], 0, 0), k=count):
            soft = None
            if source == 0:
                problem = generate(rng, self.strangers)
            elif source == 1:
                problem = augment(rng.choice(written), rng, self.strangers, self.loose)
            elif source == 2:
                problem = augment(rng.choice(self.published)[0], rng, self.strangers, self.loose)
            else:
                problem, soft = rng.choice(self.published)
            if source != 3:
                problem = self._roughen(problem, rng)
            try:
                example = to_example(problem, self.vocabulary)
            except ValueError:  # a slip or a swap broke a number in words
                continue
            if len(example.inputs) <= MOST_WORDS + 2:
                fits = soft is not None and len(soft) + 2 == len(example.inputs)
                found.append(replace(example, soft_tags=soft) if fits else example)
        return found


def send_examples(sources: Sources, seed: int, queue: "Queue[list[Example]]") -> None:
    """A worker process's whole life."""
    seeds = random.Random(seed)
    while True:
        queue.put(sources.examples(seeds.getrandbits(64), 100))


def published_problems(folder: Path, teacher: Path | None) -> list[tuple[str, np.ndarray | None]]:
    """NL4Opt's training split, and never its dev split."""
    outputs = np.load(teacher) if teacher else {}
    return [(annotate(record), outputs.get(record.id)) for record in read_split(folder, "train")]


def further_records(count: int) -> list[Record]:
    """Entities of problems from outside NL4Opt's three domains: written ones, then generated."""
    rng, written = random.Random(0), written_problems()
    records: list[Record] = []
    while len(records) < count:
        _, words, marks = parse(written.pop() if written else generate(rng))
        if len(words) < _USUAL_WORDS:
            records.append(Record("", words, entities_of(marks), {}))
    return records


def choose_pieces(full: Sequence[str], problems: Sequence[str], size: int) -> list[str]:
    """A part of the encoder's vocabulary: what the problems use, then the commonest of the rest.

    BERT's vocabulary is in order of frequency, and its word endings are what spells unknown words.
    """
    whole = Vocabulary([*SPECIAL, *(piece for piece in full if piece[0] != "[" or len(piece) == 1)])
    used = Counter(fold(word) for problem in problems for word in split_texts(plain_text(problem)))
    needed = whole.encode([word for word, _ in used.most_common()], [])[:, :4].ravel()
    plain = [p for p in whole.pieces[4:] if p.isascii() and not re.search(r"\d\d", p)]
    endings = [piece for piece in plain if piece.startswith("##")]
    order = [
        *SPECIAL,
        *SIZES,
        *(piece for piece in plain if len(piece.removeprefix("##")) == 1),
        *(whole.pieces[i] for i in needed),
        *endings[: size // 6],
        *plain,
    ]
    kept = set(list(dict.fromkeys(order))[:size])
    return [piece for piece in whole.pieces if piece in kept]
