"""The shipped network, from text to optimum. None of these problems was trained on."""

import random
import textwrap

import pytest

import autoopt
from autoopt import words
from autoopt.examples import EXAMPLES
from autoopt.inference import Models

MODELS = Models()
BAKERY = EXAMPLES["words"].path.read_text(encoding="utf-8").strip()
FERRY = (
    "A town moves hikers across a lake in launches and pontoons. A launch carries {} hikers and a "
    "pontoon carries {} hikers. At most {}% of the boats can be pontoons. If at least {} hikers "
    "must cross, minimize the total number of boats."
)
FEED = (
    "A stable mixes oats, hay and pellets. A kg of oats costs $0.50 and has 12 units of energy and "
    "2 units of fiber. A kg of hay costs $0.20 and has 4 units of energy and 6 units of fiber. A "
    "kg of pellets costs $0.90 and has 15 units of energy and 3 units of fiber. A horse needs at "
    "least 90 units of energy and at least 39 units of fiber. How much of each should be used to "
    "minimize the cost?"
)


def solve(text):
    return autoopt.solve(autoopt.Text(text))


def test_whole_things_get_their_names_and_their_domain():
    result = solve(BAKERY)
    assert (result.status, result.objective, result.needs_review) == ("optimal", 300, False)
    assert result.variables == {"loaves": 30, "cakes": 20}
    assert r"\ge 0" in result.latex and r"\in \mathbb{Z}" in result.latex


def test_measured_things_may_be_fractions():
    result = solve(FEED)
    assert result.variables == pytest.approx({"oats": 6, "hay": 4.5, "pellets": 0})
    assert r"\mathbb{Z}" not in result.latex and not result.needs_review


def test_any_numbers_give_the_optimum_that_counting_finds():
    rng = random.Random(0)
    for _ in range(8):
        small, large, share, need = (
            rng.randint(*r) for r in ((3, 9), (12, 60), (5, 90), (90, 400))
        )
        best = min(
            x + y
            for x in range(140)
            for y in range(40)
            if small * x + large * y >= need and 100 * y <= share * (x + y)
        )
        assert solve(FERRY.format(small, large, share, need)).objective == best


def test_each_number_points_at_its_words():
    found = words.formulate(BAKERY, MODELS)
    pairs = [(found.latex[slice(*o.span)], BAKERY[slice(*o.words)]) for o in found.origins]
    numbers = [(written, said) for written, said in pairs if said.isdecimal()]
    assert len(numbers) == 8
    assert all(written == said for written, said in numbers)


def test_entities_have_the_competitions_labels():
    found = {(e.label, BAKERY[slice(*e.words)]) for e in words.entities(BAKERY, MODELS)}
    assert found >= {
        ("VAR", "cakes"),
        ("PARAM", "9"),
        ("LIMIT", "120"),
        ("CONST_DIR", "available"),
        ("OBJ_DIR", "maximize"),
        ("OBJ_NAME", "profit"),
    }


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(BAKERY, 40).replace("\n", "\r\n"),
        f"Homework 3\n\nProblem 2. {BAKERY}\n\nPage 1",
        BAKERY.replace("$", r"\$").replace("120", "$120$").replace("cakes", r"\emph{cakes}"),
        BAKERY.replace("loaves", "**loaves**").replace("available", "avail-\nable"),
        BAKERY.replace("90 hours", "5,400 minutes").replace("3 units", "three units"),
        BAKERY.replace("$", "€").replace(" ", "\xa0"),
        BAKERY.upper(),
    ],
)
def test_other_ways_to_write_it_give_the_same_answer(text):
    result = solve(text)
    assert (result.objective, result.needs_review) == (300, False)


def test_an_unused_number_is_a_doubt_at_its_words():
    text = BAKERY.replace("How many", "The shop pays $750 in rent. How many")
    assert "750" in [text[slice(*doubt.words)] for doubt in solve(text).doubts]


@pytest.mark.parametrize(
    "text",
    [
        BAKERY.replace(" and the profit per cake is $9", ""),
        BAKERY.replace(" How many of each should the bakery make to maximize profit?", ""),
        BAKERY.replace("How many", "It can make loaves or cakes, but not both. How many"),
        f"{BAKERY} {FEED}",
        "A gardener has 80 meters of edging for a rectangular bed beside a wall. What should the "
        "length and the width of the bed be so that its area is as large as possible?",
        "The committee met on 4 May and agreed to buy 12 chairs for the hall at $30 each.",
    ],
)
def test_what_is_no_complete_linear_program_is_never_a_plain_answer(text):
    result = solve(text)
    assert result.status == "error" or result.needs_review


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ".join([BAKERY] * 8), "at most 510 words"),
        (
            "Una panadería hace panes y pasteles. Cada pan necesita 2 kg de harina y cada pastel "
            "3 kg. Hay 120 kg. ¿Cuántos debe hacer para maximizar la ganancia?",
            "English",
        ),
    ],
)
def test_refusals_name_their_cause(text, cause):
    result = solve(text)
    assert result.status == "error" and cause in result.message
