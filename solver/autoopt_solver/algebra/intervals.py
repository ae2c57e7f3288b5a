"""The range of an expression over a box, and the bounds that rows imply."""

import math
from collections.abc import Iterable, Sequence

from autoopt_solver.algebra.expression import FUNCTIONS, Expr, postorder

Interval = tuple[float, float]
Ranges = dict[Expr, Interval]
INF = math.inf
EVERYTHING = (-INF, INF)
_INCREASING = frozenset({"exp", "log", "asin", "atan", "tanh", "erf", "floor"})


def ranges(roots: Iterable[Expr], lower: Iterable[float], upper: Iterable[float]) -> Ranges:
    """For every node, an interval that holds all the values that it takes where it is defined."""
    box = [(float(lo), float(hi)) for lo, hi in zip(lower, upper, strict=True)]
    found: Ranges = {}
    for node in postorder(roots):
        if node.op == "var":
            found[node] = box[node.data]
        else:
            lo, hi = _range(node, [found[a] for a in node.args])
            found[node] = (lo, hi) if lo <= hi else EVERYTHING
    return found


def domain(node: Expr) -> Interval:
    """The closure of the arguments at which a function of one argument is defined."""
    if node.op == "log" or (node.op == "pow" and node.data % 1):
        return (0.0, INF)
    return (-1.0, 1.0) if node.op == "asin" else EVERYTHING


def has_pole(node: Expr) -> bool:
    """Whether the function is infinite where its argument is zero."""
    return node.op == "log" or (node.op == "pow" and node.data < 0)


def trend(node: Expr, position: int, known: Ranges) -> int:
    """1 if `node` never falls as that argument rises, -1 if it never rises, otherwise 0."""
    if node.op == "sum":
        return 1 if node.data[1][position] > 0 else -1
    if node.op == "mul":
        return sign(known[node.args[1 - position]])
    if node.op == "if":
        return int(position > 0)
    if node.op == "max" or node.op in _INCREASING:
        return 1
    side = sign(known[node.args[0]])
    if node.op == "abs":
        return side
    if node.op != "pow":
        return 0
    rising = 1 if node.data > 0 else -1
    if node.data % 2 == 0:
        return side * rising
    return rising if node.data > 0 or node.data % 1 or side else 0


def sign(interval: Interval) -> int:
    return 1 if interval[0] >= 0 else -1 if interval[1] <= 0 else 0


def _range(node: Expr, args: list[Interval]) -> Interval:
    if node.op == "sum":
        lo = hi = node.offset
        for weight, (a, b) in zip(node.data[1], args, strict=True):
            lo += weight * (a if weight > 0 else b)
            hi += weight * (b if weight > 0 else a)
        return lo, hi
    if node.op == "mul":
        corners = [a * b if a and b else 0.0 for a in args[0] for b in args[1]]
        return min(corners), max(corners)
    if node.op == "max":
        return max(a for a, _ in args), max(b for _, b in args)
    if node.op == "if":
        pieces = [args[k] for k in (1, 2) if not math.isnan(node.args[k].offset)] or [EVERYTHING]
        return min(a for a, _ in pieces), max(b for _, b in pieces)
    allowed = domain(node)
    lo, hi = max(args[0][0], allowed[0]), min(args[0][1], allowed[1])
    if lo > hi:
        return EVERYTHING
    match node.op:
        case "pow":
            return _power(lo, hi, node.data)
        case "abs":
            return max(lo, -hi, 0.0), max(-lo, hi)
        case "sin":
            return _cosine(lo - math.pi / 2, hi - math.pi / 2)
        case "cos":
            return _cosine(lo, hi)
        case "tan" if hi - lo >= math.pi or sign(_cosine(lo, hi)) == 0:
            return EVERYTHING
    return _limit(node.op, lo), _limit(node.op, hi)


def _limit(function: str, argument: float) -> float:
    try:
        return FUNCTIONS[function](argument)
    except (ValueError, OverflowError):
        return INF if argument > 0 else -INF


