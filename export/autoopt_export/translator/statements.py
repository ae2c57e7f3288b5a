"""Random objectives, constraints and domains, with numbers or with symbols for their data."""

from dataclasses import dataclass
from typing import NamedTuple

from autoopt_export.translator.terms import Hand, Pair

SIGNS = {
    "<=": [r"\le", r"\leq", r"\leqslant", "≤", "<="],
    ">=": [r"\ge", r"\geq", r"\geqslant", "≥", ">="],
    "==": ["=", "=", "=", "=", "=="],
}
# Spellings that a grammar of mathematics has no reason to know.
UNUSUAL_SIGNS = {
    "<=": "=<|.le.|=l=|\\lte|\\LE|leq|at most|is at most|no more than|cannot exceed|"
    "must not exceed|is less than or equal to|up to|au plus|höchstens|como máximo",
    ">=": "=>|.ge.|=g=|\\gte|\\GE|geq|at least|is at least|no less than|must be at least|"
    "is not below|is greater than or equal to|au moins|mindestens|al menos",
    "==": ".eq.|=e=|\\eq|equals|is equal to|must equal|is exactly|égal à|gleich",
}
DOMAIN_WORDS = {
    "Integers": "integer|integers|int|are integers|integral|whole numbers|"
    "entiers|ganzzahlig|enteros",
    "Binary": "binary|are binary|bin|binaires|binär",
    "Reals": "free|unrestricted|unrestricted in sign|urs|libre|real|frei",
    "NonNegativeReals": "non-negative|nonnegative|are non-negative|cannot be negative|nichtnegativ",
    "NonNegativeIntegers": "non-negative integers|are nonnegative integers|natural numbers",
}
DOMAIN_SETS = {
    "Integers": [r"\mathbb{Z}", r"\mathbb{Z}", r"\Z"],
    "Binary": [r"\mathbb{B}"],
    "Reals": [r"\mathbb{R}", r"\R"],
    "NonNegativeReals": [r"\mathbb{R}_+", r"\mathbb{R}^+", r"\mathbb{R}_{\ge 0}"],
    "NonNegativeIntegers": [r"\mathbb{N}", r"\mathbb{Z}_+", r"\mathbb{Z}^+", r"\mathbb{N}_0"],
}


class Model(NamedTuple):
    """The parts of a formulation, before it is laid out."""

    variables: str
    objective: Pair
    rows: list[Pair]
    domains: list[Pair]


