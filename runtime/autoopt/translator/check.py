"""Comparing a translation with its source, by evidence that does not come from the model.

A number, symbol, sign or domain that was invented, lost or moved refuses the translation. What may
be a label or prose becomes a remark. Passing proves nothing, so every translation needs review.
"""

import re
from collections import Counter
from decimal import Decimal
from itertools import product

from autoopt.errors import InputError
from autoopt.translator.dialect import KEYWORDS

# The dialect cannot say these, and a translation would quietly describe another problem.
_BEYOND = re.compile(
    r"arg\W{0,3}(?:min|max)|!=|≠|∨|\bs[eo]lves\b"
    r"|\\(?:neq?|vee|lor|bigvee|Pr|P|E|i?int|prod|[pls]\w{2}eq|[lr](?:floor|ceil)|implies|Rightarrow"
    r"|bar|hat|tilde|overline|underline|nabla|partial|pm|notin|sim)(?![A-Za-z])"
)
_SET_MARKS = re.compile(r"(\\[RZNB]) ?(?:[_^](?:\{[^{}]*\}|[\w+]) ?)+")
_NUMERAL = re.compile(
    r"(?<![A-Za-z\d])(?<![A-Za-z]_)(?<![A-Za-z]_\{)(?:\d+(?:[.,]\d+)*|(?<!\.)\.\d+)"
)
_SYMBOL = re.compile(r"(?<![^\W\d]|[\\^.])([A-Za-z])(?:_?(\d+)|_\{([\d, ]+)\}|(?![^\W\d_]|[.(]))")
_OPERATORS = set("+-*/<>=^")
_SIGNS = {
    "a minus sign": r"-(?!>(?!=))",
    "a plus sign": r"(?<=[\w)}\]|⁺⁻])\+",
    "a <=": "<=",
    "a >=": ">=",
}
_WHOLE = re.compile(
    r"(?i)integ|\bint\b|\bgin\b|enti[eè]r|ganz|enter[oa]|inter[oaie]\b|inteir|whole|natur|bin[aä]|"
    r"\bbin\b|bool|(?-i:\\[ZNB]\b|\\[ZN]_| in [ZN]\b)|\{ ?0[,;] ?1 ?\}|0 or 1"
)
_SIGN_WORDS = re.compile(r"(?i)n[eé]gati|positi|natur|zero|\\N\b|\\[RZN] ?[_^]")
_SIGNED_SET = re.compile(r"\\N(?![A-Za-z])|\\[RZ] ?(?:\^\{?\w+\}? ?)?[_^]\{?(?:\+|>=)")
_TWO_VALUES = re.compile(r"(?i)\bbin|bool|\\B\b|\{ ?0[,;] ?1 ?\}|0 or 1")
_FREE = re.compile(r"(?i)\\R(?![a-z])| in R\b|free|frei|libre|restri|urs\b|r[eé]e?[al]|sign")
# Labels, "subject to", words, commands, exponents and full stops may change or go.
_NO_ARITHMETIC = re.compile(
    r"(?<!\S)\(\w{1,3}\)|->(?!=)|\b[sS]\.\w|à|sujeto a|(?<!_)[^\W\d_]{2,}|\\\w+|\^\w"
    r"|(?<!\d)\.|\.(?!\d)"
)
_PROSE = re.compile(
    r"(?i:m(?:in|ax)\w*)|(?<![^\s\\])(?:[^\W\d_]{3,}|at|in|is|to|of|or|s\.t)(?![^\s{:,.])"
)
_NAMED = re.compile(r"([A-Za-z]+)(?:_?(\d+)|_([A-Za-z0-9]+)|_\{([\w, ]+)\})?")
_NUMBER_WORDS = {"squared": "2", "twice": "2", "half": "2", "cubed": "3"}


def require_expressible(source: str) -> None:
    if found := _BEYOND.search(source):
        raise InputError(f"The translator's dialect has no way to write {found[0]}.")


def plain(number: str) -> str:
    """One spelling for each value."""
    return f"{Decimal(number).normalize():f}"


def numbers_of(source: str) -> set[str]:
    """Every number that a translation of `source` may contain."""
    numerals = _NUMERAL.findall(_SET_MARKS.sub(r"\1 ", source))
    written = {
        number for numeral in numerals for reading in _readings(numeral) for number in reading
    }
    return written | {plain(number) for number in written} | set(_implied(source))


