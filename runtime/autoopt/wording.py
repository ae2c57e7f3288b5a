"""The sentences and numbers that the terminal, the window and the reports have in common."""

import math

from autoopt.result import Result

_FALLBACKS = {
    "infeasible": "No point satisfies all the constraints.",
    "unbounded": "The objective can be improved without limit.",
    "needs_data": "Some symbols have no values.",
    "no_solution_found": "No feasible point was found, though one may exist.",
    "error": "The problem could not be solved.",
}


def number(value: float | None, digits: int = 7) -> str:
    """A value for people: no rounding noise, no "-0", and whole numbers in full."""
    if value is None or math.isnan(value):
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if abs(value) < 1e-12:
        return "0"
    if 10 ** (digits - 2) <= abs(value) < 1e15:
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return f"{value:.{digits}g}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'s' * (amount != 1)}"


def headline(result: Result) -> str:
    """One sentence for the answer, which tells what was proved from what was only found."""
    match result.status:
        case "optimal":
            if result.objective is None:
                return "This point satisfies every constraint."
            return f"The optimum is {number(result.objective)}, and no feasible point is better."
        case "feasible":
            found = f"The best value found is {number(result.objective)}. It is not proved optimal"
            if result.bound is not None and math.isfinite(result.bound):
                return f"{found}, but nothing can beat {number(result.bound)}."
            return f"{found}."
        case "pareto":
            return f"Found {count(len(result.front), 'point')} that trade the objectives off."
        case "infeasible" | "unbounded":
            return _FALLBACKS[result.status]
        case status:
            return result.message or _FALLBACKS[status]
