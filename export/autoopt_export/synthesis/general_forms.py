"""Random rows with symbolic parameters: sums over indices, and vectors and matrices."""

from autoopt_export.synthesis.expressions import Expressions

GAP = r"\gap "  # blank space that leaves no trace in the label


class Indexed:
    """Rows about indexed families, such as those of a transport or scheduling model."""

    def __init__(self, author: Expressions) -> None:
        self.author = author
        c = self.chance = author.chance
        self.indices = list(c.one("ij", "ij", "ijk", "i", "j", "it", "ijt", "t", "k"))
        if c.maybe(0.25):
            self.indices = c.sample("ijklmnpqrstuvdewfabc", c.randint(1, 3))
        self.over_sets = c.one(0, 0, 0.5, 1)
        self.ends = {i: self._end() for i in self.indices}
        self.sets = {
            i: c.one(i.upper(), c.choice("IJKNSTVEAPMFC"), r"\Omega ") for i in self.indices
        }
        self.names = [c.one("x", "x", "x", author.letter()), c.one("y", "z", author.letter())]

    def _end(self) -> str:
        c = self.chance
        number = str(c.randint(2, c.one(9, 30)))
        plain = c.one("n", "n", "n", "m", "m", "N", "M", "T", "K", "p", number, number, number)
        return c.weighted({plain: 88, "n-1": 5, f"{plain}_{{{self.author.letter()}}}": 4, "|I|": 1})

    def _subscript(self) -> str:
        c = self.chance
        count = c.randint(1, len(self.indices))
        chosen = [self.indices[i] for i in sorted(c.sample(range(len(self.indices)), count))]
        if c.maybe(0.1):
            chosen.reverse()
        if c.maybe(0.12):
            chosen[-1] = c.one(chosen[-1] + "+1", chosen[-1] + "-1", "0", "1", "n")
            return ",".join(chosen)
        return self.author.comma.join(chosen)

    def symbol(self, name: str) -> str:
        c = self.chance
        if c.maybe(0.06):
            name = c.one(r"\bar{", r"\bar{", r"\hat{", r"\tilde{") + name + "}"
        if c.maybe(0.03):
            return f"{name}^{{{c.one(self._subscript(), f'({self.indices[0]})')}}}"
        upper = c.one("+", "-", "2", "2", "*", r"\max", r"\min", self.author.letter())
        return f"{name}_{{{self._subscript()}}}" + c.sometimes(0.08, f"^{{{upper}}}")

    def variable(self) -> str:
        return self.symbol(self.chance.one(self.names[0], *self.names))

    def parameter(self) -> str:
        c = self.chance
        name = c.choice("abcdpwfhrsuvq") if c.maybe(0.55) else self.author.letter()
        return self.symbol(name) if c.maybe(0.8) else name

    def _sum(self) -> str:
        c = self.chance
        i, j = c.choice(self.indices), c.choice(self.indices)
        sign = r"\prod" if c.maybe(0.04) else r"\sum"
        if c.maybe(0.17):
            forms = i, i, f"{i},{j}", rf"{i}\ne {j}", rf"({i},{j})\in {self.sets[i]}", f"{i}<{j}"
            condition = rf"{i}:({i},{j})\in {self.sets[i]}", rf"{i}\in {self.sets[i]},{i}\ne {j}"
            return f"{sign}_{{{c.one(*forms, *forms, *condition)}}}"
        if c.maybe(self.over_sets):
            return rf"{sign}_{{{i}\in {self.sets[i]}{c.sometimes(0.1, f'_{{{j}}}')}}}"
        first = c.weighted({"1": 85, "0": 10, "2": 3, j + "+1": 2, str(c.randint(3, 9)): 3})
        return f"{sign}_{{{i}={first}}}^{{{self.ends[i]}}}"

    def _term(self, depth: int = 1) -> str:
        c, x, a = self.chance, self.variable(), self.parameter()
        plain = c.one(x, x, a + self.author.times + x, a + x, a + x + self.variable())
        if depth == 0 or c.maybe(0.68):
            return c.sometimes(0.08, self.author.number()) + plain
        inner = self.author.join([self._term(0), c.one(self._term(0), a, self.author.number())])
        function = c.one(r"\ln", r"\exp", r"\cos", r"\sin", "f", f"g_{{{self.indices[0]}}}")
        return c.one(
            f"({inner})^{{2}}", f"{a}({inner})", f"({inner})", f"|{inner}|", rf"{x}\log {x}",
            rf"\frac{{{c.one(plain, '1', a)}}}{{{c.one(a, x, inner, '2', 'n')}}}", f"{a}(1-{x})",
            f"{function}({inner})",
            rf"\sqrt{{{inner}}}", rf"\max(0,{inner})", f"e^{{-{plain}}}",
        )  # fmt: skip

    def expression(self) -> str:
        c = self.chance
        if c.maybe(0.06):
            a, x, i = c.choice("acp"), self.names[0], c.one("", "1", "2", "m", "i")
            terms = [f"{a}_{{{i}{k}}}{x}_{{{k}}}" for k in "12n"]
            return rf"{terms[0]}+{terms[1]}+\dots +{terms[2]}"
        terms = [
            "".join(self._sum() for _ in range(c.weighted({0: 25, 1: 58, 2: 15, 3: 2})))
            + self._term()
            for _ in range(c.weighted({1: 62, 2: 30, 3: 8}))
        ]
        return self.author.join(terms)

    def _range(self, i: str) -> str:
        c, end = self.chance, self.ends[i]
        if c.maybe(self.over_sets):
            return rf"{i}\in {self.sets[i]}" + c.sometimes(0.06, r"\setminus \{0\}")
        listed = c.one(r"1,\dots ,", r"1,\dots ,", r"1,2,\dots ,", r"0,\dots ,", r"1\dots ") + end
        forms = {f"{i}={listed}": 6, rf"{i}\in \{{{listed}\}}": 2, rf"1\le {i}\le {end}": 0.5}
        return c.weighted(forms | {rf"{i}\in [{end}]": 0.3})

    def quantifier(self) -> str:
        c = self.chance
        chosen = c.sample(self.indices, min(len(self.indices), c.one(1, 1, 2)))
        word = c.weighted({r"\forall ": 55, "": 30, r"\text{for all}": 10, r"\text{for}": 5})
        if word and c.maybe(0.25):
            return c.sometimes(0.5, ",") + GAP + word + ",".join(chosen)
        ranges = c.one(",", ",", ";", "," + word).join(self._range(i) for i in chosen)
        if c.maybe(0.06):
            ranges = f"({','.join(self.indices)})" + rf"\in {self.sets[chosen[0]]}"
        if c.maybe(0.5):
            return "," + GAP + word + ranges
        return (GAP if word else r"\quad ") + word + ranges

    def constraint(self) -> str:
        c = self.chance
        right = c.one(self.parameter(), self.parameter(), "1", self.author.signed(), self._term())
        if c.maybe(0.1):
            right = self.expression()
        row = self.expression() + self.author.relation() + right
        return row + c.sometimes(0.7, self.quantifier())

    def domain(self) -> str:
        c, x = self.chance, self.variable()
        row = c.one(
            rf"{x}\ge 0", rf"{x}\ge 0", rf"{x}\in \{{0,1\}}", rf"{x},{self.variable()}\ge 0",
            rf"{c.one('0', self.parameter())}\le {x}\le {c.one('1', self.parameter())}",
            rf"{x}\in {number_set(self.author)}",
        )  # fmt: skip
        return row + c.sometimes(0.75, self.quantifier())


