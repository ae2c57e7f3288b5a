"""The cast of a generated problem: an owner, its variables and their rates, drawn from a scene."""

import random
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from autoopt.words.quantities import SMALL, TENS
from autoopt_export.words.grammar import Voice, corpus_text, listing, participle, plural

CASH = ("cost", "wage", "profit", "revenue", "interest")
# For each kind of rate: the chance that less of it is better, and what the owner does with it.
_KINDS = {
    "use": (0.93, "use"),
    "time": (0.97, "use, spend"),
    "last": (0.97, "spend"),
    "emit": (0.97, "produce, emit, release, generate"),
    "cost": (1, "spend"),
    "wage": (1, "spend"),
    "contain": (0.35, "consume, supply, provide, deliver"),
    "content": (0.4, "include, supply"),
    "make": (0.07, "produce, make, supply, obtain, extract"),
    "carry": (0.04, "transport, move, deliver, carry, ship, send, store"),
    "serve": (0.04, "serve, handle, treat, process"),
    "reach": (0, "reach"),
    "work": (0.15, "provide, cover, schedule"),
    "profit": (0, "earn"),
    "revenue": (0, "earn"),
    "interest": (0, "earn"),
}
_CASH_NOUNS = {
    "cost": "cost, cost, cost, costs, expense, price, operating cost",
    "wage": "wage, wages, salary, pay, cost, wage bill, labor cost",
    "profit": "profit, profit, profit, profit, profits, net profit, margin, contribution, gain",
    "revenue": "revenue, revenue, income, earnings, sales",
    "interest": "return, return, interest, yield",
}
_LABELS = ["A B C D E F", "A B C D E F", "1 2 3 4 5 6", "X Y Z W V U", "I II III IV V VI"]
_LABELS += ["alpha beta gamma delta omega zeta", "P Q R S T U", "M1 M2 M3 M4 M5 M6"]
_WHOLE_UNITS = {"bag", "can", "bottle", "batch", "case", "box", "jar", "package", "pair", "roll"}
_WHOLE_UNITS |= {"packet", "sack", "session", "run", "shift", "cycle", "plot", "plate", "bowl"}


@cache
def options(text: str) -> list[str]:
    return [option.strip() for option in text.split(",") if option.strip()]


@cache
def lexicon() -> dict[str, Any]:
    return tomllib.loads(corpus_text("scenes.toml"))


