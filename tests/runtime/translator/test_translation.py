"""What becomes of a model's answers, with the answers scripted."""

import pytest

import autoopt
from autoopt.errors import InputError
from autoopt.translator.llama import Answer
from autoopt.translator.translation import Translator

FARM = "Hens earn $3 and ducks $5. At most twelve birds fit, and 25% may be ducks. It is 2024."


class Scripted:
    def __init__(self, *texts, finished=True):
        self.script = [Answer(text, 1, finished) for text in texts]

    def tokenize(self, text):
        return text.split()

    opened = tokenize

    def chat(self, turns, question):
        return question.split()

    def answers(self, question, grammar, limit, tries=1):
        return iter(self.script[:tries])


def test_the_first_answer_that_passes_the_check_is_taken():
    model = Translator(Scripted("maximize(x)\nx<=3", "maximize(2*x)\nx<=3"), "")
    result = autoopt.solve(model.translate(r"\max 2x \\ x \le 3"))
    assert (result.objective, result.needs_review) == (pytest.approx(6), True)


def test_no_answer_is_returned_when_all_fail():
    model = Translator(Scripted("maximize(x)\nx<=3", "maximize(2*x)\nexec(x)<=3"), "")
    with pytest.raises(InputError, match="refused, because it loses the number 2"):
        model.translate(r"\max 2x \\ x \le 3")


def test_an_answer_that_was_cut_off_is_refused():
    with pytest.raises(InputError, match="does not come to an end"):
        Translator(Scripted("maximize(x)", finished=False), "").translate(r"\max x")


def test_a_word_problems_unused_number_is_a_doubt_on_its_words():
    answer = "maximize(3*hens+5*ducks)\nhens+ducks<=12\nducks<=0.25*(hens+ducks)\nhens,ducks>=0"
    found = Translator(Scripted(answer), None).formulate(FARM)
    assert [FARM[slice(*doubt.words)] for doubt in found.doubts if doubt.words] == ["2024"]
    assert autoopt.solve(found).objective == pytest.approx(42)


def test_a_word_problems_invented_number_is_refused():
    with pytest.raises(InputError, match="adds the number 9"):
        Translator(Scripted("maximize(3*hens)\nhens<=9"), None).formulate(FARM)
