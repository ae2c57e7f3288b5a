"""Problems from the literature with their best known values: `PROBLEMS[name] = (build, value)`.

They are CEC 2006 (g..), Hock and Schittkowski (hs..), Haverly's pooling problems, mixed-integer
design problems and the usual box-constrained test functions. All are minimised.
"""

from functools import partial
from itertools import combinations, pairwise, product
from math import e, pi, prod
from operator import mul

import _hock_schittkowski
from _models import FREE, POSITIVE, problem_of
from pyomo.core import Expr_if, cos, exp, floor, log, sin, sqrt
from pyomo.core.expr.numeric_expr import MaxExpression, MinExpression

PROBLEMS = dict(_hock_schittkowski.PROBLEMS)
problem = partial(problem_of, PROBLEMS)


@problem(-0.80361910, [(0, 10)] * 20)
def g02(*x):
    top = abs(sum(cos(v) ** 4 for v in x) - 2 * prod(cos(v) ** 2 for v in x))
    bottom = sqrt(sum(i * v**2 for i, v in enumerate(x, 1)))
    return -top / bottom, [prod(x) >= 0.75, sum(x) <= 150]


@problem(-1, [(0, 1)] * 10)
def g03(*x):
    return -(10**5) * prod(x), [sum(v**2 for v in x) == 1]


@problem(-6961.81387558, [(13, 100), (0, 100)])
def g06(a, b):
    rows = [(a - 5) ** 2 + (b - 5) ** 2 >= 100, (a - 6) ** 2 + (b - 5) ** 2 <= 82.81]
    return (a - 10) ** 3 + (b - 20) ** 3, rows


@problem(-0.09582504, [(0, 10)] * 2)
def g08(a, b):
    f = -(sin(2 * pi * a) ** 3) * sin(2 * pi * b) / (a**3 * (a + b))
    return f, [a**2 - b + 1 <= 0, 1 - a + (b - 4) ** 2 <= 0]


@problem(0.05394985, [(-2.3, 2.3)] * 2 + [(-3.2, 3.2)] * 3)
def g13(*x):
    a, b, c, d, f = x
    return exp(prod(x)), [sum(v**2 for v in x) == 10, b * c == 5 * d * f, a**3 + b**3 == -1]


@problem(-47.76109086, [(0, 10)] * 10)
def g14(*x):
    c = [6.089, 17.164, 34.054, 5.914, 24.721, 14.986, 24.1, 10.708, 26.662, 22.179]
    return sum(v * (log(v / sum(x)) - k) for v, k in zip(x, c, strict=True)), [
        x[0] + 2 * x[1] + 2 * x[2] + x[5] + x[9] == 2,
        x[3] + 2 * x[4] + x[5] + x[6] == 1,
        x[2] + x[6] + x[7] + 2 * x[8] + x[9] == 1,
    ]


@problem(8853.53989, [(0, 400), (0, 1000), (340, 420), (340, 420), (-1000, 1000), (0, 0.5236)])
def g17(x1, x2, x3, x4, x5, x6):
    f = Expr_if(x1 < 300, 30 * x1, 31 * x1)
    f += Expr_if(x2 < 100, 28 * x2, Expr_if(x2 < 200, 29 * x2, 30 * x2))
    both, k = x3 * x4 / 131.078, 0.90798 / 131.078
    return f, [
        300 - x1 - both * cos(1.48477 - x6) + k * x3**2 * cos(1.47588) == 0,
        -x2 - both * cos(1.48477 + x6) + k * x4**2 * cos(1.47588) == 0,
        -x5 - both * sin(1.48477 + x6) + k * x4**2 * sin(1.47588) == 0,
        200 - both * sin(1.48477 - x6) + k * x3**2 * sin(1.47588) == 0,
    ]


@problem(-0.86602540, [(-10, 10)] * 8 + [(0, 20)])
def g18(x1, x2, x3, x4, x5, x6, x7, x8, x9):
    sides = [(x3, x4), (x9, 0), (x5, x6), (x1, x2 - x9), (x1 - x5, x2 - x6), (x1 - x7, x2 - x8)]
    sides += [(x3 - x5, x4 - x6), (x3 - x7, x4 - x8), (x7, x8 - x9)]
    areas = [x1 * x4 - x2 * x3, x3 * x9, -x5 * x9, x5 * x8 - x6 * x7]
    return -sum(areas) / 2, [a**2 + b**2 <= 1 for a, b in sides] + [a >= 0 for a in areas]


