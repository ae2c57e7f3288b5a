"""What is decided without the network: words, numbers, prose, language and problem boundaries."""

import random
from fractions import Fraction

import pytest

from autoopt import words
from autoopt.examples import EXAMPLES
from autoopt.transcript import Entity, Span
from autoopt.words.prose import is_english
from autoopt.words.quantities import find_quantities
from autoopt.words.tokens import split_words

BAKERY = EXAMPLES["words"].path.read_text(encoding="utf-8").strip()


def numbers(text):
    return find_quantities([word.text for word in split_words(text)])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("$1,250.50 and 1,00,000", ["1250.5", "100000"]),
        ("30%, 12.5 percent and 4 per cent", ["0.3", "0.125", "0.04"]),
        ("twice as many, or a third, or two thirds", ["2", "1/3", "2/3"]),
        ("two hundred and fifty-five thousand", ["255000"]),
        ("two three-seaters", ["2", "3"]),
        ("$2.5 million, 40k or 3 dozen", ["2500000", "40000", "36"]),
        ("1 1/2 cups, 2½ cups, one and a half cups", ["1.5", "2.5", "1.5"]),
        ("it takes an hour and a half", ["1.5"]),
        ("2 hours and 30 minutes", ["150"]),
        ("the 3rd dose of B12", []),
        ("12 000 or 12\u202f500 or 12'500", ["12000", "12500", "12500"]),
        (r"\$1{,}200, $3$ kg, 30\% and $\frac{3}{4}$", ["1200", "3", "0.3", "0.75"]),
        ("2,5 kg", ["2.5"]),
        ("twenty-\nfive", ["25"]),
        ("Rs. 40 and Rs.50", ["40", "50"]),
    ],
)
def test_numbers_are_read_exactly(text, values):
    assert [number.value for number in numbers(text)] == list(map(Fraction, values))


def test_a_sign_belongs_to_the_number_that_follows_it():
    assert [bool(number.unit) for number in numbers("25 $140 or 30 €")] == [False, True, True]


def test_words_keep_their_places_through_markup():
    text = "A **van** earns \\$1{,}200 of pro-\r\nfit."
    found = split_words(text)
    assert [w.text for w in found] == ["A", "van", "earns", "$", "1200", "of", "profit", "."]
    assert [text[w.start : w.end] for w in found[4:7]] == ["1{,}200", "of", "pro-\r\nfit"]


def test_any_text_splits_into_ordered_words_and_numbers():
    parts = [*"$\\{},./-%½ \n'0179٣²", "frac", "half", "an", "hour", "square", "and", "a", "000"]
    rng = random.Random(0)
    for _ in range(4000):
        text = rng.choice(("", " ")).join(rng.choices(parts, k=rng.randint(1, 9)))
        places = [place for word in split_words(text) for place in (word.start, word.end)]
        assert places == sorted(places) and max(places, default=0) <= len(text)
        assert all(number.value >= 0 for number in numbers(text))


@pytest.mark.parametrize(
    "text",
    [
        r"\max 3x + 2y \\ \text{subject to the following constraints on both of them} x + y \le 4",
        "Maximize the profit of the bakery described above, that is: max z = 4x + 9y, x + y <= 3",
        "min x^2 + y^2",
    ],
)
def test_a_model_is_not_prose(text):
    assert not words.is_prose(text)


def test_a_story_is_prose_in_any_language():
    german = (
        "Eine Bäckerei stellt Brote und Kuchen her. Jedes Brot braucht 2 kg Mehl und jeder "
        "Kuchen 3 kg. Wie viele soll sie backen, um den Gewinn zu maximieren?"
    )
    assert words.is_prose(BAKERY) and is_english(BAKERY)
    assert words.is_prose(german) and not is_english(german)


@pytest.mark.parametrize("label", ["Problem {}.", "{}.", "({})", "## Exercise {}\n"])
def test_a_sheet_is_split_into_its_problems(label):
    parts = [f"{label.format(n)} {BAKERY}" for n in (1, 2, 3)]
    assert words.split("MATH 210 Homework 4\n\n" + "\n\n".join(parts)) == parts


@pytest.mark.parametrize(
    "text",
    [
        BAKERY,
        f"{BAKERY}\n1. At most 9 cakes are sold.\n2. At least 4 loaves are sold.",
        f"In every case the oven also needs 5 hours of cleaning.\n1. {BAKERY}\n2. {BAKERY}",
    ],
)
def test_conditions_and_shared_facts_are_not_split_off(text):
    assert words.split(text) == [text]


def test_stories_are_found_among_formulations():
    story = rf"\paragraph{{Problem 2}} {BAKERY}"
    sheet = f"\\textbf{{Problem 1}} max x s.t. x <= 3\n{story}\n## Question 3\nmin y s.t. y >= 1"
    assert words.stories(sheet) == [story]


def test_conll_has_the_competitions_words_and_tags():
    text = "It cannot use vitamin B."
    found = [Entity("CONST_DIR", Span(3, 9)), Entity("OBJ_NAME", Span(14, 23))]
    assert words.conll(text, found) == (
        "It\t_\t_\tO\ncan\t_\t_\tB-CONST_DIR\nnot\t_\t_\tI-CONST_DIR\nuse\t_\t_\tO\n"
        "vitamin\t_\t_\tB-OBJ_NAME\nB.\t_\t_\tI-OBJ_NAME\n\n"
    )
