"""Makes new problems out of labelled ones: other names, numbers, directions and constraints."""

import random
import re
from collections.abc import Iterable, Sequence
from functools import cache

from autoopt.words.encoding import stem
from autoopt_export.words.cast import Cast, Variable, lexicon, numeral, options
from autoopt_export.words.grammar import corpus_lines, plural, polish
from autoopt_export.words.limit_clauses import LimitClauses
from autoopt_export.words.markup import MARK

_WORD = re.compile(r"(?<![\[\w/])[A-Za-z]{3,}\b")
_RESOURCE = re.compile(r"\[[pwk]\S+ [^]]*\] (?:\w+ (?:of|for|on the|in the) )?([a-z]{3,})\b(?! of)")
_NUMERAL = re.compile(r"(\[[pqnwkted]\S* )([\d,.]+)\]")
_PLAIN_BOUND = re.compile(r"\[C at (least|most)\]([^][]{0,4}\[[wthmde][^] <>]*)[<>]([^]]*\])")
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=\[\S+ [A-Z]|[A-Z])")
_KEPT = {"and", "the", "for", "per", "each", "with", "type", "trip", "time", "one", "two", "three"}
_KEPT |= {"hour", "minut", "unit", "gram", "dollar", "total", "availabl", "profit", "cost", "whil"}
_KEPT |= {
    "but",
    "are",
    "can",
    "must",
    "mor",
    "number",
    "amount",
    "day",
    "worth",
    "that",
    "respectively",
}
_LONG_WORD = re.compile(r"\[[^]]*\]|\b[a-z]{5,}\b")
_TELLING = re.compile(
    "respectiv|cannot|never|without|total|combin|togeth|exceed|more|fewer|great|less|every|either"
    "|integer|whole|fraction|contin|divisib|averag|percent|times"
)
_BOUNDS = {
    "<": ("[C at most]", "[C no more than]", "[C up to]", "a [C maximum] of", "[C not more than]"),
    ">": ("[C at least]", "[C no less than]", "a [C minimum] of", "[C no fewer than]"),
}


@cache
def _nouns(field: str) -> list[str]:
    found = (options(scene.get(field, "")) for scene in lexicon()["scenes"])
    return sorted({noun for nouns in found for noun in nouns if noun.isalpha() and noun[-1] != "s"})


@cache
def _synonyms() -> tuple[re.Pattern[str], dict[str, list[str]]]:
    sets = [options(line) for line in corpus_lines("synonyms.txt")]
    table = {word: words for words in sets for word in words[:3]}
    known = "|".join(sorted(table, key=len, reverse=True))
    return re.compile(rf"\[[vN][^]]*\]|\b(?:{known})\b"), table


def loose_constraints(problems: Iterable[str]) -> list[str]:
    """The sentences that speak of two variables at most and of no rate: they fit any problem."""
    found: list[str] = []
    for problem in problems:
        head, _, text = problem.partition(" | ")
        if head.startswith(("max", "min")) and "[v2" not in text:
            found += filter(_is_loose, _SENTENCE_END.split(text)[1:-1])
    return found


def _is_loose(sentence: str) -> bool:
    codes = {code[0] for code, _ in MARK.findall(sentence)}
    return "v" in codes and bool(codes & set("thmc")) and codes <= set("vCthmc")


def augment(
    problem: str, rng: random.Random, strangers: Sequence[str], loose: Sequence[str] = ()
) -> str:
    """`loose` are sentences from `loose_constraints`, to borrow from."""
    head, _, text = problem.partition(" | ")
    labelled = head.startswith(("max", "min"))
    if labelled and loose and "[v2" not in text and rng.random() < 0.4:
        text = _borrow(text, rng.choice(loose), rng)
    if labelled and rng.random() < 0.15:
        head, text = _swap_goal(head, text)
    if rng.random() < 0.85:
        text = swap_names(text, rng, strangers)
    text = swap_numbers(text, rng)
    text = swap_directions(text, rng)
    if labelled and rng.random() < 0.45:
        text = _rearrange(text, rng, strangers)
    return f"{head} | {text}"


def swap_names(text: str, rng: random.Random, strangers: Sequence[str]) -> str:
    """Renames variables and resources, the same way wherever they stand."""
    pools: dict[str, Sequence[str]] = {}
    for code, inside in MARK.findall(text):
        if code[0] == "v":
            for place, word in enumerate(reversed(_WORD.findall(inside))):
                pools.setdefault(stem(word), _nouns("modifiers" if place else "things"))
    for word in _RESOURCE.findall(text):
        pools.setdefault(stem(word), strangers or _nouns("things"))
    taken, swaps = {stem(word) for word in _WORD.findall(text)}, {}
    for root, pool in pools.items():
        new = rng.choice(strangers if strangers and rng.random() < 0.3 else pool)
        if root not in _KEPT and stem(new) not in taken and rng.random() < 0.75:
            swaps[root] = new
            taken.add(stem(new))

    def swap(match: re.Match[str]) -> str:
        word = match[0]
        if (new := swaps.get(stem(word))) is None:
            return word
        new = plural(new) if word[-1] == "s" and word[-2] not in "su" else new
        return new.capitalize() if word[0].isupper() else new

    return _WORD.sub(swap, text)


def swap_numbers(text: str, rng: random.Random) -> str:
    def swap(match: re.Match[str]) -> str:
        digits = len(match[2].partition(".")[0].replace(",", "")) + rng.choice((-1, 0, 0, 0, 1))
        return f"{match[1]}{numeral(rng, max(digits, 0.7))}]" if rng.random() < 0.6 else match[0]

    return _NUMERAL.sub(swap, text)


