"""Random numbers, names and expressions, as LaTeX in the reader's own style."""

import string

from autoopt.reading import vocabulary
from autoopt_export.synthesis.chance import Chance

GREEK = [name + " " for name in vocabulary.GREEK]
COMMON_GREEK = [rf"\{name} " for name in ("lambda", "pi", "mu", "alpha", "beta", "theta", "xi")]
LETTERS = [letter for letter in string.ascii_letters if letter not in "oO"]
_FUNCTIONS = {r"\sin": 5, r"\cos": 5, r"\log": 3, r"\ln": 4, r"\exp": 3, r"\tan": 1.5}
_FUNCTIONS |= dict.fromkeys((r"\arctan", r"\sinh", r"\cosh", r"\tanh", r"\det"), 0.2)


class Expressions:
    """One author's habits: their variables, kinds of number and signs."""

    def __init__(self, chance: Chance, words: list[str]) -> None:
        self.chance = chance
        self.words = words
        self.point = "{,}" if chance.maybe(0.15) else "."
        self.decimals = chance.one(0, 0, 0, 0.1, 0.3, 0.7)
        self.fractions = chance.one(0, 0, 0, 0, 0.08, 0.3)
        self.digits = chance.one((9, 1, 0, 0), (6, 3, 0.3, 0), (3, 4, 2, 0.3), (1, 2, 3, 2))
        self.times = chance.weighted({"": 30, r"\cdot ": 2, "*": 1, r"\times ": 0.7})
        self.comma = chance.one("", "", ",")
        self.variables = self._variables()

    def letter(self) -> str:
        return self.chance.choice(GREEK if self.chance.maybe(0.22) else LETTERS)

    def word(self) -> str:
        return rf"\text{{{self.chance.choice(self.words)}}}"

    def _variables(self) -> list[str]:
        c = self.chance
        count = c.weighted({2: 30, 3: 30, 4: 18, 5: 9, 6: 5, 7: 3, 8: 2, 10: 1})
        base = c.weighted({"x": 58, "y": 10, "X": 3, c.choice(COMMON_GREEK): 8, self.letter(): 21})
        kind = c.weighted({"digit": 62, "plain": 16, "mixed": 11, "pair": 5, "named": 5, "word": 1})
        if kind == "plain":
            letters = c.one("xyzwuvts", "xyzwuvts", "xyzt", "abcdefgh", "ABCDEFGH", "XYZW", "uvw")
            return list(letters[:count]) if c.maybe(0.7) else [self.letter() for _ in range(count)]
        if kind == "pair":
            pairs = [f"{i}{self.comma}{j}" for i in c.one("1234", "ABCD") for j in "123"]
            return [f"{base}_{{{pair}}}" for pair in pairs[: count + 2]]
        if kind == "named":
            return [
                f"{base}_{{{self.letter()}{c.sometimes(0.2, self.letter())}}}" for _ in range(count)
            ]
        if kind == "word":
            return [self.word() for _ in range(min(count, 3))]
        first = c.weighted({1: 85, 0: 4, c.randint(2, 14): 11})
        names = [f"{base}_{{{first + i}}}" for i in range(count)]
        if kind == "mixed":
            for _ in range(c.one(1, 1, 2)):
                other = c.one("s", "s", "y", "e", "a", "w", "u", "t", "z", "S", self.letter())
                marks = c.one(("_{1}", "_{2}", "_{3}"), ("_{1}", "_{2}"), ("",), ("^{+}", "^{-}"))
                names += [other + mark for mark in marks[: c.randint(1, 3)]]
        if c.maybe(0.04):
            names[-1] += c.one("'", "''", "^{+}", "^{-}", "^{*}")
        if c.maybe(0.12):  # so that a subscript is read and not inferred from its place
            c.shuffle(names)
        return names

    def integer(self) -> str:
        c = self.chance
        length = c.choices((1, 2, 3, 4), self.digits)[0]
        text = str(c.randint(10 ** (length - 1), 10**length - 1))
        if length > 1 and c.maybe(0.45):
            text = text[: c.randint(1, length - 1)].ljust(length + c.maybe(0.15), "0")
        if len(text) > 3 and c.maybe(0.15):
            text = text[:-3] + c.one("{,}", "{,}", ".") + text[-3:]
        return text

    def number(self) -> str:
        c = self.chance
        if c.maybe(self.fractions):
            top, bottom = c.one(1, c.randint(1, 9), c.randint(1, 40)), c.one(2, c.randint(2, 16))
            return rf"\frac{{{top}}}{{{bottom}}}" if c.maybe(0.8) else f"{top}/{bottom}"
        if c.maybe(self.decimals):
            places = c.weighted({1: 40, 2: 30, 3: 10, 4: 8, 5: 5, 6: 3, 7: 2})
            whole = c.weighted({"0": 45, str(c.randint(1, 9)): 35, str(c.randint(10, 999)): 18})
            digits = "".join(c.choices("00123455678" + "9", k=places))
            if c.maybe(0.06):
                digits = "0" * c.randint(1, 5) + digits[:3]
            return ("" if self.point == "." and c.maybe(0.03) else whole) + self.point + digits
        if c.maybe(0.006):
            power = f"10^{{{c.sometimes(0.6, '-')}{c.randint(1, 9)}}}"
            return c.one("", self.integer() + c.one(r"\cdot ", r"\times ")) + power
        return self.integer()

    def signed(self) -> str:
        c = self.chance
        return c.one("0", "0", "1") if c.maybe(0.2) else c.sometimes(0.2, "-") + self.number()

    def coefficient(self) -> str:
        c = self.chance
        return "" if c.maybe(0.3) else ("0" if c.maybe(0.015) else self.number()) + self.times

    def variable(self) -> str:
        return self.chance.choice(self.variables)

    def relation(self) -> str:
        return self.chance.weighted({r"\le ": 48, r"\ge ": 32, "=": 17, "<": 1.5, ">": 1.5})

    def join(self, terms: list[str]) -> str:
        c = self.chance
        signs = [c.sometimes(0.15, "-"), *(c.one("+", "+", "-") for _ in terms[1:])]
        return "".join(sign + term for sign, term in zip(signs, terms, strict=True))

    def linear(self, most: int = 4) -> str:
        c = self.chance
        count = c.randint(1, min(most, len(self.variables)))
        chosen = sorted(c.sample(range(len(self.variables)), count))
        terms = [self.coefficient() + self.variables[i] for i in chosen]
        if c.maybe(0.4):
            terms.insert(c.one(0, count, count, count), self.number())
        return self.join(terms)

    def power(self) -> str:
        c = self.chance
        exponent = c.weighted({"2": 60, "3": 13, "4": 7, "": 20})
        if not exponent:
            exponent = c.one(
                str(c.randint(5, 12)), self.number(), f"-{c.randint(1, 3)}", self.letter(),
                f"{c.randint(1, 3)}/{c.randint(2, 5)}", f"0{self.point}{c.randint(1, 9)}",
            )  # fmt: skip
        return f"^{{{exponent}}}"

    def nonlinear(self, depth: int = 2, most: int = 4) -> str:
        c = self.chance
        terms = [self._term(depth) for _ in range(c.randint(1, most))]
        return self.join(terms + [self.number()] * c.maybe(0.3))

    def _term(self, depth: int) -> str:
        count = self.chance.weighted({1: 70, 2: 24, 3: 6})
        factors = [self._factor(depth if i == 0 else min(depth, 1)) for i in range(count)]
        return self.chance.sometimes(0.7, self.coefficient()) + self.times.join(factors)

    def _factor(self, depth: int) -> str:
        c = self.chance
        if depth == 0 or c.maybe(0.55):
            if c.maybe(0.03):
                return r"\pi "
            name = self.variable()
            return name + c.sometimes(0.45 * ("^" not in name and "'" not in name), self.power())
        inner = self.linear(2) if c.maybe(0.5) else self.nonlinear(depth - 1, 2)
        kinds = {"power": 30, "group": 10, "fraction": 18, "function": 14, "root": 8, "abs": 6}
        match c.weighted(kinds | {"exp": 6, "slash": 3, "extreme": 2, "other": 3}):
            case "power":
                return f"({inner}){self.power()}"
            case "group":
                return c.one(f"({inner})", f"({inner})", f"[{inner}]")
            case "fraction":
                parts = [c.one(inner, self.number(), self._term(0)) for _ in range(2)]
                if parts[0] == parts[1]:
                    parts[1] = self.nonlinear(depth - 1, 2)
                return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
            case "function":
                argument = c.one(f"({inner})", f"({inner})", " " + self.variable())
                return c.weighted(_FUNCTIONS) + c.sometimes(0.1, "^{2}") + argument
            case "root":
                opening = rf"\sqrt[{c.one('3', '4', 'n')}]{{" if c.maybe(0.08) else r"\sqrt{"
                return opening + c.one(inner, inner, self.integer(), self.variable()) + "}"
            case "abs":
                return f"|{c.one(inner, self.variable())}|"
            case "exp":
                return (
                    f"{c.one('e', 'e', 'e', '2')}^{{{c.one(self.linear(2), self.nonlinear(0, 2))}}}"
                )
            case "slash":
                return f"{self._term(0)}/{c.one(self.number(), self.variable(), f'({inner})')}"
            case "extreme":
                left, right = c.one("()", (r"\{", r"\}"))
                other = c.one("0", self.linear(2))
                return c.one(r"\max", r"\min") + f"{left}{other},{inner}{right}"
        return c.one(rf"\lfloor {inner}\rfloor ", rf"\lceil {inner}\rceil ", f"({inner})^{{+}}")

    def matrix(self, rows: int, columns: int, kind: str) -> str:
        cells = [
            "&".join(self.signed() if self.chance.maybe(0.8) else "0" for _ in range(columns))
            for _ in range(rows)
        ]
        return self.environment(kind, cells)

    @staticmethod
    def environment(kind: str, rows: list[str]) -> str:
        return rf"\begin{{{kind}}}" + r"\\ ".join(rows) + rf"\end{{{kind}}}"

    def piecewise(self) -> str:
        c = self.chance
        name, word = self.variable(), c.one(r"\text{if}", r"\text{if}", r"\text{for}", "")
        comma = c.sometimes(0.4, ",")
        rows = [
            f"{self.nonlinear(0, 2)}{comma}&{word}"
            + c.sometimes(0.3, self.number() + c.one("<", r"\le "))
            + name
            + c.one("<", ">", r"\le ", r"\ge ")
            + self.number()
            for _ in range(c.one(2, 2, 3))
        ]
        if c.maybe(0.4):
            rows[-1] = rf"{c.one('0', self.linear(2))}{comma}&\text{{otherwise}}"
        return self.environment("cases", rows)

    def jumble(self) -> str:
        """Symbols in no sensible order, so that every one is learned from its ink."""
        c = self.chance
        signs = [*vocabulary.RELATIONS, *vocabulary.OPERATORS, *",;:/!|", r"\pm", r"\dots"]
        rare = [*vocabulary.NUMBER_SETS, r"\infty", r"\nabla", r"\partial", r"\exists", r"\%"]
        rare += [*vocabulary.FUNCTIONS, *vocabulary.LARGE, r"\forall", r"\unknown"]
        parts = []
        for _ in range(c.randint(2, 7)):
            atom = c.one(self.letter(), self.letter(), self.number(), c.choice(rare) + " ")
            for script in ("_{", "^{"):
                if c.maybe(0.25) and not atom.endswith("}"):
                    atom += script + c.one(self.letter(), self.integer()) + "}"
            parts += [atom, c.sometimes(0.6, c.choice(signs) + " ")]
        return "".join(parts)
