"""The translators that can be trained: the shipped one, the paper's, and one for tests."""

from dataclasses import dataclass

from autoopt.translator import base
from autoopt_export.training import Recipe


@dataclass(frozen=True)
class Preset:
    base: str | None  # None for a small random model
    splitter: str  # llama.cpp's name for the base's pre-tokenizer
    rank: int  # 0 trains every weight
    instruction: str
    examples: int  # how many pairs to generate when no table is given
    recipe: Recipe


PRESETS = {
    "shipped": Preset(
        base=base.REPOSITORY,
        splitter=base.SPLITTER,
        rank=6,  # The largest whose adapter is under 4 MiB in 16 bits.
        instruction="",
        examples=3200,
        recipe=Recipe(0.7, rate=1e-3, weight_decay=0, batch=1, accumulation=2, validations=4),
    ),
    "paper": Preset(
        base="deepseek-ai/deepseek-coder-1.3b-instruct",
        splitter="deepseek-coder",
        rank=0,
        instruction="Translate this optimization problem from LaTeX to Pyomo.\n",
        examples=20_000,
        recipe=Recipe(15, rate=5e-5, weight_decay=0.01, batch=2, accumulation=4, validations=15),
    ),
    "tiny": Preset(
        base=None,
        splitter=base.SPLITTER,
        rank=16,
        instruction="",
        examples=2,
        recipe=Recipe(120, rate=1e-2, weight_decay=0, batch=2, accumulation=1, validations=1),
    ),
}
