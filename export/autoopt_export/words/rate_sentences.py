"""Sentences that state rates: item by item, rate by rate, or as a table."""

from collections.abc import Sequence
from itertools import groupby

from autoopt_export.words.cast import CASH, Cast, Rate, Variable, numeral, percentage
from autoopt_export.words.grammar import Voice, participle, plural

_MONEY_WORDS = {"costs": "~cost", "earns": "~earn", "sells": "~sell"}
_MONEY_WORDS |= {word: word for word in ("cost", "paid", "sold", "wage")}


def named(rate: Rate, words: str) -> str:
    """Words for a rate, labelled if it is the objective."""
    return f"[N {words}]" if "o" in rate.rows else words


def quantity(cast: Cast, rate: Rate) -> str:
    """What a sum of the rate is called: "amount of flour", "baking time"."""
    if rate.kind in CASH:
        return rate.noun
    if rate.kind == "last":
        return cast.pick("time, amount of time, duration, time")
    if rate.kind == "time" and cast.rng.random() < 0.7:
        return f"{rate.noun} time"
    if rate.unit and cast.rng.random() < 0.15:
        return f"number of {plural(rate.unit)} of {rate.noun}"
    return f"{'amount' if rate.unit or rate.kind == 'content' else 'number'} of {rate.noun}"


def measured(cast: Cast, rate: Rate, number: str) -> str:
    """A labelled number with its unit alone."""
    if rate.kind in CASH:
        return number if number[-2] == "%" or "cent]" in number else cast.money(number)
    if not rate.unit:
        return number
    one = number.endswith((" 1]", " one]"))
    return f"{number} {rate.unit if one else plural(rate.unit)}"


def amount(cast: Cast, rate: Rate, number: str, style: float, label: bool = True) -> str:
    """A labelled number with its unit and noun. Like `style`s give like wording."""
    start, noun = measured(cast, rate, number), named(rate, rate.noun) if label else rate.noun
    if rate.kind == "last" and label and "o" in rate.rows:
        return f"{number} [N {plural(rate.unit)}]" if style < 0.3 else start
    if rate.kind in CASH or rate.kind == "last" or (rate.kind == "work" and style < 0.5):
        return start
    if rate.kind == "time":
        if rate.noun == rate.station or style < 0.3:
            return f"{start} {'on' if 'machine' in rate.station else 'in'} the {rate.station}"
        endings = (f"of {noun}", f"of {noun}", f"of {noun} time", f"for {noun}")
        return f"{start} {endings[int(style * 40) % 4]}"
    return f"{start} of {noun}" if rate.unit and style < 0.95 else f"{start} {noun}"


def voice_for(cast: Cast, rate: Rate) -> Voice:
    words = {slot: named(rate, word) for slot, word in _MONEY_WORDS.items()}
    words |= dict.fromkeys(("profit", "revenue", "interest"), named(rate, rate.noun))
    return cast.voice.given(
        *rate.traits,
        noun=rate.noun,
        station=rate.station,
        do=rate.do,
        done=participle(rate.do),
        quantity=lambda: quantity(cast, rate),
        **words,
    )


