"""The shipped reader, on pages that Matplotlib typesets. Training never saw its layout."""

import re

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageOps

from autoopt import InputError, notation, reading
from autoopt.inference import Models

MODELS = Models()
PLAN = [
    r"\max\ z = 3x_1 + 5x_2",
    r"\mathrm{s.t.}\ \ 2x_1 + x_2 \leq 14",
    r"x_1 - 4x_2 \geq -8",
    r"x_1, x_2 \geq 0",
]
DIET = [r"\min\ 7y_1 + 2y_2", r"\mathrm{s.t.}\ \ y_1 + 6y_2 \geq 9", r"y_1, y_2 \geq 0"]


def column(rows, x=0.5, y=0.5):
    return [(x + 0.5 * (i > 1), y + 0.36 * i, f"${row}$") for i, row in enumerate(rows)]


def page(*texts, size=(5, 2.2), dpi=130):
    """Each text is (x, y, words), in inches from the top left."""
    figure = Figure(size, dpi)
    for x, y, text in texts:
        font = {"size": 14, "family": "STIXGeneral", "math_fontfamily": "stix"}
        figure.text(x / size[0], 1 - y / size[1], text, **font)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def statements(latex):
    latex = latex if isinstance(latex, str) else r" \\ ".join(latex)
    return {statement.latex for statement in notation.parse(latex).statements}


def read(*pages):
    return reading.read(pages, MODELS).transcripts


@pytest.mark.parametrize("dpi", [80, 130, 500])
def test_a_clean_picture_is_read_without_doubt_at_any_scale(dpi):
    [transcript] = read(page(*column(PLAN), dpi=dpi))
    assert statements(transcript.latex) == statements(PLAN)
    assert not transcript.doubts


@pytest.mark.parametrize("angle", [4, 90, 180, 270])
def test_a_turned_picture_reads_the_same_and_its_boxes_hold_its_ink(angle):
    picture = page(*column(PLAN)).rotate(angle, Image.BICUBIC, expand=True, fillcolor="white")
    [transcript] = read(picture)
    assert statements(transcript.latex) == statements(PLAN)
    for origin in transcript.origins:
        ImageDraw.Draw(picture).rectangle(origin.box[:4], "white")
    assert (np.asarray(picture) < 128).sum() < 100


def test_light_writing_on_a_dark_ground():
    [transcript] = read(ImageOps.invert(page(*column(PLAN))))
    assert statements(transcript.latex) == statements(PLAN)


def test_the_same_picture_gives_the_same_transcript():
    picture = page(*column(PLAN), dpi=45)
    assert read(picture) == read(picture)


def test_headings_labels_and_equation_numbers_are_left_out():
    around = [(0.2, 0.3, "Example 4"), (4.4, 1.16, "(1)"), (3.9, 1.52, "(labour)")]
    [transcript] = read(page(*column(PLAN, y=0.8), *around, size=(5, 2.4)))
    assert statements(transcript.latex) == statements(PLAN)
    assert transcript.left_out


@pytest.mark.parametrize("place", [(4.2, 0.5), (0.5, 2.6)])
def test_each_formulation_of_a_page_is_found(place):
    found = read(page(*column(PLAN), *column(DIET, *place), size=(7.5, 4)))
    assert [statements(t.latex) for t in found] == [statements(PLAN), statements(DIET)]


def test_a_formulation_that_runs_over_two_pages_is_joined():
    [transcript] = read(page(*column(PLAN[:2], y=1.4)), page(*column(PLAN[2:])))
    assert statements(transcript.latex) == statements(PLAN)
    assert [origin.box.page for origin in transcript.origins] == [0, 0, 1, 1]


def test_bounds_at_the_side_and_a_wrapped_objective():
    rows = [r"\max\ z = 3x_1", r"\quad\quad + 5x_2", *PLAN[1:3]]
    [transcript] = read(page(*column(rows), (5, 1.22, f"${PLAN[3]}$"), size=(7, 2.2)))
    assert statements(transcript.latex) == statements(PLAN)


def test_a_blot_on_a_number_is_a_doubt_at_that_place():
    picture = page(*column(PLAN))
    row = read(picture)[0].origins[1].box
    middle = (row.top + row.bottom) // 2
    ImageDraw.Draw(picture).ellipse(
        (row.right - 19, middle - 11, row.right - 1, middle + 7), "grey"
    )
    [transcript] = read(picture)
    assert any(row.top < (d.box.top + d.box.bottom) / 2 < row.bottom for d in transcript.doubts)


def test_running_text_is_returned_as_prose():
    lines = [
        "A farmer has 120 acres of land and can plant",
        "wheat or corn. Each acre of wheat needs 3 hours.",
    ]
    picture = page(*((0.3, 0.6 + 0.3 * i, line) for i, line in enumerate(lines)))
    found = reading.read([picture], MODELS)
    assert not found.transcripts
    assert found.prose == " ".join(lines)


def test_pictures_without_writing_name_the_cause():
    with pytest.raises(InputError, match="blank"):
        read(page())
    clouds = np.random.default_rng(0).integers(0, 255, (12, 16, 3), np.uint8)
    with pytest.raises(InputError, match="No writing"):
        read(Image.fromarray(clouds).resize((800, 600), Image.BICUBIC))


def test_a_word_problem_is_read_whole_even_if_a_line_looks_like_an_objective():
    lines = [
        f"The shop can sell at most {n} of the large tables in any one week" for n in range(20, 27)
    ]
    texts = [(0.3, 0.5 + 0.3 * i, line) for i, line in enumerate([*lines, "Maximize profit"])]
    found = reading.read([page(*texts, size=(6.5, 3.2))], MODELS)
    assert re.findall(r"\d\d", found.prose) == [str(n) for n in range(20, 27)]


def test_a_line_that_is_too_long_is_refused_and_not_dropped():
    long = " + ".join(f"3x_{{{i}}}" for i in range(1, 75)) + r" \leq 9"
    with pytest.raises(InputError, match="A line may be"):
        read(page(*column([*PLAN[:2], long, *PLAN[2:]]), size=(48, 2.6), dpi=70))
