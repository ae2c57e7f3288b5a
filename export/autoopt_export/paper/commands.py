"""`autoopt-export VERB paper`."""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch

from autoopt.inference import Models
from autoopt_export.labels import SPLITS, read_labels
from autoopt_export.training import Recipe, add_recipe_options, fit, source_of, trained


@dataclass(frozen=True)
class Preset:
    bases: tuple[str, str] | None  # Nougat and the ResNet; None for small random ones
    width: int
    height: int
    recipe: Recipe


PRESETS = {
    "paper": Preset(
        ("facebook/nougat-base", "microsoft/resnet-101"),
        width=768,
        height=1024,
        recipe=Recipe(180, rate=2e-5, weight_decay=0.02, batch=8, accumulation=2, validations=180),
    ),
    "tiny": Preset(
        None,
        width=64,
        height=32,
        recipe=Recipe(150, rate=5e-3, weight_decay=0, batch=3, accumulation=1, validations=1),
    ),
}


def _parser(verb: str, description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(f"autoopt-export {verb} paper", description=description)


def train(arguments: list[str]) -> None:
    parser = _parser("train", "Train the paper's whole-picture reader. The same command resumes.")
    parser.add_argument("--data", type=Path, required=True, help="pictures and a table of labels")
    parser.add_argument("--run", type=Path, required=True, help="a folder for the checkpoints")
    parser.add_argument("--preset", choices=PRESETS, default="paper")
    parser.add_argument("--bases", nargs=2, metavar=("NOUGAT", "RESNET"), help="folders to use")
    parser.add_argument("--start", type=Path, metavar="MODELS", help="begin with this export")
    add_recipe_options(parser)
    args = parser.parse_args(arguments)

    from autoopt_export.paper.model import PictureReader, random_bases

    preset = PRESETS[args.preset]
    recipe, examples = preset.recipe.overridden(args), read_labels(args.data, "train", "picture")
    # The tiny preset only has to learn its examples by heart.
    held_out = read_labels(args.data, "validation", "picture") if preset.bases else examples
    torch.manual_seed(recipe.seed)
    nougat, resnet = args.bases or preset.bases or random_bases(args.run, examples)
    settings: dict[str, object] = {"nougat": source_of(nougat), "resnet": source_of(resnet)}
    settings |= {"width": preset.width, "height": preset.height}
    reader = PictureReader(settings)
    for example in examples:  # A label that is too long should not end the run hours from now.
        reader.labels(example)
    if args.start:
        from autoopt_export.onnx_weights import load_weights
        from autoopt_export.paper.graphs import Encoder

        models = Models(args.start, "cpu")
        files = models.path("paper/encoder.onnx"), models.path("paper/decoder.onnx")
        load_weights(Encoder(reader), *files)
    fit(reader, examples, held_out, recipe, args.run, settings, args.stop_after)


def export(arguments: list[str]) -> None:
    parser = _parser("onnx", "Export a trained whole-picture reader for `autoopt solve --models`.")
    parser.add_argument("--run", type=Path, required=True, help="a run's folder, or a checkpoint")
    parser.add_argument("--out", type=Path, required=True, help="the folder to give to --models")
    parser.add_argument("--float", action="store_true", help="keep the weights in 32 bits")
    args = parser.parse_args(arguments)

    from autoopt.paper.picture import pixels
    from autoopt_export.paper.graphs import export_graphs
    from autoopt_export.paper.model import PictureReader
    from autoopt_export.paper.pictures import typed

    state, folder = trained(args.run, "nougat"), args.out / "paper"
    reader = PictureReader(state["settings"])
    reader.load_state_dict(state["model"])
    example = torch.from_numpy(pixels(typed("max 3x + 2y\nx + y <= 4"), *reader.size))[None]
    difference = export_graphs(reader, folder, example, int8=not args.float)
    print(f"Wrote {folder}. It differs from PyTorch by {difference:.2g} of an output's range.")


def evaluate(arguments: list[str]) -> None:
    parser = _parser("evaluate", "Score an exported whole-picture reader as the paper does.")
    parser.add_argument("--models", type=Path, required=True, help="an exported folder")
    parser.add_argument("--data", type=Path, required=True, help="pictures and a table of labels")
    parser.add_argument("--split", choices=SPLITS, default="test")
    args = parser.parse_args(arguments)

    from autoopt.paper.decoding import decode, text_of
    from autoopt_export.metrics import text_scores

    models, examples = Models(args.models), read_labels(args.data, args.split, "picture")
    written = [text_of(decode(example.page(), models)[0]).strip() for example in examples]
    print(json.dumps(text_scores(written, [example.latex for example in examples])))


def synthesize(arguments: list[str]) -> None:
    parser = _parser("synthesize", "Draw generated formulations, labelled with LaTeX and Pyomo.")
    parser.add_argument("--out", type=Path, required=True, help="a folder for pictures and labels")
    parser.add_argument("--count", type=int, default=1000)
    args = parser.parse_args(arguments)

    from autoopt_export.paper.pictures import write_pictures

    write_pictures(args.out, args.count)


COMMANDS: dict[str, Callable[[list[str]], None]] = {
    "synthesize": synthesize,
    "train": train,
    "evaluate": evaluate,
    "onnx": export,
}
