"""Which symbols are decided, and which are given."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from autoopt.notation import tree as t
from autoopt.notation.meaning.families import declared_in
from autoopt.notation.meaning.survey import Values
from autoopt.notation.spelling import shown, spelling
from autoopt.notation.syntax.tokens import Notes
from autoopt.notation.syntax.vocabulary import VARIABLE_LETTERS
from autoopt.notation.tree import Node

_LIMIT_MARK = re.compile(r"\\(?:bar|hat|underline)|\^\{[LUlu0]\}|[_^]\{(?:min|max|lb|ub|ref)\}")
_WEIGHTS = ("w", "\\beta", "\\theta")
_OFTEN_VARIABLE = frozenset("uvwts")
_OFTEN_GIVEN = frozenset("abckmnMCKN") | {
    f"\\{name}" for name in ("alpha", "beta", "gamma", "delta", "epsilon", "lambda", "mu", "rho")
}


@dataclass
class _Use:
    span: t.Span
    count: int = 0
    declared: bool = False
    loosely_declared: bool = True  # only as real or positive, as is said of data too
    signed_only: bool = True  # loosely declared, or as not negative
    as_factor: int = 0
    in_objective: bool = False
    rows: set[int] = field(default_factory=set)
    multiplies: set[str] = field(default_factory=set)
    stands_free: bool = False  # in some term of the objective, with no other symbol
    alone: int = 0  # times as a whole side of a relation
    equated: bool = False  # as "e = ...", where the other side has symbols
    limited_by: set[str] = field(default_factory=set)


def is_assignment(row: Node) -> bool:
    """Whether the row gives a symbol a value, as "M = 1000" does."""
    if not isinstance(row, t.Relation) or row.operator not in ("=", ":="):
        return False
    is_plain = isinstance(row.left, t.Sym) and not t.find(t.Index, row.left)
    return is_plain and not any(
        isinstance(n, t.Sym | t.Apply | t.Problem) for n in t.walk(row.right)
    )


def structural_names(problem: Node) -> set[str]:
    """The symbols that shape the model: sizes, sets, and whatever stands in an index."""
    places: list[Node] = []
    for node in t.walk(problem):
        if isinstance(node, t.Sym):
            places += node.indices
        elif isinstance(node, t.Scope):
            places += [*node.binders, *node.conditions]
        elif isinstance(node, t.Relation) and node.operator in ("in", "sim"):
            places += [] if isinstance(node.right, t.Call) else [node.right]
    return t.names_in(*places)


class Roles:
    def __init__(self, problem: t.Problem, values: Values, notes: Notes) -> None:
        self.values, self.notes = values, notes
        self.uses: dict[str, _Use] = {}
        self.listed: set[str] = set()
        self.assigned: dict[str, str] = {}
        self.structural = structural_names(problem)
        self.is_general = False
        self.has_list = bool(problem.decides)
        self._rows = 0
        self._problem(problem)
        self.stems = {t.stem(name) for name in self.uses if not _LIMIT_MARK.search(name)}

    def _use(self, symbol: t.Sym) -> _Use:
        return self.uses.get(symbol.name) or self.uses.setdefault(symbol.name, _Use(symbol.span))

    def _problem(self, problem: t.Problem) -> None:
        self.listed |= {head.name for d in problem.decides for head in t.find(t.Sym, d)[:1]}
        for objective in problem.objectives:
            for symbol in self._expression(objective.body):
                self._use(symbol).in_objective = True
            for term in t.terms_of(objective.body):
                if len(names := t.names_in(term) - self.structural) == 1:
                    self.uses.get(names.pop(), _Use(t.NOWHERE)).stands_free = True
        for row in problem.constraints:
            self._row(row)

    def _row(self, row: Node) -> None:
        core = t.opened(row)[1]
        if is_assignment(row) and isinstance(row, t.Relation) and isinstance(row.left, t.Sym):
            self._use(row.left)
            self.assigned[row.left.name] = row.operator
            return
        self._rows += 1
        number = self._rows
        if (symbol := declared_in(row)) and isinstance(core, t.Relation):
            use = self._use(symbol)
            use.declared = True
            use.loosely_declared &= core.right == t.Numbers("R") or core.operator == ">"
            use.signed_only &= core.right in (t.Numbers("R"), t.ZERO) and core.operator != "<="
            return
        for symbol in self._expression(row):
            self._use(symbol).rows.add(number)

    def _expression(self, root: Node) -> list[t.Sym]:
        found, stack = [], [root]
        while stack:
            node = stack.pop()
            if isinstance(node, t.Sym):
                found.append(node)
                self._use(node).count += 1
            elif isinstance(node, t.Problem):
                self._problem(node)
                continue
            elif isinstance(node, t.Apply):
                self.is_general = True
                stack += node.arguments
                continue
            elif isinstance(node, t.Mul | t.Div) or (
                isinstance(node, t.Call) and node.function == "inner"
            ):
                self._product(list(t.children(node)))
            elif isinstance(node, t.Relation):
                self._relation(node)
            elif isinstance(node, t.Robust):
                self.listed |= t.names_in(*node.uncertain)
            self.is_general |= isinstance(node, t.Index | t.Transpose)
            self.is_general |= isinstance(node, t.Call) and node.function in ("norm", "inner")
            stack += t.children(node)[::-1] if not isinstance(node, t.Num) else ()
        return found

    def _product(self, factors: list[Node]) -> None:
        if len(factors) > 50 or sum(not isinstance(factor, t.Num) for factor in factors) < 2:
            return
        for place, factor in enumerate(factors):
            while isinstance(factor, t.Transpose | t.Pow):
                factor = t.children(factor)[0]
            others = t.names_in(*factors[:place], *factors[place + 1 :])
            for term in t.terms_of(factor):
                if isinstance(term := t.unsigned(term), t.Sym):
                    self._use(term).multiplies |= others - {term.name}
                    self._use(term).as_factor += bool(others - {term.name})

    def _relation(self, node: t.Relation) -> None:
        if isinstance(node.right, t.Call) and node.right.function == "arg":
            self.listed |= t.names_in(node.left)
        for side, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(side := t.unsigned(side), t.Sym):
                use = self._use(side)
                use.alone += 1
                use.equated |= side is node.left and node.operator in ("=", ":=")
                if isinstance(limit := t.unsigned(other), t.Sym):
                    use.limited_by.add(limit.name)

    def variables(self, overruled: Mapping[str, str], given: Iterable[str]) -> set[str]:
        """`given` holds symbols that are known to be data, such as sizes and random ones."""
        forced = {spelling(name): role for name, role in overruled.items()}
        role = {
            n: forced.get(spelling(n)) or forced.get(spelling(n.split("_{")[0])) for n in self.uses
        }
        fixed = self.structural | set(given) | {name for name in self.uses if name in self.values}
        found = {
            name for name in self.uses if role[name] == "variable" and name not in self.structural
        }
        open_names = [name for name in self.uses if name and name not in fixed and not role[name]]
        usual = set(filter(self._is_usual, open_names))
        declared = {name for name in open_names if self.uses[name].declared}
        found |= {name for name in open_names if name in self.listed}
        found |= {
            name
            for name in declared
            if not self._is_described_datum(name, found | usual | declared)
        }
        if not self.has_list:
            found |= {name for name in open_names if self._is_weight(name, usual)}
            found |= {name for name in usual if not self._is_sample(name, found)}
        kin = {name.split("_{")[0] for name in found if "_{" in name}
        found |= {
            n for n in open_names if "_{" in n and n.split("_{")[0] in kin and self._is_numbered(n)
        }
        rest = [name for name in open_names if name not in found and name not in declared]
        if not found:
            found = self._without_anchor(rest, fixed)
        for _ in range(2):
            found |= {
                name for name in rest if name not in found and self._acts_as_variable(name, found)
            }
        if self.values.keys:
            found |= {
                name for name in rest if name not in found and self._is_left_over(name, found)
            }
        return found

    def _is_usual(self, name: str) -> bool:
        """Whether it is an x, y or z, and not marked as a limit or a given value of one."""
        is_marked = _LIMIT_MARK.search(name) or (self.is_general and name.endswith("{0}"))
        return t.stem(name) in VARIABLE_LETTERS and not (is_marked and t.stem(name) in self.stems)

    def _is_numbered(self, name: str) -> bool:
        return name.split("_{")[1][:1].isdigit() and not name.endswith("_{0}")

    def _is_described_datum(self, name: str, anchors: set[str]) -> bool:
        """As "c in R^n" and "lambda > 0" are said of coefficients, without making them unknowns."""
        use, letter = self.uses[name], t.stem(name)
        if letter in VARIABLE_LETTERS or (self.values.keys and not use.multiplies & anchors):
            return False
        if name in self.assigned:
            return self.assigned[name] == ":="
        is_coefficient = any(
            t.stem(o) in VARIABLE_LETTERS or o in self.listed for o in use.multiplies
        )
        is_datum = is_coefficient or use.alone == use.count > 0
        if self.has_list:
            return is_datum or (use.loosely_declared and letter not in _OFTEN_VARIABLE)
        is_usual = letter in _OFTEN_GIVEN or (self.is_general and letter not in _OFTEN_VARIABLE)
        is_passive = (
            use.signed_only and letter in _OFTEN_GIVEN and use.as_factor + use.alone == use.count
        )
        return (
            is_usual and is_datum and (use.loosely_declared or (is_passive and not self.is_general))
        )

    def _is_weight(self, name: str, usual: set[str]) -> bool:
        """Whether it is the w, beta or theta of a fit with no constraints."""
        is_fit = self.is_general and not self.values.keys and not self._rows
        return is_fit and t.stem(name) in _WEIGHTS and bool(self.uses[name].multiplies & usual)

    def _is_sample(self, name: str, declared: set[str]) -> bool:
        """As the x and y of a fit are, which multiply the declared weights."""
        weights = {other for other in declared if t.stem(other) in _WEIGHTS}
        is_beside = self.uses[name].multiplies & weights or (weights and not self._rows)
        return self.is_general and not self.values.keys and bool(is_beside)

    def _without_anchor(self, names: list[str], fixed: set[str]) -> set[str]:
        names = [name for name in names if self.assigned.get(name) != ":="]
        goal = {name for name in names if self.uses[name].in_objective}
        if not self.values.keys:
            goal = {name for name in goal if not self._is_mere_factor(name, goal)} or goal
        is_apart = not any(self.uses[name].multiplies & goal for name in goal)
        if not self.is_general or (self.values.keys and is_apart):
            return goal or set(names)
        constrained = {name for name in goal if self.uses[name].rows}
        usual = {name for name in goal if t.stem(name) in (*_OFTEN_VARIABLE, *_WEIGHTS)}
        return constrained or usual or set(sorted(goal, key=lambda n: -self.uses[n].count)[:1])

    def _is_mere_factor(self, name: str, goal: set[str]) -> bool:
        """Whether it stands once, to weigh a symbol that the problem has more to say about."""
        use = self.uses[name]
        return use.count == use.as_factor == 1 and any(
            self.uses[o].count > 1 for o in use.multiplies & goal
        )

    def _acts_as_variable(self, name: str, variables: set[str]) -> bool:
        use, letter = self.uses[name], t.stem(name)
        is_coefficient = bool(use.multiplies & variables)
        if self.assigned.get(name) == ":=":
            return False
        if use.equated and use.count > 1 and not is_coefficient:
            return True
        if use.in_objective and use.rows and (use.stands_free or not is_coefficient):
            return not self.has_list or use.stands_free
        if self.has_list or name in self.assigned:
            return self._is_usual(name) and (not self.is_general or bool(self.values.keys))
        if self.is_general:
            return (
                letter in _OFTEN_VARIABLE
                and not is_coefficient
                and not use.alone
                and not use.multiplies
            )
        if use.in_objective and use.rows:
            return letter not in _OFTEN_GIVEN
        if is_coefficient or use.alone == use.count:
            return False
        if name.swapcase() in variables:
            return True  # a slip, which is reported as such
        is_word = name.startswith("\\mathit")
        return (
            letter in _OFTEN_VARIABLE
            or is_word
            or (len(use.rows) > 1 and letter not in _OFTEN_GIVEN)
        )

    def _is_left_over(self, name: str, variables: set[str]) -> bool:
        """With data at hand, a symbol that it lacks is decided, unless it is plainly a datum."""
        use = self.uses[name]
        if name in self.assigned:
            return False
        if (
            use.limited_by
            and all(n in self.values for n in use.limited_by)
            and use.count > use.alone
        ):
            return True
        if use.multiplies & variables or use.alone == use.count or self.has_list:
            return False
        self.notes.doubt(
            f"The data has no {shown(name)}, so it was taken for a variable.", use.span
        )
        return True
