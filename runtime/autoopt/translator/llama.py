"""Greedy decoding under a GBNF grammar, on llama.cpp."""

import ctypes
import io
import os
import weakref
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from autoopt.inference import ModelError
from autoopt.inference.network import thread_limit
from autoopt.translator.base import NEEDS_EXTRA

CONTEXT = 4096

_CANDIDATE = np.dtype([("id", np.intc), ("logit", np.single), ("p", np.single)], align=True)
_SHORTLIST = 16
# A runner-up this far behind in log-probability is not a second reading, only noise.
_WIDEST_MARGIN = 5.0


@dataclass(frozen=True)
class Answer:
    text: str
    tokens: int
    finished: bool


class _Fork(NamedTuple):
    margin: float
    start: list[int]


class Llama:
    """One GGUF model, with or without an adapter. Use it from one thread at a time."""

    def __init__(self, path: Path, adapter: Path | None = None) -> None:
        try:
            import llama_cpp
        except ImportError as error:
            raise ModelError(NEEDS_EXTRA) from error
        threads = thread_limit() or min(8, os.cpu_count() or 1)
        try:
            with redirect_stderr(io.StringIO()):  # Its warnings ignore `verbose`.
                self._model = llama_cpp.Llama(
                    str(path),
                    n_ctx=CONTEXT,
                    n_threads=threads,
                    n_threads_batch=threads,
                    verbose=False,
                )
        except ValueError as error:
            raise ModelError(f"{path} is not a GGUF model that llama.cpp can load.") from error
        # Left to the interpreter's shutdown, its own clean-up prints a traceback.
        weakref.finalize(self, self._model.close)
        self.path, self._library = path, llama_cpp
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._model.model)
        if adapter:
            self._adapt(adapter)

    def _adapt(self, path: Path) -> None:
        """The library's `lora_path` goes on without an adapter that fails to load."""
        library = self._library
        adapter = library.llama_adapter_lora_init(self._model.model, str(path).encode())
        adapters, scales = (library.llama_adapter_lora_p_ctypes * 1)(adapter), ctypes.c_float * 1
        if not adapter or library.llama_set_adapters_lora(self._model.ctx, adapters, 1, scales(1)):
            raise ModelError(f"{path} is not an adapter for {self.path}.")

    def tokenize(self, text: str, special: bool = False) -> list[int]:
        """Unless `special`, a control token's name in the text is only text."""
        return self._model.tokenize(text.encode(errors="replace"), add_bos=False, special=special)

    def opened(self, text: str) -> list[int]:
        return [self._model.token_bos(), *self.tokenize(text)]

    def chat(self, turns: Sequence[str], question: str) -> list[int]:
        """A conversation in the model's own template: alternating `turns`, then `question`."""
        from llama_cpp.llama_chat_format import Jinja2ChatFormatter

        if not (template := self._model.metadata.get("tokenizer.chat_template")):
            raise ModelError(
                f"{self.path} has no chat template, so it is not an instruction model."
            )
        ends = (self._model.token_eos(), self._model.token_bos())
        names = (self._model.detokenize([end], special=True) if end >= 0 else b"" for end in ends)
        mark = "QUESTION-GOES-HERE"
        messages: Any = [
            {"role": "assistant" if i % 2 else "user", "content": turn}
            for i, turn in enumerate([*turns, mark])
        ]
        eos, bos = (name.decode() for name in names)
        try:
            written = Jinja2ChatFormatter(template, eos, bos)(messages=messages).prompt
            before, after = written.split(mark)
        except Exception as error:  # A template may raise anything.
            raise ModelError(f"The chat template in {self.path} fails: {error}") from error
        return self.tokenize(before, True) + self.tokenize(question) + self.tokenize(after, True)

    def logits(self, tokens: Sequence[int], kept: int = 0) -> np.ndarray:
        """The scores of the token after `tokens`, of which the first `kept` were seen last time."""
        if not kept:
            self._model.reset()
        self._model.n_tokens = kept
        self._model.eval(tokens[kept:])
        scores = self._library.llama_get_logits_ith(self._model.ctx, -1)
        return np.ctypeslib.as_array(scores, (self._model.n_vocab(),))

    def answers(
        self, question: list[int], grammar: str, limit: int, tries: int = 1
    ) -> Iterator[Answer]:
        """The likeliest answer, then those that leave it at one of its closest decisions."""
        limit = min(limit, CONTEXT - len(question))
        first, forks = self._decode(question, [], 0, grammar, limit)
        yield first
        for fork in sorted(forks)[: tries - 1]:
            yield self._decode(question, fork.start, len(question), grammar, limit)[0]

    def _decode(
        self, question: list[int], start: list[int], kept: int, grammar: str, limit: int
    ) -> tuple[Answer, list[_Fork]]:
        library, tokens, forks = self._library, list(start), []
        sampler = library.llama_sampler_init_grammar(self._vocabulary, grammar.encode(), b"root")
        assert sampler, "the grammar is not valid GBNF"
        try:
            for token in start:
                library.llama_sampler_accept(sampler, token)
            finished = False
            while not finished and len(tokens) < limit:
                allowed = self._allowed(sampler, self.logits(question + tokens, kept))
                if not len(allowed):
                    break
                kept, token = len(question) + len(tokens), int(allowed["id"][0])
                for other, logit, _ in allowed[1:2].tolist():
                    margin = float(allowed["logit"][0]) - logit
                    if margin < _WIDEST_MARGIN and not self._ends(other):
                        forks.append(_Fork(margin, [*tokens, other]))
                if not (finished := self._ends(token)):
                    library.llama_sampler_accept(sampler, token)
                    tokens.append(token)
        finally:
            library.llama_sampler_free(sampler)
        text = self._model.detokenize(tokens).decode(errors="replace")
        return Answer(text, len(tokens), finished), forks

    def _ends(self, token: int) -> bool:
        return self._library.llama_vocab_is_eog(self._vocabulary, token)

    def _allowed(self, sampler: Any, logits: np.ndarray) -> np.ndarray:
        """The best tokens that the grammar allows, best first.

        Matching the whole vocabulary against the grammar costs more than the model does, and the
        choice is the same whenever one of the best few passes.
        """
        library = self._library
        for ids in (np.argpartition(logits, -_SHORTLIST)[-_SHORTLIST:], np.arange(len(logits))):
            candidates = np.zeros(len(ids), _CANDIDATE)
            candidates["id"], candidates["logit"] = ids, logits[ids]
            data = candidates.ctypes.data_as(library.llama_token_data_p)
            array = library.llama_token_data_array(data, len(ids), -1, False)
            library.llama_sampler_apply(sampler, ctypes.byref(array))
            allowed = candidates[np.isfinite(candidates["logit"])]
            if len(allowed):
                break
        return allowed[np.argsort(-allowed["logit"], kind="stable")]
