"""Finds the numbers of a text, in digits or in words, with their exact values and units."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_CARDINALS = {word: value for value, word in enumerate(SMALL)} | {
    word: 20 + 10 * place for place, word in enumerate(TENS)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "lakhs": 10**5}
_SCALES |= {"million": 10**6, "millions": 10**6, "crore": 10**7, "billion": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6}
_PARTS |= {"seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10}
_PARTS |= {f"{word}s": size for word, size in _PARTS.items()}
_MULTIPLES = {"twice": 2, "double": 2, "thrice": 3, "triple": 3, "quadruple": 4}
_STARTS = {*_CARDINALS, *_PARTS, *_MULTIPLES, "dozen", "hundred", "thousand", "million"}
_STARTS |= {"an", "single"}
_GLYPHS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_TAKES = ("take", "requir", "need", "use", "spend", "and", "for", "only", "last")
CURRENCIES = frozenset("$€£¥₹")
_MOST_DIGITS = 30


class Unit(NamedTuple):
    name: str
    dimension: str
    size: Fraction


# Days stand apart from hours on purpose: a working day has no fixed number of hours.
_UNITS = {
    spelling: Unit(spellings.split()[0], dimension, Fraction(size))
    for dimension, sizes in {
        "time": {
            "seconds second sec secs": "1",
            "minutes minute min mins": "60",
            "hours hour hr hrs h": "3600",
        },
        "days": {"days day workdays workday": "1"},
        "weeks": {"weeks week": "1"},
        "tons": {"tons ton": "1"},  # short, long or metric
        "mass": {
            "micrograms microgram mcg µg μg": "0.000001",
            "milligrams milligram mg": "0.001",
            "grams gram g gm gms grammes": "1",
            "kilograms kilogram kg kgs kilos kilo": "1000",
            "tonnes tonne": "1000000",
            "ounces ounce oz": "28.349523125",
            "pounds pound lb lbs": "453.59237",
        },
        "volume": {
            "millilitres millilitre milliliters milliliter ml": "1",
            "litres litre liters liter l": "1000",
        },
        "liquid measure": {
            "cups cup": "0.5",
            "pints pint": "1",
            "quarts quart": "2",
            "gallons gallon gal": "8",
        },
        "area": {"acres acre": "4046.8564224", "hectares hectare ha": "10000"},
        "length": {
            "millimetres millimeters mm": "0.001",
            "centimetres centimeters cm": "0.01",
            "metres metre meters meter m": "1",
            "kilometres kilometers km": "1000",
            "inches inch": "0.0254",
            "feet foot ft": "0.3048",
            "yards yard yd": "0.9144",
        },
        "money": {"cents cent ¢ pence": "0.01", "dollars dollar euros euro": "1"},
        "energy": {"Wh wh": "1", "kWh kwh": "1000", "MWh mwh": "1000000"},
        "power": {"watts watt": "1", "kW kw kilowatts": "1000", "MW mw megawatts": "1000000"},
        "data": {"MB mb": "1", "GB gb": "1000", "TB tb": "1000000"},
    }.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
}
_POWERS = {"square": 2, "sq": 2, "cubic": 3, "cu": 3}
_BEFORE_UNIT = {"-", "of", "a", "an", "machine", "man", "labor", "labour", "work", "working"}
_BEFORE_UNIT |= {"worker", "person", "staff", "total", "metric", "available"}


@dataclass(frozen=True)
class Quantity:
    """A number as the text states it. The value of "30%" is 0.3."""

    words: range
    value: Fraction
    percent: bool = False
    unit: Unit | None = None


def is_numeral(word: str) -> bool:
    """Whether a word is a number in digits, unlike "3rd" or "B12"."""
    return word[-1].isdecimal() and word.lstrip(".")[0].isdecimal()


def find_quantities(words: Sequence[str]) -> list[Quantity]:
    """Every number among `words`, in order."""
    lower = [word.lower() for word in words] + [""] * 6
    found: list[Quantity] = []
    place = 0
    for start, word in enumerate(lower[: len(words)]):
        if start < place or not (word in _STARTS or word in _GLYPHS or is_numeral(word)):
            continue
        if (number := _number(lower, start)) is None:
            continue
        value, place = number
        sign = (
            1
            if lower[place] in ("%", "percent")
            else 2 * (lower[place : place + 2] == ["per", "cent"])
        )
        if sign:
            place += sign
            found.append(Quantity(range(start, place), value / 100, percent=True))
        else:
            value, unit, place = _measure(lower, start, place, value)
            found.append(Quantity(range(start, place), value, unit=unit))
    return found


def _number(words: list[str], start: int) -> tuple[Fraction, int] | None:
    """The value that starts at `start`, and the place after it."""
    word, before = words[start], words[start - 1]
    if word in _MULTIPLES:
        return Fraction(_MULTIPLES[word]), start + 1
    if word == "an":
        counts = words[start + 1] == "hour" and before.startswith(_TAKES)
        return _and_a_part(words, Fraction(1), start + 1) if counts else None
    if word == "single":
        return (Fraction(1), start + 1) if before == "a" else None
    if word in _PARTS:
        is_part = word == "half" or (before == "a" and word[-1] != "s")
        return (Fraction(1, _PARTS[word]), start + 1) if is_part else None
    if word in _GLYPHS:
        return _glyph(word), start + 1
    if is_numeral(word):
        if len(word) > _MOST_DIGITS or ("/" in word and not word.partition("/")[2].strip("0")):
            return None
        value, place = _digits(words, start)
    else:
        value, place = _cardinal(words, start)
    joined = words[place] == "-"
    if words[place + joined] in _PARTS and value < 10 and not is_numeral(word):
        return value / _PARTS[words[place + joined]], place + joined + 1
    return _and_a_part(words, value, place)


def _glyph(sign: str) -> Fraction:
    return Fraction(unicodedata.numeric(sign)).limit_denominator(10)


def _digits(words: list[str], start: int) -> tuple[Fraction, int]:
    word, place = words[start], start + 1
    value = Fraction(word.replace(",", ""))
    if word.isdecimal():
        # Thousands set off by spaces, as in "12 000".
        while len(word) <= 3 and len(words[place]) == 3 and words[place].isdecimal():
            if words[place][0] != "0" and words[start - 1] not in CURRENCIES:
                break
            value, place = 1000 * value + int(words[place]), place + 1
        if words[place] and words[place] in _GLYPHS:
            value, place = value + _glyph(words[place]), place + 1
        elif (
            len(words[place]) == 3 and words[place][1] == "/" and words[place][0] < words[place][2]
        ):
            value, place = value + Fraction(words[place]), place + 1
    scales = _SCALES | {"k": 10**3}
    if words[start - 1] in CURRENCIES:
        scales |= {"m": 10**6, "bn": 10**9}
    if words[place] in scales:
        value, place = value * scales[words[place]], place + 1
    return value, place


def _cardinal(words: list[str], start: int) -> tuple[Fraction, int]:
    """Reads "two hundred and fifty-five thousand", but stops after "two" in "two three-seaters"."""
    total = group = 0
    room, place = 100, start
    while True:
        joined = place > start and (words[place] == "-" or (words[place] == "and" and room == 100))
        word = words[place + joined]
        if word in _CARDINALS and _CARDINALS[word] < room:
            group += _CARDINALS[word]
            room = 10 if word in TENS else 0
        elif word in _SCALES and not joined:
            group = max(group, 1) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, 0
            room = 0 if word == "dozen" else 100
        else:
            return Fraction(total + group), place
        place += joined + 1


def _and_a_part(words: list[str], value: Fraction, place: int) -> tuple[Fraction, int]:
    if words[place] == "and" and words[place + 1] in ("a", "one") and words[place + 2] == "half":
        return value + Fraction(1, 2), place + 3
    return value, place


def _measure(
    words: list[str], start: int, place: int, value: Fraction
) -> tuple[Fraction, Unit | None, int]:
    """Adds the unit, and what follows it in "an hour and a half" or "2 hours and 30 minutes"."""
    sign_follows = words[place] in CURRENCIES and not words[place + 1][:1].isdecimal()
    if words[start - 1] in CURRENCIES or sign_follows:
        return value, _UNITS["dollars"], place
    ahead = place
    while ahead < place + 2 and words[ahead] in _BEFORE_UNIT:
        if words[ahead] in ("of", "a", "an") and value >= 1:  # "8 an hour" is a rate
            return value, None, place
        ahead += 1
    unit = _UNITS.get(words[ahead])
    if words[ahead] in _POWERS and (
        side := _UNITS.get(words[ahead + 1 + (words[ahead + 1] == ".")])
    ):
        power = _POWERS[words[ahead]]
        adjective, dimension = ("square", "area") if power == 2 else ("cubic", "space")
        unit = Unit(f"{adjective} {side.name}", dimension, side.size**power)
    if unit and unit.name == "hours":
        rest = ahead + 1 + (words[ahead + 1] == "and")
        if words[rest : rest + 2] == ["a", "half"] and words[rest + 2] not in ("hour", "-"):
            return value + Fraction(1, 2), unit, rest + 2
        minutes = _UNITS["minutes"]
        short = words[rest].isdecimal() and len(words[rest]) <= 2
        if (
            short
            and _UNITS.get(words[rest + 1]) == minutes
            and "respectively" not in words[rest:][:12]
        ):
            return 60 * value + int(words[rest]), minutes, rest + 1
    return value, unit, place
