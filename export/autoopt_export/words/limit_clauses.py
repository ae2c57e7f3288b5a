"""Clauses that state constraints. They start in lower case and have no full stop."""

from collections.abc import Callable, Sequence

from autoopt_export.words.cast import CASH, Cast, Rate, Variable, numeral, percentage
from autoopt_export.words.grammar import Voice, plural
from autoopt_export.words.rate_sentences import amount, measured, voice_for

_TRAITS = {"<": "upper", ">": "lower", "=": "equal"}
_SHARES = ("half", "a third", "a quarter", "one third", "two thirds", "one-fifth", "1/3", "1/4")
_TIMES = ("twice", "twice", "twice", "double", "thrice", "triple")
_FACTORS = ("two", "three", "three", "four", "five", "ten", "2", "3", "3", "4", "5", "1.5", "2.5")


class LimitClauses:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.rng = cast, cast.rng

    def _sense(self, upper: float = 0.5) -> str:
        return "=" if self.rng.random() < 0.025 else "<" if self.rng.random() < upper else ">"

    def _bounded(self, voice: Voice, parts: Sequence[str]) -> str:
        """ "at most A and B", or "at most A and at most B"."""
        repeat = self.rng.random() < 0.45
        return self.cast.join(
            [
                f"{voice.say('bound')} {part}" if repeat or not i else part
                for i, part in enumerate(parts)
            ]
        )

    def _limit(self, rate: Rate, sense: str, letter: str = "w") -> str:
        digits = rate.digits + self.rng.choice((0.3, 1, 1.5, 2, 2.5))
        return f"[{letter}{rate.rows.replace('o', '')}{sense} {numeral(self.rng, digits)}]"

    def _amount(self, rate: Rate, sense: str, style: float) -> str:
        if rate.kind == "content":
            return f"{self._limit(rate, sense)} {plural(self.cast.unit)} of {rate.noun}"
        return amount(self.cast, rate, self._limit(rate, sense), style, label=False)

    def on_rates(self, rates: Sequence[Rate]) -> str:
        """One clause for rates of one kind. Only two rates may differ in their sense."""
        cast, rng, first, style = self.cast, self.rng, rates[0], self.rng.random()
        voice, chance = voice_for(cast, first), rng.random()
        if len({rate.upper for rate in rates}) > 1:
            low, high = sorted(rates, key=lambda rate: rate.upper)
            return voice.given(
                low=f"{voice.given('lower').say('bound')} {self._amount(low, '>', style)}",
                high=f"{voice.given('upper').say('bound')} {self._amount(high, '<', style)}",
            ).say("limit_both_ways")
        sense = "=" if rng.random() < 0.015 else "<" if first.upper else ">"
        if len(rates) == 1 and chance < 0.03 and first.kind not in (*CASH, "content"):
            low_text, high_text = (measured(cast, first, self._limit(first, s)) for s in "><")
            return voice.given(low=low_text, high=high_text).say("limit_range")
        voice = voice.given(_TRAITS[sense], "single" if len(rates) == 1 else "several")
        if len(rates) == 1 and first.kind == "content" and (chance < 0.7 or cast.style == "money"):
            return voice.given(n=f"[g{first.rows[-1]}{sense} {percentage(rng, 60)}]").say(
                "limit_average"
            )
        numbers = [
            cast.money(self._limit(rate, sense))
            if rate.kind in CASH
            else measured(cast, rate, self._limit(rate, sense))
            for rate in rates
        ]
        if len(rates) > 1 and chance < 0.08 and sense != "=":
            nouns = cast.join([rate.noun for rate in rates])
            return voice.given(nouns=nouns, numbers=cast.join(numbers)).say("limit_lists")
        parts = [self._amount(rate, sense, style) for rate in rates]
        return voice.given(
            n=numbers[0], amounts=cast.join(parts), bounded=lambda: self._bounded(voice, parts)
        ).say("limit")

    def shared(self, rate: Rate) -> str:
        number = measured(self.cast, rate, self._limit(rate, "<", "k"))
        return self.cast.voice.given("upper", n=number).say("limit_shared")

    def _count(self, label: str) -> str:
        money = self.cast.style == "money"
        number = f"[{label} {numeral(self.rng, self.rng.choice((1, 1.5, 2, 2, 3)) + 2.5 * money)}]"
        return self.cast.money(number) if money else number

    def _with_unit(self, number: str) -> str:
        cast = self.cast
        return f"{number} {plural(cast.unit)}" if cast.style in ("measure", "run") else number

    def _counted(self, variable: Variable, number: str) -> str:
        return self.cast.about(variable).given(n=number).say("counted")

    def pair(self) -> tuple[Variable, Variable, Voice]:
        """Two variables, and a voice that can speak of them."""
        cast = self.cast
        x, y = self.rng.sample(cast.variables, 2)
        about_x, about_y = cast.about(x), cast.about(y)
        voice = about_x.given(
            x=lambda: cast.mention(x, False),
            xs=lambda: about_x.say("plural"),
            ys=lambda: about_y.say("plural"),
            as_x=lambda: about_x.say("as_one"),
            count_x=lambda: about_x.say("count_of"),
            count_y=lambda: about_y.say("count_of"),
        )
        return x, y, voice

    def inline(self, variable: Variable) -> str:
        sense = self._sense(0.7)
        number = self._with_unit(self._count(f"t{variable.index}{sense}"))
        return self.cast.voice.given(_TRAITS[sense], n=number).say("bound_inline")

    def total(self, sense: str) -> str:
        number = self._count(f"t{self.cast.everyone}{sense}")
        voice = self.cast.voice.given(_TRAITS[sense], n=self._with_unit(number))
        return voice.given(n_all=f"{number} {voice.fill('whole')}").say("total")

    def on_variables(self) -> str:
        """A constraint on the variables themselves, of any kind."""
        kinds: list[tuple[Callable[[Variable, Variable, Voice, str], str], float]] = [
            (self._bound, 27),
            (self._bounds, 7),
            (self._range, 5),
            (self._each, 2),
            (self._subtotal, 3 * (len(self.cast.variables) > 2)),
            (self._share, 17),
            (self._multiple, 17),
            (self._for_every, 2.5),
            (self._comparison, 14),
            (self._difference, 2.5),
        ]
        [(clause, _)] = self.rng.choices(kinds, [weight for _, weight in kinds])
        x, y, voice = self.pair()
        sense = self._sense()
        text = clause(x, y, voice.given(_TRAITS[sense]), sense)
        return f"{voice.say('reason')} {text}" if self.rng.random() < 0.35 else text

    def _bound(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        number = self._count(f"t{x.index}{sense}")
        return voice.given(n=self._with_unit(number), n_xs=self._counted(x, number)).say(
            "bound_one"
        )

    def _bounds(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        variables = self.cast.variables if self.rng.random() < 0.6 else [x, y]
        numbers = [self._count(f"t{variable.index}{sense}") for variable in variables]
        return voice.given(
            bounded=self._bounded(voice, list(map(self._counted, variables, numbers))),
            listed=self.cast.listed(variables),
            numbers=self.cast.join(numbers),
        ).say("bound_list")

    def _range(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        low, high = self._count(f"t{x.index}>"), self._count(f"t{x.index}<")
        return voice.given(
            low=low,
            high=high,
            low_xs=self._counted(x, low),
            high_xs=self._counted(x, high),
            high_ys=self._counted(y, self._count(f"t{y.index}<")),
        ).say("bound_range" if self.rng.random() < 0.6 else "bound_both_ways")

    def _each(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        number = self._with_unit(self._count(f"e{self.cast.everyone}{sense}"))
        return voice.given(n=number, n_units=number).say("bound_each")

    def _subtotal(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        both, listed = f"{x.index}{y.index}", self.cast.listed([x, y])
        others = [variable for variable in self.cast.variables if variable not in (x, y)]
        chance = self.rng.random()
        if chance < 0.25:
            number = f"[h{both}{sense} {percentage(self.rng)}]"
            together = f"{listed} {self.cast.pick('together, combined')}"
            return voice.given(
                n=number,
                xs=together,
                x=together,
                as_x=self.cast.listed([x, y], "or"),
                count_x=f"combined amount of {listed}",
            ).say("share")
        if chance < 0.45:
            other = self.cast.about(others[0])
            return voice.given(
                c=f"c{others[0].index}/{both}{sense}",
                xs=other.say("plural"),
                count_x=other.say("count_of"),
                ys=f"{listed} combined",
                count_y=f"combined amount of {listed}",
            ).say("comparison")
        number = self._with_unit(self._count(f"t{both}{sense}"))
        return voice.given(n=number, n_units=number, listed=listed).say("subtotal")

    def _share(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        text = percentage(self.rng) if self.rng.random() < 0.8 else self.rng.choice(_SHARES)
        return voice.given(n=_fraction(f"h{x.index}{sense}", text)).say("share")

    def _multiple(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        rng, label, chance = self.rng, f"m{x.index}/{y.index}{sense}", self.rng.random()
        if chance < 0.2:
            text = rng.choice(_SHARES) if chance < 0.14 else percentage(rng)
            times = _fraction(label, text)
            if rng.random() < 0.7:
                count_x, count_y = voice.fill("count_x"), voice.fill("count_y")
                return f"the {count_x} {voice.say('is_bounded')} {times} of the {count_y}"
            return voice.given("fraction", times=times).say("multiple")
        text = rng.choice(_TIMES) if chance < 0.55 else f"{rng.choice(_FACTORS)} times"
        return voice.given(times=f"[{label} {text}]").say("multiple")

    def _for_every(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        two = self.rng.random() < 0.6
        number = f"[m{x.index}/{y.index}{'n' * two}{sense} {numeral(self.rng, 1)}]"
        divisor = f"[fn {self.rng.choice(_FACTORS[:-2])}]"
        return voice.given(
            *["two"] * two,
            n=number,
            n_xs=self._counted(x, number),
            divisor=divisor,
            per_ys=self._counted(y, divisor) if two else self.cast.mention(y, False),
        ).say("for_every")

    def _comparison(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        return voice.given(c=f"c{x.index}/{y.index}{sense}").say("comparison")

    def _difference(self, x: Variable, y: Variable, voice: Voice, sense: str) -> str:
        return voice.given(n=self._count(f"d{x.index}/{y.index}{sense}")).say("difference")


def _fraction(label: str, text: str) -> str:
    """NL4Opt leaves the article of "a third" outside the entity."""
    return f"a [{label} {text[2:]}]" if text.startswith("a ") else f"[{label} {text}]"