def number_set(author: Expressions, powers: float = 0.1) -> str:
    c = author.chance
    name = rf"\mathbb{{{c.weighted({'R': 10, 'Z': 8, 'N': 3, 'B': 0.4})}}}"
    below = c.sometimes(0.3, c.one("_{+}", "_{+}", r"_{\ge 0}", "_{0}", "_{++}"))
    power = c.one("n", "n", "m", "2", "3", "d", r"m\times n", "+", author.letter())
    return name + below + c.sometimes(powers, f"^{{{power}}}")


class Vectors:
    """Rows in matrix notation, with norms, expectations and named functions."""

    def __init__(self, author: Expressions) -> None:
        self.author = author
        c = self.chance = author.chance
        self.names = [c.one("x", "x", "x", "w", author.letter()), c.one("y", "u", author.letter())]
        self.transpose = c.weighted({"^{T}": 5, r"^{\top }": 4, "'": 0.6, "^{t}": 0.4})

    def variable(self) -> str:
        return self.chance.one(self.names[0], *self.names)

    def _named(self, usual: str) -> str:
        c = self.chance
        name = c.choice(usual) if c.maybe(0.75) else self.author.letter()
        if c.maybe(0.06):
            name = c.one(r"\bar{", r"\hat{", r"\tilde{") + name + "}"
        below = c.one("i", "i", "0", "1", "2", "k", "eq", "ub", self.author.letter())
        return name + c.sometimes(0.18, f"_{{{below}}}")

    def _vector(self) -> str:
        c, x, matrix = self.chance, self.variable(), self._named("AAABCDFGHMPQWT")
        product = matrix + c.sometimes(0.12, self.transpose) + x
        other = c.one(self._named("bdhyc"), self._named("BDW") + self.variable())
        return c.one(product, product, x, product + c.one("-", "+") + other, f"{x}-{other}")

    def _scalar(self) -> str:
        c, x, t, a = self.chance, self.variable(), self.transpose, self._named("ccbqpraw")
        order = c.one("", "_{2}", "_{2}", "_{1}", r"_{\infty }", "_{F}", "_{p}")
        square = self._named("QPAH") if c.maybe(0.7) else r"\Sigma "
        random = c.one(r"\xi ", r"\omega ")
        expected = r"\mathbb{E}" + c.sometimes(0.6, f"_{{{random}}}")
        forms = {
            a + t + x: 10,
            x + t + square + x: 5,
            rf"\|{self._vector()}\|{order}{c.sometimes(0.45, '^{2}')}": 8,
            f"{self._named('fghF')}({c.one(x, x, ','.join(self.names))})": 5,
            rf"\langle {a},{x}\rangle ": 1,
            f"({self._vector()}){t}{c.one(x, f'{square}({self._vector()})')}": 1.5,
            f"{expected}[{c.one(f'Q({x},{random})', f'{a}({random}){t}{x}')}]": 1.5,
            c.one(r"\Pr", r"\mathbb{P}", "P") + rf"({self._vector()}\le {random})": 0.7,
            rf"\text{{{c.one('tr', 'Tr', 'diag', 'rank', 'trace')}}}({square}X)": 0.6,
            rf"{square}^{{{c.one('-1', '1/2')}}}{x}": 0.7,
            rf"{a}\cdot {x}": 0.7,
            f"1{t}{x}": 1,
        }
        factor = c.one(r"\frac{1}{2}", r"\frac{1}{2}", r"\lambda ", r"\gamma ", "(1/2)", "2")
        return c.sometimes(0.25, c.one(factor, factor, self.author.letter())) + c.weighted(forms)

    def expression(self) -> str:
        return self.author.join([self._scalar() for _ in range(self.chance.one(1, 1, 2, 2, 3))])

    def constraint(self) -> str:
        c = self.chance
        left = self._vector() if c.maybe(0.55) else self.expression()
        right = c.one(self._named("bbdhe"), self._named("b"), "0", "1", self._scalar())
        relation = c.one(r"\succeq ", r"\preceq ") if c.maybe(0.05) else self.author.relation()
        return left + relation + right + c.sometimes(0.15, "," + GAP + r"i=1,\dots ,m")

    def domain(self) -> str:
        c, x = self.chance, self.variable()
        return c.one(
            rf"{x}\ge 0", rf"{x}\ge 0", rf"{x}\in {number_set(self.author, 0.9)}",
            rf"{self._named('l')}\le {c.one(x, self._vector())}\le {self._named('u')}",
            rf"{x}\in \{{0,1\}}^{{n}}", rf"{x}\in {self._named('XSCKU')}",
        )  # fmt: skip
