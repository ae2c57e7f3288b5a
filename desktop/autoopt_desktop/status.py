"""The short words in which the window, the history and the report name a result."""

import re

from autoopt import Progress, Result
from autoopt.cli.typeset import typeset
from autoopt.wording import count, headline, number

LOST = "The process doing this work ended unexpectedly. Nothing else was lost: try again."

# A label, and the name of its colour in the theme.
_LABELS = {
    "optimal": ("Proved optimal", "good"),
    "feasible": ("Best found", "accent"),
    "pareto": ("Pareto front", "accent"),
    "infeasible": ("Infeasible", "bad"),
    "unbounded": ("Unbounded", "bad"),
    "needs_data": ("Needs data", "accent"),
    "no_solution_found": ("No solution found", "warn"),
    "error": ("Not solved", "bad"),
}
# What a solver's message has in common with the headline. The rest of it is a caveat.
_SAID_ALREADY = re.compile(r"This is the best point found\..*|There are several objectives:.*")
_SYMBOL = re.compile(r"(\\[a-zA-Z]+(\{\w+\})?|\b[a-zA-Z](?=_))(_(\{[^{}]*\}|\w\b))?")
METHOD_NAMES = {
    "auto": "Automatic",
    "bobd": "BOBD",
    "highs": "HiGHS",
    "ipopt": "Ipopt",
    "scip": "SCIP",
    "ga": "Genetic algorithm",
}


def plain(text: str) -> str:
    """With the symbols in it as Unicode and not as LaTeX, such as λ₁."""
    return _SYMBOL.sub(lambda symbol: typeset(symbol[0]), text)


def is_provisional(result: Result) -> bool:
    return result.needs_review and result.has_verdict


def label(result: Result) -> tuple[str, str]:
    return ("Provisional", "warn") if is_provisional(result) else _LABELS[result.status]


def caution(result: Result) -> str:
    readings = count(len(result.doubts), "unconfirmed reading")
    return f"This answer rests on {readings}." if result.has_verdict else f"Check {readings} first."


def outcome(result: Result | None) -> str:
    if result is None:
        return ""
    return "  ·  ".join(filter(None, (label(result)[0], number(result.objective))))


def method_name(method: str) -> str:
    return " + ".join(METHOD_NAMES.get(part, part) for part in method.split("+"))


def provenance(result: Result) -> str:
    """What solved the problem, and how long that took."""
    if not result.method:
        return ""
    seconds = result.seconds.translate + result.seconds.solve
    took = f"{max(seconds * 1000, 1):.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
    return f"{method_name(result.method)}  ·  {took}"


def best_so_far(trace: list[Progress]) -> float | None:
    return next((step.objective for step in reversed(trace) if step.objective is not None), None)


def cut_short(trace: list[Progress]) -> str:
    if (best := best_so_far(trace)) is None:
        return "Stopped before there was an answer."
    return f"The solver had reached {number(best)}, but had to be ended before it gave the point."


def sentence(result: Result) -> str:
    """The library's headline, with what a person would ask next."""
    parts = [plain(headline(result)) if result.status == "needs_data" else headline(result)]
    if result.status in ("infeasible", "unbounded") and result.message:
        parts = [result.message]
    if is_provisional(result):
        parts = [f"If the reading is right, {parts[0][0].lower()}{parts[0][1:]}"]
    if result.status in ("feasible", "pareto"):
        parts += filter(None, [_SAID_ALREADY.sub("", result.message or "").strip()])
    if result.sensitivity and result.sensitivity.unique is False:
        parts.append("Other points are just as good.")
    return re.sub(r"(?<= )-(?=[\d∞])", "−", " ".join(parts))


def work(activity: str, trace: list[Progress]) -> str:
    if activity == "Reading":
        return "Reading the problem."
    if activity == "Translating":
        return "The language model is rewriting the text."
    if not trace:
        return "Building the model."
    last = trace[-1]
    found = "No feasible point yet" if best_so_far(trace) is None else "The best so far"
    return f"{found}, after {last.seconds:.1f} s ({method_name(last.stage)})."
