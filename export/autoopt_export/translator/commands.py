"""`autoopt-export VERB translator`."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

from autoopt.inference import SHIPPED, Models
from autoopt_export.labels import SPLITS, Labelled, read_labels, write_labels
from autoopt_export.translator.pairs import generate
from autoopt_export.translator.terms import Pair

# Each split draws from its own range of seeds.
SEEDS = dict(zip(SPLITS, (0, 10**9, 2 * 10**9), strict=True))
VALIDATION_EXAMPLES = 40


def _parser(verb: str, description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(f"autoopt-export {verb} translator", description=description)


def _pairs(data: Path | None, split: str, count: int, first: int = 0) -> list[Pair]:
    if data is None:
        return [generate(SEEDS[split] + first + i) for i in range(count)]
    return [Pair(example.latex, example.pyomo) for example in read_labels(data, split, "pyomo")]


def synthesize(arguments: list[str]) -> None:
    parser = _parser("synthesize", "Write generated pairs of LaTeX and Pyomo as JSON lines.")
    parser.add_argument("--out", type=Path, required=True, help="a folder for labels.jsonl")
    parser.add_argument("--count", type=int, default=10_000, help="training pairs")
    args = parser.parse_args(arguments)
    examples = (
        Labelled(*pair, split=split)
        for split in SPLITS
        for pair in _pairs(None, split, args.count if split == "train" else args.count // 8 + 1)
    )
    write_labels(args.out / "labels.jsonl", examples)


def train(arguments: list[str]) -> None:
    import torch

    from autoopt_export.training import add_recipe_options, fit, source_of
    from autoopt_export.translator.model import Translator, random_base
    from autoopt_export.translator.presets import PRESETS

    parser = _parser("train", "Fine-tune a language model. The same command resumes.")
    parser.add_argument("--run", type=Path, required=True, help="a folder for the checkpoints")
    parser.add_argument("--preset", choices=PRESETS, default="shipped")
    parser.add_argument("--data", type=Path, help="a table of labels, in place of generated pairs")
    parser.add_argument("--examples", type=int, help="how many pairs to generate")
    parser.add_argument("--base", help="a folder that holds the preset's base model")
    parser.add_argument("--rank", type=int, help="of the adapters; 0 trains every weight")
    parser.add_argument(
        "--start", type=Path, nargs="?", const=SHIPPED, metavar="MODELS",
        help="begin with the adapter in this models folder, or with the shipped one",
    )  # fmt: skip
    add_recipe_options(parser)
    args = parser.parse_args(arguments)
    preset = PRESETS[args.preset]
    recipe, count = preset.recipe.overridden(args), args.examples or preset.examples
    examples = _pairs(args.data, "train", count, first=recipe.seed * count)
    torch.manual_seed(recipe.seed)
    torch.set_flush_denormal(True)
    # The tiny preset only has to learn its examples by heart.
    held_out = _pairs(args.data, "validation", VALIDATION_EXAMPLES) if preset.base else examples
    base = args.base or preset.base or random_base(args.run / "base", examples)
    settings = {
        "base": source_of(base),
        "splitter": preset.splitter,
        "rank": preset.rank if args.rank is None else args.rank,
        "instruction": preset.instruction,
    }
    model = Translator.of(settings)
    if args.start:
        from autoopt_export.translator.gguf_export import load_adapter

        load_adapter(model, Models(args.start, "cpu").path("translator/adapter.gguf"))

    fit(model, examples, held_out, recipe, args.run, settings, args.stop_after)


def export(arguments: list[str]) -> None:
    parser = _parser("gguf", "Export a trained translator for llama.cpp.")
    parser.add_argument("--run", type=Path, required=True, help="a run's folder, or a checkpoint")
    parser.add_argument("--out", type=Path, required=True, help="the folder to give to --models")
    args = parser.parse_args(arguments)

    from autoopt_export.training import trained
    from autoopt_export.translator.gguf_export import export_gguf
    from autoopt_export.translator.model import Translator

    state, folder = trained(args.run, "rank"), args.out / "translator"
    model = Translator.of(state["settings"])
    model.load_state_dict(state["model"], strict=False)
    difference = export_gguf(model, state["settings"], folder, _pairs(None, "validation", 3))
    print(f"Wrote {folder}. Its logits differ from PyTorch's by {difference:.3f} of their range.")


def evaluate(arguments: list[str]) -> None:
    parser = _parser("evaluate", "Score an exported translator, or any GGUF instruction model.")
    parser.add_argument("--models", type=Path, help="an exported folder; by default the shipped")
    parser.add_argument("--llm", type=Path, metavar="FILE.gguf")
    parser.add_argument("--run", type=Path, help="score a checkpoint in PyTorch, without a grammar")
    parser.add_argument("--data", type=Path, help="a table of labels, in place of generated pairs")
    parser.add_argument("--split", choices=SPLITS, default="test")
    parser.add_argument("--count", type=int, default=200, help="how many pairs to generate")
    args = parser.parse_args(arguments)
    if args.count < 1:
        parser.error("--count must be at least 1")
    pairs = _pairs(args.data, args.split, args.count)

    from autoopt_export.translator import evaluation

    if args.run:
        scores = evaluation.evaluate_checkpoint(args.run, pairs)
    else:
        from autoopt.translator.translation import load

        scores = evaluation.evaluate(load(Models(args.models, "cpu"), args.llm), pairs)
    print(json.dumps(scores))


COMMANDS: dict[str, Callable[[list[str]], None]] = {
    "synthesize": synthesize,
    "train": train,
    "evaluate": evaluate,
    "gguf": export,
}
