"""The tree of a formulation. Nodes are frozen, and equal whatever their place in the text."""

from dataclasses import dataclass, field

from autoopt.transcript import Span

NOWHERE = Span(0, 0)


@dataclass(frozen=True)
class Node:
    span: Span = field(default=NOWHERE, compare=False, repr=False, kw_only=True)


# Expressions


@dataclass(frozen=True)
class Num(Node):
    value: float
    digits: str = field(default="", compare=False, repr=False)  # x_{01} may be two indices


@dataclass(frozen=True)
class Label(Node):
    """An index value that is a name, such as the A of x_A."""

    text: str


@dataclass(frozen=True)
class Index(Node):
    """A running index."""

    name: str


@dataclass(frozen=True)
class Sym(Node):
    """A variable, parameter or named set. `name` is LaTeX, with any decoration but no index."""

    name: str
    indices: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Dots(Node):
    pass


@dataclass(frozen=True)
class Group(Node):
    """Brackets as written, before it is known whether they hold arguments or a factor."""

    items: tuple[Node, ...]
    bracket: str = "("


@dataclass(frozen=True)
class Add(Node):
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Neg(Node):
    operand: Node


@dataclass(frozen=True)
class Mul(Node):
    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Div(Node):
    top: Node
    bottom: Node


@dataclass(frozen=True)
class Pow(Node):
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Call(Node):
    """A built-in function. "norm" takes its order second, "E" its random symbols after, and
    "entry" its indices.
    """

    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Apply(Node):
    """A function that the text names but never defines."""

    function: Sym
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Transpose(Node):
    operand: Node


@dataclass(frozen=True)
class Matrix(Node):
    rows: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Binder(Node):
    """Indices and the set that they run over. Several names take the parts of a tuple."""

    names: tuple[str, ...]
    domain: Node | None = None


@dataclass(frozen=True)
class Scope(Node):
    binders: tuple[Binder, ...] = ()
    conditions: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Big(Node):
    """A sum, prod, min or max over indices."""

    operator: str
    scope: Scope
    body: Node


@dataclass(frozen=True)
class Piecewise(Node):
    """Each value holds where all of its conditions do. "Otherwise" has none."""

    values: tuple[Node, ...]
    conditions: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class Probability(Node):
    events: tuple[Node, ...]


# Sets


@dataclass(frozen=True)
class Range(Node):
    """The integers from `start` to `stop`, both included."""

    start: Node
    stop: Node
    step: int = 1


@dataclass(frozen=True)
class Listed(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Interval(Node):
    low: Node
    high: Node
    relations: tuple[str, str] = (">=", "<=")


@dataclass(frozen=True)
class Numbers(Node):
    """The reals "R" or integers "Z", perhaps with a `sign` such as ">=" against zero."""

    kind: str
    sign: str = ""


@dataclass(frozen=True)
class Space(Node):
    """Vectors or matrices with entries in `base`."""

    base: Node
    sizes: tuple[Node, ...]


@dataclass(frozen=True)
class SetOp(Node):
    """The "union", "meet", "minus" or "times" of two sets."""

    operator: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Builder(Node):
    element: Node
    conditions: tuple[Node, ...]


# Statements


@dataclass(frozen=True)
class Relation(Node):
    """`operator` is <=, >=, =, <, >, !=, "in", "notin", "sim", ":=" (a definition), or "names",
    for the first link of g(x) = x + y <= 4.
    """

    left: Node
    operator: str
    right: Node


@dataclass(frozen=True)
class Either(Node):
    options: tuple[tuple[Node, ...], ...]


@dataclass(frozen=True)
class ForAll(Node):
    scope: Scope
    body: Node


@dataclass(frozen=True)
class Robust(Node):
    """`body` holds for all values of the `uncertain` symbols that meet the rows `within`."""

    uncertain: tuple[Sym, ...]
    within: tuple[Node, ...]
    body: Node


@dataclass(frozen=True)
class Objective(Node):
    sense: str
    body: Node
    name: Node | None = None


@dataclass(frozen=True)
class Problem(Node):
    """The whole problem; among constraints, a follower; in an expression, its optimal value."""

    objectives: tuple[Objective, ...]
    decides: tuple[Node, ...] = ()
    constraints: tuple[Node, ...] = ()
    closed: bool = field(default=False, compare=False)  # by braces: it takes no further rows


@dataclass(frozen=True)
class Mark(Node):
    """A keyword or a remark between the statements of a row."""

    kind: str
    text: str = ""


ZERO, ONE = Num(0), Num(1)
FLIPPED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "=": "=", "!=": "!="}
NEGATED = {"<=": ">", ">=": "<", "<": ">=", ">": "<=", "=": "!=", "!=": "="}
NEGATED |= {"in": "notin", "notin": "in"}
BINARY = Listed((ZERO, ONE))
EVERY_VARIABLE = Sym("")
