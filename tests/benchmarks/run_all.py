"""Run every benchmark in this folder, one after another. Use an otherwise idle machine."""

import argparse
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main():
    scripts = {
        path.stem: path
        for path in sorted(HERE.glob("[!_]*.py"))
        if path.name not in (Path(__file__).name, "conftest.py")
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(scripts)}")
    parser.add_argument("--skip", action="append", default=[], choices=scripts, metavar="NAME")
    call = parser.parse_args()
    if unknown := set(call.names) - set(scripts):
        parser.error(f"there is no benchmark named {', '.join(sorted(unknown))}")

    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    outcomes = {}
    for name in call.names or scripts:
        if name not in call.skip:
            print(f"\n== {name}", flush=True)
            start = time.perf_counter()
            status = subprocess.run([sys.executable, scripts[name]]).returncode
            outcomes[name] = status, time.perf_counter() - start
    print()
    for name, (status, seconds) in outcomes.items():
        print(f"{name:24} {'MISSED' if status else 'ok':8} {seconds:6.0f} s")
    return int(any(status for status, _ in outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
