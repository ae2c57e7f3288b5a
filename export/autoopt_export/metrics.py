"""The paper's measures of generated text. Neither says whether a model is right."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import BLEU


def text_scores(written: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """The share that is exact, corpus BLEU, and edits for each character of the references."""
    pairs = list(zip(written, references, strict=True))
    edits = sum(Levenshtein.distance(*pair) for pair in pairs)
    return {
        "examples": len(pairs),
        "exact": round(sum(text == reference for text, reference in pairs) / len(pairs), 4),
        "bleu": round(BLEU(force=True).corpus_score(list(written), [list(references)]).score, 2),
        "character_error_rate": round(edits / sum(map(len, references)), 4),
    }
