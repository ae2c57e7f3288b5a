import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import numpy as np
import openpyxl
import pytest

from autoopt.cli import main
from autoopt.examples import EXAMPLES

AUTOOPT = [sys.executable, "-m", "autoopt"]
KEYS = {
    *("input", "status", "message", "objective", "variables", "max_violation", "front", "latex"),
    *(
        "statements",
        "pyomo",
        "needs_review",
        "doubts",
        "suggestions",
        "method",
        "seconds",
        "others",
    ),
}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder that holds the examples."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))  # hides any installed language model

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = main(list(arguments))
        return (status, *capsys.readouterr())

    run("examples", ".")
    return run


def test_json_has_one_line_for_each_input_whatever_fails(run, tmp_path):
    (tmp_path / "broken.tex").write_text("\\max x \\\\\nx + \\le 4")
    (tmp_path / "cut.png").write_bytes(EXAMPLES["picture"].path.read_bytes()[:999])
    inputs = ["./shifts.tex", "absent.png", "broken.tex", "cut.png", "-", "ripples.tex"]
    done = subprocess.run(
        [*AUTOOPT, "solve", *inputs, "--json"], input=b"max x st x <= 2", capture_output=True
    )
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (1, b"")
    assert [result["input"] for result in results] == inputs
    assert all(result.keys() >= KEYS for result in results)
    statuses = ["optimal", "error", "error", "error", "optimal", "optimal"]
    assert [result["status"] for result in results] == statuses


def test_people_see_the_problem_then_the_answer(run):
    status, out, _ = run("solve", "-", stdin="max 3x_1 + 2x_2 st x_1 + x_2 <= 4, x_1, x_2 >= 0")
    lines = [" ".join(line.split()) for line in out.splitlines() if line]
    assert status == 0
    assert lines[1:5] == [
        "maximize 3x₁ + 2x₂",
        "subject to x₁ + x₂ ≤ 4",
        "x₁, x₂ ≥ 0",
        "Optimal. The optimum is 12, and no feasible point is better.",
    ]
    assert "x₁ + x₂ ≤ 4 binding 3" in lines


def test_bounds_are_shown_as_they_were_grouped(run):
    problem = r"max x + y + z \\ -1 <= x, y <= 4 \\ z <= 9 \\ z \in \mathbb{Z}_+"
    lines = run("solve", "-", stdin=problem)[1].splitlines()
    assert [line[14:] for line in lines[3:6]] == ["-1 ≤ x, y ≤ 4", "z ≤ 9", "z ≥ 0 and ∈ ℤ"]


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize("inputs", [["ripples.tex"], ["shifts.tex", "absent.png"]])
def test_a_terminal_shows_progress_and_then_the_answer(run, inputs):
    ours, theirs = os.openpty()
    command, shown = [*AUTOOPT, "solve", *inputs], b""
    with subprocess.Popen(
        command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(theirs)
        with suppress(OSError):  # which is how a terminal ends
            while piece := os.read(ours, 4096):
                shown += piece
    os.close(ours)
    assert re.search(rb"(Reading|Solving).*The optimum is", shown, re.DOTALL)


def test_broken_latex_gets_one_line_with_its_place(run):
    status, out, _ = run("solve", "-", "--translator", "grammar", stdin="max x\nst x + \\oops <= 4")
    assert (status, out.count("\n")) == (1, 1)
    assert "line 2, column 8" in out


def test_a_name_is_never_markup_or_an_escape_code(run):
    assert run("solve", "[red]\x1b[2J.png")[1] == "[red] [2J.png: There is no such file.\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "solve",
        "shifts.tex",
        "solve shifts.tex --method simplex",
        "solve shifts.tex --time-limit -1",
        "solve shifts.tex --pages x",
        "solve shifts.tex --jobs 0",
        "solve shifts.tex -o summary.txt",
        "convert shifts.tex",
    ],
)
def test_a_wrong_call_ends_with_two(run, arguments):
    with pytest.raises(SystemExit, match="2"):
        run(*arguments.split())


