"""Trains either network on pages that are synthesized as it goes."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from autoopt_export.checkpoints import load_checkpoint, save_checkpoint
from autoopt_export.precision import has_fast_bf16
from autoopt_export.reader import examples, muon, objectives
from autoopt_export.reader.examples import Delivery
from autoopt_export.reader.networks import Finder, Recognizer
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.materials import Materials


@dataclass(frozen=True)
class Task:
    network: Callable[..., nn.Module]
    sizes: dict[str, tuple[int, ...]]
    source: examples.Source
    loss: Callable[[nn.Module, Tensor, Tensor], Tensor]
    scores: Callable[[nn.Module, Delivery], dict[str, float]]


TASKS = {
    "recognizer": Task(
        Recognizer,
        {"tiny": (64, 1, 1), "small": (192, 3, 2), "large": (256, 4, 3)},
        examples.row_examples,
        objectives.row_loss,
        objectives.row_scores,
    ),
    "finder": Task(
        Finder,
        {"tiny": (8,), "small": (16,), "large": (24,)},
        examples.page_examples,
        objectives.page_loss,
        objectives.page_scores,
    ),
}


@dataclass(frozen=True)
class Plan:
    minutes: float = 60
    rate: float = 2e-3
    batch_pixels: int = 600_000
    workers: int = 0
    validation_pages: int = 100
    report_seconds: float = 120
    seed: int = 0


def _deliveries(stream: examples.Stream, workers: int) -> Iterator[list[Delivery]]:
    """What has been synthesized since the last step. Workers never keep a step waiting."""
    if not workers:
        yield from ([delivery] for delivery in stream)
    ready: queue.Queue[Delivery | Exception] = queue.Queue(2 * workers)
    loader = iter(torch.utils.data.DataLoader(stream, None, num_workers=workers, in_order=False))

    def collect() -> None:
        try:
            for delivery in loader:
                ready.put(delivery)
        except Exception as error:
            ready.put(error)

    def taken() -> Delivery:
        if isinstance(item := ready.get(), Exception):
            raise item
        return item

    threading.Thread(target=collect, daemon=True).start()
    yield [taken() for _ in range(workers)]
    while True:
        yield [taken() for _ in range(ready.qsize())]


def train(task: Task, model: nn.Module, materials: Path, checkpoint: Path, plan: Plan) -> None:
    """Run the plan, or what an interrupted run left of it. The rate falls to 0 by the clock."""
    accelerator = Accelerator(mixed_precision="bf16" if has_fast_bf16() else "no")
    torch.set_flush_denormal(True)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile anew for each shape of batch
    network = model.to(accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizers = muon.optimizers(network, plan.rate)
    step, spent, seen = 0, 0.0, 0
    if checkpoint.exists():
        saved = load_checkpoint(checkpoint)
        network.load_state_dict(saved["weights"])
        for optimizer, state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        step, spent, seen = saved["step"], saved["seconds"], saved["examples"]
    model = accelerator.prepare(network)

    seed = hash((plan.seed, step, accelerator.process_index))
    stream = examples.Stream(task.source, Materials(materials), seed, 40 if plan.workers else 4)
    pool = examples.Pool(plan.batch_pixels, accelerator.device, seed)
    deliveries = _deliveries(stream, plan.workers)
    spared = Materials(materials, validation=True)
    validation = examples.deliver(task.source, spared, Chance(0), plan.validation_pages)
    validation = Delivery(validation.data.to(accelerator.device), validation.groups)

    started = time.monotonic() - spent
    reported, average, progress = spent, torch.zeros((), device=accelerator.device), 0.0
    while progress < 1:
        for delivery in next(deliveries):
            pool.add(delivery)
        if not pool.added:
            continue
        for group in (group for optimizer in optimizers for group in optimizer.param_groups):
            group["lr"] = plan.rate * min((step + 1) / 150, 1, (1 - progress) / 0.7)
        ink, targets = examples.unpack(*pool.batch())
        loss = task.loss(model, ink, targets)
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), 1.0)
        for optimizer in optimizers:
            optimizer.step()
        model.zero_grad()
        step, seen, average = step + 1, seen + len(ink), average.lerp(loss.detach(), 0.01)

        spent = time.monotonic() - started
        if accelerator.num_processes > 1:  # all must stop at the same step
            spent = float(
                accelerator.reduce(torch.tensor(spent, device=accelerator.device), "mean")
            )
        progress = spent / (60 * plan.minutes)
        if accelerator.is_main_process and (
            progress >= 1 or spent > reported + plan.report_seconds
        ):
            reported = spent
            states = [optimizer.state_dict() for optimizer in optimizers]
            counts = {"size": network.size, "step": step, "seconds": spent, "examples": seen}
            save_checkpoint(
                checkpoint, {"weights": network.state_dict(), "optimizers": states} | counts
            )
            with torch.no_grad():
                scores = task.scores(network.eval(), validation)
            network.train()
            print(
                f"{spent:.0f} s, step {step}, {seen} seen of {sum(pool.added.values())} made, "
                f"loss {float(average):.4f}; "
                + ", ".join(f"{name} {value:.3f}" for name, value in scores.items()),
                flush=True,
            )
