"""Muon (Jordan et al., 2024) for the matrices, which matters most in a short run."""

from collections import defaultdict

import torch
from torch import nn

from autoopt_export.precision import has_fast_bf16


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalized. PyTorch's own takes no convolutions, and one matrix at a time."""

    def __init__(self, matrices: list[nn.Parameter], rate: float, decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__([{"params": same} for same in by_shape.values()], {"lr": rate})
        self.decay = decay

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices = group["params"]
            gradient = torch.stack([matrix.grad for matrix in matrices])
            state = self.state[matrices[0]]
            momentum = state["momentum"] = torch.lerp(
                state.get("momentum", gradient), gradient, 0.05
            )
            update = _orthogonal(gradient.lerp(momentum, 0.95).flatten(2))
            size = 0.2 * max(update.shape[1:]) ** 0.5  # that of AdamW's steps, to share its rate
            torch._foreach_mul_(matrices, 1 - group["lr"] * self.decay)
            steps = list(update.float().reshape(gradient.shape).unbind())
            torch._foreach_add_(matrices, steps, alpha=-group["lr"] * size)


def _orthogonal(x: torch.Tensor) -> torch.Tensor:
    if x.shape[1] > x.shape[2]:
        return _orthogonal(x.mT).mT
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    x = x.bfloat16() if has_fast_bf16() else x
    for _ in range(5):  # Newton-Schulz, with the authors' coefficients
        gram = x @ x.mT
        x = torch.baddbmm(
            x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
        )
    return x


def optimizers(model: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, and AdamW for embeddings, outputs, filters and scales."""
    matrices: list[nn.Parameter] = []
    others: list[nn.Parameter] = []
    for name, weight in model.named_parameters():
        hidden = weight.ndim > 1 and min(weight.shape[:2]) >= 16
        table = any(part in name for part in ("embedding", "heights", "tokens"))
        (matrices if hidden and not table else others).append(weight)
    adam = torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=0.01, fused=others[0].is_cuda)
    return [Muon(matrices, rate, 0.06), adam]
