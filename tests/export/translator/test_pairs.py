"""Properties of the generated pairs, which also exercise the dialect and the check."""

import re
from random import Random

import pytest

from autoopt import notation
from autoopt.errors import InputError
from autoopt.translator.check import answer_numbers, compare, names_of, numbers_of
from autoopt.translator.dialect import KEYWORDS, to_latex
from autoopt.translator.prompt import compact
from autoopt_export.translator.pairs import generate

PAIRS = [generate(seed) for seed in range(300)]


def test_a_seed_names_one_pair():
    assert generate(5) == PAIRS[5]
    assert len(set(PAIRS)) == len(PAIRS)


def test_every_label_passes_the_check_against_its_input():
    for pair in PAIRS:
        assert isinstance(compare(compact(pair.latex), pair.pyomo), list)


def test_every_label_uses_only_the_names_and_numbers_that_its_input_offers():
    for pair in PAIRS:
        source = compact(pair.latex)
        assert set(re.findall(r"(?<![\w.])[A-Za-z]\w*", pair.pyomo)) <= names_of(source) | KEYWORDS
        assert set(answer_numbers(re.sub(r",[12]\)", "", pair.pyomo))) <= numbers_of(source)


def test_the_grammar_reads_the_labels_and_refuses_many_inputs():
    def is_read(latex):
        try:
            return bool(notation.parse(latex).statements)
        except InputError:
            return False

    pairs = PAIRS[:150]
    assert [pair.pyomo for pair in pairs if not is_read(to_latex(pair.pyomo))] == []
    assert sum(not is_read(pair.latex) for pair in pairs) > 0.1 * len(pairs)


def test_any_changed_number_is_refused():
    random = Random(0)
    for pair in PAIRS:
        if numbers := list(re.finditer(r"(?<=[-+=(\n])\d+", pair.pyomo)):
            end = random.choice(numbers).end()
            with pytest.raises(InputError):
                compare(compact(pair.latex), f"{pair.pyomo[:end]}7717{pair.pyomo[end:]}")
