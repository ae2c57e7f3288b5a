"""Ways of writing that say something other than they seem to, each rewritten plainly."""

from dataclasses import replace

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.latex import latex
from autoopt.notation.meaning.parameters import set_names
from autoopt.notation.meaning.survey import CUSTOMARY_INDICES
from autoopt.notation.syntax.vocabulary import VARIABLE_LETTERS
from autoopt.notation.tree import Node


def with_points_apart(problem: t.Problem) -> tuple[t.Problem, set[str]]:
    """In x - x_i the two are different symbols, of which the indexed one is given."""
    names = set()
    for node in t.find(t.Add, problem):
        symbols = [term for term in map(t.unsigned, node.terms) if isinstance(term, t.Sym)]
        indexed = {s.name for s in symbols if t.names_in(*s.indices) & CUSTOMARY_INDICES}
        names |= indexed & {s.name for s in symbols if not s.indices} & VARIABLE_LETTERS
    apart: dict[Node, Node] = {t.Sym(name): t.Sym(f"\\mathnormal{{{name}}}") for name in names}
    return (t.substitute(problem, apart) if names else problem), names


def _dashed(symbol: t.Sym) -> t.Sym:
    match symbol.indices:
        case (t.Add((t.Num() as first, t.Neg(t.Num() as last))),):
            return replace(symbol, indices=(first, t.Dots(), last))
    return symbol


def with_subscript_lists(problem: t.Problem) -> t.Problem:
    """With "x_{1,2,3} >= 0" said of each, where x has one index everywhere else."""

    def is_list(node: Node) -> bool:
        if not isinstance(node, t.Sym) or not node.indices[1:]:
            return False
        if not all(isinstance(index, t.Num | t.Dots) for index in node.indices[:-1]):
            return False
        others = {
            s for s in t.find(t.Sym, problem) if s.name == node.name and s.indices and s != node
        }
        singles = [s for s in others if len(s.indices) == 1 and not isinstance(s.indices[0], t.Mul)]
        joined = latex(node).replace(",", "")
        is_entry = t.Dots() not in node.indices and any(latex(s) == joined for s in singles)
        return len(singles) > len(others) / 2 and not is_entry

    def change(row: Node) -> list[Node]:
        for side in (row.left, row.right) if isinstance(row, t.Relation) else ():
            if isinstance(side, t.Sym) and is_list(whole := _dashed(side)):
                items = [i if i == t.Dots() else replace(side, indices=(i,)) for i in whole.indices]
                lists = [t.Listed(tuple(items))] if t.Dots() in items else items
                return [t.swapped(row, side, item) for item in lists]
        return [row]

    return replace(
        problem, constraints=tuple(r for row in problem.constraints for r in change(row))
    )


def with_fixed_options(row: t.Either, variables: set[str]) -> Node:
    """An alternative that the data decides is a condition on the others."""
    fixed = [
        option
        for option in row.options
        if not option[1:] and getattr(option[0], "operator", "") in t.NEGATED
        if not t.names_in(*option) & variables
    ]
    rest = tuple(option for option in row.options if option not in fixed)
    if not fixed or not rest:
        return row
    tests = tuple(
        replace(r, operator=t.NEGATED[r.operator])
        for r in t.find(t.Relation, *(o[0] for o in fixed))
    )
    body = rest[0][0] if len(rest) == len(rest[0]) == 1 else replace(row, options=rest)
    return t.quantified(t.Scope(conditions=tests), replace(body, span=row.span))


def with_set_equations(problem: t.Problem) -> t.Problem:
    """With "I = 1, ..., n" as a definition, and "x_i = 1 if chosen, else 0" as a domain."""
    sets = set_names(problem)

    def change(row: Node) -> Node:
        scope, core = t.opened(row)
        match core:
            case t.Relation(t.Sym(name) as left, "in", t.Range() | t.Listed() as members) if (
                name in sets
            ):
                core = t.Relation(left, ":=", members, span=row.span)
            case t.Relation(t.Sym(name) as left, _, t.Matrix(((low,), (high,)))) if name in sets:
                core = t.Relation(left, ":=", t.Interval(low, high), span=row.span)
            case t.Relation(left, _, t.Piecewise(values, conditions)) if (
                t.Mark("text"),
            ) in conditions:
                if set(values) == set(t.BINARY.items):
                    core = t.Relation(left, "in", t.BINARY, span=row.span)
        return t.quantified(scope, core)

    problem = replace(problem, constraints=tuple(map(change, problem.constraints)))
    for cases in t.find(t.Piecewise, problem):
        if (t.Mark("text"),) in cases.conditions:
            raise InputError("A condition here is in words. Write it as a comparison.", cases.span)
    return problem


def with_inner_rows(problem: t.Problem) -> t.Problem:
    """In "min_x max_y f subject to ...", the rows on y belong to the inner problem."""
    objective = problem.objectives[0]
    for inner in t.find(t.Problem, objective)[:1]:
        own = t.names_in(*inner.decides)
        if not inner.closed and not inner.constraints[99:]:
            taken = tuple(row for row in problem.constraints if own & t.names_in(row))
            wider = replace(inner, constraints=inner.constraints + taken)
            goal = t.swapped(objective, inner, wider)
            rest = tuple(row for row in problem.constraints if row not in taken)
            return replace(problem, objectives=(goal, *problem.objectives[1:]), constraints=rest)  # type: ignore[arg-type]
    return problem


def without_dummies(problem: t.Problem) -> t.Problem:
    """In "y in argmin_u", the follower's u is y."""

    def change(row: Node) -> Node:
        match row:
            case t.Relation(left, _, t.Call("arg", (t.Problem(_, decides),)) as follower) if (
                decides
            ):
                named, own = (
                    [*dict.fromkeys(s.name for s in t.find(t.Sym, *n))] for n in ([left], decides)
                )
                if set(own) <= set(named) or set(named) <= set(own):
                    return row
                if len(named) != len(own):
                    raise InputError("These are not the variables under the argmin.", left.span)
                names = dict(zip(own, named, strict=True))
                return replace(row, right=t.rewritten(follower, lambda n: _renamed(n, names)))
        return row

    return (
        t.rewritten(problem, change)
        if any(t.holds(row, t.Problem) for row in problem.constraints)
        else problem
    )


def _renamed(node: Node, names: dict[str, str]) -> Node:
    return (
        replace(node, name=names[node.name])
        if isinstance(node, t.Sym) and node.name in names
        else node
    )
