import os
import socket
import subprocess
import sys

import pytest
import torch

from autoopt_export.checkpoints import load_checkpoint, replacing
from autoopt_export.cli import main

TINY = ["train", "translator", "--preset", "tiny", "--examples", "5", "--epochs", "2", "--batch=1"]


def weights(run):
    return load_checkpoint(run / "last.pt")["model"]


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    run = tmp_path_factory.mktemp("alone")
    assert main([*TINY, "--accumulation=2", f"--run={run}"]) == 0
    return run


def test_a_stopped_run_resumes_to_the_same_weights(alone, tmp_path):
    command = [*TINY, "--accumulation=2", f"--run={tmp_path}"]
    assert main([*command, "--stop-after=2"]) == 0
    assert load_checkpoint(tmp_path / "last.pt")["step"] == 2
    assert main(command) == 0
    torch.testing.assert_close(weights(tmp_path), weights(alone))


def test_two_processes_learn_what_one_does_with_both_their_batches(alone, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    world = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WORLD_SIZE": "2"}
    world |= {"LOCAL_WORLD_SIZE": "2", "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, "-m", "autoopt_export", *TINY, f"--run={tmp_path}"]
    processes = [
        subprocess.Popen(command, env=os.environ | world | {"RANK": rank, "LOCAL_RANK": rank})
        for rank in "01"
    ]
    try:
        assert [process.wait(300) for process in processes] == [0, 0]
    finally:
        for process in processes:
            process.kill()
    assert load_checkpoint(tmp_path / "last.pt")["step"] == 5
    torch.testing.assert_close(weights(tmp_path), weights(alone), atol=2e-3, rtol=0)


def test_another_runs_folder_is_not_overwritten(alone, capsys):
    before = (alone / "last.pt").read_bytes()
    assert main([*TINY, "--rank=2", f"--run={alone}"]) == 1
    assert "other settings" in capsys.readouterr().err
    assert (alone / "last.pt").read_bytes() == before


def test_a_damaged_missing_or_foreign_checkpoint_is_named(alone, tmp_path, capsys):
    (tmp_path / "cut.pt").write_bytes((alone / "last.pt").read_bytes()[:999])
    for run in (tmp_path / "cut.pt", tmp_path / "missing.pt", alone / "last.pt"):
        assert main(["onnx", "paper", f"--run={run}", f"--out={tmp_path}"]) == 1
        assert str(run) in capsys.readouterr().err


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "last.pt").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "last.pt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_verb_that_a_model_lacks_is_a_wrong_call(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["onnx", "translator"])
    assert "it has synthesize, train, evaluate, gguf" in capsys.readouterr().err
