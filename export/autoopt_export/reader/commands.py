"""`autoopt-export VERB reader`."""

import argparse
import dataclasses
import json
import shutil
from collections.abc import Callable
from pathlib import Path

import cv2

from autoopt.inference import SHIPPED, Models
from autoopt.reading import vocabulary
from autoopt_export.checkpoints import load_checkpoint
from autoopt_export.labels import read_labels
from autoopt_export.manifest import write_manifest
from autoopt_export.reader import exporting, training
from autoopt_export.synthesis import materials
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.pictures import picture


def _parser(verb: str, description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(prog=f"autoopt-export {verb} reader", description=description)


def synthesize(arguments: list[str]) -> None:
    """Gather fonts, pen strokes and texts into the file that training draws its pages from."""
    parser = _parser("synthesize", synthesize.__doc__)
    parser.add_argument("materials", type=Path, help="the .npz file to write")
    parser.add_argument("--fonts", type=Path, nargs="+", required=True, help="folders of fonts")
    parser.add_argument("--pens", type=Path, help="the folder of handwriting collections")
    parser.add_argument("--texts", type=Path, nargs="*", default=[], help="word lists and prose")
    parser.add_argument("--permissive", action="store_true", help="omit non-commercial sources")
    parser.add_argument("--pages", type=int, default=0, help="also write this many sample pages")
    args = parser.parse_args(arguments)
    materials.prepare(args.materials, args.fonts, args.pens, args.texts, args.permissive)
    prepared = materials.Materials(args.materials)
    for seed in range(args.pages):
        page, path = picture(prepared, Chance(seed), 18), args.materials.with_name(f"page-{seed}")
        cv2.imencode(".png", page.grey)[1].tofile(path.with_suffix(".png"))
        rows = [vocabulary.to_latex(row.tokens) for row in page.rows]
        path.with_suffix(".json").write_text(json.dumps(rows, indent=1), "utf-8")


def train(arguments: list[str]) -> None:
    """Train the recognizer or the finder. Run the same command again to resume."""
    parser = _parser("train", train.__doc__)
    parser.add_argument("network", choices=training.TASKS)
    parser.add_argument("materials", type=Path)
    parser.add_argument("run", type=Path, help="the folder for checkpoints")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--start", type=Path, default=SHIPPED, help="models to continue from")
    start.add_argument("--fresh", choices=("tiny", "small", "large"), help="a new network")
    for field in dataclasses.fields(training.Plan):
        option = "--" + field.name.replace("_", "-")
        parser.add_argument(option, type=field.type, default=field.default, help="%(default)s")
    args = parser.parse_args(arguments)
    task = training.TASKS[args.network]
    if args.fresh:
        model = task.network(*task.sizes[args.fresh])
    else:
        model = task.network(*Models(args.start).about("reader")[args.network])
        exporting.load_shipped(model, args.start / "reader")
    plan = training.Plan(*(getattr(args, f.name) for f in dataclasses.fields(training.Plan)))
    checkpoint = args.run / f"{args.network}.pt"
    training.train(task, model, args.materials, checkpoint, plan)


def onnx(arguments: list[str]) -> None:
    """Export the checkpoints of a run, and check each file against PyTorch."""
    parser = _parser("onnx", onnx.__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("models", type=Path, help="the folder to give to `autoopt solve --models`")
    args = parser.parse_args(arguments)
    names = [name for name in training.TASKS if (args.run / f"{name}.pt").exists()]
    if not names:
        parser.error(f"{args.run} holds no checkpoint of the recognizer or the finder")
    folder = args.models / "reader"
    # A network that the run did not train is kept, or else taken from the shipped reader.
    if len(names) < len(training.TASKS) and not folder.exists():
        shutil.copytree(SHIPPED / "reader", folder)
    sizes = Models(args.models).about("reader") if len(names) < len(training.TASKS) else {}
    for name in names:
        saved = load_checkpoint(args.run / f"{name}.pt")
        model = training.TASKS[name].network(*saved["size"])
        model.load_state_dict(saved["weights"])
        sizes[name] = saved["size"]
        for file, parity in exporting.export(model, folder).items():
            print(f"{file}: differs by {parity.graph:.1g}, and by {parity.stored:.1g} in int8")
    write_manifest(folder, **sizes)


def evaluate(arguments: list[str]) -> None:
    """Score the exported reader on data that training never saw."""
    parser = _parser("evaluate", evaluate.__doc__)
    parser.add_argument("--models", type=Path, help="a folder of models, for the shipped ones")
    parser.add_argument("--materials", type=Path, help="score pages in the hands kept aside here")
    parser.add_argument("--pages", type=int, default=200, help="how many such pages (%(default)s)")
    parser.add_argument("--crohme", type=Path, help="a CROHME test set, as .jsonl.gz")
    parser.add_argument("--pictures", type=Path, help="a table of pictures and their LaTeX")
    args = parser.parse_args(arguments)
    if not (args.materials or args.crohme or args.pictures):
        parser.error("name at least one of --materials, --crohme and --pictures")

    from autoopt_export.reader import evaluation

    models = Models(args.models)
    if args.materials:
        spared = materials.Materials(args.materials, validation=True)
        print(json.dumps(evaluation.unseen_writers(spared, args.pages, models)))
    if args.crohme:
        print(json.dumps(evaluation.crohme(args.crohme, models)))
    if args.pictures:
        print(json.dumps(evaluation.pictures(read_labels(args.pictures, None, "picture"), models)))


COMMANDS: dict[str, Callable[[list[str]], None]] = {
    "synthesize": synthesize,
    "train": train,
    "evaluate": evaluate,
    "onnx": onnx,
}
