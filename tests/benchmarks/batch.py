"""A folder of pictures: memory against its size, and two jobs against one core."""

import argparse
import json
import os
import random
import sys
import tempfile
from pathlib import Path

from _processes import AUTOOPT, cost
from PIL import Image

from autoopt.examples import EXAMPLES


def scans(folder, count):
    """The example at many sizes and slants, so that no cache by shape or content can help."""
    chance = random.Random(0)
    picture = Image.open(EXAMPLES["picture"].path)
    folder.mkdir()
    for index in range(count):
        scale = chance.uniform(0.7, 1.3)
        scan = picture.resize((round(picture.width * scale), round(picture.height * scale)))
        scan = scan.rotate(chance.uniform(-1, 1), Image.Resampling.BILINEAR, fillcolor="white")
        scan.save(folder / f"scan-{index}.jpg", quality=85)
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    count = parser.parse_args().count
    cores = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as name:
        summary = Path(name, "summary.jsonl")

        def batch(folder, jobs):
            command = [*AUTOOPT, "solve", folder, "--jobs", jobs, "--output", summary]
            return cost(command, cores[:jobs], status=None)

        few = batch(scans(Path(name, "few"), count // 10), 2)
        folder = scans(Path(name, "many"), count)
        one, two = batch(folder, 1), batch(folder, 2)
        results = [json.loads(line) for line in summary.read_text().splitlines()]
    right = sum(abs((result["objective"] or 0) - 1050) < 1e-6 for result in results)
    speed_up, growth = one.seconds / two.seconds, two.megabytes / few.megabytes
    print(f"{len(results)} pictures, {right} with the right optimum")
    print(f"one core {one.seconds:.1f} s, two jobs {two.seconds:.1f} s: {speed_up:.2f} times (1.7)")
    print(
        f"largest process: {few.megabytes:.0f} MB for {count // 10}, {two.megabytes:.0f} MB for all"
    )
    return int(speed_up < 1.7 or growth > 1.15 or len(results) != count)


if __name__ == "__main__":
    sys.exit(main())
