"""Random expressions, each written twice: as someone might type it, and in the Pyomo dialect."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple


class Pair(NamedTuple):
    latex: str
    pyomo: str


def bracketed(inner: Pair) -> Pair:
    return Pair(f"({inner.latex})", f"({inner.pyomo})")


NOUNS = (  # noqa: SIM905
    "wheat corn tables chairs steel oil gas milk bread labor wood cars trucks gold apples "
    "desks beans rice coal wine beer soy bolts nuts shirts bikes tea sugar"
).split()
GREEK = ["alpha", "beta", "gamma", "lambda", "mu", "theta", "xi", "pi", "delta", "sigma"]


@dataclass
class Hand:
    """One author's habits, which hold through a formulation."""

    random: Random
    plain: bool  # typed without LaTeX's commands
    times: str
    decimal: str
    thousands: str
    digits: float  # how often a number has several digits
    ones: bool  # whether a coefficient of 1 is written

    @classmethod
    def draw(cls, random: Random) -> "Hand":
        plain = random.random() < 0.15
        signs = ["", " ", "*", " * "] if plain else ["", "", "", "", " ", r"\,", r" \cdot ", "*"]
        decimal = random.choice([".", ".", ".", ".", ".", "," if plain else "{,}"])
        thousands = random.choice(["", "", "", ","]) if decimal == "." else ""
        digits, ones = random.choice([0.05, 0.2, 0.5, 0.8]), random.random() < 0.08
        return cls(random, plain, random.choice(signs), decimal, thousands, digits, ones)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one_of(self, *options: str) -> str:
        return self.random.choice(options)

    def number(self, large: bool = False) -> Pair:
        random = self.random
        if self.chance(0.1):
            text = f"{random.choice([0, 0, 1, 2, random.randint(3, 40)])}."
            text += self.one_of("5", "25", str(random.randint(1, 99)), f"0{random.randint(1, 9)}")
            return Pair(text.replace(".", self.decimal), text)
        value = random.randint(1 if large else 2, 9)
        if self.chance(self.digits + 0.3 * large):
            value = random.randint(10, 99) * random.choice([1, 1, 1, 10, 100] if large else [1])
        if self.chance(0.04):
            value = random.randint(100, 2000 if large else 400)
        return Pair(f"{value:,}".replace(",", self.thousands), str(value))

    def fraction(self) -> Pair:
        top, bottom = self.random.randint(1, 7), self.random.randint(2, 9)
        return Pair(self.over(str(top), str(bottom)), f"{top}/{bottom}")

    def over(self, top: str, bottom: str) -> str:
        if self.plain:
            return "/".join(part if part.isalnum() else f"({part})" for part in (top, bottom))
        return self.one_of(r"\frac", r"\dfrac") + f"{{{top}}}{{{bottom}}}"

    def constant(self) -> Pair:
        if self.chance(0.08):
            return Pair("0", "0")
        value = self.fraction() if self.chance(0.03) else self.number(large=True)
        return Pair("-" + value.latex, "-" + value.pyomo) if self.chance(0.13) else value

    def variables(self, count: int) -> list[Pair]:
        random, kind = self.random, self.random.random()
        letter = self.one_of(*"xxxxxxxxxyyuvwzpqXt")
        if kind < 0.5:
            first = 0 if self.chance(0.06) else 1
            form = self.one_of("{}_{}", "{}_{}", "{}_{{{}}}", "{}{}" if self.plain else "{}_{}")
            names = [(letter, i) for i in range(first, first + count)]
            if count > 2 and self.chance(0.15):
                names[-1] = (self.one_of(*"stuy"), 7 if letter in "stuy" else 1)
            code = "{}{}" if form == "{}{}" else "{}_{}"
            return [Pair(form.format(*name), code.format(*name)) for name in names]
        if kind < 0.7:
            letters = self.one_of("xyzwuv", "xyzwuv", "xyztsr", "abcdef", "uvwxyz", "XYZWUV")
            letters = "".join(random.sample("ABCDLMPQRSTpqst", 6)) if self.chance(0.2) else letters
            return [Pair(name, name) for name in letters[:count]]
        if kind < 0.85:
            cells = [f"{i}{j}" for i in "12" for j in "123"]
            cells = random.sample(cells, 6) if self.chance(0.5) else cells
            marks = random.choice([cells, cells, list("ABCDEF"), random.sample("abcdpstuw", 6)])
            marks = random.sample(NOUNS, 6) if self.chance(0.2) else marks
            return [Pair(f"{letter}_{{{mark}}}", f"{letter}_{mark}") for mark in marks[:count]]
        if kind < 0.89:
            form = "{}" if self.plain else self.one_of(r"\text{{{}}}", r"\mathit{{{}}}")
            return [Pair(form.format(word), word) for word in random.sample(NOUNS, count)]
        if kind < 0.94:
            name = random.choice(GREEK)
            return [Pair(rf"\{name}_{i}", f"{name}_{i}") for i in range(1, count + 1)]
        parts = [
            Pair(f"{name}^{sign}", f"{word}({name})")
            for name in random.choice([[f"{letter}_{i}" for i in "123"], [*"xyz"], [*"uvw"]])
            for sign, word in (("+", "plus"), ("-", "minus"))
        ]
        return parts[:count]

    def scaled(self, factor: Pair) -> Pair:
        """`factor`, usually with a coefficient."""
        if self.chance(0.3):
            coefficient = Pair("1", "1")
            if not self.ones:
                return factor
        else:
            coefficient = self.fraction() if self.chance(0.04) else self.number()
            if self.chance(0.025):
                parts = [self.number(), self.fraction() if self.chance(0.3) else self.number()]
                coefficient = bracketed(self.added(parts))
        return Pair(
            coefficient.latex + self.times + factor.latex, f"{coefficient.pyomo}*{factor.pyomo}"
        )

    def added(self, terms: list[Pair], gap: str = " ") -> Pair:
        latex = pyomo = ""
        for term in terms:
            sign = "-" if self.chance(0.27 if pyomo else 0.14) else "+" * bool(pyomo)
            latex += f"{gap}{sign}{gap}{term.latex}"
            pyomo += sign + term.pyomo
        return Pair(latex.strip(), pyomo)

    def linear(self, variables: list[Pair], gap: str = " ", share: float = 0.8) -> Pair:
        used = [name for name in variables if self.chance(share)] or [self.random.choice(variables)]
        terms = [self.scaled(name) for name in used]
        if self.chance(0.04):
            inner = self.added([used[0], self.scaled(self.random.choice(variables))])
            terms[0] = self.scaled(bracketed(inner))
        if self.chance(0.03):
            below = self.one_of(*"2345", "10", "40")
            terms[-1] = Pair(self.over(used[-1].latex, below), f"{used[-1].pyomo}/{below}")
        if self.chance(0.05):
            terms.insert(self.random.choice([0, len(terms)]), self.number())
        return self.added(terms, gap)

    def power(self, base: Pair) -> Pair:
        exponent = self.one_of(*"222222234")
        if exponent == "2" and self.plain and self.chance(0.3):
            return Pair(base.latex + self.one_of(" squared", "**2", "²"), f"{base.pyomo}**2")
        latex = f"({base.latex})" if base.latex.endswith(("+", "-")) else base.latex
        return Pair(f"{latex}^{exponent}", f"{base.pyomo}**{exponent}")

    def curved(self, variables: list[Pair]) -> Pair:
        """One term that is not linear."""
        first, second = self.random.choice(variables), self.random.choice(variables)
        inner = self.added([first, self.number() if self.chance(0.6) else self.scaled(second)])
        kind = self.random.random()
        if kind < 0.35:
            return self.power(first)
        if kind < 0.55:
            return self.power(bracketed(inner))
        if kind < 0.72:
            return Pair(first.latex + (self.times or " ") + second.latex, f"{first[1]}*{second[1]}")
        argument = first if self.chance(0.5) else inner
        if kind < 0.78:
            return Pair(f"|{inner.latex}|", f"abs({inner.pyomo})")
        if kind < 0.83:
            below = first.pyomo if argument is first else f"({inner.pyomo})"
            return Pair(self.over(second.latex, argument.latex), f"{second.pyomo}/{below}")
        if kind < 0.87:
            return Pair(f"e^{{{argument.latex}}}", f"exp({argument.pyomo})")
        name = self.one_of("sqrt", "sqrt", "log", "ln", "exp", "sin", "cos")
        form = "{}({})" if self.plain else r"\{}{{{}}}" if name == "sqrt" else r"\{}({})"
        return Pair(form.format(name, argument.latex), f"{name}({argument.pyomo})")

    def nonlinear(self, variables: list[Pair]) -> Pair:
        terms = [self.curved(variables) for _ in range(self.random.randint(1, 3))]
        terms += [name for name in variables[:2] if self.chance(0.25)]
        return self.added([self.scaled(term) if self.chance(0.6) else term for term in terms])
