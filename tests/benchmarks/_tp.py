"""TP1-TP10 of the AutoOpt paper (arXiv:2510.21436, Appendix D), at any size."""

from math import pi

from _models import finish, variables
from pyomo.core import ConcreteModel, cos, exp, log, sqrt, tan

BEST = {
    "TP1-0": -13.40190356,
    "TP2-0": 193.7869253,
    "TP3-0": -14.40190356,
    "TP4-0": -17.20912963,
    "TP4-20": -16.65984897,
    "TP4-50": -16.65984897,
    "TP5-0": 143.7881988,
    "TP5-20": 189.9230411,
    "TP5-50": 259.1253044,
    "TP6-0": -310,
    "TP6-20": -550,
    "TP6-50": -910,
    "TP7-0": -380.3228393,
    "TP7-20": -390.1238393,
    "TP7-50": -404.8253393,
    "TP8-0": -104.6665656,
    "TP8-20": -173.7413115,
    "TP8-50": -293.5944477,
    "TP9-0": 7049.244158,
    "TP9-20": 7049.244158,
    "TP9-50": 7049.244158,
    "TP10-0": -30665.53767,
    "TP10-20": 74551.52663,
    "TP10-50": 232377.1231,
}


def instance(name):
    """For example `TP4-20`."""
    number, extra = map(int, name.removeprefix("TP").split("-"))
    model = ConcreteModel()
    return finish(model, *_FAMILIES[number](model, number, extra))


def _tp1(m, number, extra):
    x1, x2, x3, x4, x5, x6 = variables(m, "x", [(0, b) for b in (3, None, 4, None, 2, None)])
    f = x1**0.6 + x2**0.6 + x3**0.4 - 4 * x3 + 2 * x4 + 5 * x5 - x6
    rows = [x2 - 3 * x1 - 3 * x4 == 0, x3 - 2 * x2 - 2 * x5 == 0]
    rows += [x1 + 2 * x4 <= 4, x2 + x5 <= 4, x3 + x6 <= 6]
    if number >= 3:
        f += x3**2 / 16 - 2 * cos(2 * pi * x2)
    if number < 4:
        return f, [*rows, 4 * x4 - x6 == 0]
    y = variables(m, "y", [(1, 5)] * extra)
    f += -(x2**2) / 16 - 2 * cos(2 * pi * x3) + sum(v * x1**0.6 for v in y)
    return f, rows + [sqrt(x1 + x2 + x3) - v <= 0 for v in y]


def _tp2(m, number, extra):
    box = [(0, 1000), (0, 40), (0, 40), (100, 300), (6.3, 6.7), (5.9, 6.4), (4.5, 6.25)]
    x1, x2, x3, x4, x5, x6, x7 = variables(m, "x", box)
    y = variables(m, "y", [(10, 30)] * extra)
    f = x1 if number == 2 else x1 - 50 * cos(2 * pi * x4) + sum(v**2 / x4 for v in y)
    return f, [
        35 * x2**0.6 + 35 * x3**0.6 - x1 <= 0,
        -300 * x3 + 7500 * x5 - 7500 * x6 - 25 * x4 * x5 + 25 * x4 * x6 + x3 * x4 == 0,
        100 * x2 + 155.365 * x4 + 2500 * x7 - x2 * x4 - 25 * x4 * x7 - 15536.5 == 0,
        -x5 + log(-x4 + 900) == 0,
        -x6 + log(x4 + 300) == 0,
        -x7 + log(-2 * x4 + 700) == 0,
        *(x4**0.2 + x5 + x6 - v <= 0 for v in y),
    ]