def names_of(source: str) -> set[str]:
    """Every name that a translation of `source` may contain. A word may be letters multiplied."""
    names = set(re.findall("[A-Za-z]", source))
    for found in _NAMED.finditer(source):
        word, marks = found[1], re.findall(r"[A-Za-z0-9]+", found[2] or found[3] or found[4] or "")
        names.add(word)
        for base, mark in product((word, word[-1]), [*marks, "".join(marks)] if marks else []):
            names |= {f"{base}_{mark}", f"{base}_{mark[0]}", base + mark}
    # A mark of one character may have the next factor right behind it, as in x_ix_j.
    return names | set(re.findall("[A-Za-z]_[A-Za-z0-9]", source))


def _readings(numeral: str) -> list[list[str]]:
    """A comma may group thousands, mark decimals or separate the members of a list."""
    readings = [numeral.split(",")]
    if re.fullmatch(r"\d+,\d+", numeral):
        readings.insert(0, [numeral.replace(",", ".")])
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", numeral):
        readings.insert(0, [numeral.replace(",", "")])
    # Several points, as in "1.2.3", make a label and no number.
    return [[part for part in reading if part.count(".") < 2] for reading in readings]


def _implied(source: str) -> list[str]:
    implied = [number for word, number in _NUMBER_WORDS.items() if word in source.lower()]
    return implied + ["0"] * bool(_SIGN_WORDS.search(source))


def _in_mathematics(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 1) : found.start()]
    after = found.string[found.end() : found.end() + 1]
    return bool(_OPERATORS & {before, after}) or before.isdigit() or after.isalpha()


def answer_numbers(code: str) -> list[str]:
    return [plain(number) for number in re.findall(r"(?<![\w.])(?:\d+(?:\.\d+)?|\.\d+)", code)]


def compare(source: str, code: str) -> list[str]:
    """Remarks on the translation `code` of the compacted `source`. Raises if it is unfaithful."""
    bare = _SET_MARKS.sub(r"\1 ", source)
    # The second member of "1, 2, ..., n" only shows the step.
    bare = re.sub(r"(?<![\w.])(?:(0), ?1(?:, ?2)?|(1), ?2(?:, ?3)?)(?=, ?\.\.\.)", r"\1\2", bare)
    for sign, mark, function in ("+", "⁺", "plus"), ("-", "⁻", "minus"):
        bare = re.sub(rf"\^(?:[{sign}](?!\d)|\{{[{sign}]\}})", mark, bare)
        code = re.sub(rf"{function}\((\w+)\)", rf"\1{mark}", code)
    _compare_symbols(bare, code)
    remarks = _compare_numbers(bare, code, _implied(source))
    hyphens = len(re.findall(r"(?<=[^\W\d_]{2})-(?=[^\W\d_]{2})", bare))
    for sign, pattern in _SIGNS.items():
        written, translated = (len(re.findall(pattern, text)) for text in (bare, code))
        if sign == "a >=" and "NonNegative" in code:
            continue
        if translated < written - hyphens * (sign == "a minus sign"):
            raise InputError(f"it loses {sign}")
        if translated > written and sign == "a minus sign":
            raise InputError(f"it adds {sign}")
    _compare_domains(source, bare, code)
    _compare_sums(bare, code)
    named = re.findall(r"(?<![a-z])m(in|ax)(?:im|(?![a-z]))", source.lower())
    chosen = re.findall(r"^m(in|ax)imize", code, re.MULTILINE)
    if named and not {*chosen} <= {*named}:
        raise InputError("it reverses the objective's direction")
    # After a letter and "_" or "^", as in x_{max}, the word is part of a name.
    if len(named) - len(re.findall(r"(?i)\w[_^]\{? ?m(?:in|ax)", source)) > len(chosen):
        raise InputError("it loses a min or max")
    return remarks


def _compare_domains(source: str, bare: str, code: str) -> None:
    whole, listed = bool(re.search("Integers|Binary", code)), re.search(r"(?<!for .) in \{", code)
    if whole != bool(_WHOLE.search(source)) and (whole or not listed):
        raise InputError(f"it {'adds' if whole else 'loses'} a demand for whole numbers")
    is_stated = _SIGN_WORDS.search(source) or bare.count(">=0") > code.count(">=0")
    if "NonNegative" in code and not is_stated:
        raise InputError("it adds a bound")
    if _SIGNED_SET.search(source) and "NonNegative" not in code:
        raise InputError("it loses a bound")
    if bool(_TWO_VALUES.search(source)) != bool(re.search(r"Binary|\{0,1\}", code)):
        raise InputError("it changes whether a variable is binary")
    if " in Reals" in code and not _FREE.search(source):
        raise InputError("it adds a domain")