@problem(-5.50801327, [(0, 3), (0, 4)])
def g24(a, b):
    return -a - b, [
        -2 * a**4 + 8 * a**3 - 8 * a**2 + b <= 2,
        -4 * a**4 + 32 * a**3 - 88 * a**2 + 96 * a + b <= 36,
    ]


def _haverly(price_b, demand_x, a, b, cx, cy, px, py, quality):
    x, y = cx + px, cy + py
    return 6 * a + price_b * b + 10 * (cx + cy) - 9 * x - 15 * y, [
        a + b == px + py,
        3 * a + b == quality * (px + py),
        quality * px + 2 * cx <= 2.5 * x,
        quality * py + 2 * cy <= 1.5 * y,
        x <= demand_x,
        y <= 200,
    ]


@problem(-400, [POSITIVE] * 7)
def haverly1(*x):
    return _haverly(16, 100, *x)


@problem(-600, [POSITIVE] * 7)
def haverly2(*x):
    return _haverly(16, 600, *x)


@problem(-750, [POSITIVE] * 7)
def haverly3(*x):
    return _haverly(13, 100, *x)


@problem(0, [(12, 60)] * 4, whole=range(4))
def gear_train(a, b, c, d):
    return (1 / 6.931 - a * b / (c * d)) ** 2, []


@problem(6059.714335, [(10, 200)] * 2 + [(1, 99)] * 2, whole=(2, 3))
def pressure_vessel(r, length, shell, head):
    s, h = 0.0625 * shell, 0.0625 * head
    f = 0.6224 * s * r * length + 1.7781 * h * r**2 + 3.1661 * s**2 * length + 19.84 * s**2 * r
    return f, [s >= 0.0193 * r, h >= 0.00954 * r, pi * r**2 * (length + 4 / 3 * r) >= 1296000]


@problem(6.00975873, [(0, 2), (0, 2), (0, 1)] + [(0, 1)] * 3, whole=(3, 4, 5))
def synthes1(a, b, c, y1, y2, y3):
    p, q = log(b + 1), log(a - b + 1)
    return 5 * y1 + 6 * y2 + 8 * y3 + 10 * a - 7 * c - 18 * p - 19.2 * q + 10, [
        0.8 * p + 0.96 * q >= 0.8 * c,
        p + 1.2 * q - c - 2 * y3 >= -2,
        b <= a,
        b <= 2 * y1,
        a - b <= 2 * y2,
        y1 + y2 <= 1,
    ]


_REDUCER = [(2.6, 3.6), (0.7, 0.8), (17, 28), (7.3, 8.3), (7.3, 8.3), (2.9, 3.9), (5, 5.5)]


@problem(2994.471066, _REDUCER, whole=(2,))
def speed_reducer(x1, x2, x3, x4, x5, x6, x7):
    f = 0.7854 * x1 * x2**2 * (3.3333 * x3**2 + 14.9334 * x3 - 43.0934)
    f += -1.508 * x1 * (x6**2 + x7**2) + 7.4777 * (x6**3 + x7**3)
    return f + 0.7854 * (x4 * x6**2 + x5 * x7**2), [
        27 / (x1 * x2**2 * x3) <= 1,
        397.5 / (x1 * x2**2 * x3**2) <= 1,
        1.93 * x4**3 / (x2 * x3 * x6**4) <= 1,
        1.93 * x5**3 / (x2 * x3 * x7**4) <= 1,
        sqrt((745 * x4 / (x2 * x3)) ** 2 + 16.9e6) / (110 * x6**3) <= 1,
        sqrt((745 * x5 / (x2 * x3)) ** 2 + 157.5e6) / (85 * x7**3) <= 1,
        x2 * x3 <= 40,
        5 * x2 <= x1,
        x1 <= 12 * x2,
        1.5 * x6 + 1.9 <= x4,
        1.1 * x7 + 1.9 <= x5,
    ]


@problem(-4189.828873, [(-500, 500)] * 10)
def schwefel(*x):
    return -sum(v * sin(sqrt(abs(v))) for v in x), []


@problem(-9.66015172, [(0, pi)] * 10)
def michalewicz(*x):
    return -sum(sin(v) * sin(i * v**2 / pi) ** 20 for i, v in enumerate(x, 1)), []


@problem(-186.7309088, [(-10, 10)] * 2)
def shubert(*x):
    return prod(sum(i * cos((i + 1) * v + i) for i in range(1, 6)) for v in x), []


@problem(-959.6406627, [(-512, 512)] * 2)
def eggholder(a, b):
    return -(b + 47) * sin(sqrt(abs(a / 2 + b + 47))) - a * sin(sqrt(abs(a - b - 47))), []


