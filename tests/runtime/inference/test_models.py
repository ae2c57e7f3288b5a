import json
import subprocess
import sys

import numpy as np
import pytest

from autoopt.inference import SHIPPED, ModelError, Models
from autoopt.inference.doctor import check_devices, check_solvers
from autoopt.inference.inventory import list_models
from autoopt.inference.manifest import write_manifest
from autoopt.inference.shapes import disagreement


def test_a_network_runs_and_is_loaded_once(folder):
    models = Models(folder, "cpu")
    network = models.network("reader/scale")
    assert network.run(x=np.ones((1, 3), np.float32))[0].tolist() == [[2, 2, 2]]
    assert models.network("reader/scale") is network
    assert models.about("reader") == {"steps": 7}


def test_models_that_a_folder_lacks_are_the_shipped_ones(folder):
    models = Models(folder)
    assert models.location("translator") == SHIPPED / "translator"
    assert not models.has("paper")


def rewrite(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("scale.onnx", lambda path: path.unlink(), "cannot be read"),
        ("scale.onnx", lambda path: path.write_bytes(path.read_bytes()[:-1]), "is damaged"),
        ("manifest.json", lambda path: path.unlink(), "cannot be read"),
        ("manifest.json", lambda path: path.write_text("{"), "is damaged"),
        ("manifest.json", lambda path: path.write_text("[]"), "is damaged"),
        ("manifest.json", lambda path: rewrite(path, files=3), "is damaged"),
        ("manifest.json", lambda path: rewrite(path, format=2), "format 2"),
        ("manifest.json", lambda path: rewrite(path, model="words"), "the model 'words'"),
        ("manifest.json", lambda path: rewrite(path, files={}), "does not list"),
    ],
)
def test_a_damaged_or_mismatched_file_is_named(folder, file, damage, cause):
    damage(folder / "reader" / file)
    with pytest.raises(ModelError, match=cause) as error:
        Models(folder, "cpu").network("reader/scale")
    assert str(folder / "reader" / file) in str(error.value)


def test_a_file_that_is_no_graph_is_named(folder):
    (folder / "reader" / "scale.onnx").write_text("version https://git-lfs")
    write_manifest(folder / "reader")
    with pytest.raises(ModelError, match=r"scale\.onnx cannot be loaded"):
        Models(folder, "cpu").network("reader/scale")


def test_a_network_from_another_version_is_named(folder):
    with pytest.raises(ModelError, match=r"scale\.onnx"):
        Models(folder, "cpu").network("reader/scale").run(picture=np.ones((1, 3), np.float32))


def test_a_folder_without_models_is_refused(folder):
    for wrong in (folder / "missing", folder / "reader"):
        with pytest.raises(ModelError, match="holds no model"):
            Models(wrong)


def test_the_list_tells_ready_from_damaged_and_absent(folder):
    def states():
        return {model.name: model.state for model in list_models(Models(folder))}

    (folder / "reader" / "CARD.md").write_text("A card is not hashed.")
    assert (states()["reader"], states()["paper"]) == ("ready", "absent")
    (folder / "reader" / "scale.onnx").write_bytes(b"")
    assert states()["reader"] == "damaged"


def test_the_doctor_runs_every_network_and_loads_every_solver(folder):
    checks = check_devices(Models(folder, "cpu"))
    assert checks[0].network == "reader/scale"
    assert all(check.usable and check.milliseconds > 0 for check in checks)
    assert [solver.problem for solver in check_solvers()] == [""] * 4


def test_importing_loads_no_library_and_turns_telemetry_off():
    code = (
        "import os, sys; os.environ.pop('ORT_DISABLE_TELEMETRY', 0); import autoopt.inference; "
        "print(os.environ['ORT_DISABLE_TELEMETRY'], {'numpy', 'onnxruntime'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1 set()"


def test_disagreement_is_not_fooled_by_masks_or_missing_numbers():
    masked = np.array([1.0, -np.inf, -1e9])
    assert disagreement([masked], [masked + 0.5]) == 0.5
    assert disagreement([masked], [np.array([np.nan, -np.inf, -1e9])]) == np.inf
    assert disagreement([masked], [np.array([1.0, 0, -1e9])]) == np.inf
    assert disagreement([masked], [masked[:2]]) == np.inf