def _compare_sums(source: str, code: str) -> None:
    """Each stretch of plain arithmetic must come through whole, with its signs and brackets."""
    code = re.sub(r"(?<=\w)\[([^\[\]]*)\]", lambda index: index[1].replace(",", ""), code)
    source = re.sub(r"(?<=[A-Za-z]{2})_(?:\{[^{}]*\}|\w)|\(\\?[A-Za-z]{2}\w*\)", " ", source)
    source = re.sub(r"_\{([\w, +-]*)\}", lambda index: re.sub("[, ]", "", index[1]), source)
    source, code = (
        re.sub(r"\(([\w.⁺⁻]+)\)", r"\1", re.sub("[*_]", "", text))
        for text in (_NO_ARITHMETIC.sub(" ", source), code)
    )
    for stretch in re.findall(r"[\w.()⁺⁻+-]+", source):
        if re.search(r"[\w)⁺⁻][-+][\w(]|-[\d(]|\)\w", stretch) and stretch not in code:
            raise InputError(f"it changes {stretch}")


def _compare_numbers(source: str, code: str, implied: list[str]) -> list[str]:
    # A norm's order is a subscript in the source, or is left out there.
    translated = answer_numbers(re.sub(r"(norm\([^,]*),[12]\)", r"\1)", code))
    source = re.sub(r"\|\|_[12]", "||", source)
    unclaimed, claimed, remarks = Counter(translated), [], []
    # Coefficients claim their copies first, so that what is left over is a label if it can be.
    for found in sorted(_NUMERAL.finditer(source), key=_in_mathematics, reverse=True):
        readings = [[plain(number) for number in reading] for reading in _readings(found[0])]
        reading = next((each for each in readings if Counter(each) <= unclaimed), None)
        if reading is not None:
            unclaimed -= Counter(reading)
            claimed.append((found.start(), reading))
            if re.fullmatch(r"[1-9]\d{0,2},\d{3}", found[0]):
                remarks.append(f"{found[0]} was read as {' and '.join(reading)}.")
        elif _in_mathematics(found) and not (found[0] == "0" and "NonNegative" in code):
            raise InputError(f"it loses the number {found[0]}")
        else:
            remarks.append(f"The number {found[0]} in the input is not in the translation.")
    if extra := [number for number in unclaimed if number not in implied]:
        raise InputError(f"it adds the number {extra[0]}")
    in_order = [number for _, reading in sorted(claimed) for number in reading]
    if not unclaimed and in_order != translated:
        remarks.append("The numbers are in another order than in the input.")
    return remarks


def _symbol(found: re.Match[str]) -> str:
    return found[1] + re.sub(r"\D", "", found[2] or found[3] or "")


def _compare_symbols(source: str, code: str) -> None:
    squeezed = re.sub(r"[\s_{}\\,]", "", source)
    # Letters inside a keyword or a word of prose are no symbols, or "max" would excuse any x.
    letters = _PROSE.sub(" ", source)
    symbols = {letter + digits for letter, digits in re.findall(r"([A-Za-z])_?(\d+)", source)}
    symbols |= set(map(_symbol, _SYMBOL.finditer(source)))
    for name in re.findall(r"(?<![\w.])[A-Za-z]\w*", code):
        key = name.replace("_", "")
        numbered = re.fullmatch(r"[A-Za-z]\d+", key)
        if name not in KEYWORDS and key not in (
            symbols if numbered else letters if len(key) == 1 else squeezed
        ):
            raise InputError(f"it adds the symbol {name}")
    numbered_code = re.sub(r"\[([\d,]+)\]", r"_{\1}", code.replace(".T", ""))
    translated = Counter(map(_symbol, _SYMBOL.finditer(numbered_code)))
    written: Counter[str] = Counter()
    for found in filter(_in_mathematics, _SYMBOL.finditer(source)):
        key, rest = _symbol(found), source[found.end() : found.end() + 2]
        # The objective's name, a sum's index and Euler's number leave no such trace.
        vanishes = rest.startswith("=") or rest in ("^*", "^\\") or (key, rest[:1]) == ("e", "^")
        is_word = source.endswith("sujeto a", 0, found.end())
        written[key] += not (vanishes or is_word)
    if lost := written - translated:
        raise InputError(f"it loses the symbol {next(iter(lost))}")
