"""Scoring an exported translator as the app runs it, on llama.cpp and behind the check."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from autoopt.errors import InputError
from autoopt.translator import check, dialect
from autoopt.translator.prompt import compact
from autoopt.translator.translation import Translator, first_faithful
from autoopt_export.metrics import text_scores
from autoopt_export.translator.terms import Pair


def _statements(latex: str) -> frozenset[str] | None:
    """What the grammar understands, or None if it refuses."""
    from autoopt.notation import parse

    try:
        return frozenset(statement.latex for statement in parse(latex).statements)
    except InputError:
        return None


def evaluate(translator: Translator, pairs: Sequence[Pair]) -> dict[str, float]:
    """The paper's measures of the first answer, and what becomes of each input in the app."""
    written, tokens, seconds = [], 0, 0.0
    counts = Counter(dict.fromkeys(["right", "wrong", "refused", "beyond_grammar", "rescued"], 0))
    for pair in pairs:
        started = time.perf_counter()
        source = compact(pair.latex)
        answers = translator.answers(source)
        first = next(answers)
        seconds += time.perf_counter() - started
        written.append(first.text)
        tokens += first.tokens
        try:
            check.require_expressible(source)
            found = first_faithful(source, chain([first], answers)).latex
            expected = dialect.to_latex(pair.pyomo)
        except InputError:
            outcome = "refused"
        else:
            understood = _statements(found)
            same = understood is not None and understood == _statements(expected)
            outcome = "right" if same else "refused" if understood is None else "wrong"
        counts[outcome] += 1
        if _statements(pair.latex) is None:
            counts["beyond_grammar"] += 1
            counts["rescued"] += outcome == "right"
    scores = text_scores(written, [pair.pyomo for pair in pairs])
    return scores | dict(counts) | {"tokens_a_second": round(tokens / seconds, 1)}


def evaluate_checkpoint(run: Path, pairs: Sequence[Pair]) -> dict[str, float]:
    """The paper's measures of free decoding, which also suits labels that are whole scripts."""
    import torch

    from autoopt_export.training import trained
    from autoopt_export.translator.model import Translator as Trainable

    state = trained(run, "rank")
    model = Trainable.of(state["settings"])
    model.load_state_dict(state["model"], strict=False)
    model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()
    return text_scores([model.write(pair.latex) for pair in pairs], [pair.pyomo for pair in pairs])
