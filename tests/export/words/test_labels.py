"""Labelled problems, read as a perfect network would read them, give the models that they state."""

import random
import string

import pytest

import autoopt
from autoopt.words.encoding import SIZES, SPECIAL, Vocabulary
from autoopt.words.reader import Reader
from autoopt_export.words.evaluation import ideal_analysis
from autoopt_export.words.generator import generate
from autoopt_export.words.markup import parse
from autoopt_export.words.sources import Sources, written_problems

PIECES = [*SPECIAL, *SIZES, *string.ascii_lowercase]
READER = Reader(Vocabulary(PIECES), network=None)
OPENING = "max whole | A [v0 van] earns $[p0o 3] and a [v1 car] $[p1o 2]. [D Maximize] it. "
VAN, CAR = r"\mathit{van}", r"\mathit{car}"


def transcript(problem):
    return ideal_analysis(problem, READER).transcript()


@pytest.mark.parametrize(
    ("sentence", "row"),
    [
        ("[C At most] [t01< forty] in all.", f"{VAN} + {CAR} \\le 40"),
        ("[C At least] [h1> 30%] are [v1 cars].", f"{CAR} \\ge 0.3\\,({VAN} + {CAR})"),
        ("[C At most] a [h1< third] are [v1 cars].", f"{CAR} \\le \\frac{{1}}{{3}}\\,({VAN}"),
        ("[C At least] [m0/1> twice] as many [v0 vans] as [v1 cars].", f"{VAN} \\ge 2\\,{CAR}"),
        ("[C At least] [m0/1> 20%] more [v0 vans] than [v1 cars].", f"{VAN} \\ge 1.2\\,{CAR}"),
        ("[m0/1n< 2] [v0 vans] for [fn 3] [v1 cars].", f"3\\,{VAN} \\le 2\\,{CAR}"),
        ("[C At most] [d0/1< 5] more [v0 vans] than [v1 cars].", f"{VAN} \\le {CAR} + 5"),
        ("[v0 Vans] [c0/1< cannot exceed] [v1 cars].", f"{VAN} \\le {CAR} \\\\"),
        ("Use [c0/1> more] [v0 vans] than [v1 cars].", f"{VAN} \\ge {CAR} + 1"),
        ("They take [p0a 20] and [p1a 45] minutes of [wa< 2] hours.", f"45\\,{CAR} \\le 120"),
        ("They take [p0a 2] and [p1a 3] hours of [wa< 900] minutes.", f"120\\,{VAN} + 180\\,"),
        ("They cost [p0a 20] and [p1a 45] cents of $[wa< 9].", f"0.2\\,{VAN} + 0.45\\,"),
    ],
)
def test_each_kind_of_constraint(sentence, row):
    found = transcript(OPENING + sentence)
    assert row in found.latex.replace("vans", "van").replace("cars", "car")
    assert not found.doubts


@pytest.mark.parametrize(
    ("sentence", "doubt"),
    [
        ("Rent is $[u 900].", "does not use “900”"),
        ("Rent is $[x 900].", "does not use “900”"),
        ("They take [p0a 2] and [p1a 3] hours of [wa< 9] days.", "mix days and hours"),
        ("The first needs [p0a 2] drivers, the second a driver, of [wa< 9].", "“a driver”"),
        ("Space is [C limited].", "“limited” seems to set a limit"),
        ("Also [D minimize] noise.", "second goal"),
        ("Money is in thousands.", "not “in thousands”"),
        ("There are [t0< 1.500] [v0 vans].", "not as a mark of thousands"),
        ("A [v2 bus] is limited to [t2< 4].", "“bus” has no coefficient in the objective"),
        ("Also x <= y.", "formula"),
    ],
)
def test_each_kind_of_doubt(sentence, doubt):
    found = transcript(f"{OPENING}[C At most] [t01< 40] in all. {sentence}")
    assert [doubt in each.message for each in found.doubts].count(True) >= 1


def test_every_written_problem_is_a_model_that_uses_its_numbers():
    problems = [problem for problem in written_problems() if not problem.startswith("other")]
    doubted = [problem for problem in problems if transcript(problem).doubts]
    assert len(problems) > 300
    assert len(doubted) < 0.03 * len(problems)


def test_generated_problems_solve_under_the_names_that_they_mention():
    rng = random.Random(0)
    for problem in (generate(rng) for _ in range(60)):
        if not problem.startswith("other"):
            count = len({label.these for label, _ in parse(problem)[2] if label.letter == "v"})
            result = autoopt.solve(autoopt.Text(transcript(problem).latex))
            assert result.status in ("optimal", "infeasible", "unbounded"), problem
            assert len(result.variables) in (0, count), problem


def test_a_seed_gives_the_same_examples():
    first, second = (Sources(PIECES).examples(7, 300) for _ in range(2))
    assert len(first) > 290
    assert all((a.targets == b.targets).all() for a, b in zip(first, second, strict=True))