@problem(-1, [(-100, 100)] * 2)
def easom(a, b):
    return -cos(a) * cos(b) * exp(-((a - pi) ** 2) - (b - pi) ** 2), []


@problem(-1.03162845, [FREE] * 2)
def camel(a, b):
    return (4 - 2.1 * a**2 + a**4 / 3) * a**2 + a * b + (4 * b**2 - 4) * b**2, []


@problem(0, [(-5, 10)] * 20)
def rosenbrock(*x):
    return sum(100 * (b - a**2) ** 2 + (1 - a) ** 2 for a, b in pairwise(x)), []


@problem(0, [(-32, 32)] * 20)
def ackley(*x):
    z = [v - 7 * sin(i) for i, v in enumerate(x, 1)]
    cone, waves = sqrt(sum(v**2 for v in z) / 20), sum(cos(2 * pi * v) for v in z) / 20
    return 20 + e - 20 * exp(-0.2 * cone) - exp(waves), []


@problem(0, [(-600, 600)] * 30)
def griewank(*x):
    z = [v - 300 * cos(i) for i, v in enumerate(x, 1)]
    return 1 + sum(v**2 for v in z) / 4000 - prod(cos(v / i**0.5) for i, v in enumerate(z, 1)), []


@problem(0, [(-15, -5), (-3, 3)])
def bukin6(a, b):
    return 100 * sqrt(abs(b - 0.01 * a**2)) + 0.01 * abs(a + 10), []


@problem(0, [(-5, 5)] * 2)
def crescent(a, b):
    bowl = a**2 + (b - 1) ** 2 - 1
    return MaxExpression((b + bowl, b - bowl)), []


@problem(-30, [(-5.12, 5.12)] * 5)
def step(*x):
    return sum(floor(v) for v in x), []


@problem(5126.49811, [(0, 1200)] * 2 + [(-0.55, 0.55)] * 2)
def g05(a, b, s, t):
    return 3 * a + 1e-6 * a**3 + 2 * b + 2e-6 / 3 * b**3, [
        s - t <= 0.55,
        t - s <= 0.55,
        1000 * (sin(-s - 0.25) + sin(-t - 0.25)) + 894.8 == a,
        1000 * (sin(s - 0.25) + sin(s - t - 0.25)) + 894.8 == b,
        1000 * (sin(t - 0.25) + sin(t - s - 0.25)) + 1294.8 == 0,
    ]


@problem(-1, [(0, 10)] * 3)
def g12(*x):
    centres = product(range(1, 10), repeat=3)
    balls = [sum((v - c) ** 2 for v, c in zip(x, centre, strict=True)) for centre in centres]
    return -(100 - sum((v - 5) ** 2 for v in x)) / 100, [MinExpression(tuple(balls)) <= 0.0625]


@problem(32.65559295, [(0, 10)] * 15)
def g19(*x):
    a = [[-16, 2, 0, 1, 0], [0, -2, 0, 0.4, 2], [-3.5, 0, 2, 0, 0], [0, -2, 0, -4, -1]]
    a += [[0, -9, -2, 1, -2.8], [2, 0, -4, 0, 0], [-1] * 5, [-1, -2, -3, -2, -1]]
    a += [[1, 2, 3, 4, 5], [1] * 5]
    b = [-40, -2, -0.25, -4, -4, -1, -40, -60, 5, 1]
    c = [[30, -20, -10, 32, -10], [-20, 39, -6, -31, 32], [-10, -6, 10, -6, -10]]
    c += [[32, -31, -6, 39, -20], [-10, 32, -10, -20, 30]]
    d, k, y, five = [4, 8, 10, 6, 2], [-15, -27, -36, -18, -12], x[10:], range(5)
    cy = [sum(c[i][j] * y[i] for i in five) for j in five]
    f = sum(cy[j] * y[j] + 2 * d[j] * y[j] ** 3 for j in five) - sum(map(mul, b, x))
    return f, [
        2 * cy[j] + 3 * d[j] * y[j] ** 2 + k[j] >= sum(a[i][j] * x[i] for i in range(10))
        for j in five
    ]


@problem(-400, [(0, b) for b in (300, 300, 100, 200, 100, 300, 100, 200)] + [(0.01, 0.03)])
def g23(x1, x2, x3, x4, x5, x6, x7, x8, x9):
    return -9 * x5 - 15 * x8 + 6 * x1 + 16 * x2 + 10 * (x6 + x7), [
        x9 * x3 + 0.02 * x6 <= 0.025 * x5,
        x9 * x4 + 0.02 * x7 <= 0.015 * x8,
        x1 + x2 == x3 + x4,
        0.03 * x1 + 0.01 * x2 == x9 * (x3 + x4),
        x3 + x6 == x5,
        x4 + x7 == x8,
    ]


