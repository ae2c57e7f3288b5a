import numpy as np
import pytest
import torch

from autoopt.inference import SHIPPED, Models
from autoopt.reading import finding
from autoopt.reading.recognition import Recognition
from autoopt_export.checkpoints import load_checkpoint
from autoopt_export.cli import main
from autoopt_export.reader import exporting, training
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.materials import Materials
from autoopt_export.synthesis.pictures import picture

BRIEF = ["--fresh", "tiny", "--batch-pixels", "40000", "--validation-pages", "2"]


def test_training_resumes_and_its_export_runs_in_the_app(materials_file, tmp_path):
    run, folder = tmp_path / "run", tmp_path / "models"

    def train(network, minutes):
        paths = [str(materials_file), str(run)]
        assert main(["train", "reader", network, *paths, *BRIEF, "--minutes", minutes]) == 0
        return load_checkpoint(run / f"{network}.pt")

    first, second = train("recognizer", "0.005"), train("recognizer", "0.01")
    assert second["step"] > first["step"]
    assert second["seconds"] > first["seconds"]
    train("finder", "0.005")
    assert main(["onnx", "reader", str(run), str(folder)]) == 0

    models = Models(folder)
    page = picture(Materials(materials_file), Chance(3), 16)
    assert finding.survey(page.grey, models.network("reader/finder")).ink.any()
    read = Recognition(page.grey, page.rows[0].line, models)
    assert read.scores[read.best] < 0


@pytest.mark.parametrize(("name", "file"), [("recognizer", "encoder"), ("finder", "finder")])
def test_training_can_go_on_from_the_shipped_files(name, file):
    models = Models()
    model = training.TASKS[name].network(*models.about("reader")[name]).eval()
    exporting.load_shipped(model, SHIPPED / "reader")
    ink = np.zeros((1, 64, 128), np.int8)
    ink[:, 24:40, 20:100:12] = 100
    with torch.no_grad():
        own = getattr(model, "encoder", model)(torch.from_numpy(ink))
    shipped = models.network(f"reader/{file}").run(ink=ink)[0]
    assert np.allclose(np.exp(own[0].numpy()), np.exp(shipped), rtol=0.1, atol=0.05)
