"""A result for people: the problem as understood, what to check, then the answer."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TextIO, TypeVar

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from autoopt.cli.listing import lines_of
from autoopt.cli.typeset import typeset
from autoopt.result import Result, Sensitivity
from autoopt.transcript import Alternative, Doubt, Entity, Span
from autoopt.wording import count, headline, number

_STYLES = {"optimal": "green", "pareto": "green", "feasible": "cyan", "error": "red"}
_MOST_ROWS = 25
_MOST_STATEMENTS = 60
# The library's messages serve the window too, so they name no option.
_FLAGS = {
    "its password.": "--password",
    "fewer pages.": "--pages",
    "as data.": "--data",
    "by number.": "--problem",
}
T = TypeVar("T")
_EFFECTS = {True: "changes the answer", False: "same answer", None: ""}


def plain(text: str, style: str = "") -> Text:
    """The user's text is never markup, and its control characters never reach the terminal."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text), style)


def console_for(stream: TextIO) -> Console:
    return Console(file=stream, highlight=False, width=None if stream.isatty() else 120)


def complaint(message: str, latex: str = "", span: Span | None = None) -> str:
    """An error as one line, with its place in the LaTeX or the option that puts it right."""
    if span is None:
        flags = (f" ({flag})" for ending, flag in _FLAGS.items() if message.endswith(ending))
        return message + next(flags, "")
    line = latex.count("\n", 0, span.start) + 1
    column = span.start - latex.rfind("\n", 0, span.start)
    near = latex[span.start : max(span.end, span.start + 20)].partition("\n")[0][:40].strip()
    return f"{message} [line {line}, column {column}{f': {near}' if near else ''}]"


def excerpt(text: str, span: Span, style: str) -> Text:
    """The span within its line, with carets below it for terminals that show no colour."""
    before = re.split(r"\n|\\\\", text[max(0, span.start - 30) : span.start])[-1].lstrip()
    marked = text[span.start : span.end].split("\n")[0][:40]
    after = re.split(r"\n|\\\\", text[span.start + len(marked) :][:25])[0]
    start, middle = plain(before), plain(marked, f"bold {style}")
    carets = (" " * start.cell_len + "^" * max(1, middle.cell_len), style)
    return Text.assemble(start, middle, plain(after), "\n", carets)


def alternative_text(alternative: Alternative) -> Text:
    chance = "" if alternative.probability is None else f"{alternative.probability:.0%}"
    notes = ", ".join(filter(None, (chance, _EFFECTS[alternative.changes_answer])))
    return Text.assemble(
        plain(alternative.latex.strip() or "nothing", "bold"),
        (f"  ({notes})" if notes else "", "yellow" if alternative.changes_answer else "dim"),
    )


def doubt_text(result: Result, doubt: Doubt) -> Text:
    lines = [plain(doubt.message, "yellow")]
    if doubt.words and result.text:
        lines.append(excerpt(result.text, doubt.words, "yellow"))
    elif 0 < doubt.span.end - doubt.span.start < len(result.latex):
        lines.append(excerpt(result.latex, doubt.span, "yellow"))
    return Text("\n").join(lines)