class RateSentences:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.rng = cast, cast.rng
        self.style = cast.rng.random()

    def number(self, rate: Rate, variables: str) -> str:
        if rate.kind in ("content", "interest"):
            text = percentage(self.rng, 15 if rate.kind == "interest" else 80)
        else:
            text = numeral(self.rng, rate.digits) if self.rng.random() < 0.99 else "0"
        return f"[p{variables}{rate.rows} {text}]" if rate.rows else f"[u {text}]"

    def amounts(self, rates: Sequence[Rate], variables: str, bare: bool = False) -> str:
        cast, parts = self.cast, []
        for rate in rates:
            number = self.number(rate, variables)
            if str(rate.absent) == variables:
                parts += [f"no {rate.noun}"] * (self.rng.random() < 0.4 or len(rates) == 1)
            elif bare:
                parts.append(measured(cast, rate, number) if self.style < 0.7 else number)
            else:
                parts.append(amount(cast, rate, number, self.style))
        return cast.join(parts) or "nothing"

    def does(self, rates: Sequence[Rate], variables: str, bare: bool = False) -> str:
        """What one variable does: "needs 2 kg of flour and 3 eggs and costs $4"."""
        parts = []
        for kind, group in groupby(rates, lambda rate: "use" if rate.kind == "time" else rate.kind):
            alike = list(group)
            voice = voice_for(self.cast, alike[0])
            if kind in CASH:
                number = measured(self.cast, alike[0], self.number(alike[0], variables))
                parts.append(voice.given(n=number).say("money_predicate"))
            elif kind == "use" and alike[0].noun.endswith("ing") and self.style > 0.9:
                steps = (
                    measured(self.cast, rate, self.number(rate, variables))
                    + f" to {rate.noun.removesuffix('ing')}"
                    for rate in alike
                )
                parts.append(f"~take {self.cast.join(list(steps))}")
            else:
                parts.append(f"{voice.say('verb')} {self.amounts(alike, variables, bare)}")
        return self.cast.join(parts, "and" if self.rng.random() < 0.9 else "but")

    def _contrasted(self, clauses: Sequence[str]) -> str:
        if len(clauses) > 2:
            together = self.rng.random() < 0.3
            return (self.cast.join(clauses) if together else ". ".join(clauses)) + "."
        return f"{self.cast.voice.say('contrast')} ".join(clauses) + "."

    def _order(self) -> list[Variable]:
        variables = self.cast.variables
        return self.rng.sample(variables, len(variables)) if self.rng.random() < 0.2 else variables

    def by_item(self, rates: Sequence[Rate], tails: dict[int, str]) -> str:
        """`tails` are clauses that follow a variable's rates, such as a bound on it."""
        rng, kinds, clauses = self.rng, {rate.kind for rate in rates}, []
        rule = "item"
        if kinds <= {"use", "time"} and rng.random() < 0.3:
            rule = "item_needs"
        elif kinds in ({"contain"}, {"make"}) and rng.random() < 0.12:
            rule = "item_holds"
        split = rng.randrange(1, len(rates)) if len(rates) > 1 and rng.random() < 0.15 else None
        # Writers mostly repeat a sentence's frame for each item, and so does a repeated seed.
        seed, repeat = rng.random(), rng.random() < 0.6
        for place, variable in enumerate(self._order()):
            own, index = list(rates), str(variable.index)
            if place and rng.random() < 0.12:
                rng.shuffle(own)
            bare = place > 0 and len(own) == 1 and rng.random() < 0.25
            voice = self.cast.about(variable)
            if rule == "item":
                voice = voice.given(does=self.does(own[:split], index, bare))
            else:
                voice = voice.given(amounts=self.amounts(own[:split], index, bare))
            clause = (voice.seeded(seed) if repeat else voice).say(rule)
            if split:
                clause += ". " + voice.given(does=self.does(own[split:], index)).say("more_of_it")
            clauses.append(f"{clause} {tails.pop(variable.index, '')}")
        return ". ".join(clauses) + "." if split else self._contrasted(clauses)

    def described(self, rates: Sequence[Rate]) -> str:
        parts = [
            self.cast.about(v).given(does=self.does(rates, str(v.index))).say("described")
            for v in self.cast.variables
        ]
        return self.cast.join(parts, self.cast.pick("and, or"))

    def by_rate(self, rate: Rate) -> str:
        cast, chance = self.cast, self.rng.random()
        name = quantity(cast, rate)
        if rate.kind not in CASH and self.rng.random() < 0.5:
            done = cast.pick("needed, required, used") if rate.upper else participle(rate.do)
            name = f"{name} {done}"
        voice = voice_for(cast, rate).given(
            quantity=named(rate, name) if rate.kind in CASH else name
        )
        if chance < 0.14:
            return voice.given(does=self.does([rate], cast.everyone)).say("rate_for_all") + "."
        if chance < 0.6:
            clauses = [
                cast.about(variable, voice)
                .given(n=measured(cast, rate, self.number(rate, str(variable.index))))
                .say("rate_next" if place else "rate_first")
                for place, variable in enumerate(self._order())
            ]
            return cast.join(clauses, cast.pick("and, and, and, while")) + "."
        marks = [self.number(rate, str(variable.index)) for variable in cast.variables]
        numbers = [measured(cast, rate, mark) for mark in marks]
        pairs = list(zip(numbers, map(cast.about, cast.variables), strict=True))
        if rate.kind in CASH:
            predicate = voice.given(n=cast.join(numbers)).say("money_predicate")
        else:
            start = marks if self.style < 0.6 else numbers
            last = amount(cast, rate, marks[-1], self.style)
            predicate = f"{voice.say('verb')} {cast.join([*start[:-1], last])}"
        gap = self.rng.choice((", ", ": ", " "))
        voice = voice.given(
            numbers=cast.join(numbers),
            verb_numbers=predicate,
            pairs=lambda: cast.join([f"{n} {about.say('per_one')}" for n, about in pairs]),
            labelled=lambda: "; ".join(about.fill("names") + gap + n for n, about in pairs),
        )
        return voice.say("rate_list") + "."

    def margins(self) -> str:
        """Prices and costs whose difference is the objective."""
        seed, clauses = self.rng.random(), []
        for variable in self.cast.variables:
            price, first, second = (
                self.cast.money(f"[{letter}{variable.index}o {numeral(self.rng, digits)}]")
                for letter, digits in (("p", 2.3), ("n", 1.5), ("n", 1))
            )
            voice = self.cast.about(variable).given(
                price=price, cost_part=first, second_cost=second
            )
            clauses.append(voice.seeded(seed).say("margin"))
        return self._contrasted(clauses)

    def table(self, rates: Sequence[Rate]) -> str:
        cast = self.cast
        heads = [
            named(rate, rate.noun.capitalize()) + (f" ({plural(rate.unit)})" if rate.unit else "")
            for rate in rates
        ]
        grid = [[cast.pick("Product, Item, Type, Resource"), *heads]]
        for variable in cast.variables:
            numbers = [self.number(rate, str(variable.index)) for rate in rates]
            cells = [
                measured(cast, rate, number) if rate.kind in CASH else number
                for rate, number in zip(rates, numbers, strict=True)
            ]
            grid.append([f"[v{variable.index} {variable.name.capitalize()}]", *cells])
        if self.rng.random() < 0.4:
            grid = [list(column) for column in zip(*grid, strict=True)]
        lines = [f"| {' | '.join(row)} |" if self.style < 0.6 else " ".join(row) for row in grid]
        return f"{cast.voice.say('table')} {' '.join(lines)}"