def _power(lo: float, hi: float, exponent: float) -> Interval:
    def positive(base: float) -> float:
        try:
            return math.pow(base, exponent)
        except (ValueError, OverflowError):
            return INF

    ends = []
    if hi > 0 or lo >= 0:
        ends += [positive(max(lo, 0.0)), positive(hi)]
    if lo < 0:
        parity = -1 if exponent % 2 else 1
        ends += [parity * positive(max(-hi, 0.0)), parity * positive(-lo)]
    return min(ends), max(ends)


def _cosine(lo: float, hi: float) -> Interval:
    if not hi - lo < 2 * math.pi:
        return -1.0, 1.0
    turns = range(math.ceil(lo / math.pi), math.floor(hi / math.pi) + 1)
    values = [math.cos(lo), math.cos(hi), *(-1.0 if k % 2 else 1.0 for k in turns)]
    return min(values), max(values)


def implied_box(
    limits: Sequence[tuple[Expr, Interval]], lower: Iterable[float], upper: Iterable[float]
) -> list[Interval]:
    """One pass of bound propagation from expressions that must be defined and within limits."""
    box = list(zip(lower, upper, strict=True))
    known = ranges([e for e, _ in limits], *zip(*box, strict=True))
    required: Ranges = {}

    def require(node: Expr, interval: Interval) -> None:
        lo, hi = required.get(node) or known[node]
        required[node] = (max(lo, interval[0]), min(hi, interval[1]))

    for expr, interval in limits:
        require(expr, interval)
    for node in reversed(known):
        if node not in required:
            continue
        if node.op == "var":
            box[node.data] = required[node]
        elif node.op == "if":
            require(node.args[0], EVERYTHING)
        else:
            for arg, interval in zip(node.args, _invert(node, required[node], known), strict=True):
                require(arg, interval)
    return box


def _invert(node: Expr, target: Interval, known: Ranges) -> list[Interval]:
    """Intervals that the arguments must lie in for `node` to lie in `target`."""
    lo, hi = target
    match node.op:
        case "sum":
            return _invert_sum(node, target, known)
        case "mul":
            return [_quotient(target, known[other]) for other in reversed(node.args)]
        case "max":
            return [(-INF, hi)] * len(node.args)
        case "abs":
            return [(-hi, hi)]
        case "exp":
            return [(_limit("log", lo), _limit("log", hi))]
        case "log":
            return [(max(_limit("exp", lo), 0.0), _limit("exp", hi))]
        case "pow" if hi >= 0:
            a, b = _power(max(lo, 0.0), hi, 1 / node.data)
            if node.data % 1 or known[node.args[0]][0] >= 0:
                return [(a, b)]
            if node.data % 2 == 0:
                return [(-b, b)]
    return [domain(node)]


def _quotient(target: Interval, divisor: Interval) -> Interval:
    if divisor[0] <= 0 <= divisor[1]:
        return EVERYTHING
    corners = [t if math.isinf(t) and d > 0 else -t if math.isinf(t) else t / d
               for t in target for d in divisor]  # fmt: skip
    return min(corners), max(corners)


def _invert_sum(node: Expr, target: Interval, known: Ranges) -> list[Interval]:
    scaled = [sorted((w * known[term][0], w * known[term][1])) for w, term in node.terms]
    least = _sums_of_others([a for a, _ in scaled], -INF)
    most = _sums_of_others([b for _, b in scaled], INF)
    intervals = []
    for weight, a, b in zip(node.data[1], least, most, strict=True):
        lo, hi = (target[0] - node.offset - b) / weight, (target[1] - node.offset - a) / weight
        lo, hi = (lo, hi) if weight > 0 else (hi, lo)
        intervals.append((-INF if math.isnan(lo) else lo, INF if math.isnan(hi) else hi))
    return intervals


def _sums_of_others(values: list[float], unknown: float) -> list[float]:
    # Sums from both ends, because subtracting a huge term from the total would erase the others.
    before, after = [0.0], [0.0]
    for first, last in zip(values, reversed(values), strict=True):
        before.append(before[-1] + first)
        after.append(after[-1] + last)
    sums = [before[k] + after[len(values) - 1 - k] for k in range(len(values))]
    return [unknown if math.isnan(s) else s for s in sums]
