"""What users install is the wheel, which may lack a file that the checkout has."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_every_file_of_every_package(unpacked):
    sources = [
        path.relative_to(package.parent)
        for package in ROOT.glob("[dres]*/autoopt*/")
        for path in package.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    assert Path("autoopt/examples/workshop.png") in sources
    assert [path for path in sources if not (unpacked / path).is_file()] == []


def test_the_wheel_solves_a_picture_without_the_checkout(unpacked, tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "autoopt", "solve", "--example", "picture"],
        env=os.environ | {"PYTHONPATH": str(unpacked)},
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout.startswith(str(unpacked / "autoopt/examples/workshop.png"))
    assert "The optimum is 1050," in done.stdout