@pytest.mark.parametrize(
    "arguments",
    [
        "convert shifts.tex -o ./shifts.tex",
        "solve transport.tex --data transport.json -o transport.json",
        "template transport.tex -o transport.json",
        "template transport.tex --data transport.json -o transport.json --force",
    ],
)
def test_no_input_is_overwritten(run, tmp_path, arguments):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(*arguments.split())[0] == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_folder_becomes_one_summary(run, tmp_path):
    (tmp_path / "class").mkdir()
    for name, text in {"=1+1.tex": "min x st x >= -2", "b.tex": "max ("}.items():
        (tmp_path / "class" / name).write_text(text)
    os.chdir("class")
    assert run("solve", ".", "-o", "all.csv")[0] == 1
    rows = list(csv.DictReader((tmp_path / "class/all.csv").open(encoding="utf-8-sig")))
    found = [(row["input"], row["status"], row["objective"]) for row in rows]
    assert found == [("'=1+1.tex", "optimal", "-2.0"), ("b.tex", "error", "")]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_batch_keeps_what_was_solved(run, tmp_path, ending):
    command = [*AUTOOPT, "solve", *["shifts.tex"] * 2000, "--json", "-o", "all.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(ending)
        assert process.communicate()[1] == b""
    results = json.loads((tmp_path / "all.json").read_text())
    assert (process.returncode, len(results)) == (130, 2000)
    assert (results[0]["status"], results[-1]["status"]) == ("optimal", "error")


def test_review_takes_a_suggestion_with_one_key(run, tmp_path):
    (tmp_path / "diet.tex").write_text("min 2x + 3y st x + y >= 4, x + 2y >= 5")
    assert "Suggestion" in run("solve", "diet.tex")[1]
    out = run("solve", "diet.tex", "--review", stdin="y\n")[1]
    assert "x, y ≥ 0" in out
    assert "Suggestion" not in out


def test_review_confirms_or_corrects_a_doubt(run, tmp_path):
    (tmp_path / "strict.tex").write_text("max x st x < 4, x >= 0")
    assert "Check the reading" in run("solve", "strict.tex")[1]
    assert "Check the reading" in run("solve", "strict.tex", "--review", stdin="")[1]
    for keys in "\n", "1\n", "e\n<= )\n\n":
        assert "Optimal. The optimum is 4" in run("solve", "strict.tex", "--review", stdin=keys)[1]


def test_a_filled_template_serves_as_data(run, tmp_path):
    assert run("template", "transport.tex", "-o", "d.xlsx")[0] == 0
    book = openpyxl.load_workbook(tmp_path / "d.xlsx")
    for symbol, value in json.loads(EXAMPLES["data"].data.read_text()).items():
        for row in np.atleast_2d(value).tolist():
            book[symbol].append(row)
    book.save(tmp_path / "d.xlsx")
    assert run("solve", "transport.tex", "--data", "d.xlsx", "--report", "report.xlsx")[0] == 0
    assert openpyxl.load_workbook(tmp_path / "report.xlsx")["Answer"]["B2"].value == 410


@pytest.mark.parametrize("suffix", ["lp", "mps"])
def test_a_converted_model_has_the_same_optimum(run, suffix):
    import highspy

    assert run("convert", "shifts.tex", "-o", f"model.{suffix}")[0] == 0
    highs = highspy.Highs()
    highs.silent()
    highs.readModel(f"model.{suffix}")
    highs.run()
    expected = json.loads(run("solve", "shifts.tex", "--json")[1])["objective"]
    assert highs.getObjectiveValue() == pytest.approx(expected)


def test_a_linear_program_loads_no_library_that_it_does_not_need():
    program = (
        "import sys; from autoopt.cli import main; main(['solve', '--example', 'latex', '--json']);"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    heavy = {"scipy", "casadi", "pyscipopt", "pymoo", "pyomo.environ", "onnxruntime", "PIL", "rich"}
    modules = loaded.stdout.splitlines()[-1].split()
    assert "highspy" in modules
    assert heavy.isdisjoint(modules)
