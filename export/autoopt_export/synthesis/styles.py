"""How one page is written: a typesetter's fonts and spacing, or a person's hand."""

import string
import unicodedata
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from autoopt_export.synthesis import fonts, letterforms
from autoopt_export.synthesis.chance import Chance
from autoopt_export.synthesis.glyphs import Glyph, Strokes
from autoopt_export.synthesis.materials import Materials


class Print:
    """A typeset page, from TeX's careful spacing to a word processor's."""

    handwritten = False
    jitter = 0.0
    slant = 0.0
    cursive = 0.0
    face = ""

    def __init__(self, materials: Materials, chance: Chance) -> None:
        c = self.chance = chance
        self.materials = materials
        self.family = c.choices(materials.families, [f.weight for f in materials.families])[0]
        tex = ":" in self.family.italic or c.maybe(0.45)
        self.italic = tex or c.maybe(0.4)
        self.italic_text = c.maybe(0.08)
        self.bold = set(c.sample("xyAbcwQ", 5)) if c.maybe(0.1) else set()
        self.script = set(c.sample("IJKNSTVEAXUF", 6)) if c.maybe(0.12) else set()
        self.operator_space = 0.33 * c.uniform(0.75, 1.15) if tex else c.one(0, 0.15, 0.38, 0.7)
        self.relation_space = 0.42 * c.uniform(0.8, 1.2) if tex else c.one(0.05, 0.38, 0.38, 0.7)
        self.word_space = c.uniform(0.33, 0.6)
        self.script_size = c.uniform(0.68, 0.78) if tex else c.uniform(0.55, 0.75)
        self.script_stretch = c.uniform(1, 1.16) if tex else 1
        self.drop = c.uniform(0.2, 0.27) if c.maybe(0.7) else c.uniform(0.1, 0.4)
        self.rise = c.uniform(0.48, 0.65)
        self.display = c.maybe(0.75)
        self.tall_brackets = c.maybe(0.7)
        self.forms = {"ε": c.one("ε", "ϵ"), "φ": c.one("φ", "ϕ"), "'": "′", "*": c.one("*", "∗")}
        self.forms |= dict(zip("≤≥", c.weighted({"≤≥": 16, "⩽⩾": 3, "≦≧": 1}), strict=True))
        if not tex:
            self.forms["−"] = c.one("−", "-")
        self.typed_relations = c.maybe(0.03 if tex else 0.12)
        self.blackboard = self.family.signs == "latinmodern-math" or c.maybe(0.4)

    def glyph(self, character: str, role: str) -> Glyph:
        """`role` is "math", "text", "bold" or "large"."""
        faces = [self.family.upright, self.family.signs]
        if role != "text":
            character = self.forms.get(character, character)
        if role == "large" and self.family.signs == "latinmodern-math":
            faces.insert(0, fonts.DISPLAY)
        elif character in "ℝℤℕ𝔼ℙ𝔹" and self.blackboard and fonts.BLACKBOARD in self.materials.faces:
            return self.materials.faces[fonts.BLACKBOARD][unicodedata.normalize("NFKC", character)]
        elif role == "bold" or (role == "math" and character in self.bold):
            faces.insert(0, self.family.bold)
        elif role == "math" and character in self.script:
            faces.insert(0, fonts.SCRIPT)
        elif character.isalpha() and (self.italic if role == "math" else self.italic_text):
            faces[: not "Α" <= character <= "Ω"] = [self.family.italic, *faces[:1]]
        glyph = font_glyph(self.materials, character, *faces)
        if role == "math" and character.isalpha():  # the italic correction
            return replace(glyph, advance=max(glyph.advance, glyph.left + glyph.width - 0.03))
        return glyph

    def word(self, word: str) -> Glyph | None:
        return None


def font_glyph(materials: Materials, character: str, *faces: str) -> Glyph:
    for face in (*faces, *fonts.FALLBACKS):
        if glyph := materials.faces.get(face, {}).get(character):
            return glyph
    return font_glyph(materials, "#")


_SMALL = "acemnorsuvwxzαεκνπστω"
_DESCENDING = "gpqyγημρχφψ"
# The top and bottom, above the baseline, of marks that are neither letters nor digits.
_EXTENTS = {
    "+×±÷*∗★✓": (0.8, 0.12), "<>∈⊂∪∩∨∧⊗⊕": (0.85, 0.1), "≤≥≠⊆⪰⪯∉": (0.95, -0.08),
    "()[]{}|‖/\\⌊⌋⌈⌉⟨⟩∫": (1.2, -0.25), ",": (0.12, -0.28), ".": (0.07, 0), ":": (0.65, 0.05),
    ";": (0.6, -0.25), "⋅": (0.5, 0.43), "'\"": (1.15, 0.75), "∞": (0.7, 0.2), "i": (0.95, 0),
    "j": (0.95, -0.45), "fβξζ": (1.05, -0.3), "→⇒←": (0.72, 0.22), "∑∏": (1.15, -0.15),
}  # fmt: skip
_EXTENT = {character: extent for group, extent in _EXTENTS.items() for character in group}
_FLAT = {"−": 0.07, "-": 0.05, "=": 0.38, "∼": 0.22, "≈": 0.45}


