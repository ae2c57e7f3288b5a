"""The tiny presets, from training through GGUF to llama.cpp."""

import json

import pytest
import torch

import autoopt
from autoopt.inference import ModelError, Models
from autoopt_export.checkpoints import load_checkpoint
from autoopt_export.cli import main
from autoopt_export.labels import Labelled, read_labels, write_labels
from autoopt_export.translator.presets import PRESETS

pytest.importorskip("llama_cpp")

PAIRS = {
    r"\max 3x \\ x \text{ at most } 4": ("maximize(3*x)\nx<=4", 12),
    r"\min 5y \\ y .ge. 2": ("minimize(5*y)\ny>=2", 10),
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    table = tmp_path_factory.mktemp("pairs") / "labels.jsonl"
    write_labels(table, (Labelled(k, v[0], split="train") for k, v in PAIRS.items()))
    return ["--data", str(table)]


def train_and_export(work, *options):
    run = ["--run", str(work / "run")]
    assert main(["train", "translator", "--preset", "tiny", *run, *options]) == 0
    assert main(["gguf", "translator", *run, "--out", str(work / "models")]) == 0
    return work


@pytest.fixture(scope="module")
def work(tmp_path_factory, data):
    return train_and_export(tmp_path_factory.mktemp("translator"), *data)


def solves_its_examples(models):
    results = [autoopt.solve(latex, translator="llm", models=models) for latex in PAIRS]
    expected = [(pytest.approx(optimum), True) for _, optimum in PAIRS.values()]
    return [(result.objective, result.needs_review) for result in results] == expected


def test_the_app_solves_with_the_exported_adapter(work):
    assert solves_its_examples(work / "models")


def test_training_every_weight_as_in_the_paper_exports_one_file(tmp_path, data):
    train_and_export(tmp_path, *data, "--rank", "0", "--epochs", "60")
    assert list(Models(tmp_path / "models").manifest("translator").hashes) == ["base.gguf"]
    assert solves_its_examples(tmp_path / "models")


@pytest.mark.parametrize("source", ["models", "run"])
def test_evaluation_gives_the_papers_measures(work, data, capsys, source):
    options = [f"--{source}", str(work / source), *data, "--split", "train"]
    assert main(["evaluate", "translator", *options]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert (scores["exact"], scores["bleu"], scores["character_error_rate"]) == (1, 100, 0)


def test_training_goes_on_from_the_export_alone(work, data, tmp_path):
    start = ["--start", str(work / "models"), "--epochs", "1", "--rate", "1e-9"]
    assert main(["train", "translator", "--preset=tiny", f"--run={tmp_path}", *data, *start]) == 0
    before, after = (load_checkpoint(run / "best.pt")["model"] for run in (work / "run", tmp_path))
    torch.testing.assert_close(after, before, atol=1e-3, rtol=1e-3)


def test_a_wrong_layout_fails_parity_and_writes_nothing(work, tmp_path, monkeypatch, capsys):
    unchanged = "autoopt.translator.convert.row_order"
    monkeypatch.setattr(unchanged, lambda name, rows, config: list(range(rows)))
    assert main(["gguf", "translator", "--run", str(work / "run"), "--out", str(tmp_path)]) == 1
    assert "differs from PyTorch" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_adapter_for_another_base_is_named(work):
    from autoopt.translator.llama import Llama

    with pytest.raises(ModelError, match=r"adapter\.gguf is not an adapter for"):
        Llama(work / "models/translator/base.gguf", Models().path("translator/adapter.gguf"))


def test_synthesized_splits_share_no_pair(tmp_path):
    assert main(["synthesize", "translator", "--out", str(tmp_path), "--count", "40"]) == 0
    train, test = ({e.latex for e in read_labels(tmp_path, s, "pyomo")} for s in ("train", "test"))
    assert (len(train), len(test), train & test) == (40, 6, set())


def test_the_full_preset_is_the_papers():
    recipe = PRESETS["paper"].recipe
    assert (recipe.epochs, recipe.rate, recipe.weight_decay) == (15, 5e-5, 0.01)
    assert (recipe.batch, recipe.accumulation) == (2, 4)
