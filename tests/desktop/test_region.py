import pytest
from PySide6.QtCore import QRectF

import autoopt
from autoopt import notation
from autoopt_desktop.formulas import Layout
from autoopt_desktop.plots import Axes
from autoopt_desktop.tasks.region import region_of
from autoopt_desktop.tasks.typesetting import typeset


def region(latex):
    return region_of(notation.translate(latex), autoopt.solve(autoopt.Text(latex)))


def area(rings):
    twice = sum(
        x0 * y1 - x1 * y0
        for ring in rings
        for (x0, y0), (x1, y1) in zip(ring, ring[1:] + ring[:1], strict=True)
    )
    return abs(twice) / 2


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("max 3x + 5y st x <= 4, 2y <= 12, 3x + 2y <= 18, x >= 0, y >= 0", 21),
        ("max x + y st x + 1000y <= 5000, x >= 0, y >= 0", 12_500),
        ("max x + y st x + 0y <= 2, 0x + y <= 3, x >= 0, y >= 0", 6),
        ("max x + y st x^2 + y^2 <= 100", 314.16),
        (r"\max x \text{ s.t. } |x - 50| + |y| \le 1", 2),
        (r"\max x + y \text{ s.t. } y \le \sqrt{x}, \; x \le 9, \; y \ge 0", 18),
        (r"\max x + y \text{ s.t. } \max(x, y) \le 2, \; \min(x, y) \ge 0", 4),
    ],
)
def test_the_whole_feasible_region_is_in_view(latex, expected):
    assert area(region(latex).areas) == pytest.approx(expected, rel=0.02)


def test_a_hole_in_the_region_is_not_shaded():
    ring = region("max x st x^2 + y^2 <= 4, x^2 + y^2 >= 1")
    axes = Axes(QRectF(0, 0, 300, 300), ring.low, ring.high)
    shape = axes.path(ring.areas)
    assert [shape.contains(axes.at((x, 0))) for x in (0, 1.5, 2.2)] == [False, True, False]


def test_whole_numbers_are_points_and_an_equation_is_a_curve():
    lattice = region(r"\max x + y \text{ s.t. } x + 2y \le 2, \; x, y \in \mathbb{Z}_+").lattice
    assert sorted(lattice) == [(0, 0), (0, 1), (1, 0), (2, 0)]
    segment = region("max x st x + y = 4, x >= 0, y >= 0")
    assert not segment.areas
    assert all(x + y == pytest.approx(4) and min(x, y) > -1e-9 for x, y in segment.curves[0])


def test_the_contour_of_the_optimum_runs_through_it():
    found = region("max 3x + 5y st x <= 4, y <= 6, x >= 0, y >= 0")
    assert found.point == pytest.approx((4, 6))
    assert all(3 * x + 5 * y == pytest.approx(42) for x, y in found.level[0])


def test_other_numbers_of_variables_get_no_plot():
    assert region("max x st x <= 1") is None
    assert region("max x + y + z st x <= 1, y <= 1, z <= 1") is None


def test_a_long_row_is_wrapped_at_its_signs_and_not_shrunk():
    formula = typeset(" + ".join(f"{n}x_{{{n}}}" for n in range(2, 30)) + r" \le (1 + 2)")
    one_line, wrapped = Layout(formula, 20, 10_000), Layout(formula, 20, 300, wrap=True)
    assert wrapped.size.width() <= 300
    assert wrapped.baseline == one_line.baseline
    assert len(typeset(r"\frac{a + b}{c} - x_{i + 1} \le 4").breaks) == 2


def test_a_sign_is_spaced_as_a_sign_and_a_matrix_takes_a_script():
    assert typeset(r"x \ge -5").width < typeset(r"x \ge 5").width + typeset("-").width
    assert typeset(r"\begin{bmatrix} 1 \\ -1 \end{bmatrix}^{\top} x")


def test_the_plot_shows_why_there_is_no_optimum():
    clash = region("min x st x + y <= 2, x + y >= 3, x - y <= 9")
    assert (len(clash.clashes), clash.areas) == (2, [])
    (x, y), (far_x, far_y) = region("max x st x - y <= 1, y - x <= 1").escape
    assert far_x - x == pytest.approx(far_y - y)
    assert far_x > x


@pytest.mark.parametrize("latex", [r"\frac{1}{", r"x \nonsense y", "x^" * 500])
def test_what_cannot_be_typeset_faithfully_is_not_typeset(latex):
    assert typeset(latex) is None