def _tp6(m, _, extra):
    box = [(0, None), (0, None), (1, 5), (0, 6), (1, 5), (0, 10)]
    x1, x2, x3, x4, x5, x6 = variables(m, "x", box)
    y, z = (variables(m, name, [(0, 5)] * (extra // 2)) for name in "yz")
    f = -25 * (x1 - 2) ** 2 - (x2 - 2) ** 2 - (x3 - 1) ** 2 - (x4 - 4) ** 2 - (x5 - 1) ** 2
    f += -((x6 - 4) ** 2) + sum((x3 - v) ** 2 for v in y) - sum((x5 - v) ** 2 for v in z)
    return f, [
        -((x3 - 3) ** 2) - x4 + 4 <= 0,
        -((x5 - 3) ** 2) - x6 + 4 <= 0,
        -x1 - x2 + 2 <= 0,
        x1 - 3 * x2 <= 2,
        x2 - x1 <= 2,
        x1 + x2 <= 6,
        *(v - x3 + 1 <= 0 for v in y),
        *(v**2 - x3**2 - x5**2 <= 0 for v in z),
    ]


def _tp7(m, _, extra):
    box = [(0, b) for b in (300, 300, 100, 200, 100, 300, 100, 200)] + [(0.01, 0.03)]
    x1, x2, x3, x4, x5, x6, x7, x8, x9 = variables(m, "x", box)
    y, z = variables(m, "y", [(0, 1)] * (extra // 2)), variables(m, "z", [(1, 200)] * (extra // 2))
    f = 6 * x1 + 16 * x2 - 9 * x5 + 10 * (x6 + x7) - 15 * x8 + x9**2
    f += 50 * cos(pi * x9) - 25 * cos(pi * x8) - log(x8 - x9)
    f += -sum((v - x9) ** 2 for v in y) + sum((v - x8) ** 2 for v in z)
    return f, [
        x1 + x2 - x3 - x4 == 0,
        x3 + x6 - x5 == 0,
        x4 + x7 - x8 == 0,
        0.03 * x1 + 0.01 * x2 - x3 * x9 - x4 * x9 == 0,
        x3 * x9 + 0.02 * x6 - 0.025 * x5 <= 0,
        x4 * x9 + 0.02 * x7 - 0.015 * x8 <= 0,
        *(x9**2 - v**2 <= 0 for v in y),
        *(x8**2 - v**2 <= 0 for v in z),
    ]


def _tp8(m, _, extra):
    x = variables(m, "x", [(0, 3)] * 4 + [(0, 1)] * 5 + [(0, 100)] * 3 + [(0, 1)])
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, _ = x
    y = variables(m, "y", [(-5, 5)] * extra)
    squares, waves = sum(v**2 for v in x[:4]), sum(cos(2 * pi * v) for v in x[:4])
    f = 5 * sum(x[:4]) - 5 * squares - sum(x[4:]) - 20 * exp(-0.1 * sqrt(squares))
    f += -exp(0.25 * waves) + sum(v**2 + waves for v in y)
    return f, [
        2 * x1 + 2 * x2 + x10 + x11 <= 10,
        2 * x1 + 2 * x3 + x10 + x12 <= 10,
        2 * x2 + 2 * x3 + x11 + x12 <= 10,
        x10 - 8 * x1 <= 0,
        x11 - 8 * x2 <= 0,
        x12 - 8 * x3 <= 0,
        x10 - x5 - 2 * x4 <= 0,
        x11 - x7 - 2 * x6 <= 0,
        x12 - x9 - 2 * x8 <= 0,
        *(waves - v <= 0 for v in y),
    ]


def _tp9(m, _, extra):
    box = [(100, 10000)] + [(1000, 10000)] * 2 + [(10, 1000)] * 5
    x1, x2, x3, x4, x5, x6, x7, x8 = variables(m, "x", box)
    y = variables(m, "y", [(-pi / 2, pi / 2)] * extra)
    s = x1 + x2 + x3
    return s + sum((tan(v) - 15 * cos(2 * pi * s)) ** 2 for v in y), [
        0.0025 * x4 + 0.0025 * x6 <= 1,
        0.0025 * x5 + 0.0025 * x7 - 0.0025 * x4 <= 1,
        0.01 * x8 - 0.01 * x5 <= 1,
        -x1 * x6 + 100 * x1 + 833.33 * x4 <= 83333.33,
        -x2 * x7 + 1250 * x5 - 1250 * x4 + x2 * x4 <= 0,
        -x3 * x8 - 2500 * x5 + x3 * x5 + 1250000 <= 0,
        *(side * tan(v) - log(s) <= 0 for side in (1, -1) for v in y),
    ]


def _tp10(m, _, extra):
    x1, x2, x3, x4, x5 = variables(m, "x", [(78, 102), (33, 45)] + [(27, 45)] * 3)
    y, z = variables(m, "y", [(0, 5)] * (extra // 2)), variables(m, "z", [(-5, 5)] * (extra // 2))
    f = 37.293239 * x1 + 0.8356891 * x1 * x5 + 5.3578547 * x3**2 - 40792.14
    f += sum((v - x1 - x3) ** 2 for v in y) - 150 * sum(cos(2 * pi * v) for v in z)
    a = 0.0056858 * x2 * x5 - 0.0022053 * x3 * x5 + 0.0006262 * x1 * x4
    b = 0.0071317 * x2 * x5 + 0.0021813 * x3**2 + 0.0029955 * x1 * x2
    c = 0.0047026 * x3 * x5 + 0.0019085 * x3 * x4 + 0.0012547 * x1 * x3
    return f, [
        a <= 6.665593,
        -a <= 85.334407,
        b <= 29.48751,
        -b + 9.48751 <= 0,
        c <= 15.699039,
        -c + 10.699039 <= 0,
        *(v - log(x1 + x3 + 1) <= 0 for v in y),
        *(v**3 - x1**3 - x3**3 - x5**3 <= 0 for v in z),
    ]


_FAMILIES = {
    1: _tp1,
    2: _tp2,
    3: _tp1,
    4: _tp1,
    5: _tp2,
    6: _tp6,
    7: _tp7,
    8: _tp8,
    9: _tp9,
    10: _tp10,
}