@dataclass
class Writer:
    hand: Hand
    unusual: bool
    gap: str  # between the terms of a row: a space, or an array's column break

    def words(self, text: str) -> str:
        return text if self.hand.plain or not text[0].isalpha() else rf"\text{{ {text} }}"

    def sign(self, relation: str) -> str:
        hand = self.hand
        if self.unusual and hand.chance(0.7):
            return self.words(hand.one_of(*UNUSUAL_SIGNS[relation].split("|")))
        return hand.one_of(*SIGNS[relation][3 * hand.plain :])

    def related(self, left: Pair, right: Pair, relation: str = "") -> Pair:
        relation = relation or self.hand.one_of("<=", "<=", "<=", ">=", ">=", "==")
        if relation != "==" and self.hand.chance(0.015):
            return Pair(f"{left[0]} {relation[0]} {right[0]}", left[1] + relation[0] + right[1])
        latex = f"{left.latex} {self.gap} {self.sign(relation)} {right.latex}"
        return Pair(latex, left.pyomo + relation + right.pyomo)

    def between(self, middle: Pair) -> Pair:
        hand, high = self.hand, self.hand.number(large=True)
        low = hand.one_of("0", "0", "1", f"-{hand.random.randint(1, 20)}")
        if self.unusual:
            words = self.words(hand.one_of("between", "is between", "lies between"))
            latex = f"{middle.latex} {words} {low} {self.words('and')} {high.latex}"
        elif hand.chance(0.3) and "," not in high.latex:
            latex = rf"{middle.latex} \in [{low}, {high.latex}]"
        else:
            latex = f"{low} {self.sign('<=')} {middle.latex} {self.sign('<=')} {high.latex}"
        return Pair(latex, f"{low}<={middle.pyomo}<={high.pyomo}")

    def member(self, names: Pair, domain: str) -> Pair:
        hand = self.hand
        if domain == "Binary" and hand.chance(0.7):
            return Pair(rf"{names.latex} \in \{{0, 1\}}", f"{names.pyomo} in {{0,1}}")
        latex = rf"{names.latex} \in {hand.random.choice(DOMAIN_SETS[domain])}"
        if names.latex.isalpha() and not latex.endswith("^+") and hand.chance(0.6):
            latex += "^" + hand.one_of("n", "n", "m", "2", "3")
        if hand.plain or self.unusual or hand.chance(0.35):
            latex = f"{names.latex} {self.words(hand.one_of(*DOMAIN_WORDS[domain].split('|')))}"
        return Pair(latex, f"{names.pyomo} in {domain}")

    def domain(self, names: Pair) -> Pair:
        if self.hand.chance(0.07):
            bound = self.hand.constant() if self.hand.chance(0.4) else Pair("0", "0")
            if "," not in names.pyomo:
                return self.related(bound, names, "<=")
        if self.hand.chance(0.4 if self.unusual else 0.65):
            return self.related(names, Pair("0", "0"), "<=" if self.hand.chance(0.06) else ">=")
        return self.member(names, self.hand.one_of(*DOMAIN_WORDS))

    def numeric(self, curved: bool) -> Model:
        hand, random = self.hand, self.hand.random
        names = hand.variables(random.choice([2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6]))
        objective = hand.nonlinear(names) if curved else hand.linear(names, self.gap, 0.93)
        rows = []
        for _ in range(random.choice([0, 1, 1, 2] if curved else [1, 2, 2, 2, 3, 3, 4, 5])):
            left = hand.linear(names, self.gap, min(0.85, 2.6 / len(names)))
            left = hand.nonlinear(names) if curved and hand.chance(0.4) else left
            right = hand.linear(names, share=0.3) if hand.chance(0.08) else hand.constant()
            rows.append(self.between(left) if hand.chance(0.05) else self.related(left, right))
        return Model(listed(names).latex, objective, rows, self.domains(names))

    def domains(self, names: list[Pair]) -> list[Pair]:
        hand, everyone, kind = self.hand, listed(names), self.hand.random.random()
        numbered = all(name.pyomo[1:] == f"_{i}" for i, name in enumerate(names, 1))
        if kind < 0.1:
            return []
        if kind < 0.36:
            same = hand.chance(0.4)
            return [
                self.related(name, Pair("0", "0"), ">=")
                if same
                else (self.between if hand.chance(0.3) else self.domain)(name)
                for name in names[:4]
            ]
        if kind < 0.44:
            return [self.domain(listed(names[:-1])), self.domain(names[-1])]
        if kind < 0.68 and numbered:
            letter, index = names[0].pyomo[0], hand.one_of("i", "j")
            if hand.chance(0.25):
                return [self.domain(Pair(letter, letter))]
            if hand.chance(0.25):
                return [self.domain(listed([names[0], Pair(r"\dots", "..."), names[-1]]))]
            row = self.domain(Pair(f"{letter}_{index}", f"{letter}[{index}]"))
            return [self.for_all(row, self.counting(index, str(len(names))))]
        if self.unusual and hand.chance(0.5):
            latex = f"{listed(names[:-1]).latex} {self.words('and')} {names[-1].latex}"
            everyone = Pair(latex, everyone.pyomo)
        if hand.chance(0.15):
            row, domain = self.related(everyone, Pair("0", "0"), ">="), "Integers"
            word = hand.one_of("and integer", "integer", "et entiers", "and integral")
            both = f"{row.pyomo}\n{everyone.pyomo} in {domain}"
            return [Pair(f"{row.latex} {self.words(word)}", both)]
        return [self.domain(everyone)]

    def counting(self, index: str, last: str) -> Pair:
        spellings = [rf"{index} = 1, \ldots, {last}", rf"{index} \in \{{1, \dots, {last}\}}"]
        spellings.append(rf"{index} = 1, 2, \ldots, {last}")
        if last in ("2", "3", "4"):
            every = ", ".join("1234"[: int(last)])
            spellings = [f"{index} = {every}", rf"{index} \in \{{{every}\}}", *spellings[:1]]
            if (latex := self.hand.one_of(*spellings)) != spellings[-1]:
                return Pair(latex, f" for {index} in {{{every.replace(' ', '')}}}")
            spellings = [latex]
        return Pair(self.hand.one_of(*spellings), f" for {index} in RangeSet(1,{last})")

    def for_all(self, row: Pair, *ranges: Pair) -> Pair:
        lead = self.hand.one_of(r"\quad \forall ", r",\ ", r"\quad ", self.words("for "))
        latex = row.latex + " " + lead + ", ".join(each.latex for each in ranges)
        return Pair(latex, row.pyomo + "".join(each.pyomo for each in ranges))

    def indexed(self) -> Model:
        hand, random = self.hand, self.hand.random
        i, j = list(hand.one_of("ij", "ij", "ij", "ji", "kt", "ik", "ps", "fm", "wk"))
        x = hand.one_of(*"xxxxyzq")
        a, b, c, d = random.sample("abcdprsuvw".replace(i, "").replace(j, ""), 4)
        comma = hand.one_of("", "", ",")
        style = hand.one_of("count", "count", "count", "set", "set", "implied")
        ends = dict(zip((i, j), random.sample("mnNMT".replace(j, ""), 2), strict=True))
        if hand.chance(0.2):
            ends = {index: f"{hand.one_of(*'nN')}_{index}" for index in ends}

        def over(index: str) -> Pair:
            if style == "count":
                return self.counting(index, ends[index])
            if style == "set":
                return Pair(rf"{index} \in {index.upper()}", f" for {index} in {index.upper()}")
            return Pair(index, f" for {index} in ...")

        def total(body: Pair, *indices: str) -> Pair:
            for index in reversed(indices):
                limits = f"{index}=1}}^{{{ends[index]}" if style == "count" else over(index).latex
                pyomo = f"sum({body.pyomo}{over(index).pyomo})"
                body = Pair(rf"\sum_{{{limits}}} {body.latex}", pyomo)
            return body

        def term(indices: str, *letters: str) -> Pair:
            parts = [(letter, indices) for letter in letters]
            return Pair(
                " ".join(f"{letter}_{{{comma.join(marks)}}}" for letter, marks in parts),
                "*".join(f"{letter}[{','.join(marks)}]" for letter, marks in parts),
            )

        def every(row: Pair, *indices: str) -> Pair:
            if style == "implied":
                return self.for_all(row, *map(over, indices)) if hand.chance(0.5) else row
            return self.for_all(row, *map(over, indices))

        if hand.chance(0.35):
            rows = [
                every(self.related(total(term(i + j, x), j), term(i, a)), i),
                every(self.related(total(term(i + j, x), i), term(j, b)), j),
            ]
            domain = every(self.domain(term(i + j, x)), i, j)
            return Model(x, total(term(i + j, c, x), i, j), rows[: random.randint(1, 2)], [domain])
        product = Pair(*map("{}{}{}".format, term(i + j, a), " *", term(j, x)))
        rows = [
            every(self.related(total(product, j), term(i, b)), i),
            self.related(total(term(j, d, x), j), Pair(b.upper(), b.upper())),
            self.related(total(term(j, x), j), hand.number(large=True)),
            every(self.related(hand.added([term(j, x), term(j, d)]), hand.constant()), j),
            every(self.related(term(j, x), term(j, d), "<="), j),
        ]
        objective = term(j, c, x)
        objective = hand.power(objective) if hand.chance(0.15) else objective
        domain = every(self.domain(term(j, x)), j)
        return Model(x, total(objective, j), random.sample(rows, random.randint(1, 2)), [domain])

    def matrix(self) -> Model:
        hand, random = self.hand, self.hand.random
        x, turn = hand.one_of(*"xxxxywu"), hand.one_of("^T", r"^\top", "^{T}", r"^{\mathsf{T}}")
        c, q = hand.one_of(*"cccpqbf"), hand.one_of(*"QPH")
        vector, dot = Pair(x, x), Pair(f"{c}{turn} {x}", f"{c}.T*{x}")
        objectives = [dot] * 4 + [
            Pair(rf"\frac{{1}}{{2}} {x}{turn} {q} {x} + {dot[0]}", f"1/2*{x}.T*{q}*{x}+{dot[1]}"),
            Pair(rf"\|F{x} - g\|_2^2", f"norm(F*{x}-g,2)**2"),
            Pair(rf"\|{x}\|_1", f"norm({x},1)"),
        ]
        systems = [("A", "b"), ("A", "b"), ("G", "h"), ("C", "d"), ("B", "e"), ("D", "r")]
        systems += [(f"A_{{{mark}}}", f"b_{{{mark}}}") for mark in (hand.one_of("eq", "in", "ub"),)]
        rows = []
        for left, right in random.sample(systems, random.randint(1, 2)):
            names = [name.replace("{", "").replace("}", "") for name in (left, right)]
            product = Pair(left + hand.one_of("", " ") + x, f"{names[0]}*{x}")
            if hand.chance(0.15) and len(left) == 1:
                product = Pair(f"{left}{turn} {x}", f"{left}.T*{x}")
            rows.append(self.related(product, Pair(right, names[1])))
        if hand.chance(0.2):
            i = hand.one_of(*"ijk")
            product = hand.added([Pair(f"a_{i}{turn} {x}", f"a[{i}].T*{x}")])
            row = self.related(product, Pair(f"s_{i}", f"s[{i}]"))
            rows[-1] = self.for_all(row, self.counting(i, hand.one_of(*"mnN")))
        low, high = list(hand.one_of("lu", "lv", "mM"))
        bounds = Pair(rf"{low} \le {x} \le {high}", f"{low}<={x}<={high}")
        domain = bounds if hand.chance(0.2) and x != high else self.domain(vector)
        return Model(x, random.choice(objectives), rows, [domain] * hand.chance(0.85))


def listed(names: list[Pair]) -> Pair:
    return Pair(", ".join(name.latex for name in names), ",".join(name.pyomo for name in names))
