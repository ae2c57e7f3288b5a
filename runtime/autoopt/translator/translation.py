"""From text to a checked transcript, by way of a language model and the dialect."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from autoopt.errors import InputError
from autoopt.inference import ModelError, Models
from autoopt.transcript import Doubt, Span, Transcript
from autoopt.translator import base, check, dialect
from autoopt.translator.instructions import LATEX_TURNS, WORD_TURNS
from autoopt.translator.llama import CONTEXT, Answer, Llama
from autoopt.translator.prompt import compact, prompt

ADAPTER_FILE = "adapter.gguf"
LONGEST_TEXT = 20_000
TRIES = 4
REVIEW = "A language model translated this. Compare every row with the original."

_decoding = threading.Lock()


@dataclass(frozen=True)
class Translator:
    """A loaded model. `instruction` opens a fine-tuned model's prompt; others have None."""

    llama: Llama
    instruction: str | None

    def answers(self, source: str, tries: int = TRIES) -> Iterator[Answer]:
        """Translations of the result of `compact`, likeliest first."""
        if self.instruction is None:
            question = self.llama.chat(LATEX_TURNS, source)
        else:
            question = self.llama.opened(prompt(source, self.instruction))
        # A translation is about as long as its source, so one far longer is a loop.
        limit = 2 * len(self.llama.tokenize(source)) + 32
        _require_room(question, limit // 2)
        grammar = dialect.grammar(check.numbers_of(source), check.names_of(source))
        return self.llama.answers(question, grammar, limit, tries)

    def translate(self, latex: str) -> Transcript:
        _require_short(latex)
        source = compact(latex)
        if not source:
            raise InputError("There is nothing to translate.")
        check.require_expressible(source)
        with _decoding:
            return first_faithful(source, self.answers(source))

    def formulate(self, text: str) -> Transcript:
        from autoopt.words.quantities import find_quantities
        from autoopt.words.tokens import characters, split_words

        _require_short(text)
        words = split_words(text)
        stated = [
            (
                characters(words, quantity.words),
                {
                    _decimal(quantity.value * factor)
                    for factor in (1, 100 if quantity.percent else 1)
                },
            )
            for quantity in find_quantities([word.text for word in words])
        ]
        allowed = {"0", "1"}.union(*(spellings for _, spellings in stated))
        question = self.llama.chat(WORD_TURNS, " ".join(text.split()))
        _require_room(question, 256)
        with _decoding:
            answer = next(self.llama.answers(question, dialect.grammar(allowed), 512))
        used = set(check.answer_numbers(answer.text))
        try:
            written = _latex(answer)
            if invented := used - allowed:
                raise InputError(f"it adds the number {min(invented)}")
        except InputError as fault:
            raise _refusal(fault) from fault
        whole = Span(0, len(written))
        doubts = [Doubt("A language model wrote this. Compare every row with the text.", whole)]
        doubts += [
            Doubt(f"The model does not use “{text[place.start : place.end]}”.", whole, words=place)
            for place, spellings in stated
            if not spellings & used
        ]
        return Transcript(written, tuple(doubts), text=text)


def first_faithful(source: str, answers: Iterable[Answer]) -> Transcript:
    """The first answer that passes the check, or else the likeliest one's fault."""
    faults = []
    for answer in answers:
        try:
            written = _latex(answer)
            remarks = check.compare(source, answer.text)
        except InputError as fault:
            faults.append(fault)
            continue
        whole = Span(0, len(written))
        messages = dict.fromkeys([REVIEW, *remarks])
        return Transcript(written, tuple(Doubt(message, whole) for message in messages))
    raise _refusal(faults[0])


def _decimal(value: Fraction) -> str:
    return check.plain(f"{float(value):.10f}")


def _latex(answer: Answer) -> str:
    if not answer.finished:
        raise InputError("it does not come to an end")
    return dialect.to_latex(answer.text)


def _refusal(fault: InputError) -> InputError:
    return InputError(f"The language model's translation was refused, because {fault}.")


def _require_short(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The translator takes at most {LONGEST_TEXT:,} characters.")


def _require_room(question: list[int], answer: int) -> None:
    if len(question) + answer > CONTEXT:
        raise InputError(f"This is too long for the translator's {CONTEXT:,} tokens.")


def load(models: Models, llm: Path | None = None) -> Translator:
    """The user's own model if there is one, or else the translator among `models`."""
    if llm is not None:
        if not Path(llm).is_file():
            raise ModelError(f"{llm} is not a file.")
        return Translator(_llama(Path(llm), None, Path(llm).stat().st_mtime_ns), None)
    manifest = models.manifest("translator")
    adapter = models.path(f"translator/{ADAPTER_FILE}") if ADAPTER_FILE in manifest.hashes else None
    version = tuple(manifest.hashes.values())
    if base.BASE_FILE in manifest.hashes:
        llama = _llama(models.path(f"translator/{base.BASE_FILE}"), adapter, version)
    elif manifest.about.get("base") == base.REPOSITORY:
        llama = _llama(base.folder(), adapter, version)
    else:
        raise ModelError(f"{manifest.folder / base.BASE_FILE} is needed, and is not in the export.")
    return Translator(llama, manifest.about.get("instruction", ""))


@lru_cache(maxsize=1)
def _llama(path: Path, adapter: Path | None, version: object) -> Llama:
    """Cached, since hashing and loading take longer than a translation. `version` is only a key."""
    return Llama(base.installed() if path == base.folder() else path, adapter)
