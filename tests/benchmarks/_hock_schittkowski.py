"""Problems from Hock and Schittkowski's collection, by their numbers there."""

from functools import partial
from math import pi, prod
from operator import mul

from _models import FREE, POSITIVE, problem_of
from pyomo.core import cos, exp, log, sin, sqrt

PROBLEMS = {}
problem = partial(problem_of, PROBLEMS)


@problem(0, [FREE] * 2)
def hs6(a, b):
    return (1 - a) ** 2, [10 * (b - a**2) == 0]


@problem(1, [POSITIVE] * 2)
def hs13(a, b):
    return (a - 2) ** 2 + b**2, [(1 - a) ** 3 - b >= 0]


@problem(0, [(-10, 10)] * 4)
def hs38(a, b, c, d):
    f = 100 * (b - a**2) ** 2 + (1 - a) ** 2 + 90 * (d - c**2) ** 2 + (1 - c) ** 2
    return f + 10.1 * ((b - 1) ** 2 + (d - 1) ** 2) + 19.8 * (b - 1) * (d - 1), []


@problem(-0.25, [FREE] * 4)
def hs40(a, b, c, d):
    return -a * b * c * d, [a**3 + b**2 == 1, a**2 * d == c, d**2 == b]


@problem(-3.456, [FREE] * 7)
def hs56(a, b, c, *t):
    rows = [v == 4.2 * sin(s) ** 2 for v, s in zip((a, b, c), t, strict=False)]
    return -a * b * c, [*rows, a + 2 * b + 2 * c == 7.2 * sin(t[3]) ** 2]


@problem(6299.842428, [(1e-5, None)] * 3)
def hs64(a, b, c):
    f = 5 * a + 50000 / a + 20 * b + 72000 / b + 10 * c + 144000 / c
    return f, [4 / a + 32 / b + 120 / c <= 1]


@problem(17.0140173, [(1, 5)] * 4)
def hs71(a, b, c, d):
    return a * d * (a + b + c) + c, [a * b * c * d >= 25, a**2 + b**2 + c**2 + d**2 == 40]


@problem(0.24150513, [FREE] * 5)
def hs77(a, b, c, d, f):
    return (a - 1) ** 2 + (a - b) ** 2 + (c - 1) ** 2 + (d - 1) ** 4 + (f - 1) ** 6, [
        a**2 * d + sin(d - f) == 2 * 2**0.5,
        b + c**4 * d**2 == 8 + 2**0.5,
    ]


@problem(135.075961, [POSITIVE] * 6)
def hs93(x1, x2, x3, x4, x5, x6):
    p, q = x1 * x4 * (x1 + x2 + x3), x2 * x3 * (x1 + 1.57 * x2 + x4)
    return 0.0204 * p + 0.0187 * q + 0.0607 * p * x5**2 + 0.0437 * q * x6**2, [
        0.001 * x1 * x2 * x3 * x4 * x5 * x6 >= 2.07,
        0.00062 * p * x5**2 + 0.00058 * q * x6**2 <= 1,
    ]


@problem(3.95116344, [(0.1, 10)] * 8)
def hs104(x1, x2, x3, x4, x5, x6, x7, x8):
    return 0.4 * (x1 / x7) ** 0.67 + 0.4 * (x2 / x8) ** 0.67 + 10 - x1 - x2, [
        0.0588 * x5 * x7 + 0.1 * x1 <= 1,
        0.0588 * x6 * x8 + 0.1 * x1 + 0.1 * x2 <= 1,
        4 * x3 / x5 + 2 / (x3**0.71 * x5) + 0.0588 * x7 / x3**1.3 <= 1,
        4 * x4 / x6 + 2 / (x4**0.71 * x6) + 0.0588 * x8 / x4**1.3 <= 1,
    ]


@problem(-(3**0.5), [FREE] * 2)
def hs7(a, b):
    return log(1 + a**2) - b, [(1 + a**2) ** 2 + b**2 == 4]


@problem(-0.5, [FREE] * 2)
def hs9(a, b):
    return sin(pi * a / 12) * cos(pi * b / 16), [4 * a == 3 * b]


@problem(306.5, [(None, 0.5), FREE])
def hs15(a, b):
    return 100 * (b - a**2) ** 2 + (1 - a) ** 2, [a * b >= 1, a + b**2 >= 0]


