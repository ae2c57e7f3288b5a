"""Every feature through the command and the API, on random inputs of two sizes a decade apart."""

import argparse
import json
import random
import sys
import tempfile
import time
from pathlib import Path

from _processes import AUTOOPT, cost
from PIL import Image

import autoopt
from autoopt.examples import EXAMPLES


def typed_program(chance, folder, size, domain=r"\ge 0"):
    def terms(indices):
        return " + ".join(f"{chance.randint(1, 30)}x_{{{i}}}" for i in indices)

    names = range(1, size + 1)
    rows = [rf"\max {terms(names)}"]
    rows += [
        rf"{terms({i, *chance.sample(names, 4)})} \le {chance.randint(50, 500)}" for i in names
    ]
    rows += [f"x_{{{i}}} {domain}" for i in names]
    return [_written(folder / "program.tex", " \\\\\n".join(rows))]


def integer_program(chance, folder, size):
    return typed_program(chance, folder, size, r"\in \{0, 1\}")


def transport(chance, folder, size):
    data = {
        "m": size,
        "n": 30,
        "c": [[chance.randint(1, 99) for _ in range(30)] for _ in range(size)],
        "s": [chance.randint(60, 90) for _ in range(size)],
        "d": [chance.randint(size, 2 * size) for _ in range(30)],
    }
    return [EXAMPLES["data"].path, "--data", _written(folder / "data.json", json.dumps(data))]


def nonlinear(term):
    def make(chance, folder, size):
        names = [f"x_{{{i}}}" for i in range(1, size + 1)]
        objective = " + ".join(
            term.replace("C", f"{chance.uniform(0, 3):.2f}").replace("X", x) for x in names
        )
        rows = [rf"\min {objective}", rf"{' + '.join(names)} \le {size}"]
        rows += [rf"-5 \le {x} \le 5" for x in names]
        return [_written(folder / "nonlinear.tex", " \\\\\n".join(rows))]

    return make


def photo(chance, folder, megapixels):
    picture = Image.open(EXAMPLES["picture"].path)
    scale = (megapixels * 1e6 / picture.width / picture.height) ** 0.5
    picture = picture.resize((round(picture.width * scale), round(picture.height * scale)))
    picture.convert("RGB").save(folder / "photo.jpg")
    return [folder / "photo.jpg"]


def document(chance, folder, pages):
    page = Image.new("L", (1654, 2339), "white")
    page.paste(Image.open(EXAMPLES["picture"].path), (chance.randint(200, 700), 400))
    page.save(
        folder / "scan.pdf", save_all=True, append_images=[page] * (pages - 1), resolution=200
    )
    return [folder / "scan.pdf"]


def example(name):
    return lambda chance, folder, size: [EXAMPLES[name].path]


def _written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


# name: (what makes the input, the sizes, the subcommand and its options)
FEATURES = {
    "LP, variables": (typed_program, (30, 300), ["solve"]),
    "binary program, variables": (integer_program, (10, 100), ["solve"]),
    "transport data, sources": (transport, (30, 300), ["solve"]),
    "convex, variables": (nonlinear("(X - C)^2 + e^{X}"), (10, 100), ["solve"]),
    "nonconvex, variables": (nonlinear(r"(X - C)^2 + 3\sin(4X)"), (2, 20), ["solve"]),
    "Pareto front": (example("pareto"), (1,), ["solve"]),
    "word problem": (example("words"), (1,), ["solve"]),
    "photo, megapixels": (photo, (5, 50), ["solve"]),
    "scanned PDF, pages": (document, (1, 10), ["solve"]),
    "to Pyomo, variables": (typed_program, (30, 300), ["convert", "--to", "pyomo"]),
    "to MPS, sources": (transport, (30, 300), ["convert", "--to", "mps"]),
    "xlsx report, sources": (transport, (30, 300), ["solve", "--report", "{folder}/report.xlsx"]),
    "xlsx template": (example("data"), (1,), ["template", "--force", "-o", "{folder}/data.xlsx"]),
    "entities": (example("words"), (1,), ["entities"]),
}


def warm_seconds(arguments, command):
    options = {"data": arguments[2]} if "--data" in arguments else {}
    start = time.perf_counter()
    if command == ["solve"]:
        autoopt.solve(arguments[0], **options)
    elif command[0] == "convert":
        autoopt.convert(arguments[0], command[-1], **options)
    else:
        return None
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", default="", help="the features with this in their name")
    call = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = []
        for name, (make, sizes, command) in FEATURES.items():
            for size in sizes if call.only in name else ():
                folder = Path(tempfile.mkdtemp(dir=scratch))
                arguments = make(random.Random(call.seed), folder, size)
                cases.append((name, size, arguments, [w.format(folder=folder) for w in command]))
        # The commands go first, since a child's peak memory starts from its parent's.
        costs = [cost([*AUTOOPT, *command, *arguments]) for *_, arguments, command in cases]
        print(f"seed {call.seed}\n{'':28}{'size':>6}{'command':>10}{'memory':>10}{'API, warm':>12}")
        previous = None
        for (name, size, arguments, command), (seconds, megabytes) in zip(
            cases, costs, strict=True
        ):
            if name != previous:
                warm_seconds(arguments, command)
            previous, warm = name, warm_seconds(arguments, command)
            line = f"{name:28}{size:6}{seconds:8.2f} s{megabytes:7.0f} MB"
            print(line + (f"{warm:10.3f} s" if warm else ""), flush=True)


if __name__ == "__main__":
    sys.exit(main())