class Hand:
    """One invented person, whose letters come from a few real writers."""

    handwritten = True
    script_stretch = 1.0
    typed_relations = False

    def __init__(self, materials: Materials, chance: Chance) -> None:
        c = self.chance = chance
        self.materials = materials
        self.writers = [c.choice(materials.writers.get(label, [""])) for label in ("+", "K", "the")]
        c.shuffle(self.writers)
        use_font = materials.hand_faces and (c.maybe(0.1) or "2" not in materials.writers)
        self.face = c.choice(materials.hand_faces) if use_font else ""
        self.jitter = c.uniform(0.02, 0.085)
        self.slant = c.gauss(0.08, 0.15)
        self.cursive = c.one(0, 0, 0, 0.15, 0.35, 0.6)
        self.x_height = c.uniform(0.55, 1.0)
        self.stretch = c.log_uniform(0.75, 1.25)
        self.spacing = c.uniform(0.02, 0.32)
        self.sign_size = c.uniform(0.7, 1.15)
        self.operator_space = c.one(c.uniform(0, 0.15), c.uniform(0.05, 0.6))
        self.relation_space = self.operator_space + c.uniform(0, 0.4)
        self.word_space = c.uniform(0.5, 1.0)
        self.script_size = c.uniform(0.45, 0.9)
        self.drop = c.uniform(-0.03, 0.3) + 0.5 * max(0, self.script_size - 0.7)
        self.rise = c.uniform(0.55, 0.95)
        self.display = c.maybe(0.88)
        self.tall_brackets = True
        self.capitals = {letter for letter in "xzswcvuyp" if c.maybe(0.25)}
        self._sources: dict[str, Callable[[], Strokes] | None] = {}

    def _source(self, character: str) -> Callable[[], Strokes] | None:
        c = self.chance
        label = {"-": "−", "⋅": ".", "∗": "*"}.get(character, character)
        if label in self.capitals and label.upper() in self.materials.writers:
            label = label.upper()
        writers = self.materials.by_writer.get(label)
        if label in letterforms.SHARE and (not writers or c.maybe(letterforms.SHARE[label])):
            return letterforms.habit(label, c)
        if not writers or (self.face and label.isalnum() and label.isascii()):
            return None
        own = [writer for writer in self.writers if writer in writers]
        samples = writers[
            own[0] if own and c.maybe(0.7) else c.choice(self.materials.writers[label])
        ]
        return lambda: c.choice(samples).shape

    def glyph(self, character: str, role: str) -> Glyph:
        c = self.chance
        character = unicodedata.normalize("NFD", character)[0] if character < "ʰ" else character
        if character not in self._sources:
            self._sources[character] = self._source(character)
        source = self._sources[character]
        if source is None:
            return font_glyph(self.materials, character, self.face, "KleeOne-Regular")
        shape = source()
        top, bottom = _EXTENT.get(character, (1, 0))
        if character in _SMALL or character in _DESCENDING:
            top, bottom = self.x_height, -0.45 * (character in _DESCENDING)
        height = top - bottom
        if character in _FLAT:
            width = c.uniform(0.4, 0.85) * self.sign_size * (0.7 if character == "-" else 1)
            height = min(width / shape.aspect, _FLAT[character] * 1.4)
            if character == "=":  # or a broad pen would close the gap
                height = max(height, c.uniform(0.26, 0.36))
            top = 0.45 + height / 2
        else:
            if character in "+×<>≤≥∈*()":
                top, height = top - height * (1 - self.sign_size) / 2, height * self.sign_size
            widest = 0.1 if character in ".⋅" else 0.3 if character in ",:;'" else 1.35
            width = min(height * shape.aspect * self.stretch, widest)
        gap = self.spacing + c.gauss(0, 0.04) + 0.12 * (width < 0.25) + 0.04
        joins = character.isalnum() or character in "≤≥+"
        return Glyph(shape, gap / 2, -top, width, height, width + gap, joins)

    def word(self, word: str) -> Glyph | None:
        """The word as somebody really wrote it, where there is one."""
        if len(word) < 2 or word not in self.materials.writers or self.chance.maybe(0.3):
            return None
        writer = self.chance.choice(self.materials.writers[word])
        shape = self.chance.choice(self.materials.by_writer[word][writer]).shape
        top = 1.05 if set(word) & {*"bdfhiklt", *string.ascii_uppercase} else 0.6
        height = top + 0.5 * bool(set(word) & set("fgjpqy"))
        width = float(np.clip(height * shape.aspect, 0.45 * len(word), 0.95 * len(word)))
        return Glyph(shape, 0, -top, width, height, width)


Style = Print | Hand
