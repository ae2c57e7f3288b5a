"""The command's subcommands and options."""

import argparse
import logging
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from autoopt.cli import exporting, solving, system
from autoopt.cli.summary import SUMMARY_SUFFIXES
from autoopt.conversion import FORMATS
from autoopt.examples import EXAMPLES
from autoopt.options import CHOICES, Options

_INPUT = "a picture, a PDF, a .tex, .md or .txt file, or - for standard input"
_EPILOG = """\
examples:
  autoopt solve --example picture
  autoopt solve photo.jpg
  autoopt solve transport.tex --data costs.xlsx
  autoopt solve scans/ --jobs 4 --output summary.csv
  echo "max 3x + 2y st x + y <= 4, x, y >= 0" | autoopt solve -
"""


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    """The call, with the function to `run` and the `options` to give to the library."""
    parser = argparse.ArgumentParser(
        "autoopt",
        description="From a picture, LaTeX or a word problem to its checked optimum, offline.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(name: str, run: Callable[[argparse.Namespace], int], about: str) -> Any:
        command = commands.add_parser(name, help=about, description=f"{about.capitalize()}.")
        command.set_defaults(run=run, parser=command)
        command.add_argument("--debug", action="store_true", help=argparse.SUPPRESS)
        return command

    _solve(add("solve", solving.solve, "solve each input"))
    _convert(add("convert", exporting.convert, "write a problem as LaTeX, Pyomo, LP, MPS or NL"))
    _template(add("template", exporting.template, "write a data file to fill in"))
    _entities(add("entities", exporting.entities, "tag the words of a word problem"))
    _examples(add("examples", system.examples, "list the bundled examples, or copy them"))
    _models(add("models", system.models, "list the trained models, or install one"))
    _doctor(add("doctor", system.doctor, "check the devices, models and solvers"))

    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in commands.choices:  # lets inputs stand between options
        call = commands.choices[words[0]].parse_intermixed_args(words[1:])
    elif words and Path(words[0]).exists():
        parser.error(f"a command is missing. Try: autoopt solve {words[0]}")
    else:
        call = parser.parse_args(words or ["--help"])
    if call.debug:
        logging.basicConfig()
        logging.getLogger("autoopt").setLevel(logging.DEBUG)
    call.options = _options(call)
    return call


def _options(call: argparse.Namespace) -> dict[str, Any]:
    given = vars(call)
    roles = {name: role for role in ("variable", "parameter") for name in given.get(role) or ()}
    names = (item.name for item in fields(Options))
    options = {name: given[name] for name in names if given.get(name) is not None}
    if roles:
        options["roles"] = roles
    try:
        Options(**options)
    except ValueError as error:
        call.parser.error(str(error))
    return options


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"autoopt {system.version()}")
        parser.exit()


def _ending_in(*suffixes: str) -> Callable[[str], str]:
    def checked(name: str) -> str:
        if Path(name).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"the name must end in {' or '.join(suffixes)}")
        return name

    return checked


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _solve(command: argparse.ArgumentParser) -> None:
    command.usage = "autoopt solve INPUT... [options]"
    command.add_argument("inputs", nargs="*", metavar="INPUT", help=f"a folder, {_INPUT}")
    command.add_argument("--example", choices=list(EXAMPLES), help="solve a bundled example")

    add = command.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one line of JSON for each input")
    add("--full", action="store_true", help="show every row, and the sensitivity report")
    add("--review", action="store_true", help="ask about each doubt and suggestion")
    add(
        *("-o", "--output"),
        metavar="FILE",
        type=_ending_in(*SUMMARY_SUFFIXES),
        help="write a summary of all inputs, as .csv, .json or .jsonl",
    )
    add(
        "--report",
        metavar="FILE",
        type=_ending_in(".xlsx", ".csv"),
        help="write one input's answer and sensitivity tables, as .xlsx or .csv",
    )
    _translating(command)

    add = command.add_argument_group("solving").add_argument
    add("--method", choices=CHOICES["method"], help="auto chooses by the problem's class")
    add("--seed", type=int, metavar="N", help="for the searches (default: 0)")
    add("--time-limit", type=float, metavar="SECONDS", help="then give the best point so far")
    add("--preset", choices=CHOICES["preset"], help="BOBD's settings (default: tuned)")
    add("--ipopt", choices=CHOICES["ipopt"], help="which build of Ipopt (default: casadi)")
    add("-j", "--jobs", type=_positive, default=1, metavar="N", help="inputs to solve at a time")
    _reading(command)


def _translating(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("the model").add_argument
    add("--data", action="append", metavar="FILE", help="values as JSON, CSV or xlsx (repeatable)")
    add("--variable", action="append", metavar="SYMBOL", help="treat this symbol as a variable")
    add("--parameter", action="append", metavar="SYMBOL", help="treat this symbol as given")
    add(
        "--translator",
        choices=CHOICES["translator"],
        help="auto asks the language model, if installed, when the grammar refuses",
    )
    add("--llm", metavar="FILE.gguf", help="an instruction model of your own to ask")


def _reading(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading").add_argument
    add("--pages", metavar="2,5-7", help="the pages of a PDF or TIFF (default: all)")
    add("--password", help="of an encrypted PDF")
    _running(add)


def _running(add: Callable[..., object]) -> None:
    add("--device", choices=CHOICES["device"], help="what runs the networks")
    add("--models", metavar="DIR", help="trained models to use in place of the shipped ones")


def _one_problem(command: argparse.ArgumentParser) -> None:
    command.add_argument("input", metavar="INPUT", help=_INPUT)
    command.add_argument(
        "--problem", type=_positive, metavar="N", help="which one, if the input holds several"
    )
    _translating(command)
    _reading(command)


def _convert(command: argparse.ArgumentParser) -> None:
    command.add_argument("--to", choices=list(FORMATS), help="default: from the output's name")
    command.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    _one_problem(command)


def _template(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        *("-o", "--output"),
        metavar="FILE",
        type=_ending_in(".json", ".xlsx"),
        help="a .json or .xlsx file (default: JSON on standard output)",
    )
    command.add_argument("--force", action="store_true", help="replace the file if it exists")
    _one_problem(command)


def _entities(command: argparse.ArgumentParser) -> None:
    command.add_argument("inputs", nargs="+", metavar="INPUT", help=f"a folder, {_INPUT}")
    form = command.add_mutually_exclusive_group()
    form.add_argument("--conll", action="store_true", help="in the NL4Opt competition's format")
    form.add_argument("--json", action="store_true", help="one line of JSON for each input")
    _reading(command)


def _examples(command: argparse.ArgumentParser) -> None:
    command.add_argument("folder", nargs="?", metavar="DIR", help="copy the examples here")


def _models(command: argparse.ArgumentParser) -> None:
    command.add_argument("action", nargs="?", choices=("list", "install"), default="list")
    command.add_argument(
        "name", nargs="?", choices=("translator",), help="installing downloads its base model"
    )
    command.add_argument(
        "--from", dest="source", type=Path, metavar="DIR", help="a folder that holds the base model"
    )
    _running(command.add_argument)


def _doctor(command: argparse.ArgumentParser) -> None:
    _running(command.add_argument)