def numeral(rng: random.Random, digits: float) -> str:
    """A number of about that many digits, written in one of the usual ways."""
    value = 10 ** (digits - 1 + rng.uniform(-0.4, 1))
    if value < 1 or (value < 30 and rng.random() < 0.12):
        return f"{max(value, 0.1):.{rng.choice((1, 2))}f}" if rng.random() < 0.93 else "1/2"
    whole = int(float(f"{value:.2g}"))
    if rng.random() < (0.09 if whole < 13 else 0.02):
        if whole < 20:
            return SMALL[whole]
        if whole < 100:
            return TENS[whole // 10 - 2] + (f"-{SMALL[whole % 10]}" if whole % 10 else "")
        return f"{SMALL[int(str(whole)[0])]} {'hundred' if whole < 1000 else 'thousand'}"
    return f"{whole:,}" if rng.random() < 0.4 else str(whole)


def percentage(rng: random.Random, most: int = 90) -> str:
    return f"{rng.randint(2, most)}{rng.choice(('%',) * 8 + (' percent', ' per cent'))}"


@dataclass(frozen=True)
class Variable:
    index: int
    name: str
    names: str
    short: str = ""  # how it may be called once it is known
    modifier: str = ""


@dataclass
class Rate:
    """Something that each variable uses or gives. `rows` are the rows in which it counts."""

    kind: str
    noun: str
    unit: str
    upper: bool
    do: str
    digits: float
    station: str = ""
    rows: str = ""
    absent: int = -1  # a variable that has none of it

    @property
    def traits(self) -> tuple[str, ...]:
        return (self.kind, "cash") if self.kind in CASH else (self.kind,)


class Cast:
    def __init__(self, rng: random.Random, strangers: Sequence[str]) -> None:
        """`strangers` are arbitrary words, which now and then replace the scene's own."""
        self.rng, self.strangers = rng, strangers
        scenes, self.shared = lexicon()["scenes"], lexicon()["shared"]
        self.scene = scene = rng.choices(scenes, [scene.get("weight", 1) for scene in scenes])[0]
        self.strange = rng.choice((0, 0, 0, 0.15, 0.5)) if strangers else 0
        self.style: str = scene["style"]
        self.unit = self.pick(scene.get("units", "trip" if scene.get("trips") else "unit, item"))
        self.whole = self.style == "count" or self.unit in _WHOLE_UNITS
        self.currency = self.pick("$, " * 20 + "€, £, Rs, dollars")
        self.oxford = rng.random() < 0.6
        self.kind = self.noun(scene["kind"])
        self.traits = {self.style, *(trait for trait in ("trips", "land") if scene.get(trait))}
        self.variables = self._variables(rng.choices(range(2, 7), (66, 19, 9, 4, 2))[0])
        self.everyone = "".join(str(variable.index) for variable in self.variables)
        self.voice = self._voice()

    def pick(self, text: str) -> str:
        return self.rng.choice(options(text))

    def noun(self, text: str) -> str:
        strange = self.rng.random() < self.strange
        return self.rng.choice(self.strangers) if strange else self.pick(text)

    def _distinct(self, text: str, count: int) -> list[str]:
        nouns = self.rng.sample(options(text), count)
        if self.rng.random() < self.strange:
            return self.rng.sample(self.strangers, count)
        return nouns

    def _variables(self, count: int) -> list[Variable]:
        rng, scene = self.rng, self.scene
        many = plural if self.style == "count" else str
        shape = rng.random() if "heads" in scene else 0
        things = self._distinct(scene["things"], count)
        if shape < (0.1 if self.style == "run" else 0.3) or "heads" not in scene:
            return [Variable(i, name, many(name)) for i, name in enumerate(things)]
        head = self.noun(scene["heads"])
        modifiers = self._distinct(rng.choice((scene, self.shared))["modifiers"], count)
        if shape < 0.42:  # "diesel vans" and "trucks", later called "vans"
            full = [
                f"{m} {t}" if rng.random() < 0.7 else t
                for m, t in zip(modifiers, things, strict=True)
            ]
            return [Variable(i, name, many(name), things[i]) for i, name in enumerate(full)]
        if rng.random() < 0.6:
            self.kind = head
        if shape < (0.82 if self.style == "count" else 0.68):
            return [
                Variable(i, f"{word} {head}", many(f"{word} {head}"), modifier=word)
                for i, word in enumerate(modifiers)
            ]
        labels = rng.choice(_LABELS).split()[:count]
        if rng.random() < 0.25:
            word = self.pick("type, Type, model, grade, brand")
            return [
                Variable(
                    i, f"{word} {x} {head}", many(f"{word} {x} {head}"), modifier=f"{word} {x}"
                )
                for i, x in enumerate(labels)
            ]
        self.traits.add("labelled")
        head = head.capitalize() if rng.random() < 0.5 else head
        return [
            Variable(i, f"{head} {x}", f"{head} {x}", modifier="") for i, x in enumerate(labels)
        ]

    def _voice(self) -> Voice:
        rng, scene = self.rng, self.scene
        owner = self.noun(scene["owners"])
        speaker = rng.choices(("owner", "named", "you", "ours"), (78, 16, 4, 2))[0]
        person = self.pick(self.shared["people"])
        if rng.random() < 0.3:
            person = (
                f"{self.pick(self.shared['brands'])} {self.pick('Ltd, Group, Works, Labs, Foods')}"
            )
        acts = [self.pick(scene["acts"])] * 4 + options(scene["acts"])
        kinds = plural(self.kind)
        totals = {"count": [kinds] * 3 + [plural(self.unit)], "money": ["money", "investment"]}
        count = len(self.variables)
        slots = {
            "owner": owner,
            "person": person,
            "kind": self.kind,
            "kinds": kinds,
            "whole": lambda: rng.choice(totals.get(self.style, [plural(self.unit)])),
            "unit": self.unit,
            "units": plural(self.unit),
            "act": lambda: rng.choice(acts),
            "acts": lambda: "~" + rng.choice(acts),
            "acted": lambda: participle(rng.choice(acts)),
            "many": "much" if self.style == "money" else "many",
            "how_many": SMALL[count] if rng.random() < 0.85 else str(count),
            "time": self.pick("day, day, week, week, month, year, shift, season"),
            "all": lambda: self.listed(self.variables),
            "any": lambda: self.listed(self.variables, "or"),
            "number": lambda: numeral(rng, 2.5),
            "small": lambda: str(rng.randint(2, 12)),
            "year": lambda: str(rng.randint(1950, 2025)),
            "nothing": "",
        }
        return Voice(rng, frozenset({*self.traits, speaker}), slots)  # type: ignore[arg-type]

    def mention(self, variable: Variable, many: bool) -> str:
        name, chance = variable.names if many else variable.name, self.rng.random()
        if variable.short and chance < 0.35:
            name = plural(variable.short) if many and self.style == "count" else variable.short
        elif variable.modifier and chance < 0.07:
            rest = self.rng.choice(("", " ones" if many else " one", " type"))
            return f"[v{variable.index} {variable.modifier}]{rest}"
        return f"[v{variable.index} {name}]"

    def about(self, variable: Variable, voice: Voice | None = None) -> Voice:
        return (voice or self.voice).given(
            name=lambda: self.mention(variable, False), names=lambda: self.mention(variable, True)
        )

    def listed(self, variables: Sequence[Variable], word: str = "and") -> str:
        """Their names in a list, in full or as in "small and large vans"."""
        chance = self.rng.random()
        parts = [f"[v{v.index} {v.names if chance < 0.9 else v.name}]" for v in variables]
        if variables[0].modifier and chance < 0.35:
            keep = chance < 0.25 or len(variables) == 1
            short = [f"[v{v.index} {v.modifier}]" for v in variables]
            parts = short[:-1] + (parts if keep else short)[-1:]
        elif "labelled" in self.traits and chance < 0.15:
            parts[1:] = [f"[v{v.index} {v.name.split()[-1]}]" for v in variables[1:]]
        elif chance >= 0.9 and "labelled" not in self.traits:
            parts = [f"{'a' if self.style == 'count' else 'the'} {part}" for part in parts]
        return self.join(parts, word)

    def join(self, parts: Sequence[str], word: str = "and") -> str:
        return listing(parts, word, self.oxford)

    def money(self, number: str) -> str:
        return (
            f"{number} dollars"
            if self.currency == "dollars"
            else f"{self.currency} {number}".replace("$ ", "$")
        )

    def rates(self, count: int, cash: int) -> list[Rate]:
        """`cash` rates of money, then up to `count` others. Like kinds tend to come together."""
        rng, scene = self.rng, self.scene
        kinds = [self.pick(scene["money"])] * (cash > 0)
        if cash > 1 and kinds[0] in ("profit", "revenue"):
            kinds.append("cost")
        rates = [self._rate(kind, self.pick(_CASH_NOUNS[kind]), "") for kind in kinds]
        offered = [kind for kind in _KINDS if kind in scene]
        kind, source, unit = "", "", ""
        for _ in range(count):
            if (
                not kind
                or kind in ("last", "carry", "work", "serve", "reach")
                or rng.random() < 0.4
            ):
                kind = rng.choices(offered, [_weight(kind, rates) for kind in offered])[0]
                source = rng.choice(scene[kind]) if isinstance(scene[kind], list) else scene[kind]
                unit = ""
            if kind in ("time", "last"):
                nouns, units = "time" if kind == "last" else source, "hour, minute"
            else:
                nouns, _, units = source.partition(";")
            if units and (not unit or rng.random() < 0.3):
                unit = self.pick(units)
            noun = nouns if kind == "last" else self.noun(nouns)
            noun = noun if unit or kind == "content" else plural(noun)
            if all(noun != rate.noun for rate in rates):
                rates.append(self._rate(kind, noun, unit))
        return rates

    def _rate(self, kind: str, noun: str, unit: str) -> Rate:
        rng = self.rng
        upper, verbs = _KINDS[kind]
        digits = rng.choice((0.5, 1, 1, 1, 1.5, 2, 2, 3)) + (kind in CASH) * rng.random()
        station = f"{noun} {self.pick('machine, machine, department, shop, station, team, line')}"
        if rng.random() < 0.15:
            station = f"{self.pick('machine, line')} {rng.choice('ABCDEFGHJKLMN')}"
            station += rng.choice(("", "1", "2"))
            noun = station if kind == "time" else noun
        return Rate(kind, noun, unit, rng.random() < upper, self.pick(verbs), digits, station)


def _weight(kind: str, chosen: Sequence[Rate]) -> float:
    """A vehicle nearly always has a capacity, and only one."""
    if kind in ("carry", "work", "serve", "reach", "last"):
        return 0.1 if any(rate.kind == kind for rate in chosen) else 1 if kind == "last" else 5
    return {"contain": 4, "make": 2.5, "use": 2, "time": 2}.get(kind, 1)