class Report:
    def __init__(self, stream: TextIO, full: bool = False) -> None:
        self._console = console_for(stream)
        self._full = full
        self._counts: Counter[str] = Counter()

    def brief(self, first: Result) -> None:
        """One line for each formulation, for a batch."""
        for name, result in _named(first):
            self._counts[result.status.replace("_", " ")] += 1
            self._counts["to review"] += result.needs_review
            solved = result.status in ("optimal", "feasible")
            self._line(
                Text.assemble(
                    plain(f"{name}  "),
                    (f"{result.status.replace('_', ' ')}  ", _style(result)),
                    plain(number(result.objective) if solved else _reason(result)),
                    ("  CHECK THE READING" * result.needs_review, "bold yellow"),
                )
            )

    def tally(self) -> None:
        if self._counts:
            reviews = self._counts.pop("to review")
            parts = ", ".join(f"{n} {status}" for status, n in self._counts.most_common())
            advice = f"; {reviews} to check" * bool(reviews)
            self._line(Text(f"\n{parts}{advice}. --full shows each in detail.", "bold"))

    def show(self, first: Result) -> None:
        for name, result in _named(first):
            if result.status == "error" and not result.doubts and not result.statements:
                self._error(name, result)
                continue
            self._line(plain(name, "bold underline"))
            self.problem(result)
            self._doubts(result)
            self._answer(result)
            for suggestion in result.suggestions:
                self._block(Text.assemble(("Suggestion: ", "cyan"), plain(suggestion.message)), 0)
            if result.doubts or result.suggestions:
                self._block(Text("Run again with --review to go through these.", "dim"), 0)
            self._console.print()

    def entities(self, name: str, text: str, found: Sequence[Entity]) -> None:
        self._line(plain(name, "bold underline"))
        marked = plain(text.rstrip())
        for entity in found:
            marked.stylize("bold cyan", *entity.words)
        self._block(marked)
        self._table(["Words", "Label"], [[text[slice(*e.words)], e.label] for e in found])
        self._console.print()

    def _error(self, name: str, result: Result) -> None:
        self._line(Text.assemble(plain(f"{name}: ", "bold"), plain(_reason(result), "red")))
        if result.error_span and result.origins:  # the user has not seen this LaTeX
            self._block(Text("\n").join(map(plain, result.latex.splitlines())))

    def problem(self, result: Result) -> None:
        if not result.rows:
            self._block(Text("\n").join(map(plain, result.latex.splitlines()[:_MOST_ROWS])))
            return
        rows = result.rows if self._full else result.rows[:_MOST_STATEMENTS]
        self._console.print()
        for line in lines_of(result, rows):
            keyword = line.keyword
            text = line.text + "  ◀ check" * line.is_doubted
            for part in textwrap.wrap(
                text, max(20, self._console.width - 14), break_on_hyphens=False
            ):
                self._line(
                    Text.assemble(
                        (f"  {keyword:12}", "dim"), plain(part, "yellow" * line.is_doubted)
                    )
                )
                keyword = ""
        self._more(len(result.rows) - len(rows))

    def _doubts(self, result: Result) -> None:
        if result.doubts:
            title = f"Check the reading: {count(len(result.doubts), 'doubt')}"
            self._block(Text(title, "bold yellow"), 0)
        for doubt in self._some(result.doubts):
            others = (Text("or ") + alternative_text(item) for item in doubt.alternatives)
            self._block(Text("\n").join([doubt_text(result, doubt), *others]))

    def _answer(self, result: Result) -> None:
        label = result.status.replace("_", " ").capitalize()
        label += ", if it was read rightly" * (result.needs_review and result.status != "error")
        sentence = _reason(result) if result.status == "error" else headline(result)
        self._block(Text.assemble((f"{label}. ", f"bold {_style(result)}"), plain(sentence)), 0)
        if result.status in ("feasible", "pareto") and result.message:
            self._line(plain(result.message, "dim"))

        if result.variables:
            self._variables(result)
        if result.sensitivity:
            self._constraints(result.sensitivity)
        if result.front:
            self._front(result)
        if result.conflict:
            conflict = [[typeset(row.latex)] for row in result.conflict]
            self._table(["These cannot hold together"], conflict)
        if result.ray:
            steps = [[typeset(name), number(step)] for name, step in result.ray.items()]
            self._table(["It escapes along", "Direction"], steps)
        if result.missing:
            self._block(Text(_DATA_ADVICE, "dim"), 0)
        if result.method:
            violation = result.max_violation
            checked = "" if violation is None else f" Largest violation: {violation:.2g}."
            spent = f"{result.seconds.total:.2f} s in all"
            self._block(Text(f"Solved by {result.method}; {spent}.{checked}", "dim"), 0)

    def _variables(self, result: Result) -> None:
        reports = result.sensitivity.variables if result.sensitivity and self._full else ()
        if reports:
            rows = [
                [
                    typeset(v.name),
                    *map(number, (v.value, v.reduced_cost, v.cost)),
                    _range(v.cost_range),
                ]
                for v in reports
            ]
            self._table(["Variable", "Value", "Reduced cost", "Coefficient", "Its range"], rows)
            return
        values = list(result.variables.items())
        if len(values) > _MOST_ROWS and not self._full:
            values = [(name, value) for name, value in values if number(value) != "0"]
        shown = [[typeset(name), number(value)] for name, value in self._some(values)]
        self._table(["Variable", "Value"], shown, len(values))
        if zeros := len(result.variables) - len(values):
            self._line(Text(f"  {count(zeros, 'variable')} at 0 not shown.", "dim"))

    def _constraints(self, report: Sensitivity) -> None:
        chosen = report.constraints
        if len(chosen) > _MOST_ROWS and not self._full:
            chosen = tuple(item for item in chosen if item.binding)
        rows = [
            [
                typeset(item.row.latex),
                "binding" if item.binding else number(item.slack),
                number(item.shadow_price),
                _range(item.rhs_range) if self._full else "",
            ]
            for item in self._some(chosen)
        ]
        self._table(["Constraint", "Slack", "Shadow price", "For right sides"], rows, len(chosen))
        if report.unique is False:
            other = (report.alternative or {}).items()
            point = ", ".join(
                f"{typeset(name)} = {number(value)}" for name, value in list(other)[:9]
            )
            example = f", such as {point}" if 0 < len(other) < 9 else ""
            self._block(plain(f"Other points are optimal too{example}."), 0)

    def _front(self, result: Result) -> None:
        points = sorted(result.front, key=lambda point: point.objectives)
        if len(points) > 11 and not self._full:  # evenly spread, with both ends
            points = [points[round(i * (len(points) - 1) / 10)] for i in range(11)]
        names = list(points[0].variables)[:6]
        titles = [f"Objective {i}" for i in range(1, len(points[0].objectives) + 1)]
        rows = [
            [number(value, 5) for value in (*point.objectives, *map(point.variables.get, names))]
            for point in points
        ]
        self._table([*titles, *map(typeset, names)], rows, len(result.front))

    def _table(self, titles: list[str], rows: Sequence[list[str]], total: int = 0) -> None:
        """Columns that are empty throughout are left out."""
        if not rows:
            return
        shown = self._some(rows)
        used = [i for i in range(len(titles)) if any(row[i] for row in shown)]
        table = Table(box=None, pad_edge=False, header_style="dim")
        for i in used:
            table.add_column(plain(titles[i]), justify="right" if i else "left", overflow="fold")
        for row in shown:
            table.add_row(*(plain(row[i]) for i in used))
        self._block(table)
        self._more(max(total, len(rows)) - len(shown))

    def _some(self, items: Sequence[T]) -> Sequence[T]:
        return items if self._full else items[:_MOST_ROWS]

    def _more(self, hidden: int) -> None:
        if hidden > 0:
            self._line(Text(f"  and {hidden:,} more, which --full shows", "dim"))

    def _line(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)

    def _block(self, content: RenderableType, indent: int = 2) -> None:
        self._console.print()
        if isinstance(content, Text) and not indent:
            self._line(content)
        else:
            self._console.print(Padding(content, (0, 0, 0, indent), expand=False))


_DATA_ADVICE = (
    "`autoopt template INPUT -o data.xlsx` writes a file to fill in and give with --data.\n"
    "If one of these symbols is a variable, say so with --variable SYMBOL."
)


def _named(first: Result) -> Iterable[tuple[str, Result]]:
    name = "standard input" if first.input == "-" else first.input
    if not first.others:
        return [(name, first)]
    results = (first, *first.others)
    return [(f"{name}, problem {i} of {len(results)}", r) for i, r in enumerate(results, 1)]


def _style(result: Result) -> str:
    return "yellow" if result.needs_review else _STYLES.get(result.status, "magenta")


def _reason(result: Result) -> str:
    if result.status != "error":
        return headline(result)
    return complaint(headline(result), result.latex, result.error_span)


def _range(limits: tuple[float, float] | None) -> str:
    return f"{number(limits[0])} to {number(limits[1])}" if limits else ""
