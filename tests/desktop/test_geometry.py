import random

import pytest
from PIL import Image

from autoopt.transcript import Box, Span
from autoopt_desktop import geometry
from autoopt_desktop.problem import Sheet, difference
from autoopt_desktop.tasks.pictures import Sheets, encoded


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 2, 3])
def test_a_snip_on_a_scaled_screen_is_not_offset(scale):
    shot = round(1600 * scale), round(900 * scale)
    box = geometry.snipped((1000, 600), (200, 100), (1600, 900), shot)
    assert box == Box(*(round(edge * scale) for edge in (200, 100, 1000, 600)))


def test_a_drag_is_kept_inside_the_picture_and_a_click_is_no_drag():
    assert geometry.dragged((-30, 20), (500, 70), (100, 50)) == Box(0, 20, 100, 50)
    assert geometry.dragged((10, 10), (12, 40), (100, 50)) is None


def test_a_fitted_part_is_centred_and_maps_back():
    part = Box(100, 50, 300, 150)
    placement = geometry.fit(part, (10, 10, 400, 400))
    assert placement.to_widget(part) == (10, 110, 400, 200)
    assert placement.to_picture((410, 310)) == (300, 150)


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_crops_and_turns_shows_what_was_dragged_over(seed):
    chance = random.Random(seed)
    shown = Image.frombytes("L", (61, 47), chance.randbytes(61 * 47))
    sheet = Sheet(encoded(shown))
    for _ in range(5):
        if chance.random() < 0.5:
            sheet = Sheet(sheet.content, 0, (sheet.turns + 1) % 4, sheet.crop)
            shown = shown.rotate(-90, expand=True)
        else:
            left, top, right, bottom = (chance.randrange(4) for _ in range(4))
            part = Box(left, top, shown.width - right, shown.height - bottom)
            sheet, shown = sheet.cropped(part, shown.size), shown.crop(part[:4])
        assert (Sheets([sheet]).page(0).size, Sheets([sheet]).page(0).tobytes()) == (
            shown.size,
            shown.tobytes(),
        )


def test_the_difference_of_two_texts_turns_one_into_the_other():
    chance = random.Random(0)
    for _ in range(500):
        old, new = ("".join(chance.choices("ab𝑥", k=chance.randrange(7))) for _ in range(2))
        span, piece = difference(old, new)
        assert old[: span.start] + piece + old[span.end :] == new
    assert difference("x + 12y", "x + 17y") == (Span(5, 6), "7")


def test_spans_that_only_touch_do_not_overlap_but_a_cursor_at_the_edge_does():
    assert not geometry.overlap(Span(0, 4), Span(4, 8))
    assert geometry.overlap(Span(0, 4), Span(4, 4))
    assert geometry.overlap(Span(0, 5), Span(4, 8))


def test_ticks_are_round():
    assert geometry.ticks(-1.2, 9, 5) == [0, 5]
    assert geometry.ticks(0, 1000, 5) == [0, 200, 400, 600, 800, 1000]
    assert geometry.ticks(3, 3, 5) == []
