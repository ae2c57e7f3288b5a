"""Writes labelled word problems. All of their text is model-written: see `corpus`."""

import random
from collections.abc import Sequence
from itertools import groupby

from autoopt_export.words.cast import CASH, Cast, Rate
from autoopt_export.words.grammar import Voice, polish
from autoopt_export.words.limit_clauses import LimitClauses
from autoopt_export.words.markup import MARK
from autoopt_export.words.rate_sentences import RateSentences, voice_for

_ROWS = "abcdefgh"


def generate(rng: random.Random, strangers: Sequence[str] = ()) -> str:
    """A problem in the format of `markup`. `strangers` are words to use as unfamiliar nouns."""
    return _Problem(Cast(rng, strangers)).write()


class _Problem:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.rng = cast, cast.rng
        self.limits, self.sentences = LimitClauses(cast), RateSentences(cast)
        self.counted = ""  # the variables that the objective adds up, if it has no rate
        self.goal: Rate | None = None
        self.shared_limit = self.margins = False
        self.rates = self._choose_rates()

    def _chance(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _choose_rates(self) -> list[Rate]:
        cast, rng = self.cast, self.rng
        aim = rng.choices(("cash", "rate", "count"), (38, 32, 30))[0]
        count = rng.choices(range(5), (7, 35, 38, 15, 5))[0]
        if cast.style == "money":
            aim, count = "cash", int(self._chance(0.25))
        cash = (aim == "cash") + self._chance(0.2 if aim == "cash" else 0.35)
        count = min(count + (aim == "rate"), 7 - len(cast.variables) // 2)
        rates = cast.rates(max(count - (cash and aim != "cash"), aim != "cash"), cash)
        if aim == "count":
            some = self._chance(0.13)
            self.counted = rng.choice(cast.everyone) if some else cast.everyone
        else:
            self.goal = rates[0] if aim == "cash" else rng.choice(rates[cash > 0 :])
        for rate, row in zip(rates, _ROWS, strict=False):
            rate.rows = row if rate is not self.goal else "o" + row * self._chance(0.07)
            if rate is not self.goal and self._chance(0.02):
                rate.rows = ""  # stated, but nothing limits it
            elif rate is not self.goal and rate.kind not in CASH and self._chance(0.06):
                rate.absent = rng.choice(cast.variables).index
        timed = [rate for rate in rates if rate.kind == "time" and rate is not self.goal]
        if len(timed) > 1 and self._chance(0.15):
            self.shared_limit = True
            for rate in timed:
                rate.rows, rate.absent, rate.upper = "k", -1, True
        goal = self.goal
        if goal and goal.kind == "profit" and goal.rows == "o" and len(rates) > 1:
            self.margins = self._chance(0.12) and all(rate.kind != "cost" for rate in rates)
        return rates

    def _rate_sentences(self, voice: Voice) -> tuple[list[str], list[str]]:
        """The opening, and the sentences with the rates."""
        cast, rng = self.cast, self.rng
        rates = [rate for rate in self.rates if not (self.margins and rate is self.goal)]
        kinds = list({rate.kind: None for rate in rates})
        rng.shuffle(kinds)
        rates.sort(
            key=lambda rate: kinds.index(rate.kind) + 9 * (rate.kind in CASH and len(kinds) % 2)
        )
        opening, texts = [voice.say("opening")], [self.sentences.margins()] if self.margins else []
        if self._chance(0.03) and len(rates) > 1:
            return opening, [*texts, self.sentences.table(rates)]
        groups = [rates]
        if self._chance(0.12):
            groups = [[rate] for rate in rates]
        elif len(rates) > 1 and self._chance(
            0.55 if self.goal and self.goal.kind in CASH else 0.25
        ):
            apart = self.goal if self.goal in rates and self._chance(0.8) else rates[-1]
            groups = [[rate for rate in rates if rate is not apart], [apart]]
            if self._chance(0.25):
                groups.reverse()
        tails = {}
        if self._chance(0.05) and cast.style != "money":
            tails = {v.index: self.limits.inline(v) for v in cast.variables if self._chance(0.7)}
        if self._chance(0.08):
            opening = [
                voice.given(described=self.sentences.described(groups.pop(0))).say(
                    "opening_with_rates"
                )
            ]
        elif self._chance(0.04):
            opening = []
        for group in groups:
            if len(group) == 1 and self._chance(0.6 if group[0].kind in CASH else 0.3):
                texts.append(self.sentences.by_rate(group[0]))
            else:
                texts.append(self.sentences.by_item(group, tails))
        return opening, texts

    def _limit_clauses(self) -> list[str]:
        cast, rng = self.cast, self.rng
        limited = [rate for rate in self.rates if rate.rows.strip("ok")]
        if self._chance(0.3):
            rng.shuffle(limited)
        clauses = [self.limits.shared(r) for r in self.rates if r.rows == "k"][:1]
        for kind, group in groupby(limited, lambda rate: rate.kind):
            rates = list(group)
            if len(rates) == 2 and kind != "content" and self._chance(0.7):
                clauses.append(self.limits.on_rates(rates))
                continue
            for upper in (False, True):
                alike = [rate for rate in rates if rate.upper == upper]
                together = kind != "content" and self._chance(0.75)
                parts = [alike] if together and alike else [[rate] for rate in alike]
                clauses += map(self.limits.on_rates, parts)
        if cast.style == "money" or self._chance(0.8 if "land" in cast.traits else 0.16):
            capped = 0.95 if cast.style == "money" or "land" in cast.traits else 0.6
            sense = "=" if self._chance(0.06) else "<" if self._chance(capped) else ">"
            clauses.insert(0 if self._chance(0.5) else len(clauses), self.limits.total(sense))
        extra = rng.choices(range(4), (26, 38, 28, 8))[0] + (len(clauses) < 2 and self._chance(0.8))
        clauses += [self.limits.on_variables() for _ in range(max(extra, not clauses))]
        if self._chance(0.55):
            rng.shuffle(clauses)
        return clauses

    def _goal_voice(self) -> tuple[str, Voice]:
        cast, goal = self.cast, self.goal
        if goal:
            sense = "min" if goal.upper else "max"
            return sense, voice_for(cast, goal).given(sense)
        sense = "min" if self._chance(0.68) else "max"
        voice = cast.voice.given(sense, "counting", noun="number")
        if self.counted != cast.everyone:
            voice = voice.given("some", listed=cast.listed([cast.variables[int(self.counted)]]))
        return sense, voice

    def _join(self, clauses: list[str]) -> list[str]:
        sentences = []
        while clauses:
            text = clauses.pop(0)
            while clauses and len(text) < 170 and self._chance(0.33):
                text += self.rng.choice((" and ", " and ", ", and ", " but ", ", while ", "; "))
                text += clauses.pop(0)
            link = self.cast.voice.say("link") if self._chance(0.35) else ""
            sentences.append(f"{link} {text}.")
        return sentences

    def write(self) -> str:
        cast, rng = self.cast, self.rng
        lead = next((r for r in self.rates if r.kind in ("carry", "make", "contain")), None)
        nouns = [rate.noun for rate in self.rates if rate.kind not in CASH]
        voice = self.limits.pair()[2].given(nouns=cast.join(nouns or ["money"]))
        if lead:
            noun = f"[N {lead.noun}]" if lead is self.goal and self._chance(0.3) else lead.noun
            voice = voice.given("carrying" if lead.kind == "carry" else "supplying", lead=noun)
        if self._chance(0.015):
            text = MARK.sub(lambda m: m[2] if m[1][0] == "v" else m[0], voice.say("other_problem"))
            return f"other | {polish(text)}"

        opening, rates = self._rate_sentences(voice)
        clauses = self._limit_clauses()
        sense, goal = self._goal_voice()
        head = [sense, f"count{self.counted}" * bool(self.counted)]
        early = [clauses.pop(0) + "."] if self._chance(0.17) else []
        if self._chance(0.06):
            early.insert(0, goal.say("goal_first"))
            question = goal.say("ask_plainly" if self._chance(0.7) else "ask")
        else:
            question = goal.say("ask")
        if clauses and self._chance(0.33):
            condition = clauses.pop()
            if clauses and self._chance(0.3):
                condition += f"{rng.choice((' and', ', and'))} {clauses.pop()}"
            word = cast.pick(
                "if, if, if, if, if, given that, assuming, assuming that, provided that"
            )
            if self._chance(0.85) or any(stop in question[:-1] for stop in ".?"):
                question = f"{word} {condition}, {question}"
            else:
                question = f"{question[:-1]}, {word} {condition}{question[-1]}"
        elif rates and ". " not in rates[-1] and rates[-1][-1] == "." and self._chance(0.4):
            question = f"if {rates.pop()[:-1]}, {question}"

        limits = self._join(clauses)
        middle = rates + limits
        if len(rates) > 1 and self._chance(0.4):
            middle = rates[:-1] + limits + rates[-1:]
        elif self._chance(0.1):
            rng.shuffle(middle)
        for rule, chance in (("aside", 0.15), ("distractor", 0.07), ("beyond", 0.015)):
            if self._chance(chance):
                middle.insert(rng.randint(0, len(middle)), voice.say(rule))
                head += ["other"] * (rule == "beyond")
        ending = [goal.say("afterword")] if self._chance(0.06) else []
        whole = cast.whole
        if self._chance(0.04):
            whole = self._chance(0.5)
            ending.append(voice.given(*["whole"] * whole).say("wholeness"))
        text = " ".join([*opening, *early, *middle, question, *ending])
        return f"{' '.join(filter(None, [*head, 'whole' * whole]))} | {polish(text)}"
