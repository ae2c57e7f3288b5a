"""What each network is trained to do, and the figures by which a checkpoint is judged."""

from collections import Counter

import torch
from torch import Tensor, nn
from torch.nn import functional

from autoopt.reading import vocabulary
from autoopt_export.reader.examples import LOG_STEPS, Delivery, unpack

_FIRST_BEGIN = vocabulary.INDEX[vocabulary.BEGINS[0]]


def _labels(targets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Padded tokens that end in END, the same shifted as the decoder's input, and lengths."""
    lengths = (targets[:, 1:] > 0).sum(1).cpu()
    # Kernels are compiled and kept for each shape, so there must be few.
    labels = targets[:, 1:][:, : (int(lengths.max()) // 8 + 1) * 8].long()
    return labels, functional.pad(labels[:, :-1], (1, 0)), lengths


def row_loss(model: nn.Module, ink: Tensor, targets: Tensor) -> Tensor:
    labels, before, lengths = _labels(targets)
    counted = functional.pad(labels[:, :-1] > 0, (1, 0), value=True)
    # Corrupting a few earlier tokens makes the decoder trust the ink over its own expectations.
    corrupt = (torch.rand(before.shape, device=ink.device) < 0.03) & (before > 0)
    before = torch.where(corrupt, before.roll(1, 0), before)
    gain = 0.7 + 0.5 * torch.rand(len(ink), 1, 1, device=ink.device)
    frames, tokens = model(ink * gain, before)
    spelled = -(tokens.gather(2, labels[..., None])[..., 0] * counted).sum()
    aligned = functional.ctc_loss(
        frames.transpose(0, 1),
        labels,
        torch.full_like(lengths, frames.shape[1]),
        lengths,
        reduction="none",
        zero_infinity=True,
    )
    # A matrix is not read from left to right, so CTC cannot align with its label.
    flat = ~((labels >= _FIRST_BEGIN) & (labels < _FIRST_BEGIN + len(vocabulary.BEGINS))).any(1)
    return (spelled + 0.6 * (aligned * flat).sum()) / counted.sum()


def row_scores(model: nn.Module, delivery: Delivery) -> dict[str, float]:
    """The share of rows that each head reads exactly."""
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for shape, records in delivery:
        ink, targets = unpack(shape, records)
        labels, before, lengths = _labels(targets)
        frames, tokens = (output.argmax(2).tolist() for output in model(ink, before))
        for i, (label, n) in enumerate(zip(labels.tolist(), lengths.tolist(), strict=True)):
            merged = [
                t for t, last in zip(frames[i], [0, *frames[i]], strict=False) if t not in (0, last)
            ]
            kind = "handwritten" if targets[i, 0] else "printed"
            right.update(
                {f"{kind} CTC": merged == label[:n], kind: tokens[i][: n + 1] == label[: n + 1]}
            )
            total.update([f"{kind} CTC", kind])
    return {name: right[name] / count for name, count in sorted(total.items())}


def page_loss(model: nn.Module, ink: Tensor, targets: Tensor) -> Tensor:
    maps = model(ink)
    wanted = targets.reshape(maps.shape).float()
    heat = wanted[:, 0] / 255
    # Mistakes count more than their few cells would: the ends of rows and the gaps within them.
    missed = (maps[:, 0].detach().sigmoid() - heat).abs()
    cross_entropy = functional.binary_cross_entropy_with_logits
    centres = cross_entropy(maps[:, 0], heat, 0.25 + missed)
    kinds = cross_entropy(maps[:, 1], wanted[:, 1] / 255, reduction="none")
    sizes = (maps[:, 2:] - (wanted[:, 2:] / LOG_STEPS - 1)).abs().sum(1)
    return 30 * centres + ((0.3 * kinds + sizes) * heat).sum() / heat.sum().clamp(min=1)


def page_scores(model: nn.Module, delivery: Delivery) -> dict[str, float]:
    """How well the centre lines overlap the true ones, and the error in the digit height."""
    [(shape, records)] = delivery
    ink, targets = unpack(shape, records)
    maps = torch.cat([model(part) for part in ink.split(16)])
    wanted = targets.reshape(maps.shape).float()
    found, true = maps[:, 0] > 0, wanted[:, 0] > 127
    error = (maps[:, 2] - (wanted[:, 2] / LOG_STEPS - 1)).abs()[true].mean()
    return {"overlap": float((found & true).sum() / (found | true).sum()), "height": float(error)}
