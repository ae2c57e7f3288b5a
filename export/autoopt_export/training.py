"""The training loop of the translator and the paper's reader, on any of Accelerate's devices.

A step's examples depend only on the seed and the step's number, so a resumed run continues exactly.
"""

import argparse
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import DistributedDataParallelKwargs

from autoopt.errors import InputError
from autoopt_export.checkpoints import load_checkpoint, save_checkpoint

IGNORED = -100
LAST, BEST = "last.pt", "best.pt"
SECONDS_BETWEEN_CHECKPOINTS = 120

Example = TypeVar("Example")


@dataclass(frozen=True)
class Recipe:
    """AdamW with a warm-up and a cosine decay. `batch` counts the examples of one process."""

    epochs: float
    rate: float
    weight_decay: float
    batch: int
    accumulation: int
    warmup: float = 0.03
    validations: int = 10
    seed: int = 0

    def rate_at(self, step: int, steps: int) -> float:
        rise = min(1.0, (step + 1) / max(1.0, self.warmup * steps))
        return self.rate * rise * (1 + math.cos(math.pi * step / steps)) / 2

    def overridden(self, args: argparse.Namespace) -> "Recipe":
        given = {field.name: getattr(args, field.name) for field in fields(self)}
        recipe = replace(self, **{key: value for key, value in given.items() if value is not None})
        if min(recipe.epochs, recipe.rate, recipe.batch, recipe.accumulation) <= 0:
            raise InputError("--epochs, --rate, --batch and --accumulation must be above 0.")
        return recipe


def add_recipe_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("changes to the preset's recipe")
    for field in fields(Recipe):
        group.add_argument(f"--{field.name.replace('_', '-')}", type=field.type)
    group.add_argument("--stop-after", type=int, metavar="STEP", help="save and stop at this step")


class Learner(torch.nn.Module, Generic[Example]):
    """A model whose `forward` gives the loss of a batch from `collate`."""

    def collate(self, examples: list[Example]) -> dict[str, torch.Tensor]:
        """`inputs` and `labels`; the labels are IGNORED wherever nothing is scored."""
        raise NotImplementedError

    def scores(self, inputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """The logits of each label that is not IGNORED, given the labels before it."""
        raise NotImplementedError

    def forward(self, inputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        scores = self.scores(inputs, labels)
        return torch.nn.functional.cross_entropy(scores, labels[labels != IGNORED])

    def is_exact(self, example: Example) -> bool:
        """Whether greedy decoding would give this example's label, found in one pass."""
        device = next(self.parameters()).device
        batch = {name: tensor.to(device) for name, tensor in self.collate([example]).items()}
        labels = batch["labels"]
        return bool((self.scores(**batch).argmax(-1) == labels[labels != IGNORED]).all())


def source_of(base: str | Path) -> str:
    """A hub name as it is, or a folder's full path, so that a run works from any directory."""
    return str(Path(base).resolve() if Path(base).is_dir() else base)


def first_process_first() -> AbstractContextManager[None]:
    return PartialState(cpu=not torch.accelerator.is_available()).main_process_first()


def learned_state(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """The model's state without its frozen weights, which can be had again from their publisher."""
    parameters = model.named_parameters(remove_duplicate=False)
    frozen = {name for name, weight in parameters if not weight.requires_grad}
    return {name: value for name, value in model.state_dict().items() if name not in frozen}


def _round_frozen_matrices(model: torch.nn.Module) -> None:
    """Autocast would otherwise convert them again in every pass."""
    for weight in model.parameters():
        if not weight.requires_grad and weight.ndim == 2:
            weight.data = weight.data.bfloat16()


def fit(
    model: Learner[Example],
    examples: Sequence[Example],
    held_out: Sequence[Example],
    recipe: Recipe,
    run: Path,
    settings: Mapping[str, Any],
    stop_after: int | None = None,
) -> None:
    """Train `model`, or resume from the folder `run`.

    The share of `held_out` that is wholly right, not the loss, chooses `best.pt`.
    `settings` is stored with the weights, to build the model again.
    """
    # Layer drop and unused heads leave some weights without a gradient.
    tolerant = DistributedDataParallelKwargs(find_unused_parameters=True)
    accelerator = Accelerator(cpu=not torch.accelerator.is_available(), kwargs_handlers=[tolerant])
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    if accelerator.mixed_precision == "bf16":
        _round_frozen_matrices(model)
    optimizer = torch.optim.AdamW(weights, recipe.rate, weight_decay=recipe.weight_decay)
    prepared, optimizer = accelerator.prepare(model, optimizer)
    done, best = 0, -1.0
    if (run / LAST).exists():
        state = load_checkpoint(run / LAST)
        if state["settings"] != settings:
            raise InputError(f"{run / LAST} is from a run with other settings: use a new folder.")
        model.load_state_dict(state["model"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        done, best = state["step"], state["best"]

    @lru_cache(maxsize=2)
    def order(epoch: int) -> np.ndarray:
        return np.random.default_rng([recipe.seed, epoch]).permutation(len(examples))

    def batch(step: int, part: int) -> dict[str, torch.Tensor]:
        slot = (step * recipe.accumulation + part) * processes + accelerator.process_index
        places = [divmod(slot * recipe.batch + i, len(examples)) for i in range(recipe.batch)]
        tensors = model.collate([examples[order(epoch)[place]] for epoch, place in places])
        torch.manual_seed(recipe.seed + slot)  # Dropout, too, repeats after a resumption.
        return {name: tensor.to(accelerator.device) for name, tensor in tensors.items()}

    processes = accelerator.num_processes
    per_step = recipe.batch * recipe.accumulation * processes
    steps = math.ceil(recipe.epochs * len(examples) / per_step)
    last = min(steps, stop_after or steps)
    interval = math.ceil(steps / max(1, recipe.validations))
    saved, losses = time.monotonic(), []
    for step in range(done, last):
        prepared.train()
        for group in optimizer.param_groups:
            group["lr"] = recipe.rate_at(step, steps)
        for part in range(recipe.accumulation):
            final = part == recipe.accumulation - 1
            with nullcontext() if final else accelerator.no_sync(prepared):
                loss = prepared(**batch(step, part))
                accelerator.backward(loss / recipe.accumulation)
            losses.append(loss.item())
        accelerator.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()

        done = step + 1
        validate = done % interval == 0 or done == steps
        due = validate or done == last or time.monotonic() - saved > SECONDS_BETWEEN_CHECKPOINTS
        if due and accelerator.is_main_process:
            report = f"step {done}/{steps}  loss {np.mean(losses):.4f}"
            state = {"model": learned_state(model), "settings": dict(settings), "step": done}
            if validate:
                model.eval()
                with torch.no_grad(), accelerator.autocast():
                    right = sum(map(model.is_exact, held_out)) / len(held_out)
                report += f"  right {right:.3f}"
                if right >= best:
                    best = right
                    save_checkpoint(run / BEST, state | {"best": best})
            save_checkpoint(run / LAST, state | {"best": best, "optimizer": optimizer.state_dict()})
            print(report, flush=True)
            saved, losses = time.monotonic(), []
    accelerator.wait_for_everyone()
    accelerator.end_training()


def trained(run: Path, setting: str) -> dict[str, Any]:
    """The checkpoint that `run` names: a file, or a folder's best, or else its last.

    `setting` is one that only the wanted kind of model has.
    """
    if run.is_dir():
        run = run / BEST if (run / BEST).exists() else run / LAST
    state = load_checkpoint(run)
    if setting not in state.get("settings", {}):
        raise InputError(f"{run} is a checkpoint of another model.")
    return state
