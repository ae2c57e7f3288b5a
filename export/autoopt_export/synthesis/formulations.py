"""Random formulations, as rows of LaTeX that a page lays out in its own way."""

from dataclasses import dataclass

from autoopt_export.synthesis.expressions import Expressions
from autoopt_export.synthesis.general_forms import GAP, Indexed, Vectors, number_set

TAB = r"\tab "  # a column boundary, which leaves no trace in the label

_FREE = (
    "free", "free", "urs", "u.r.s.", "URS", "unrestricted", "unrestricted in sign", "is free",
    "unconstrained", "livre", "irrestrito", "libre", "irrestricta", "frei", "libera", "qualquer",
)  # fmt: skip
_WHOLE = (
    "integer", "integer", "integers", "and integer", "and integer", "are integers", "int", "binary",
    "binary", "all integer", "integral", "inteiros", "e inteiras", "enteros", "y enteras",
    "entiers", "et entiers", "ganzzahlig", "intere", "binaire", "nonnegative", "non-negative",
    "real",
)  # fmt: skip
_FOR_ALL = ("for all", "for all", "for", "for each", "para", "para todo", "pour tout", "fur alle")
_NAMES = ("Profit", "Cost", "profit", "cost", "Total cost", "Lucro", "Revenue", "obj", "OF", "FO")


@dataclass(frozen=True)
class Formulation:
    operator: str  # with any variables under it; empty where the objective ends in "-> min"
    objectives: list[str]
    constraints: list[str]
    domains: list[str]


def formulation(author: Expressions, handwritten: bool) -> Formulation:
    c = author.chance
    kinds = {_linear: 62 if handwritten else 38, _nonlinear: 20 if handwritten else 30}
    return c.weighted(kinds | {_indexed: 16, _vectors: 8, _matrices: 4, _jumbled: 3})(author)


def _headed(
    author: Expressions, names: list[str], objective: str, rows: list[str], domains: list[str]
) -> Formulation:
    c = author.chance
    sense = c.one(r"\max", r"\min")
    listed = ",".join(names[:4]) if c.maybe(0.5) else names[0].partition("_")[0]
    name = c.weighted({
        "": 42, "z": 24, "Z": 10, c.choice("fwWPCFJ"): 8, author.letter(): 2,
        f"{c.choice('fffzFJQL')}({listed})": 10, rf"\text{{{c.choice(_NAMES)}}}": 2,
        f"{c.choice('zfZ')}_{{{c.choice('12dpPD0')}}}": 2, c.one("-z", "z'", "(-z)", "z^{*}"): 1,
    })  # fmt: skip
    if c.maybe(0.04):
        left, right = c.one("()", "()", (r"\{", r"\}"), "[]")
        objective = left + objective.replace(TAB, "") + right
    objective = (name and name + c.weighted({"=": 30, ":=": 1, ":": 0.5})) + objective
    if c.maybe(0.04):
        return Formulation("", [rf"{objective}\to {sense}"], rows, domains)
    if c.maybe(0.2):
        bound = c.one(r"\in " + number_set(author, 0.8), r"\ge 0", r"\in X", r"\in [0,1]")
        sense += f"_{{{listed}{c.sometimes(0.35, bound)}}}"
    if c.maybe(0.025) and rows:
        separator = c.one(":", ":", "|")
        inside = ("," + GAP).join(rows[:2]).replace(TAB, "")
        objective = rf"\{{{objective.replace(TAB, '')}{separator}{inside}\}}"
        return Formulation(sense, [objective], [], [])
    return Formulation(sense, [objective], rows, domains)


def _cells(author: Expressions, density: float) -> str:
    """A linear expression with two cells, the sign and the term, for every variable."""
    c = author.chance
    used = [c.maybe(density) for _ in author.variables]
    used[c.randrange(len(used))] = True
    ones = c.maybe(0.15)
    cells = []
    for i, name in enumerate(author.variables):
        sign = c.one("+", "+", "-") if any(used[:i]) else c.sometimes(0.2, "-")
        cells += [sign, ("" if ones else author.coefficient()) + name] if used[i] else ["", ""]
    return TAB.join(cells)


def _linear(author: Expressions) -> Formulation:
    c = author.chance
    density = c.one(1, 0.9, 0.7, 0.5)
    rows = [
        _cells(author, density) + TAB + author.relation() + TAB + author.signed()
        for _ in range(c.randint(2, 5))
    ]
    if c.maybe(0.25):
        rows[c.randrange(len(rows))] = c.one(
            author.variable() + author.relation() + author.linear(),
            author.linear() + author.relation() + author.linear(2),
            rf"{author.signed()}\le {author.linear()}\le {author.number()}",
            f"{author.number()}({author.linear()}){author.relation()}{author.linear(2)}",
            f"|{author.linear()}|{author.relation()}{author.number()}",
            (c.one(r"\vee ", r"\text{or}")).join(
                author.linear(2) + author.relation() + author.number() for _ in range(2)
            ),
        )
    objective = _cells(author, 0.92) + c.sometimes(0.08, c.one("+", "-") + author.number())
    return _headed(author, author.variables, objective, rows, _domains(author))