def swap_directions(text: str, rng: random.Random) -> str:
    """Rewords "at least" and "at most", and turns some round if they govern a single number."""

    def swap(match: re.Match[str]) -> str:
        sense = ">" if match[1] == "least" else "<"
        governs_more = re.match(r"[^.?]*?\[(C|[wthmdeL])", text[match.end() :])
        if rng.random() < 0.2 and (not governs_more or governs_more[1] == "C"):
            sense = "<>".replace(sense, "")
        words = _BOUNDS[sense][0] if rng.random() < 0.6 else rng.choice(_BOUNDS[sense])
        return f"{words}{match[2]}{sense}{match[3]}"

    return _PLAIN_BOUND.sub(swap, text)


def _swap_goal(head: str, text: str) -> tuple[str, str]:
    """Turns a maximum into a minimum or back, so that the scene does not give it away."""
    old, new = ("max", "min") if head.startswith("max") else ("min", "max")
    swapped, count = re.subn(rf"(?<=\[D ){old}(?=imi)", new, text)
    return (new + head[3:], swapped) if count == text.count("[D ") else (head, text)


def _borrow(text: str, sentence: str, rng: random.Random) -> str:
    """Adds another problem's constraint, under this problem's names."""
    turn = str.maketrans("01", rng.choice(("01", "10")))
    marks = MARK.findall(text)

    def rename(match: re.Match[str]) -> str:
        code = match[1].translate(turn)
        names = [_lowered(inside) for own, inside in marks if own == code == f"v{code[-1]}"]
        alike = [name for name in names if (name[-1] == "s") == (match[2][-1] == "s")]
        return f"[{code} {rng.choice(alike or names or [match[2]])}]"

    sentences = _SENTENCE_END.split(text)
    sentences.insert(
        rng.randint(max(1, len(sentences) - 2), max(1, len(sentences) - 1)),
        polish(MARK.sub(rename, sentence)),
    )
    return " ".join(sentences)


def _lowered(name: str) -> str:
    return name if len(name) == 1 or name[1].isupper() else name[0].lower() + name[1:]


def _rearrange(text: str, rng: random.Random, strangers: Sequence[str]) -> str:
    """Adds a generated constraint on the problem's own variables, or takes a constraint away."""
    sentences = _SENTENCE_END.split(text)
    mentions: dict[int, list[str]] = {}
    for code, inside in MARK.findall(text):
        if code[0] == "v":
            mentions.setdefault(int(code[1]), []).append(_lowered(inside))
    if len(sentences) < 3 or len(mentions) < 2:
        return text
    place = rng.randrange(1, len(sentences))
    if place > 1 and _is_loose(sentences[place]) and rng.random() < 0.7:
        shorter = " ".join(sentences[:place] + sentences[place + 1 :])
        return shorter if all(f"[v{index} " in shorter for index in mentions) else text
    cast = Cast(rng, strangers)
    cast.variables = [
        Variable(index, rng.choice(names), max(names, key=lambda name: name[-1] == "s"))
        for index, names in sorted(mentions.items())
    ]
    cast.everyone = "".join(map(str, sorted(mentions)))
    if cast.style != "count" and rng.random() < 0.8:
        return text
    added = f"{cast.voice.say('link')} {LimitClauses(cast).on_variables()}."
    sentences.insert(rng.choice((place, len(sentences) - 1)), polish(added))
    return " ".join(sentences)


def reword(problem: str, rng: random.Random, strangers: Sequence[str]) -> str:
    """Puts in synonyms, and now and then an arbitrary word where little hangs on it."""
    head, _, text = problem.partition(" | ")
    pattern, table = _synonyms()
    share, noise = rng.choice((0.1, 0.3, 0.6)), rng.choice((0, 0, 0.03, 0.1)) * bool(strangers)
    text = pattern.sub(
        lambda m: rng.choice(table[m[0]]) if m[0] in table and rng.random() < share else m[0], text
    )

    def blur(match: re.Match[str]) -> str:
        word = match[0]
        spare = rng.random() < noise and word[0] != "[" and not _TELLING.match(word)
        return rng.choice(strangers) if spare and text.count(stem(word)) == 1 else word

    return f"{head} | {_LONG_WORD.sub(blur, text) if noise else text}"


def frame(problem: str, rng: random.Random) -> str:
    """Adds what surrounds a problem on a page: a heading above, a page number below."""
    head, _, text = problem.partition(" | ")
    voice = Cast(rng, ()).voice
    above = voice.say("heading") if rng.random() < 0.85 else ""
    below = voice.say("footer") if rng.random() < 0.4 else ""
    return f"{head} | {above} {text} {below}"


def mistype(problem: str, rng: random.Random) -> str:
    """Slips that people make, and that a reader of pictures makes, in words that are no numbers."""
    head, _, text = problem.partition(" | ")
    long_words = list(re.finditer(r"(?<![\[\w])[a-z]{6,}\b(?![^[]*\])|(?<=\[v\d )[a-z]{6,}", text))
    if long_words:
        word = rng.choice(long_words)
        at = rng.randrange(word.start() + 2, word.end() - 1)
        slip = rng.choice(("", text[at] * 2, rng.choice("aeinrst")))
        text = text[:at] + slip + text[at + 1 :]
    if rng.random() < 0.5:
        text = re.sub(
            r" (?:the|a|of|to|be) |, ", lambda m: " " if rng.random() < 0.08 else m[0], text
        )
    return f"{head} | {text}"
