import numpy as np
import pytest

from autoopt.reading import pixels, vocabulary
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.materials import Materials
from autoopt_export.synthesis.pictures import picture


@pytest.fixture(scope="module")
def materials(materials_file):
    return Materials(materials_file)


def test_every_label_is_in_the_vocabulary_and_lies_on_ink(materials):
    rows = 0
    for seed in range(60):
        page = picture(materials, Chance(seed), 16)
        for row in page.rows:
            assert set(row.tokens) <= vocabulary.INDEX.keys()
            if row.whole:
                rows += 1
                assert pixels.cut(page.grey, row.line).ink.max() > 20
    assert rows > 200


def test_a_seed_gives_one_page(materials):
    first, again, other = (picture(materials, Chance(seed), 16).grey for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_sample_page_is_written_with_its_rows(materials_file):
    assert materials_file.with_name("page-0.png").stat().st_size > 1000
    assert "x" in materials_file.with_name("page-0.json").read_text()
