from pathlib import Path

import matplotlib
import pytest

from autoopt_export.cli import main


@pytest.fixture(scope="session")
def materials_file(tmp_path_factory):
    """Materials from the few fonts that come with Matplotlib."""
    path = tmp_path_factory.mktemp("materials") / "materials.npz"
    fonts = Path(matplotlib.get_data_path()) / "fonts"
    assert main(["synthesize", "reader", str(path), "--fonts", str(fonts), "--pages", "1"]) == 0
    return path
