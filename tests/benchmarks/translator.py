"""The translator's speed, beside llama-cpp-python's own decoding of the same model and grammar.

It needs `autoopt models install translator`, and an ordinary, optimized build of llama-cpp-python.
"""

import statistics
import sys
import time

from autoopt import translator
from autoopt.inference import Models
from autoopt.translator import check, dialect
from autoopt.translator.prompt import compact, prompt
from autoopt.translator.translation import load
from autoopt_export.translator.commands import SEEDS
from autoopt_export.translator.pairs import generate

PROBLEMS = 4


def main():
    models = Models(device="cpu")
    if missing := translator.missing_part(models):
        sys.exit(missing)
    from llama_cpp import LlamaGrammar

    started = time.perf_counter()
    model = load(models)
    print(f"checking and loading: {time.perf_counter() - started:.2f} s")

    def ours(source):
        return next(model.answers(source, tries=1)).tokens

    def library(source):
        grammar = dialect.grammar(check.numbers_of(source), check.names_of(source))
        model.llama._model.reset()
        return model.llama._model.create_completion(
            model.llama.opened(prompt(source)),
            max_tokens=2 * len(source),
            temperature=0,
            grammar=LlamaGrammar.from_string(grammar),
        )["usage"]["completion_tokens"]

    sources = [compact(generate(SEEDS["test"] + i).latex) for i in range(PROBLEMS)]
    rates = []
    for name, decode in ("AutoOpt", ours), ("create_completion", library):
        tokens, times = 0, []
        for source in sources:
            started = time.perf_counter()
            tokens += decode(source)
            times.append(time.perf_counter() - started)
        rates.append(tokens / sum(times))
        print(
            f"{name:18} {rates[-1]:6.1f} tokens a second, reading the prompt included; "
            f"median {statistics.median(times):.2f} s a problem"
        )
    print(f"{rates[0] / rates[1]:.1f} times as fast")
    return int(rates[0] < 2 * rates[1])


if __name__ == "__main__":
    sys.exit(main())
