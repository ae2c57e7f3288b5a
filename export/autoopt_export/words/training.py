"""Trains the student on a stream of examples, for a number of steps or of seconds."""

import multiprocessing
import random
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from accelerate import Accelerator

from autoopt_export.precision import has_fast_bf16
from autoopt_export.words.losses import collate, losses
from autoopt_export.words.markup import Example
from autoopt_export.words.sources import Sources, send_examples
from autoopt_export.words.weights import Trainee

_KEPT = 40_000  # examples of each length
_AHEAD = 3_000  # fresh examples, beyond which the generator rests


@dataclass(frozen=True)
class Settings:
    steps: int
    seconds: float  # whichever runs out first ends the schedule
    words: int = 12_000  # in a batch
    rate: float = 2.5e-4
    workers: int = 1
    seed: int = 0
    reports: int = 4


class _Stock:
    """Examples by length. A GPU outruns the generator, so batches draw on what has arrived."""

    def __init__(self, sources: Sources, workers: int, seed: int) -> None:
        context = multiprocessing.get_context("spawn")
        self.queue = context.Queue(32)
        self.workers = [
            context.Process(target=send_examples, args=(sources, seed + i, self.queue), daemon=True)
            for i in range(workers)
        ]
        for worker in self.workers:
            worker.start()
        self.rng, self.seen = random.Random(seed), 0
        self.fresh: dict[int, deque[Example]] = defaultdict(deque)
        self.kept: dict[int, list[Example]] = defaultdict(list)

    def receive(self, least: int = 0) -> None:
        while self.seen < least or (
            not self.queue.empty() and sum(map(len, self.fresh.values())) < _AHEAD
        ):
            for example in self.queue.get(timeout=120):
                length = -(-len(example.inputs) // 24) * 24
                kept = self.kept[length]
                if len(kept) < _KEPT:
                    kept.append(example)
                else:
                    kept[self.rng.randrange(_KEPT)] = example
                self.fresh[length].append(example)
                self.seen += 1

    def batch(self, words: int) -> list[Example]:
        self.receive()
        lengths = list(self.kept)
        [length] = self.rng.choices(lengths, [n * len(self.kept[n]) for n in lengths])
        fresh, count = self.fresh[length], max(1, words // length)
        chosen = [fresh.popleft() for _ in range(min(count, len(fresh)))]
        return chosen + self.rng.choices(self.kept[length], k=count - len(chosen))

    def close(self) -> None:
        for worker in self.workers:
            worker.terminate()
            worker.join()


def train_student(
    trainee: Trainee, sources: Sources, settings: Settings, out: Path, report: Callable[[], object]
) -> None:
    """Saves a checkpoint to `out` with each report. The last one is kept, whatever it scores."""
    start = time.monotonic()
    torch.manual_seed(settings.seed)
    accelerator = Accelerator(mixed_precision="bf16" if has_fast_bf16() else "no")
    seed = 1000 * settings.seed + settings.workers * accelerator.process_index
    stock = _Stock(sources, settings.workers, seed)
    # Frozen, the pieces that training never sees stay comparable with those that it does.
    trainee.network.pieces.requires_grad_(False)
    slow: list[torch.Tensor] = []
    fast: list[torch.Tensor] = []
    for name, weight in trainee.network.to(accelerator.device).named_parameters():
        pretrained = name.startswith(("layers", "norm", "positions")) and "hints" not in name
        if weight.requires_grad:
            (slow if pretrained else fast).append(weight)
    optimizer = torch.optim.AdamW(
        [{"params": slow}, {"params": fast}], betas=(0.9, 0.98), fused=True
    )
    network, optimizer = accelerator.prepare(trainee.network, optimizer)

    step, progress, reported = 0, 0.0, 0
    recent = torch.zeros((), device=accelerator.device)
    try:
        stock.receive(least=min(2000, settings.steps))
        while progress < 1:
            rate = settings.rate * min(0.02 + progress / 0.06, 1, 1.25 * (1 - progress))
            for group, factor in zip(optimizer.param_groups, (1, 3), strict=True):
                group["lr"] = factor * rate
            batch = collate(stock.batch(settings.words), accelerator.device)
            parts = losses(network.train()(batch.words), batch)
            values = torch.stack(list(parts.values()))
            accelerator.backward(values.sum())
            accelerator.clip_grad_norm_(slow + fast, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            recent = recent.lerp(values.detach(), max(0.02, 1 / (step + 1)))

            step += 1
            progress = max(step / settings.steps, (time.monotonic() - start) / settings.seconds)
            if accelerator.num_processes > 1:  # clocks differ, and all must stop together
                progress = accelerator.reduce(values.new_tensor(progress), "mean").item()
            if int(progress * settings.reports) > reported and accelerator.is_main_process:
                reported = int(progress * settings.reports)
                trainee.save(out)
                shown = " ".join(f"{k} {v:.3f}" for k, v in zip(parts, recent, strict=True))
                seconds = time.monotonic() - start
                print(f"step {step}, {seconds:.0f} s, {stock.seen} problems: {shown}", flush=True)
                print(report(), flush=True)
    finally:
        stock.close()