def _nonlinear(author: Expressions) -> Formulation:
    c = author.chance
    rows = []
    named = c.maybe(0.08)
    for i in range(c.weighted({0: 1, 1: 3, 2: 4, 3: 3, 4: 2})):
        left = author.nonlinear(c.one(0, 1, 1, 2)) if c.maybe(0.8) else author.linear()
        right = c.one("0", author.signed(), author.signed(), author.nonlinear(1, 2))
        rows.append(
            f"g_{{{i + 1}}}(x){c.one('=', '=', ':')}" * named + left + author.relation() + right
        )
    objective = author.nonlinear(c.one(1, 1, 2), c.one(3, 4, 7))
    if c.maybe(0.06):
        objective = c.sometimes(0.3, author.piecewise() + "+") + author.piecewise()
    elif c.maybe(0.08):
        objective = author.join([Indexed(author).expression(), objective])
    if c.maybe(0.12):
        y, sense = author.variable(), c.one(r"\min", r"\min", r"\max")
        inner = [author.linear(2) + author.relation() + author.signed() for _ in range(3)]
        follower = rf"{y}\in \arg {sense}_{{{y}}}"
        if c.maybe(0.6):
            inside = c.one(";", ",").join(inner[: c.randint(1, 3)])
            rows.append(rf"{follower}\{{{author.nonlinear(1, 2)}:{inside}\}}")
        else:
            follower = c.one(follower, f"{sense}_{{{y}}}")
            rows += [follower + author.nonlinear(1, 2), r"\text{s.t.}" + GAP + inner[0]]
    return _headed(author, author.variables, objective, rows, _domains(author) * c.maybe(0.8))


def _general(author: Expressions, form: Indexed | Vectors) -> Formulation:
    c = author.chance
    rows = [form.constraint() for _ in range(c.randint(1, 3))]
    domains = [form.domain() for _ in range(c.randint(1, 2))]
    return _headed(author, form.names, form.expression(), rows, domains)


def _indexed(author: Expressions) -> Formulation:
    return _general(author, Indexed(author))


def _vectors(author: Expressions) -> Formulation:
    return _general(author, Vectors(author))


def _matrices(author: Expressions) -> Formulation:
    c = author.chance
    kind, m, n = c.one("bmatrix", "pmatrix"), c.one(2, 2, 3, 3, 4), c.one(2, 2, 3, 3, 4, 5)
    x = c.one("x", "x", author.environment(kind, author.variables[:4]))
    costs = c.one(author.matrix(1, n, kind), author.matrix(min(n, 4), 1, kind) + "^{T}")
    if c.maybe(0.25):
        costs = r"\frac{1}{2}x^{T}" + author.matrix(m, m, kind) + "x+" + costs
    rows = [author.matrix(m, n, kind) + x + author.relation() + author.matrix(m, 1, kind)]
    if c.maybe(0.5):
        rows.append(f"A={author.matrix(m, n, kind)},{GAP}b={author.matrix(m, 1, kind)}")
    return _headed(author, ["x"], costs + x, rows, _domains(author))


def _jumbled(author: Expressions) -> Formulation:
    return Formulation("", [author.jumble()], [author.jumble() for _ in range(5)], [])


def _domains(author: Expressions) -> list[str]:
    c, names = author.chance, author.variables
    base = names[0].partition("_")[0]

    def bound(name: str) -> str:
        forms = {
            rf"{name}\ge 0": 10,
            rf"{name}\le 0": 1.5,
            rf"{name}{author.relation()}{author.signed()}": 2,
            rf"{c.one('0', author.signed())}\le {name}\le {author.number()}": 3,
            rf"{name}\text{{{c.choice(_FREE)}}}": 1.5,
            rf"{name}\text{{{c.choice(_WHOLE)}}}": 0.8,
            rf"{name}\ge 0{c.sometimes(0.4, ',')}\text{{{c.choice(_WHOLE)}}}": 1.2,
            rf"{name}\in {number_set(author)}": 2,
            rf"{name}\in \{{0,1\}}": 1.2,
            rf"{name}\in [{author.signed()},{author.number()}]": 0.6,
            rf"{name}\in \{{{','.join(author.integer() for _ in range(3))}\}}": 0.3,
            c.one(
                rf"{name}=0\text{{or}}1",
                f"{name}=0,1",
                rf"0\le {name}<{c.sometimes(0.5, '+')}\infty ",
            ): 0.4,
        }
        return c.weighted(forms)

    def listed() -> str:
        if len(names) > 3 and c.maybe(0.3):
            return ",".join(names[: c.one(1, 2)]) + r",\dots ," + names[-1]
        return ("," + c.sometimes(0.15, GAP)).join(names)

    match c.weighted({"list": 42, "each": 22, "stacked": 14, "indexed": 16, "vector": 4}):
        case "list":
            first = listed() + r"\ge 0" if c.maybe(0.65) else bound(listed())
            return [first] + [bound(c.one(listed(), author.variable()))] * c.maybe(0.25)
        case "each":
            between = c.one(
                "," + GAP, "," + GAP, ",", r"\quad ", ";" + GAP, r"\quad ", r"\text{and}"
            )
            between = between.replace("and", c.one("and", "and", "et", "e"))
            same = c.maybe(0.55)
            return [between.join(rf"{x}\ge 0" if same else bound(x) for x in names[:5])]
        case "stacked":
            return [bound(name) for name in names[:4]]
        case "indexed":
            i, n = c.choice("iijjk"), len(names)
            whole = ",".join(map(str, range(1, min(n, 6) + 1)))
            values = c.one(whole, whole, rf"1,\dots ,{n}", rf"1,2,\dots ,{n}", rf"1\dots {n}")
            span = c.one(f"{i}={values}", f"{i}={values}", rf"{i}\in \{{{values}\}}")
            word = c.one(r"\forall ", rf"\text{{{c.choice(_FOR_ALL)}}}")
            tail = c.one(
                f",{GAP}{span}", rf"\quad {span}", f"{GAP}({span})", GAP + word + c.one(i, span),
                f",{GAP}{word}{c.one(i, span)}", "",
            )  # fmt: skip
            return [bound(f"{base}_{{{i}}}") + tail]
    return [bound(c.one(base, base, f"{base}_{{1,2}}", f"{base}_{{1,2,3}}"))]
