"""Pictures and word problems through the shipped weights, sound and damaged."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

import autoopt
from autoopt import File
from autoopt.cli import main
from autoopt.examples import EXAMPLES
from autoopt.outputs import csv_line, workbook

DATA = Path(__file__).parent / "data"
PICTURE = Image.open(EXAMPLES["picture"].path).convert("L")
LABEL = r"""\max 30x_1 + 50x_2 \\ 2x_1 + 4x_2 \le 80 \\ 3x_1 + 2x_2 \le 60 \\ x_2 \le 18 \\
x_1, x_2 \ge 0"""


def assert_is_the_workshop(result):
    assert result.statements == autoopt.solve(LABEL).statements, result.message
    assert result.objective == pytest.approx(1050)


def test_every_example_is_solved_without_a_doubt():
    results = {name: autoopt.solve(item.path, data=item.data) for name, item in EXAMPLES.items()}
    assert all(result.has_verdict and not result.needs_review for result in results.values())
    assert_is_the_workshop(results["picture"])
    assert results["words"].objective == pytest.approx(300)


def test_each_ordinary_form_gives_the_clean_answer(ordinary_picture):
    assert_is_the_workshop(autoopt.solve(ordinary_picture))


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda image: image.rotate(90, expand=True), id="sideways"),
        pytest.param(lambda image: image.rotate(270, expand=True), id="other way"),
        pytest.param(lambda image: image.rotate(180), id="upside down"),
        pytest.param(lambda image: ImageOps.colorize(image, "#ddd", "#1e1e2e"), id="dark mode"),
        pytest.param(lambda image: image.reduce(4), id="tiny"),
        pytest.param(lambda image: image.resize((8950, 5580)), id="50 megapixels"),
    ],
)
def test_each_way_of_holding_it_gives_the_clean_answer(change):
    assert_is_the_workshop(autoopt.solve(change(PICTURE)))


def test_typeset_and_encrypted_pdfs():
    assert_is_the_workshop(autoopt.solve(DATA / "typeset.pdf"))
    assert_is_the_workshop(autoopt.solve(DATA / "encrypted.pdf", password="sésame"))


def test_boxes_name_the_page_of_the_document(tmp_path):
    blank = Image.new("L", PICTURE.size, "white")
    blank.save(tmp_path / "a.pdf", save_all=True, append_images=[blank, PICTURE], resolution=200)
    for pages in None, "3":
        result = autoopt.solve(tmp_path / "a.pdf", pages=pages)
        assert_is_the_workshop(result)
        assert {origin.box.page for origin in result.origins} == {2}


def test_pictures_of_nothing_get_one_line():
    noise = np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8)
    scenery = Image.fromarray(noise).resize((800, 600)).filter(ImageFilter.GaussianBlur(9))
    for picture in Image.new("RGB", (640, 480), "white"), scenery, Image.new("L", (1, 1)):
        result = autoopt.solve(picture)
        assert result.status == "error"
        assert "\n" not in result.message
        assert "fault" not in result.message


def test_entities(capsys):
    path = str(EXAMPLES["words"].path)
    assert main(["entities", path, "--conll"]) == 0
    assert "maximize\t_\t_\tB-OBJ_DIR\n" in capsys.readouterr().out
    assert main(["entities", path, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    limits = [e["words"] for e in found["entities"] if e["label"] == "LIMIT"]
    assert [found["text"][words["start"] : words["end"]] for words in limits] == ["120", "90"]


def corrupted(content, chance):
    damaged = bytearray(content)
    at = chance.randrange(min(len(content), chance.choice([64, len(content)])))
    match chance.randrange(5):
        case 0:
            del damaged[at:]
        case 1:
            del damaged[at : at + chance.randint(1, 40)]
        case 2:
            damaged[at:at] = content[at : at + chance.randint(1, 40)]
        case 3:
            damaged[at : at + 4] = chance.choice([b"\xff" * 4, b"\0" * 4, b"{{\\^", b"9e99"])
        case _:
            for place in chance.sample(range(len(content)), 3):
                damaged[place] ^= 1 << chance.randrange(7)
    return bytes(damaged)


def test_200_corruptions_each_get_a_result_and_no_fault(tmp_path):
    for name in "a.jpg", "a.tif", "a.webp", "a.pdf":
        PICTURE.reduce(2).save(tmp_path / name)
    transport = EXAMPLES["data"]
    table = [["c", "A", "B", "s"], ["P", 4, 6, 50], ["Q", 7, 3, 60], ["d", 30, 45]]
    (tmp_path / "a.csv").write_text("".join(map(csv_line, table)))
    (tmp_path / "a.xlsx").write_bytes(workbook({"Sheet": table}))
    samples = [
        *sorted(tmp_path.iterdir()),
        *(DATA / "phone.heic", transport.data),
        *(EXAMPLES[name].path for name in ("picture", "latex", "words", "data")),
    ]
    chance = random.Random(0)
    for index in range(200):
        sample = samples[index % len(samples)]
        content = corrupted(sample.read_bytes(), chance)
        if sample.suffix in (".json", ".csv", ".xlsx"):
            (data := tmp_path / f"damaged{sample.suffix}").write_bytes(content)
            result = autoopt.solve(transport.path, data=data, translator="grammar")
        else:
            result = autoopt.solve(File(sample.name, content), time_limit=1, translator="grammar")
        assert json.loads(result.to_json())["status"] == "optimal" or result.message, index
        assert "A fault in AutoOpt" not in (result.message or ""), (index, sample.name)


@pytest.mark.skipif(not shutil.which("strace"), reason="strace sees native libraries' calls too")
def test_nothing_opens_a_network_socket(tmp_path):
    program = """
