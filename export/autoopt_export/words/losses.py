"""What the student is trained to get right, summed over each problem's decisions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from autoopt.words.encoding import Link
from autoopt.words.tags import TAGS
from autoopt_export.words.markup import IGNORED, MOST_VARIABLES, Column, Example

_TAG_WEIGHT = 0.4


class Batch(NamedTuple):
    words: Tensor
    targets: Tensor
    verdicts: Tensor
    soft_tags: Tensor  # all zero where the teacher has no opinion


def collate(examples: Sequence[Example], device: torch.device) -> Batch:
    # Attention kernels want lengths in eights.
    shape = len(examples), -(-max(len(example.inputs) for example in examples) // 8) * 8
    words = np.zeros((*shape, examples[0].inputs.shape[1]), np.int16)
    targets = np.zeros((*shape, len(Column)), np.int16)
    targets[..., : Column.NAMES] = IGNORED
    soft = np.zeros((*shape, len(TAGS)), np.float16)
    for i, example in enumerate(examples):
        length = len(example.inputs)
        words[i, :length], targets[i, :length] = example.inputs, example.targets
        if example.soft_tags is not None:
            soft[i, 1 : length - 1] = example.soft_tags
    verdicts = np.stack([example.verdicts for example in examples])
    moved = [
        torch.from_numpy(x).to(device, non_blocking=True) for x in (words, targets, verdicts, soft)
    ]
    return Batch(moved[0].long(), moved[1].long(), moved[2].long(), moved[3].float())


def _choice(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(
        logits.flatten(0, 1), wanted.flatten(), ignore_index=IGNORED, reduction="sum"
    )


def _yes_no(logits: Tensor, wanted: Tensor, weight: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, wanted.float(), weight.float(), reduction="sum"
    )


def losses(outputs: Sequence[Tensor], batch: Batch) -> dict[str, Tensor]:
    tags, roles, senses, links, verdicts = outputs
    target = batch.targets.unbind(2)
    names, in_rows, is_row = target[Column.NAMES], target[Column.IN_ROWS], target[Column.IS_ROW]
    taught = batch.soft_tags.sum(2) > 0
    # Where the teacher has spoken, its probabilities and the labels count half each.
    distilled = -(batch.soft_tags * tags.log_softmax(2)).sum()
    halved = _choice(tags, target[Column.TAG].where(taught, IGNORED))
    parts = {
        "tags": _TAG_WEIGHT * (_choice(tags, target[Column.TAG]) + (distilled - halved) / 2),
        "roles": _choice(roles, target[Column.ROLE]),
        "senses": _choice(senses, target[Column.SENSE]),
        "verdicts": _yes_no(verdicts, batch.verdicts.clamp(min=0), batch.verdicts >= 0),
    }

    named = names > 0
    share = named / named.sum(1, True).clamp(min=1)
    same = names[:, :, None] == names[:, None]
    parts["same"] = _yes_no(links[:, Link.SAME], same, named[:, :, None] * share[:, None])
    in_row = in_rows[:, :, None] & is_row[:, None] > 0
    parts["rows"] = _yes_no(
        links[:, Link.ROW], in_row, (in_rows > 0)[:, :, None] & (is_row > 0)[:, None]
    )

    # A number is about a variable if it links to any of its mentions. The last group is every
    # other word, so that a word wrongly tagged as a variable draws no links.
    bits = 1 << torch.arange(MOST_VARIABLES + 1, device=names.device)
    groups = (
        names.where(named | (batch.words[..., 0] == 0), bits[-1])[..., None] & bits > 0
    ).float()
    for link, column in ((Link.THESE, Column.THESE), (Link.THOSE, Column.THOSE)):
        wanted, scores = target[column], links[:, link]
        asked = (wanted > 0)[..., None]
        pooled = (scores.clamp(-40, 40).exp() @ groups + 1e-20).log()
        parts[link.name.lower()] = _yes_no(
            pooled, wanted[..., None] & bits > 0, asked * groups.amax(1, True)
        )
    return {name: part / len(names) for name, part in parts.items()}
