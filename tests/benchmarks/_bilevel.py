"""Multilevel problems with the leader's optimistic optimum: `PROBLEMS[name] = (build, value)`."""

from functools import partial
from math import pi

from _models import FREE, POSITIVE, problem_of
from pyomo.core import cos, exp, log, tan

PROBLEMS = {}
problem = partial(problem_of, PROBLEMS)


@problem(-29.2, [POSITIVE] * 5)
def candler_townsley(a, b, u, v, w):
    rows = [-u + v + w <= 1, 2 * a - u + 2 * v - w / 2 <= 1, 2 * b + 2 * u - v - w / 2 <= 1]
    return -8 * a - 4 * b + 4 * u - 40 * v - 4 * w, [([u, v, w], a + 2 * b + u + v + 2 * w, rows)]


@problem(225, [FREE] * 2 + [(0, 10)] * 2)
def shimizu_aiyoshi2(a, b, u, v):
    follower = ([u, v], (a - u) ** 2 + (b - v) ** 2, [])
    rows = [a + 2 * b >= 30, a + b <= 25, b <= 15, follower]
    return (a - 30) ** 2 + (b - 20) ** 2 - 20 * u + 20 * v, rows


@problem(0, [(0, 50)] * 2 + [(-10, 20)] * 2)
def aiyoshi_shimizu(a, b, u, v):
    follower = ([u, v], (u - a + 20) ** 2 + (v - b + 20) ** 2, [a - 2 * u >= 10, b - 2 * v >= 10])
    return 2 * a + 2 * b - 3 * u - 3 * v - 60, [a + b + u - 2 * v <= 40, follower]


@problem(-12.6787109, [POSITIVE] * 4)
def bard3(a, b, u, v):
    rows = [a**2 - 2 * a + b**2 - 2 * u + v >= -3, b + 3 * u - 4 * v >= 4]
    follower = ([u, v], 2 * a**2 + u**2 - 5 * v, rows)
    return -(a**2) - 3 * b - 4 * u + v**2, [a**2 + 2 * b <= 4, follower]


@problem(-1, [FREE] * 2 + [(0.5, 1.5)] * 2)
def de_silva(a, b, u, v):
    return a**2 - 2 * a + b**2 - 2 * b + u**2 + v**2, [([u, v], (u - a) ** 2 + (v - b) ** 2, [])]


@problem(2250, [(0, 20)] * 2)
def gumus_floudas1(x, y):
    return 16 * x**2 + 9 * y**2, [y <= 4 * x, ([y], (x + y - 20) ** 4, [4 * x + y <= 50])]


@problem(-3266.66667, [(0, 200), POSITIVE])
def stackelberg(x, y):
    return -x * (95 - (x + y) / 2), [([y], y**2 / 2 - y * (100 - (x + y) / 2), [])]


@problem(-22, [POSITIVE] * 2, whole=(0, 1))
def moore_bard(x, y):
    rows = [-25 * x + 20 * y <= 30, x + 2 * y <= 10, 2 * x - y <= 15, 2 * x + 10 * y >= 15]
    return -x - 10 * y, [([y], y, rows)]


@problem(1.00180591, [FREE, (-2, 2)])
def mirrlees(x, y):
    """The follower has two basins. At x = 1 they tie, with the better at y = 0.9575."""
    follower = ([y], -x * exp(-((y + 1) ** 2)) - exp(-((y - 1) ** 2)), [])
    return (x - 2) ** 2 + (y - 1) ** 2, [follower]


@problem(0.25, [(-1, 1)] * 2)
def mitsos_barton_cubic(x, y):
    """Stationary points that are no optima of the follower would give the leader less."""
    return (x - 0.25) ** 2 + y**2, [([y], y**3 / 3 - x * y, [])]


@problem(25, [(0, 10)] * 2)
def quadratic_region(x, y):
    return (x - 6) ** 2 + (y - 8) ** 2, [([y], -y, [x**2 + y**2 <= 25])]


@problem(0, [(-5, 10)] * 3 + [(-1.5, 1.5)])
def smd1(a, b, u, v):
    return a**2 + u**2 + b**2 + (b - tan(v)) ** 2, [([u, v], a**2 + u**2 + (b - tan(v)) ** 2, [])]


@problem(0, [(-5, 10), (-5, 1), (-5, 10), (1e-3, 2.718)])
def smd2(a, b, u, v):
    return a**2 - u**2 + b**2 - (b - log(v)) ** 2, [([u, v], a**2 + u**2 + (b - log(v)) ** 2, [])]


@problem(0, [(-5, 10)] * 4)
def smd4(a, b, u, v):
    coupling = (abs(b) - log(1 + v)) ** 2
    follower = ([u, v], a**2 + 1 + u**2 - cos(2 * pi * u) + coupling, [v >= 0, v <= 2.718])
    return a**2 - u**2 + b**2 - coupling, [b >= -1, b <= 1, follower]


@problem(-36, [POSITIVE] * 3)
def three_levels(x, y, z):
    rows = [3 * x + y >= 15, 3 * x + y <= 20, x + z >= 4, x + z <= 12, y + z <= 8]
    return -x - 4 * y, [([y, z], -y, [([z], -z, rows)])]
