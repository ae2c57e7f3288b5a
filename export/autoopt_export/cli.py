"""The `autoopt-export` command: it hands `VERB MODEL ...` to that model's own command."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from autoopt.errors import InputError
from autoopt.inference.models import NAMES

VERBS = {
    "synthesize": "generate training examples",
    "train": "train a model, or resume its training",
    "evaluate": "score a model",
    "onnx": "export a network for ONNX Runtime, and check it against PyTorch",
    "gguf": "export a language model for llama.cpp, and check it against PyTorch",
    "tensorrt": "build TensorRT engines from an ONNX export, and check them against the CPU",
}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="autoopt-export",
        description="Train AutoOpt's models and export them for the app.",
        epilog="verbs:\n"
        + "".join(f"  {verb:12}{purpose}\n" for verb, purpose in VERBS.items())
        + "\nRun `autoopt-export VERB MODEL --help` for the options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("verb", choices=VERBS, metavar="VERB", help="one of those below")
    parser.add_argument("model", choices=NAMES, metavar="MODEL", help=", ".join(NAMES))
    parser.add_argument("options", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    args = parser.parse_args(arguments)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        if args.verb == "tensorrt":
            from autoopt_export.engines import build_engines

            build_engines(args.model, args.options)
            return 0
        commands = importlib.import_module(f"autoopt_export.{args.model}.commands").COMMANDS
        if args.verb not in commands:
            parser.error(f"{args.model} has no {args.verb}; it has {', '.join(commands)}")
        commands[args.verb](args.options)
    except ModuleNotFoundError as error:
        extra = "llm" if error.name == "gguf" else "export"
        print(f"{error}. Install AutoOpt with its `{extra}` extra.", file=sys.stderr)
        return 1
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