@problem(-450, [(0, 1)] * 3 + [(0, 100), (0, 200)] * 2)
def ben_tal4(q1, q2, q3, px, py, cx, cy):
    price, sulphur = 6 * q1 + 15 * q2 + 16 * q3, 3 * q1 + q2 + q3
    return price * (px + py) + 10 * (cx + cy) - 9 * (px + cx) - 15 * (py + cy), [
        q1 + q2 + q3 == 1,
        q2 * (px + py) <= 50,
        px + cx <= 100,
        py + cy <= 200,
        sulphur * px + 2 * cx <= 2.5 * (px + cx),
        sulphur * py + 2 * cy <= 1.5 * (py + cy),
    ]


@problem(-0.38881143, [(0, 1)] * 4 + [(1e-5, 16)] * 2)
def reactor_network(a1, a2, b1, b2, v1, v2):
    k1, k3 = 0.09755988, 0.0391908
    return -b2, [
        a1 + k1 * a1 * v1 == 1,
        a2 - a1 + 0.99 * k1 * a2 * v2 == 0,
        b1 + a1 + k3 * b1 * v1 == 1,
        b2 - b1 + a2 - a1 + 0.9 * k3 * b2 * v2 == 0,
        sqrt(v1) + sqrt(v2) <= 4,
    ]


@problem(1.72485231, [(0.1, 2), (0.1, 10), (0.1, 10), (0.1, 2)])
def welded_beam(h, length, t, b):
    half = (h + t) / 2
    radius = sqrt(length**2 / 4 + half**2)
    first = 6000 / (2**0.5 * h * length)
    second = 6000 * (14 + length / 2) * radius / (8**0.5 * h * length * (length**2 / 12 + half**2))
    buckling = 4.013 * 30e6 * t * b**3 / 6 / 196 * (1 - t / 28 * (30 / 48) ** 0.5)
    return 1.10471 * h**2 * length + 0.04811 * t * b * (14 + length), [
        sqrt(first**2 + first * second * length / radius + second**2) <= 13600,
        504000 / (b * t**2) <= 30000,
        h <= b,
        h >= 0.125,
        2.1952 / (t**3 * b) <= 0.25,
        buckling >= 6000,
    ]


@problem(99.23963505, [(0, 10)] * 2 + [(0, 20)] * 2 + [(0, 1)] * 2, whole=(4, 5))
def two_reactors(v1, v2, x1, x2, y1, y2):
    return 7.5 * y1 + 5.5 * y2 + 7 * v1 + 6 * v2 + 5 * (x1 + x2), [
        y1 + y2 == 1,
        0.9 * (1 - exp(-0.5 * v1)) * x1 + 0.8 * (1 - exp(-0.4 * v2)) * x2 == 10,
        *(v <= 10 * y for v, y in ((v1, y1), (v2, y2))),
        *(x <= 20 * y for x, y in ((x1, y1), (x2, y2))),
    ]


@problem(-0.94347050, [(0, 1)] * 8, whole=range(8))
def reliability(*y):
    parts = [((0.1, 0.2, 0.15), y[:3]), ((0.05, 0.2, 0.15), y[3:6]), ((0.02, 0.06), y[6:])]
    works = prod(1 - prod(map(pow, failures, used)) for failures, used in parts)
    budget = sum(map(mul, (3, 1, 2, 3, 2, 1, 3, 2), y)) <= 10
    return -works, [budget, *(sum(used) >= 1 for _, used in parts)]


@problem(3, [(-2, 2)] * 2)
def goldstein_price(a, b):
    p = 19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2
    q = 18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2
    return (1 + (a + b + 1) ** 2 * p) * (30 + (2 * a - 3 * b) ** 2 * q), []


@problem(-9.103852, [FREE] * 15)
def lennard_jones(*x):
    atoms = [x[k : k + 3] for k in range(0, len(x), 3)]
    gaps = [
        sum((u - v) ** 2 for u, v in zip(*pair, strict=True)) for pair in combinations(atoms, 2)
    ]
    return sum(gap**-6 - 2 * gap**-3 for gap in gaps), []


@problem(-0.42127954, [(0, 1)] * 21)
def spread_points(least, *x):
    pairs = combinations(zip(x[::2], x[1::2], strict=True), 2)
    return -least, [(a - c) ** 2 + (b - d) ** 2 >= least**2 for (a, b), (c, d) in pairs]
