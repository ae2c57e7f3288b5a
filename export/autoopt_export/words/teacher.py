"""The tagger of VTCC-NLP's NL4Opt paper: three encoders, averaged embeddings, and a CRF.

Each encoder's lower layers can be frozen. Their output is then computed once for each text, which
is what makes training affordable without a GPU.
"""

import json
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from autoopt.words.tags import TAGS, Tagged, runs_of, tags_of
from autoopt_export.checkpoints import save_checkpoint
from autoopt_export.words.crf import CRF
from autoopt_export.words.nl4opt import Record, entity_f1

# NAME:FROZEN:DEPTH. RoBERTa stands in for the paper's DeBERTa-v3.
ENCODERS = (
    "FacebookAI/xlm-roberta-base:6:9",
    "facebook/bart-base:3:6",
    "FacebookAI/roberta-base:6:9",
)
_BLOCK = 8  # matrix kernels are compiled for each length, so lengths are rounded up


class Encoder(nn.Module):
    """A pretrained encoder, cut to `depth` layers, of which the first `frozen` stay as they are."""

    def __init__(self, description: str) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        name, frozen, depth = description.rsplit(":", 2)
        self.tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        model = AutoModel.from_pretrained(name, dtype=torch.float32)
        self.width = model.config.hidden_size
        if model.config.is_encoder_decoder:
            model = model.encoder
        holder, field = (model, "layers") if hasattr(model, "layers") else (model.encoder, "layer")
        layers = getattr(holder, field)
        self.upper = layers[int(frozen) : int(depth)]
        setattr(holder, field, layers[: int(frozen)])
        # Kept out of the module tree, so that it is neither trained nor saved.
        self.lower = model.eval().to(torch.bfloat16).__call__
        for module in self.upper.modules():  # it would rule out the fused attention kernel
            if hasattr(module, "num_attention_heads"):
                module.dropout.p = 0.0
            elif hasattr(module, "num_heads"):
                module.dropout = 0.0

    @torch.no_grad()
    def read(self, words: list[str]) -> tuple[Tensor, list[list[int]]]:
        """The frozen layers' output, and the positions of each word's pieces in it."""
        encoding = self.tokenizer(words, is_split_into_words=True, return_tensors="pt")
        pieces: list[list[int]] = [[] for _ in words]
        for position, word in enumerate(encoding.word_ids()):
            if word is not None:
                pieces[word].append(position)
        return self.lower(input_ids=encoding["input_ids"]).last_hidden_state[0], pieces

    def forward(self, texts: Sequence[Tensor]) -> Sequence[Tensor]:
        """The tuned layers' output for each text."""
        lengths = torch.tensor([len(text) for text in texts])
        states = nn.utils.rnn.pad_sequence(list(texts), batch_first=True).float()
        states = nn.functional.pad(states, (0, 0, 0, -states.shape[1] % _BLOCK))
        present = torch.arange(states.shape[1]) < lengths[:, None]
        with torch.autocast("cpu", torch.bfloat16):
            for layer in self.upper:
                states = layer(states, present[:, None, None])
        return [row[: len(text)] for row, text in zip(states.float(), texts, strict=True)]


def align(
    splits: Sequence[list[list[int]]], sizes: Sequence[int]
) -> tuple[list[Tensor], list[int]]:
    """For each encoder, the matrix that gives every word the length of its shortest split.

    A longer split's surplus pieces are averaged into its last position. Also returns the lengths.
    """
    lengths = [min(map(len, pieces)) for pieces in zip(*splits, strict=True)]
    matrices = []
    for split, size in zip(splits, sizes, strict=True):
        matrix = np.zeros((sum(lengths), size), np.float32)
        for pieces, length, end in zip(split, lengths, accumulate(lengths), strict=True):
            for rank, piece in enumerate(pieces):
                matrix[min(end - length + rank, end - 1), piece] = 1
        matrices.append(torch.from_numpy(matrix / matrix.sum(1, keepdims=True)))
    return matrices, lengths


@dataclass(frozen=True)
class Prepared:
    """A text after the frozen layers."""

    states: list[Tensor]
    alignments: list[Tensor]
    firsts: list[int]  # each word's first position
    tags: Tensor
    entities: list[Tagged]


