"""Doubts that follow from the text and the program alone, however sure the network was."""

import re
from collections.abc import Iterator, Sequence

from autoopt.words.encoding import WITH_TERMS, Role, stem
from autoopt.words.program import Concern, Program, Row
from autoopt.words.quantities import Quantity
from autoopt.words.tags import Tagged
from autoopt.words.tokens import DECIMAL_COMMA, Word, sentence_around

MOST_VARIABLES = 6
_CONDITIONS = (
    r"not both|only if|unless|if any|if no|only one of|one or the other|or (?:not|none) at all"
    r"|multiples? of|square of|squared|square root|at most once"
)
_UNCLEAR = [
    (
        re.compile(rf"\b(?:{_CONDITIONS})\b".replace(" ", r"\s+"), re.IGNORECASE),
        "The condition with “{}” is not in the model.",
    ),
    (re.compile(r"\d[oO]+(?![a-z])|\b[oOl]\d\d"), "“{}” has a letter where a digit may be meant."),
    (DECIMAL_COMMA, "The comma in “{}” was read as a decimal point."),
    (
        re.compile(r"(?<![\d,.])[1-9]\d{0,2}\.\d00(?![\d%])"),
        "The point in “{}” was read as a decimal point, not as a mark of thousands.",
    ),
    (
        re.compile(r"\d[eE][-+]?\d+|\d\^\{?-?\d+|\d[²³⁴-⁹]"),
        "The power in “{}” was not read. Write the number out.",
    ),
    (
        re.compile(r"(?i)\bin (?:\$1?,?000|hundreds|thousands|millions|billions|lakhs)\b"),
        "Numbers were taken as written, and not “{}”.",
    ),
    (
        re.compile(r"[<>≤≥]=?\s*[a-z]\d?\b|\b[a-z]\d?\s*[<>≤≥]|\b[a-z]\d?\s*[+−=]\s*\d*[a-z]\d?\b"),
        "The formula around “{}” was not read. Say it in words, or write the whole model.",
    ),
]


def check(
    program: Program,
    text: str,
    words: Sequence[Word],
    quantities: Sequence[Quantity],
    tagged: Sequence[Tagged],
) -> Iterator[Concern]:
    lower = [word.text.lower() for word in words]
    everything = range(len(words))
    if len(program.mentions) > MOST_VARIABLES:
        message = f"Reading is unreliable beyond {MOST_VARIABLES} variables. Check the whole model."
        yield Concern(message, everything)
    if not program.rows:
        yield Concern("No constraint was found in the text.", everything)
    for pattern, message in _UNCLEAR:
        for match in pattern.finditer(text):
            inside = [
                i for i, w in enumerate(words) if w.end > match.start() and w.start < match.end()
            ]
            yield Concern(message, range(inside[0], inside[-1] + 1))
    for row in (program.objective, *program.rows):
        yield from _mixed_units(row)
        yield from _implied_ones(row, program, lower)
    for row in program.rows:
        if row.role in WITH_TERMS and len(row.variables()) == 1 < len(program.mentions):
            yield Concern("Only one variable was found to count towards “{}”.", row.words)
        before = lower[sentence_around(lower, row.words.start).start : row.words.start]
        if (
            row.role == Role.COMPARISON
            and before[:1] in (["since"], ["because"], ["as"])
            and "," not in before
        ):
            yield Concern("“{}” may give a reason, and not a constraint.", row.words)
    yield from _passed_over(program, quantities, tagged)
    yield from _idle_directions(program, lower, tagged)
    yield from _two_goals(lower, tagged)


def _mixed_units(row: Row) -> Iterator[Concern]:
    numbers = row.numbers()
    units = {number.unit.dimension: number.unit.name for number in numbers if number.unit}
    if len(units) > 1:
        names = " and ".join(sorted(units.values()))
        yield Concern(f"The numbers for “{{}}” mix {names}, and were not converted.", row.words)
    if row.number and row.role in (Role.TOTAL, Role.DIFFERENCE, *WITH_TERMS):
        rates = any(term.number.percent for term in row.terms)
        if row.number.percent and not rates:
            yield Concern("It is not clear what “{}” is a percentage of.", row.words)


def _implied_ones(row: Row, program: Program, lower: list[str]) -> Iterator[Concern]:
    """In "a bus needs 2 drivers and a van needs a driver", an article is a coefficient."""
    if row.role in WITH_TERMS and len(row.variables()) < len(program.mentions):
        nouns = {stem(word) for n in row.numbers() for word in lower[n.words.stop :][:1]}
        for place, word in enumerate(lower[:-1]):
            if word in ("a", "an") and stem(lower[place + 1]) in nouns:
                used = any(place in number.words for number in row.numbers())
                if not used:
                    yield Concern("The model does not use “{}”.", range(place, place + 2))


def _passed_over(
    program: Program, quantities: Sequence[Quantity], tagged: Sequence[Tagged]
) -> Iterator[Concern]:
    """Numbers that were taken for mere wording, as in "two kinds", and that look like data."""
    rows = (program.objective, *program.rows)
    used = {number for row in rows for number in (*row.numbers(), row.divisor)}
    labels = {place: label for label, run in tagged for place in run}
    for number in quantities:
        label = labels.get(number.words.start)
        data = label in ("PARAM", "LIMIT") or number.percent or (number.unit and number.value != 1)
        if data and label != "VAR" and number not in used:
            yield Concern("The model does not use “{}”.", number.words)


def _idle_directions(
    program: Program, lower: list[str], tagged: Sequence[Tagged]
) -> Iterator[Concern]:
    """Words such as "at most" in a sentence that gave no constraint."""
    used = {sentence_around(lower, row.words.start) for row in program.rows}
    for label, run in tagged:
        if label == "CONST_DIR" and sentence_around(lower, run.start) not in used:
            yield Concern("“{}” seems to set a limit, but the model has none from there.", run)


def _two_goals(lower: list[str], tagged: Sequence[Tagged]) -> Iterator[Concern]:
    goals = {lower[run.start][:5]: run for label, run in tagged if label == "OBJ_DIR"}
    if "maxim" in goals and "minim" in goals:
        yield Concern("The text seems to have a second goal besides “{}”.", goals["maxim"])
