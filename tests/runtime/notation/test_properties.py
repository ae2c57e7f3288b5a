"""Seeded random models in random styles, and random damage to real texts."""

import math
import random
import re
from pathlib import Path

import pytest
from pyomo.core import Constraint, Var, value

from autoopt import InputError, notation

CASES = [
    re.split(r"^=(?:same|data|is|needs|doubt|error)", block.split("\n", 1)[1], flags=re.M)[0]
    for path in sorted((Path(__file__).parent / "cases").glob("*.txt"))
    for block in re.split(r"^## ", path.read_text(encoding="utf-8"), flags=re.M)[1:]
]
FUNCTIONS = {"sin": math.sin, "cos": math.cos, "exp": math.exp, "abs": abs}


def random_sum(rng, size, depth=2):
    """Terms, each a sign, a coefficient and factors. A factor is a variable's number or a tuple."""

    def factor():
        kind = rng.choice(["variable"] * 4 + ["power", "call", "bracket", "fraction"] * bool(depth))
        if kind == "variable":
            return rng.randrange(size)
        if kind == "power":
            return kind, rng.randrange(size), rng.randint(2, 3)
        inner = random_sum(rng, size, depth - 1)
        if kind == "call":
            return kind, rng.choice(list(FUNCTIONS)), inner
        return (kind, inner + random_sum(rng, size, 0)) if kind == "bracket" else (kind, inner, 7)

    def term():
        factors = [factor() for _ in range(rng.choice([1, 1, 2]))]
        return rng.choice([1, 1, -1]), rng.choice([1, 1, 2, 3, 0.5, 0.25, 1.2]), factors

    return [term() for _ in range(rng.randint(1, 3))]


def evaluate(terms, point):
    def factor(item):
        match item:
            case "power", index, exponent:
                return point[index] ** exponent
            case "call", name, inner:
                return FUNCTIONS[name](evaluate(inner, point))
            case "bracket", inner:
                return evaluate(inner, point)
            case "fraction", inner, divisor:
                return evaluate(inner, point) / divisor
        return point[item]

    return sum(sign * number * math.prod(map(factor, items)) for sign, number, items in terms)


class Style:
    def __init__(self, rng, names):
        self.rng, self.names = rng, names
        self.tex = rng.random() < 0.65
        self.comma = rng.random() < 0.2

    def pick(self, tex, plain):
        return self.rng.choice(tex if self.tex else plain)

    def variable(self, index):
        letter, number = self.names[index][0], self.names[index][2:]
        if not number:
            return self.pick([letter, f"{{{letter}}}"], [letter])
        lowered = chr(ord("₀") + int(number))
        tex = [f"{letter}_{number}", f"{letter}_{{{number}}}", f"{{{letter}}}_{number}"]
        return self.pick(tex, [f"{letter}{number}", f"{letter}_{number}", letter + lowered])

    def number(self, amount):
        text = f"{amount:g}"
        return text.replace(".", self.pick(["{,}", ","], [","])) if self.comma else text

    def factor(self, item):
        match item:
            case "power", index, n:
                power = self.pick([f"^{n}", f"^{{{n}}}"], [f"^{n}", f"**{n}", "²³"[n - 2]])
                return self.variable(index) + power
            case "call", "abs", inner:
                tex = [r"\left|%s\right|", r"\lvert %s\rvert "]
                return self.pick(tex, ["abs(%s)"]) % self.sum(inner)
            case "call", name, inner:
                tex = [rf"\{name}(%s)", rf"\{name}\left(%s\right)", rf"\mathrm{{{name}}}(%s)"]
                return self.pick(tex + ["e^{%s}"] * (name == "exp"), [f"{name}(%s)"]) % self.sum(
                    inner
                )
            case "bracket", inner:
                tex = ["(%s)", r"\left(%s\right)", r"\bigl[%s\bigr]"]
                return self.pick(tex, ["(%s)"]) % self.sum(inner)
            case "fraction", inner, divisor:
                tex = [r"\frac{%s}{%s}", r"\dfrac{%s}{%s}", r"{%s \over %s}"]
                return self.pick(tex, ["((%s)/%s)"]) % (self.sum(inner), divisor)
        return self.variable(item)

    def sum(self, terms):
        text = ""
        for sign, number, items in terms:
            space = self.rng.choice(["", " "])
            minus = self.pick(["-"], ["-", "−", "–"])
            text += space + (minus if sign < 0 else "+" * bool(text)) + space
            times = self.pick([" ", r"\,", r" \cdot ", r" \times "], [" ", "*", " * ", "·"])
            text += times.join(
                [self.number(number)] * (number != 1) + list(map(self.factor, items))
            )
        return text.strip()

    def sign(self, relation):
        tex = {"<=": [r"\le", r"\leq", r"\leqslant"], ">=": [r"\ge", r"\geq"], "=": ["="]}
        plain = {"<=": ["<=", "≤"], ">=": [">=", "≥", "⩾"], "=": ["=", "=="]}
        return f" {self.pick(tex[relation], plain[relation])} "

    def bounds(self):
        names = [self.variable(index) for index in range(len(self.names))]
        at_least, at_most = self.sign(">="), self.sign("<=")
        forms = [
            [f"0{at_most}{name}{at_most}9" for name in names],
            [f"0{at_most}{', '.join(names)}{at_most}9"],
            [f"{', '.join(names)}{at_least}0", *(f"9{at_least}{name}" for name in names)],
        ]
        if self.names[0] == "x_1" and self.tex:
            last = len(names)
            forms += [[r"x \in [0, 9]"], [rf"0 \le x_j \le 9, \quad j = 1, \dots, {last}"]]
        return self.rng.choice(forms)

    def text(self, sense, goal, rows):
        words = {"min": ["minimize", "Minimizar", "Min"], "max": ["Maximize", "maximiser", "MAX"]}
        word = self.rng.choice(words[sense])
        keyword = self.pick([f"\\{sense}", rf"\text{{{word}}}"], [word, sense])
        name = self.rng.choice(["", "Z = ", "f(x) = "])
        objective = f"{keyword} {name}{self.sum(goal)}"
        if self.rng.random() < 0.2:
            objective = f"{name}{self.sum(goal)} " + self.pick([r"\to \%s"], ["-> %s"]) % sense
        st = self.rng.choice(["s.t.", "subject to", "sujeto a:", "при условиях", "s.c."])
        lines = [
            self.sum(terms) + self.sign(sign) + self.number(limit) for terms, sign, limit in rows
        ]
        lines += self.bounds()
        if not self.tex:
            return f"{objective}\n{st} " + self.rng.choice(["\n", "; ", ",\n"]).join(lines)
        tail = self.rng.choice(
            ["", ",", r" \quad \text{(a remark)}", r" \qquad (3)", r" \nonumber"]
        )
        body = f"{objective} \\\\\n\\text{{{st}}} & " + f"{tail} \\\\\n& ".join(lines)
        name = self.rng.choice(["align*", "aligned", "eqnarray", "split", ""])
        return rf"\begin{{{name}}} {body} \end{{{name}}}" if name else body


