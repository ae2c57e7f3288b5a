"""A small generative grammar for English, read from the text files in `corpus`.

A rule starts with `== name` and has one template a line:

    *3 upper use/time !single: @we {~have|~own} @amounts [C available]

`*3` is a weight. The traits before the colon must hold (`/` is "or", `!` is "not"). Braces give
alternatives. `@name` is a slot that the caller fills, or else another rule. A verb with `~` agrees
with the last subject, which ends in ¹ if singular and ² if plural. Square brackets are the labels
of `markup.py`.
"""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

Slots = Mapping[str, str | Callable[[], str]]
Traits = frozenset[str]


class _Slot(NamedTuple):
    name: str


_Template = list["str | _Slot | list[_Template]"]

_LINE = re.compile(r"(?:\*(\d+) )?(?:((?:!?[a-z/]+ )*!?[a-z/]+): )?(.*)")
_AGREEMENT = re.compile(r"[¹²]|~([a-z]+)")
_MARK = r"(?:\[\S+ )?"
_ARTICLE = re.compile(rf"\ba(?= {_MARK}(?:[aeio]|u[nmprl](?!i)|hour))(?! {_MARK}one)")
_SENTENCE_START = re.compile(rf"((?:^|[.?] )(?>{_MARK}))([a-z])")
_SPACING = re.compile(r" +(?=[ ,.;:?)\]])")
_PLURALS = {"person": "people", "child": "children", "foot": "feet", "loaf": "loaves"}
_PLURALS |= {"shelf": "shelves", "scarf": "scarves", "tomato": "tomatoes", "do": "does"}
_PLURALS |= {"go": "goes", "have": "has", "be": "is", "sheep": "sheep"}
_PLURALS |= {word: word for word in ("kg", "g", "mg", "mcg", "ml", "ft", "kWh", "IU")}
_PLURALS |= {word: word for word in ("must", "would", "can", "will")}
_PARTICIPLES = {"make": "made", "build": "built", "sell": "sold", "buy": "bought", "do": "done"}
_PARTICIPLES |= {"take": "taken", "give": "given", "eat": "eaten", "grow": "grown", "sow": "sown"}
_PARTICIPLES |= {"send": "sent", "spend": "spent", "keep": "kept", "have": "had", "sew": "sewn"}
_PARTICIPLES |= {"ship": "shipped", "plan": "planned", "emit": "emitted", "hold": "held"}
_PARTICIPLES |= {word: word for word in ("run", "put", "set up", "put in")}


@cache
def plural(noun: str) -> str:
    """A noun's plural, which is also how a verb agrees with a singular subject."""
    start, space, last = noun.rpartition(" ")
    if last in _PLURALS:
        return start + space + _PLURALS[last]
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def participle(verb: str) -> str:
    return _PARTICIPLES.get(verb) or re.sub("(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def listing(parts: Sequence[str], word: str = "and", oxford: bool = False) -> str:
    if len(parts) < 3:
        return f" {word} ".join(parts)
    return f"{', '.join(parts[:-1])}{',' * oxford} {word} {parts[-1]}"


def polish(text: str) -> str:
    """Makes verbs agree, and sets articles, capitals and spacing."""
    singular = True

    def agree(match: re.Match[str]) -> str:
        nonlocal singular
        if not match[1]:
            singular = match[0] == "¹"
            return ""
        return plural(match[1]) if singular else "are" if match[1] == "be" else match[1]

    text = _ARTICLE.sub("an", _SPACING.sub("", _AGREEMENT.sub(agree, text)).strip())
    return _SENTENCE_START.sub(lambda match: match[1] + match[2].upper(), text)


def corpus_text(name: str) -> str:
    return files(__package__).joinpath("corpus", name).read_text(encoding="utf-8")


def corpus_lines(name: str) -> list[str]:
    return [line for line in corpus_text(name).splitlines() if line and not line.startswith("#")]


def _compile(text: str) -> _Template:
    open_choices: list[list[_Template]] = [[[]]]
    for part in filter(None, re.split(r"([{|}]|@[a-z_]+)", text)):
        if part == "{":
            open_choices.append([[]])
        elif part == "|":
            open_choices[-1].append([])
        elif part == "}":
            choice = open_choices.pop()
            open_choices[-1][-1].append(choice)
        else:
            open_choices[-1][-1].append(_Slot(part[1:]) if part[0] == "@" else part)
    [[template]] = open_choices
    return template


@cache
def _rules() -> dict[str, list[tuple[list[str], list[_Template]]]]:
    rules: dict[str, list[tuple[list[str], list[_Template]]]] = {}
    for section in (corpus_text("rates.txt") + corpus_text("limits.txt")).split("\n== ")[1:]:
        name, *lines = section.splitlines()
        rule = rules[name.replace(" ", "_")] = []
        for line in lines:
            if line and line[0] != "#" and (match := _LINE.fullmatch(line)):
                rule.append(((match[2] or "").split(), [_compile(match[3])] * int(match[1] or 1)))
    return rules


@cache
def _tested(rule: str) -> Traits:
    tests = (test for conditions, _ in _rules()[rule] for test in conditions)
    return frozenset(trait for test in tests for trait in test.lstrip("!").split("/"))


@lru_cache(1 << 14)
def _templates(rule: str, traits: Traits) -> list[_Template]:
    return [
        template
        for conditions, templates in _rules()[rule]
        if all(traits.isdisjoint(c.lstrip("!").split("/")) == (c[0] == "!") for c in conditions)
        for template in templates
    ]


class Voice:
    """The grammar with some traits and slots set. `voice.given(...)` adds more."""

    def __init__(self, rng: random.Random, traits: Traits, slots: Slots) -> None:
        self.rng, self.traits, self.slots = rng, traits, slots

    def given(self, *traits: str, **slots: str | Callable[[], str]) -> "Voice":
        return Voice(self.rng, self.traits.union(traits), {**self.slots, **slots})

    def seeded(self, seed: float) -> "Voice":
        """A voice that makes the same choices for the same seed. Slots keep their own chance."""
        return Voice(random.Random(seed), self.traits, self.slots)

    def fill(self, name: str) -> str:
        """A slot's text, or else a rule's."""
        value = self.slots.get(name)
        return self.say(name) if value is None else value if isinstance(value, str) else value()

    def say(self, rule: str) -> str:
        return self._expand(self.rng.choice(_templates(rule, self.traits & _tested(rule))))

    def _expand(self, template: _Template) -> str:
        text = ""
        for part in template:
            if isinstance(part, str):
                text += part
            elif isinstance(part, list):
                text += self._expand(part[int(self.rng.random() * len(part))])
            else:
                text += self.fill(part.name)
        return text