from autoopt.cli import main
for call in (
    "examples .", "solve workshop.png", "solve bakery.txt", "solve tradeoff.tex",
    "solve ripples.tex --method bobd", "solve ripples.tex --method scip",
    "solve transport.tex --data transport.json --report report.xlsx",
    "solve shifts.tex shifts.tex -o summary.csv", "convert shifts.tex -o model.nl",
    "template transport.tex -o data.xlsx", "entities bakery.txt", "models list", "doctor",
):
    assert main(call.split()) == 0, call
"""
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket,execve", "-o", "calls"]
    subprocess.run([*trace, sys.executable, "-c", program], cwd=tmp_path, check=True)
    calls = (tmp_path / "calls").read_text()
    assert "execve" in calls
    assert "AF_INET" not in calls


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
def test_inputs_past_the_limits_are_refused_under_a_cap_on_memory(tmp_path):
    Image.new("1", (13_000, 13_000)).save(tmp_path / "pixels.png")
    page = Image.new("1", (8, 8))
    page.save(tmp_path / "pages.pdf", save_all=True, append_images=[page] * 100)
    with (tmp_path / "size.jpg").open("wb") as stream:
        stream.truncate(2 * 10**9)
    (tmp_path / "text.tex").write_text("x + " * 2_000_000)
    done = subprocess.run(
        ["prlimit", f"--data={400 * 10**6}", sys.executable, "-m", "autoopt", "solve", "."],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    causes = "101 pages are more", "120 megapixels", "limit of 256 MB", "limit of 4 MB"
    for line, cause in zip(done.stdout.splitlines()[:4], causes, strict=True):
        assert cause in line


@pytest.mark.parametrize("name", ["picture", "latex", "words", "nonconvex", "data"])
def test_an_exported_script_gives_the_same_optimum_on_its_own(name, tmp_path):
    result = autoopt.solve(EXAMPLES[name].path, data=EXAMPLES[name].data)
    (tmp_path / "model.py").write_text(result.pyomo, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "model.py"], cwd=tmp_path, text=True)
    objective = re.search(r"objective\W+?(-?\d[\d.e+-]*)", printed, re.IGNORECASE)
    assert float(objective[1]) == pytest.approx(result.objective, rel=1e-5)


STORY = EXAMPLES["words"].path.read_text()


def test_each_problem_of_a_sheet_gets_its_own_answer():
    other = STORY.replace("$9", "$30")
    result = autoopt.solve(f"Homework\n\nProblem 1. {STORY}\nProblem 2. {other}")
    assert [item.objective for item in (result, *result.others)] == pytest.approx([300, 900])
    result = autoopt.solve(f"Problem 1. Solve $$ {LABEL} $$\n\nProblem 2. {STORY}")
    assert [item.objective for item in (result, *result.others)] == pytest.approx([1050, 300])


def test_a_typeset_word_problem_is_taken_from_its_text():
    result = autoopt.solve(DATA / "story.pdf")
    assert result.text.split()[:-1] == STORY.split()
    assert result.objective == pytest.approx(300)
