"""The tiny preset, from labelled pictures through training and export to `autoopt solve`."""

import json
import shutil

import pytest
from PIL import Image

import autoopt.cli
from autoopt import paper
from autoopt.errors import InputError
from autoopt.inference import Models
from autoopt_export.checkpoints import load_checkpoint
from autoopt_export.cli import main
from autoopt_export.labels import Labelled, read_labels, write_labels
from autoopt_export.paper.commands import PRESETS
from autoopt_export.paper.pictures import typed

PROBLEMS = {
    "max 3x + 2y\nx + y <= 4\nx, y >= 0": (r"\max 3x + 2y \\ x + y \le 4 \\ x, y \ge 0", 12),
    "min 5u\nu >= 2": (r"\min 5u \\ u \ge 2", 10),
    "max t, 2t <= 7": (r"\max t \\ 2t ≤ 7", 3.5),
}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("paper")
    (work / "data").mkdir()
    examples = []
    for i, (text, (latex, _)) in enumerate(PROBLEMS.items()):
        typed(text).save(work / "data" / f"{i}.png")
        examples.append(Labelled(latex, picture=work / "data" / f"{i}.png", split="train"))
    write_labels(work / "data" / "labels.jsonl", examples)
    run = ["--run", str(work / "run")]
    assert main(["train", "paper", "--preset", "tiny", "--data", str(work / "data"), *run]) == 0
    assert main(["onnx", "paper", *run, "--out", str(work / "models")]) == 0
    return work


def test_the_app_reads_the_pictures_back_and_solves_them(work, capsys):
    pictures = [str(work / "data" / f"{i}.png") for i in range(len(PROBLEMS))]
    assert autoopt.cli.main(["solve", *pictures, "--json", "--models", str(work / "models")]) == 0
    results = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(r["latex"], pytest.approx(r["objective"])) for r in results] == [*PROBLEMS.values()]
    assert all(result["needs_review"] for result in results)


def test_evaluation_gives_the_papers_measures(work, capsys):
    folders = ["--models", str(work / "models"), "--data", str(work / "data")]
    assert main(["evaluate", "paper", *folders, "--split", "train"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores == {"examples": 3, "exact": 1, "bleu": 100, "character_error_rate": 0}


def test_the_gate_opens_during_training(work):
    assert load_checkpoint(work / "run" / "best.pt")["model"]["gate"].abs() > 0.01


def test_training_goes_on_from_the_export_alone(work, tmp_path, capsys):
    start = ["--start", str(work / "models"), "--epochs", "1", "--rate", "1e-9"]
    options = ["--preset", "tiny", "--data", str(work / "data"), "--run", str(tmp_path), *start]
    assert main(["train", "paper", *options]) == 0
    assert "right 1.000" in capsys.readouterr().out


def test_a_blank_page_is_not_read_as_a_model(work):
    with pytest.raises(InputError, match="No optimization problem"):
        paper.read([Image.new("RGB", (300, 200), "white")], Models(work / "models", "cpu"))


def test_tensorrt_supports_the_operators(work):
    assert main(["tensorrt", "paper", "--models", str(work / "models"), "--operators"]) == 0


@pytest.mark.parametrize("file", ["encoder.onnx", "decoder.onnx", "settings.json", "manifest.json"])
def test_the_command_names_a_damaged_file(work, tmp_path, capsys, file):
    damaged = shutil.copytree(work / "models", tmp_path / "models") / "paper" / file
    damaged.write_bytes(damaged.read_bytes()[:-9])
    picture = str(work / "data" / "0.png")
    assert autoopt.cli.main(["solve", picture, "--json", "--models", str(tmp_path / "models")]) == 1
    assert str(damaged) in json.loads(capsys.readouterr().out)["message"]


def test_synthesized_pictures_load_with_both_labels(tmp_path):
    assert main(["synthesize", "paper", "--out", str(tmp_path), "--count", "6"]) == 0
    examples = read_labels(tmp_path, "train", "picture")
    assert all(each.page().width > 50 and each.pyomo.startswith("m") for each in examples)


def test_the_full_preset_is_the_papers():
    preset = PRESETS["paper"]
    recipe = preset.recipe
    assert (preset.width, preset.height, recipe.epochs) == (768, 1024, 180)
    assert (recipe.rate, recipe.weight_decay, recipe.batch, recipe.accumulation) == (
        2e-5,
        0.02,
        8,
        2,
    )
