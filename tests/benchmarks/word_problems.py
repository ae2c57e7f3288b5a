"""Thirty textbook-style word problems, kept from training: score, warm time, and ten as pictures.

The problems in data/textbook.jsonl are model-written, and so are the models that gave their optima.
"""

import argparse
import json
import math
import statistics
import sys
import textwrap
import time
from collections import Counter
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import autoopt

CASES = Path(__file__).parent / "data/textbook.jsonl"


def printed(text, font):
    lines = textwrap.fill(text, 80, break_on_hyphens=False)
    _, _, width, height = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox(
        (0, 0), lines, font, spacing=12
    )
    page = Image.new("L", (width + 120, height + 120), "white")
    ImageDraw.Draw(page).text((60, 60), lines, "black", font, spacing=12)
    return page


def reaches(result, *optima):
    found = result.objective if result.status == "optimal" else math.nan
    return any(math.isclose(found, x, rel_tol=1e-4) for x in optima if x is not None)


def verdict(case, result):
    doubted = result.needs_review or result.status == "error"
    if reaches(result, case["objective"], case["objective_integer"]):
        return "right but flagged" if doubted else "right"
    return "flagged" if doubted else "silently wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, help="a models folder, instead of the shipped one")
    parser.add_argument("--font", help="a font file to print in, instead of Pillow's own")
    call = parser.parse_args()
    font = ImageFont.truetype(call.font, 28) if call.font else ImageFont.load_default(28)
    cases = list(map(json.loads, CASES.read_text(encoding="utf-8").splitlines()))

    autoopt.solve(autoopt.Text(cases[0]["text"]), models=call.models)
    results, seconds = [], []
    for case in cases:
        start = time.perf_counter()
        results.append(autoopt.solve(autoopt.Text(case["text"]), models=call.models))
        seconds.append(time.perf_counter() - start)
    pairs = list(zip(cases, results, strict=True))
    for name, wanted in (("two variables", True), ("three or more", False)):
        counts = Counter(verdict(*pair) for pair in pairs if (pair[0]["variables"] == 2) == wanted)
        print(f"{name}: {', '.join(f'{n} {kind}' for kind, n in counts.most_common())}")
    warm = statistics.median(seconds)
    print(f"text to optimum, warm: median {warm:.3f} s (under 0.1), slowest {max(seconds):.3f} s")

    same = sum(
        reaches(autoopt.solve(printed(case["text"], font), models=call.models), result.objective)
        for case, result in pairs[::3]
    )
    print(f"printed: {same} of {len(pairs[::3])} give the same optimum as their text (all)")
    return int(warm >= 0.1 or same < len(pairs[::3]))


if __name__ == "__main__":
    sys.exit(main())