def statements(formulation):
    return sorted(statement.latex for statement in formulation.statements)


@pytest.mark.parametrize("seed", range(120))
def test_a_model_means_the_same_in_any_style(seed):
    rng = random.Random(seed)
    names = rng.choice([["x", "y", "z"], ["x_1", "x_2", "x_3"], ["u", "v", "w"]])
    everything = [(1, 2, [index]) for index in range(len(names))]
    sense, goal = rng.choice(["min", "max"]), random_sum(rng, 3) + everything
    rows = [
        (random_sum(rng, 3) + random_sum(rng, 3, 0), rng.choice(["<=", ">=", "="]), limit)
        for limit in rng.sample([1, 2.5, 40, 0.75, 12], rng.randint(1, 3))
    ]
    texts = [Style(rng, names).text(sense, goal, rows) for _ in range(2)]
    first, second = map(notation.translate, texts)
    assert statements(first.formulation) == statements(second.formulation), texts
    assert all("stands twice" in doubt.message for doubt in first.doubts), texts[0]
    again = notation.parse(notation.convert(first, "latex"))
    assert statements(again) == statements(first.formulation)

    point = [rng.uniform(0.1, 0.6) for _ in names]
    for variable in first.model.component_data_objects(Var):
        assert variable.bounds == (0, 9)
        variable.value = point[names.index(first.variable(variable.name).name)]
    assert value(first.model.objective) == pytest.approx(evaluate(goal, point))
    assert first.model.objective.is_minimizing() == (sense == "min")
    constraints = first.model.component_data_objects(Constraint)
    for constraint, (terms, sign, limit) in zip(constraints, rows, strict=True):
        assert value(constraint.body) == pytest.approx(evaluate(terms, point))
        assert (constraint.lb, constraint.ub) == (
            None if sign == "<=" else limit,
            None if sign == ">=" else limit,
        )


def damaged(rng):
    pieces = re.findall(r"\\[a-zA-Z]+|\\\\|\w+|\s+|.", rng.choice(CASES))
    spare = re.findall(r"\\[a-zA-Z]+|\\\\|\w+|.", rng.choice(CASES))
    for _ in range(rng.choice([1, 1, 2, 4])):
        place = rng.randrange(len(pieces) + 1)
        start = rng.randrange(len(spare))
        inserted = spare[start : start + rng.choice([0, 0, 1, 1, 2, 6])]
        pieces[place : place + rng.choice([0, 1, 1, 3, 999])] = inserted
    return "".join(pieces)


def check_survives(text):
    notation.is_row(text)
    for piece in notation.split(text):
        try:
            translation = notation.translate(piece)
        except InputError as error:
            assert error.span is None or 0 <= error.span.start <= error.span.end <= len(piece)
        else:
            compile(translation.script, "script", "exec")


@pytest.mark.parametrize("seed", range(10))
def test_damaged_text_is_translated_or_refused(seed):
    rng = random.Random(seed)
    for _ in range(100):
        check_survives(damaged(rng))
