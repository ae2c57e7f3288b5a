"""The number format that this machine trains fastest in."""

import torch


def has_fast_bf16() -> bool:
    return torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported()