class Teacher(nn.Module):
    def __init__(self, encoders: Sequence[str] = ENCODERS) -> None:
        super().__init__()
        members = [Encoder(description) for description in encoders]
        width = members[0].width
        self.encoders = nn.ModuleList(members)
        # The encoders' outputs differ several-fold in size, and the largest would drown the rest.
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in members)
        self.emit = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, len(TAGS)))
        self.crf = CRF()
        self.readers = [member.read for member in members]

    def prepare(self, record: Record) -> Prepared:
        states, splits = zip(*(read(record.words) for read in self.readers), strict=True)
        alignments, lengths = align(splits, [len(state) for state in states])
        starts = [0, *accumulate(lengths)]
        runs = [
            (label, range(starts[run.start], starts[run.stop])) for label, run in record.entities
        ]
        tags = torch.tensor(tags_of(runs, starts[-1]))
        return Prepared(list(states), alignments, starts[:-1], tags, record.entities)

    def forward(self, texts: Sequence[Prepared]) -> list[Tensor]:
        """Each text's tag scores, from the average of the aligned embeddings."""
        views = []
        for i, (encoder, norm) in enumerate(zip(self.encoders, self.norms, strict=True)):
            outputs = zip(texts, encoder([text.states[i] for text in texts]), strict=True)
            views.append([text.alignments[i] @ norm(states) for text, states in outputs])
        return [self.emit(torch.stack(parts).mean(0)) for parts in zip(*views, strict=True)]

    @torch.no_grad()
    def score(self, texts: Sequence[Prepared]) -> dict[str, float]:
        self.eval()
        paths = (self.crf.decode(*self([text])) for text in texts)
        return entity_f1(
            (runs_of([path[first] for first in text.firsts]), text.entities)
            for path, text in zip(paths, texts, strict=True)
        )


def train_teacher(
    teacher: Teacher,
    train: Sequence[Record],
    further: Sequence[Record],
    dev: Sequence[Record],
    out: Path,
    epochs: int,
    rate: float,
    batch_size: int = 4,
) -> dict[str, float]:
    """Writes the tuned layers, and the tag probabilities on `train` that the student learns from.

    `further` problems are trained on too. The last epoch is kept: dev is only reported, so its
    score stays an honest estimate.
    """
    out.mkdir(parents=True, exist_ok=True)
    texts = [teacher.prepare(record) for record in (*train, *further)]
    held_out = [teacher.prepare(record) for record in dev]
    print(f"frozen layers done, {time.process_time():.0f} s of CPU", flush=True)

    head = [*teacher.norms.parameters(), *teacher.emit.parameters(), *teacher.crf.parameters()]
    groups: list[dict[str, Any]] = [
        {"params": teacher.encoders.parameters()},
        {"params": head, "lr": 10 * rate},
    ]
    optimizer = torch.optim.AdamW(groups, lr=rate, fused=True)
    steps = max(1, epochs * -(-len(texts) // batch_size))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.05 * steps), 1 - step / steps)
    )
    shuffler = random.Random(0)
    scores = {} if epochs else teacher.score(held_out)
    for epoch in range(1, epochs + 1):
        teacher.train()
        # Texts of about the same length share a batch, so that little of it is padding.
        order = sorted(texts, key=lambda text: len(text.tags) * shuffler.uniform(0.95, 1.05))
        starts = range(0, len(order), batch_size)
        for start in shuffler.sample(starts, len(starts)):
            batch = order[start : start + batch_size]
            tags = [text.tags for text in batch]
            torch.stack(list(map(teacher.crf.loss, teacher(batch), tags))).sum().backward()
            nn.utils.clip_grad_norm_(teacher.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        scores = teacher.score(held_out)
        print(
            f"epoch {epoch}, {time.process_time():.0f} s of CPU: {json.dumps(scores)}", flush=True
        )
        save_checkpoint(out / "teacher.pt", teacher.state_dict())

    with torch.no_grad():
        outputs = {
            record.id: teacher.crf.marginals(*teacher([text]))[text.firsts].half().numpy()
            for record, text in zip(train, texts, strict=False)
        }
    np.savez_compressed(out / "teacher.npz", allow_pickle=False, **outputs)
    return scores