@problem(0, [(0.1, 100), (0, 25.6), (0, 5)])
def hs25(a, b, c):
    data = [(i / 100, 25 + (-50 * log(i / 100)) ** (2 / 3)) for i in range(1, 100)]
    return sum((exp(-((u - b) ** c) / a) - p) ** 2 for p, u in data), []


@problem(0.04, [FREE] * 3)
def hs27(a, b, c):
    return 0.01 * (a - 1) ** 2 + (b - a**2) ** 2, [a + c**2 + 1 == 0]


@problem(-16 * 2**0.5, [FREE] * 3)
def hs29(a, b, c):
    return -a * b * c, [a**2 + 2 * b**2 + 4 * c**2 <= 48]


@problem(2**0.5 - 6, [POSITIVE, POSITIVE, (0, 5)])
def hs33(a, b, c):
    return (a - 1) * (a - 2) * (a - 3) + c, [c**2 >= a**2 + b**2, a**2 + b**2 + c**2 >= 4]


@problem(-1, [FREE] * 4)
def hs39(a, b, c, d):
    return -a, [b == a**3 + c**2, a**2 == b + d**2]


@problem(-26272.51448, [(0, 1)] * 3)
def hs62(a, b, c):
    f = 255 * log((a + b + c + 0.03) / (0.09 * a + b + c + 0.03))
    f += 280 * log((b + c + 0.03) / (0.07 * b + c + 0.03))
    return -32.174 * (f + 290 * log((c + 0.03) / (0.13 * c + 0.03))), [a + b + c == 1]


@problem(29.894378, [POSITIVE] * 4)
def hs73(*x):
    spread = sqrt(sum(map(mul, (0.28, 0.19, 20.5, 0.62), (v**2 for v in x))))
    return sum(map(mul, (24.55, 26.75, 39, 40.5), x)), [
        sum(map(mul, (2.3, 5.6, 11.1, 1.3), x)) >= 5,
        sum(map(mul, (12, 11.9, 41.8, 52.1), x)) - 1.645 * spread >= 21,
        sum(x) == 1,
    ]


@problem(-2.91970041, [FREE] * 5)
def hs78(*x):
    a, b, c, d, f = x
    return prod(x), [sum(v**2 for v in x) == 10, b * c == 5 * d * f, a**3 + b**3 == -1]


@problem(-45.77846971, [(2.001, 9.999)] * 10)
def hs110(*x):
    return sum(log(v - 2) ** 2 + log(10 - v) ** 2 for v in x) - prod(x) ** 0.2, []


@problem(-47.76109086, [(-100, 100)] * 10)
def hs111(*x):
    c = [6.089, 17.164, 34.054, 5.914, 24.721, 14.986, 24.1, 10.708, 26.662, 22.179]
    y = [exp(v) for v in x]
    return sum(w * (v - k - log(sum(y))) for w, v, k in zip(y, x, c, strict=True)), [
        y[0] + 2 * y[1] + 2 * y[2] + y[5] + y[9] == 2,
        y[3] + 2 * y[4] + y[5] + y[6] == 1,
        y[2] + y[6] + y[7] + 2 * y[8] + y[9] == 1,
    ]


_ALKYLATION = [(1e-5, b) for b in (2000, 16000, 120, 5000, 2000)]
_ALKYLATION += [(85, 93), (90, 95), (3, 12), (1.2, 4), (145, 162)]


@problem(-1768.80696, _ALKYLATION)
def hs114(x1, x2, x3, x4, x5, x6, x7, x8, x9, x10):
    fits = [(35.82 - 0.222 * x10, x9, 0.9), (3 * x7 - 133, x10, 0.99)]
    fits += [(x1 * (1.12 + 0.13167 * x8 - 0.00667 * x8**2), x4, 0.99)]
    fits += [(57.425 + 1.098 * x8 - 0.038 * x8**2 + 0.325 * x6, x7, 0.99)]
    return 5.04 * x1 + 0.035 * x2 + 10 * x3 + 3.36 * x5 - 0.063 * x4 * x7, [
        *(row for fit, v, k in fits for row in (fit >= k * v, fit <= v / k)),
        1.22 * x4 == x1 + x5,
        98000 * x3 / (x4 * x9 + 1000 * x3) == x6,
        (x2 + x5) / x1 == x8,
    ]
