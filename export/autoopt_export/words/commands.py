"""`autoopt-export VERB words ...`"""

import argparse
import json
import math
import random
from collections.abc import Callable
from pathlib import Path

from autoopt.inference import SHIPPED, Models
from autoopt_export.words.nl4opt import read_split

_DATA = "the folder with NL4Opt's generation_train.jsonl and generation_dev.jsonl"


def _parser(verb: str, purpose: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"autoopt-export {verb} words",
        description=purpose,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )


def synthesize(arguments: list[str]) -> None:
    from autoopt_export.words.generator import generate
    from autoopt_export.words.markup import plain_text

    parser = _parser("synthesize", "Print generated word problems, one a line.")
    parser.add_argument("--count", type=int, default=10, help="how many")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same problems")
    parser.add_argument("--plain", action="store_true", help="leave the labels out")
    args = parser.parse_args(arguments)
    rng = random.Random(args.seed)
    for _ in range(args.count):
        print(plain_text(generate(rng)) if args.plain else generate(rng))


def train(arguments: list[str]) -> None:
    parser = _parser("train", "Train the shipped student, or the three-encoder tagger before it.")
    networks = parser.add_subparsers(required=True, metavar="NETWORK")
    layout = argparse.ArgumentDefaultsHelpFormatter

    teacher = networks.add_parser("teacher", help="the tagger", formatter_class=layout)
    teacher.set_defaults(run=_train_teacher)
    teacher.add_argument("--data", type=Path, required=True, help=_DATA)
    teacher.add_argument("--out", type=Path, required=True, help="gets teacher.pt and teacher.npz")
    teacher.add_argument(
        "--encoders", nargs="+", metavar="NAME:FROZEN:DEPTH", help="instead of the three"
    )
    teacher.add_argument("--start", type=Path, help="teacher.pt, to go on from")
    teacher.add_argument("--further", type=int, default=450, help="model-written problems to add")
    teacher.add_argument("--epochs", type=int, default=5, help="passes over the training split")
    teacher.add_argument("--rate", type=float, default=1.5e-4, help="the peak learning rate")

    student = networks.add_parser("student", help="the shipped network", formatter_class=layout)
    student.set_defaults(run=_train_student)
    student.add_argument("--out", type=Path, required=True, help="the checkpoint to write")
    student.add_argument("--data", type=Path, help=_DATA)
    student.add_argument("--teacher", type=Path, help="teacher.npz, to distil from")
    start = student.add_mutually_exclusive_group()
    start.add_argument("--start", type=Path, default=SHIPPED, help="a checkpoint or models folder")
    start.add_argument("--base", help="start afresh from this BERT-style encoder")
    student.add_argument("--steps", type=int, default=15_000, help="the schedule's length")
    student.add_argument(
        "--seconds", type=float, default=math.inf, help="or this, if it ends first"
    )
    student.add_argument("--words", type=int, default=12_000, help="in a batch")
    student.add_argument("--rate", type=float, default=2.5e-4, help="the peak learning rate")
    student.add_argument("--dropout", type=float, default=0.0, help="0.1 suits a long run")
    student.add_argument("--workers", type=int, default=1, help="processes that generate problems")
    student.add_argument("--seed", type=int, default=0, help="change it when you resume")
    args = parser.parse_args(arguments)
    args.run(args)


def _train_teacher(args: argparse.Namespace) -> None:
    import torch

    from autoopt_export.checkpoints import load_checkpoint
    from autoopt_export.words.sources import further_records
    from autoopt_export.words.teacher import ENCODERS, Teacher, train_teacher

    splits = (
        read_split(args.data, "train"),
        further_records(args.further),
        read_split(args.data, "dev"),
    )
    torch.manual_seed(0)
    teacher = Teacher(args.encoders or ENCODERS)
    if args.start:
        teacher.load_state_dict(load_checkpoint(args.start))
    train_teacher(teacher, *splits, args.out, args.epochs, args.rate)


def _train_student(args: argparse.Namespace) -> None:
    from autoopt_export.words.evaluation import score_split
    from autoopt_export.words.sources import Sources, published_problems
    from autoopt_export.words.training import Settings, train_student
    from autoopt_export.words.weights import Trainee

    published = published_problems(args.data, args.teacher) if args.data else []
    dev = read_split(args.data, "dev") if args.data else []
    if args.base:
        trainee = Trainee.pretrained(args.base, [problem for problem, _ in published])
    else:
        trainee = Trainee.load(args.start)
    trainee.network.set_dropout(args.dropout)
    train_student(
        trainee,
        Sources(trainee.pieces, published),
        Settings(args.steps, args.seconds, args.words, args.rate, args.workers, args.seed),
        args.out,
        lambda: f"dev: {json.dumps(score_split(dev, trainee.reader()))}" if dev else "",
    )


def evaluate(arguments: list[str]) -> None:
    from autoopt.words.reader import Reader
    from autoopt_export.words.evaluation import score_split

    parser = _parser(
        "evaluate", "Score the exported student's entities and models on NL4Opt's dev."
    )
    parser.add_argument("--data", type=Path, required=True, help=_DATA)
    parser.add_argument("--models", type=Path, help="a models folder, instead of the shipped one")
    args = parser.parse_args(arguments)
    print(json.dumps(score_split(read_split(args.data, "dev"), Reader.of(Models(args.models)))))


def onnx(arguments: list[str]) -> None:
    from autoopt_export.words.weights import Trainee

    parser = _parser("onnx", "Export a student's checkpoint in int8.")
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--models", type=Path, required=True, help="gets the folder words")
    args = parser.parse_args(arguments)
    error = Trainee.load(args.checkpoint).export(args.models / "words")
    print(f"Wrote {args.models / 'words'}, within {error:.2g} of the range of PyTorch's outputs.")


COMMANDS: dict[str, Callable[[list[str]], None]] = {
    "synthesize": synthesize,
    "train": train,
    "evaluate": evaluate,
    "onnx": onnx,
}
