"""The words around formulations: keywords, headings, labels and prose."""

import re
import unicodedata
from collections.abc import Callable

from autoopt.reading.vocabulary import SUBJECT_TO, UNKNOWN
from autoopt_export.synthesis import glyphs
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.materials import Materials

_ENDINGS = {
    "": 52, ".": 3, ":": 1.5, "imize": 28, "imise": 4, "imizar": 4, "imiser": 1.5, "imize:": 2,
    "imiere": 0.7, "imieren": 0.5, "imizza": 0.5, "imizzare": 0.3, "imum": 0.5,
}  # fmt: skip
_SUBJECT_TO = {
    "s.t.": 42, "s.t": 9, "st": 4, "st.": 2, "s.t.:": 1.5, "s. t.": 2, "s/t": 0.5, "subject to": 22,
    "subject to:": 6, "subj. to": 1.5, "sub. to": 0.7, "s.to": 0.5, "such that": 2, "s.a.": 4,
    "s.a": 4, "s.a:": 1, "sujeito a": 2, "sujeito a:": 1, "suj. a": 1.5, "suj a": 0.7,
    "sujeto a": 2, "s.c.": 1.5, "sous contraintes": 0.6, "sujet à": 1, "s.à.": 0.7, "s.à": 0.7,
    "t.q.": 1.5, "tel que": 0.7, "u.d.N.": 0.7, "s.d.": 0.4, "soggetto a": 0.5, "s.v.": 0.2,
    "约束条件": 0.4, "满足": 0.2, "при": 0.2,
}  # fmt: skip
PHRASES = (
    "Constraints", "Objective function", "Objective", "Decision variables", "Primal", "Dual",
    "Solution", "Example", "Exercise", "Problem", "Standard form", "where", "with", "and", "Let",
    "Consider the following linear program", "Solve the following problem", "Non-negativity",
    "subject to the constraints", "Maximize the function", "Minimize the total cost", "Model",
    "The optimal solution is", "Simplex method", "Homework", "Question", "Answer", "LP", "Find",
    "Restrições", "Função objetivo", "Variáveis de decisão", "Restricciones", "Función objetivo",
    "Contraintes", "Fonction objectif", "Nebenbedingungen", "Zielfunktion", "Vincoli", "labor",
    "sujeito às restrições", "demand", "supply", "capacity", "budget", "material", "hours",
)  # fmt: skip


def spelling(chance: Chance) -> dict[str, str]:
    """How one author writes each keyword."""
    case = chance.weighted({str: 55, _capitalized: 35, str.upper: 10})
    ending = chance.weighted(_ENDINGS)
    subject_to = chance.one(case, str)(chance.weighted(_SUBJECT_TO))
    return {r"\max": case("max" + ending), r"\min": case("min" + ending), SUBJECT_TO: subject_to}


def _capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


def label(words: str) -> str:
    """Words as the reader is to write them: no accents, and one token for a foreign script."""
    plain = "".join(c for c in unicodedata.normalize("NFD", words) if not unicodedata.combining(c))
    if not plain.isascii():
        return UNKNOWN + " "
    return r"\text{" + re.sub(r"[%$]", r"\\\g<0>", plain.strip()) + "}"


class Wording:
    def __init__(self, materials: Materials, chance: Chance, handwritten: bool) -> None:
        self.chance = chance
        self.paragraphs = materials.paragraphs
        self.words = materials.words or [
            word for phrase in PHRASES for word in phrase.split() if word.isascii()
        ]
        self.written = materials.written_words if handwritten else []
        self.foreign = chance.weighted({"": 92, glyphs.CHINESE: 6, glyphs.RUSSIAN: 2})
        self.case: Callable[[str], str] = (
            str.upper if chance.maybe(0.15 if handwritten else 0.03) else str
        )

    def phrase(self, most: int = 3) -> str:
        c = self.chance
        if self.foreign:
            return "".join(c.choices(self.foreign, k=c.randint(2, 3 * most)))
        if c.maybe(0.45):
            words = c.choice(PHRASES)
        else:
            source = self.written if self.written and c.maybe(0.6) else self.words
            words = " ".join(c.choices(source, k=c.randint(1, most)))
        number = c.one(
            f" {c.randint(1, 12)}", f" {c.randint(1, 9)}{c.choice('.-')}{c.randint(1, 20)}"
        )
        return self.case(c.one(words, _capitalized(words))) + c.sometimes(0.15, number)

    def passage(self, count: int) -> list[str]:
        """About `count` words of running text."""
        c = self.chance
        if self.paragraphs and not self.foreign and c.maybe(0.2 if self.written else 0.65):
            text = re.sub(r"[^\w .,:;!?'\"/%$()+=-]|_", "", c.choice(self.paragraphs))
            words = re.sub(r"\d", lambda d: c.one(d[0], str(c.randint(0, 9))), text).split()
            start = c.randrange(max(1, len(words) - count))
            swapped = [c.choice(self.words) if c.maybe(0.15) else w for w in words]
            return swapped[start : start + count]
        ends = c.choices(("", "", "", "", ",", ".", ":", "?", ";", "'s"), k=count // 2 + 1)
        return " ".join(self.phrase() + end * (not self.foreign) for end in ends).split()[:count]

    def tag(self, number: int, kind: int) -> str:
        """An equation number or a bullet, of one of several kinds."""
        letter, roman = "abcdefghij"[number % 10], ("i", "ii", "iii", "iv", "v", "vi")[number % 6]
        n, circled = number + 1, "①②③④⑤⑥"[number % 6]
        forms = (
            f"({n})", f"({n})", f"({kind % 9 + 1}.{n})", f"({kind % 5 + 1}{letter})", f"{n})",
            f"{letter})", f"({roman})", f"({roman.upper()})", f"[{n}]", circled, circled, "•", "∗",
            "✓", "★", f"(C{n})", f"R{n}:", f"C{n}:", f"({'PDQ'[kind % 3]})", "(LP)", f"(P{n})",
            "∗", "∗",
        )  # fmt: skip
        return forms[kind % len(forms)]
