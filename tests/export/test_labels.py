import csv

import openpyxl
import pytest
from PIL import Image

from autoopt.errors import InputError
from autoopt_export.labels import SPLITS, Labelled, read_labels, write_labels
from autoopt_export.metrics import text_scores

ROWS = [
    ["Image Name", "LaTeX", "PYOMO script", "Split"],
    ["a.png", "\\min x\n\\\\ x ≥ 1", "minimize(x)", "Train"],
    ["17", "\\max y", None, "train"],
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "handwritten").mkdir()
    for name in ("handwritten/a.png", "17.JPG"):
        Image.new("L", (40, 30)).save(tmp_path / name)
    return tmp_path


def write_csv(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def write_xlsx(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize(("name", "write"), [("a.csv", write_csv), ("a.xlsx", write_xlsx)])
def test_a_table_finds_its_pictures_by_name(folder, name, write):
    write(folder / name, ROWS)
    first, second = read_labels(folder, "train", "picture")
    assert first == Labelled(ROWS[1][1], "minimize(x)", folder / "handwritten/a.png", "train")
    assert second.page().size == (40, 30)
    assert len(read_labels(folder, "train", "pyomo")) == 1


def test_without_a_split_column_labels_divide_as_in_the_paper(tmp_path):
    examples = [Labelled(f"\\min {i % 500}x", "code") for i in range(1000)]
    write_labels(tmp_path / "labels.jsonl", examples)
    parts = [{each.latex for each in read_labels(tmp_path, split, "pyomo")} for split in SPLITS]
    assert sum(map(len, parts)) == 500  # No label is in two splits.
    assert [len(part) for part in parts] == pytest.approx([400, 50, 50], abs=20)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([ROWS[0], ["b.png", "x", "", ""]], "example 1: 0 pictures are named b.png"),
        ([ROWS[0], ["a.png", "x", "", "final"]], "'final' is not one of"),
        ([["Picture", "Label"], ["a.png", "x"]], "no train example"),
    ],
)
def test_a_faulty_table_is_named_with_the_cause(folder, rows, cause):
    write_csv(folder / "labels.csv", rows)
    with pytest.raises(InputError, match=rf"labels\.csv.*{cause}"):
        read_labels(folder, "train", "picture")


def test_the_error_rate_counts_edits_for_each_character_of_the_references():
    scores = text_scores(["x + 1 <= 3", "abcdefghij"], ["x + 7 <= 3", "abcdefghij"])
    assert (scores["exact"], scores["character_error_rate"]) == (0.5, 0.05)
    assert 0 < scores["bleu"] < 100
