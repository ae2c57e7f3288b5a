"""Lexemes to tokens: fonts, spacing and delimiters are dealt with here, and go no further."""

import re
import unicodedata

from autoopt.errors import InputError
from autoopt.notation.limits import MAX_NESTING
from autoopt.notation.syntax.scanner import Lexeme, Scanner
from autoopt.notation.syntax.tokens import SPACED, TOUCHING, WIDE, Token
from autoopt.notation.syntax.vocabulary import FUNCTIONS, LETTERS, SIGNS
from autoopt.transcript import Span


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_SPACES = _commands(", ; : > enspace thinspace medspace thickspace space") | {"\\ ", "\\\n", "~"}
_IGNORED = _commands(
    "! displaystyle textstyle scriptstyle limits nolimits nonumber notag hline toprule midrule "
    "bottomrule centering noindent small large Large footnotesize normalsize bf it sf cal em "
    "boldmath allowdisplaybreaks maketitle medskip bigskip smallskip newpage strut mathstrut "
    "relax protect / - $ bfseries itshape"
) | {"`", "€", "£", "¥", '"', "“", "”", "?", "#", "\\#"}
_SIZES = _commands("left right middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
_DROPPED = _commands(
    "label tag color phantom hphantom vphantom vspace cline cite eqref ref usepackage footnote "
    "documentclass title author date pagestyle includegraphics leftroot uproot"
)
_HEADINGS = _commands("section subsection subsubsection paragraph chapter caption")
_UPRIGHT = _commands(
    "text textrm textit textbf textsf texttt textup textsc textnormal mbox hbox emph mathrm "
    "operatorname mathsf mathtt"
)
_TRANSPARENT = _commands(
    "mathbf boldsymbol bm pmb vec mathop mathrel mathbin mathord mathclap mathllap mathrlap smash "
    "boxed ensuremath mathnormal lefteqn bold overrightarrow num shoveleft shoveright"
)
_DISPLAYS = frozenset(
    ("equation", "align", "alignat", "gather", "multline", "eqnarray", "flalign", "displaymath")
)
_WITH_ARGUMENT = frozenset(("array", "alignat", "alignedat", "tabular", "subarray", "IEEEeqnarray"))
_TAKES_BRACES = frozenset(("_", "^", "frac", "root", "accent", "fn", "sense", "chance", "setop"))
_DELIMITER = re.compile(r"(?<!\\)\$[^$]+\$|(?<!\\)\\[(\[]|\\begin\{(?:equation|align|gather)\*?\}")
# As in Pandoc, "$5 and $6" is money: no space may come before the closing sign, or digit after.
_INLINE_REST = re.compile(r"(?!\d)(?:[^$\n]|\n(?!\s*\n))+\$|[^$\n]*[^$\s]\$(?!\d)|[^$\n]*[=<>\\]")
_EMPHASIS = re.compile(r"(?<![\w)}\]])(\*\*|__|\*)([^\W\d][^*_\n$=<>]{1,80}?)\1(?!\w)")
_BULLET = re.compile(r"^([^\S\n]*)(?:[*•>](?= )|[-+](?= +(?:\$|[^\W\d]{3,}[^=<>\n]*[:$])))", re.M)
_HTML = re.compile(r"<(/?(?:su[bp]|br|p|li|ul|strong|em|div|center)) ?/?>|&([lg][te]|amp|minus);")
_TAGS = {"sub": "_{", "/sub": "}", "sup": "^{", "/sup": "}", "br": "\n", "/p": "\n", "/li": "\n"}
_TAGS |= {"lt": "<", "gt": ">", "le": "≤", "ge": "≥", "amp": "&", "minus": "-"}
_TABLE_RULE = re.compile(r"^\|(?: *:?-{3,}:? *\|)+ *$", re.MULTILINE)
_TABLE_ROW = re.compile(r"^\|.*\| *$", re.MULTILINE)
_PERCENT = re.compile(r"(?:(?<=\d)|(?<=\d\s))%(?= *(?:$|[(*]|[a-zA-Z]\b|of\b))", re.MULTILINE)
_LETTER_E = re.compile(r"[-+,]\s*e\s*(?:[-+,<>=]|\\[lg]e)|\de\s*(?:[<>=]|\\[lg]e)")
_SCRIPTS = str.maketrans("−", "-")


class Lexer:
    def __init__(self, text: str) -> None:
        self.plain = not re.search(r"\\[a-zA-Z\\]|\{,\}", text) and not _DELIMITER.search(text)
        self.document = bool(_DELIMITER.search(text))
        self.text = text
        self.has_e = bool(_LETTER_E.search(text))  # so that 2e-3x is no power of ten
        if self.plain:  # where "%" after a number cannot start a comment
            text = _PERCENT.sub("٪", text)
        self.scanner = Scanner(_without_markdown(text) if self.plain or self.document else text)
        self.tokens: list[Token] = []
        self.gap = TOUCHING
        self.open_math: list[str] = []
        self.groups: list[tuple[Lexeme, str, bool, int]] = []  # opener, role, font before, start
        self.upright = False
        self.arguments_due: dict[int, int] = {}  # by depth: the second argument of a \frac

    def run(self) -> list[Token]:
        while lexeme := self.scanner.next():
            if lexeme.kind == "space":
                wide = self.plain and lexeme.text != " "
                self.gap = max(self.gap, WIDE if wide else SPACED)
            elif lexeme.kind == "line":
                self._emit("line", "", lexeme)
            elif lexeme.kind in ("word", "number"):
                self._word_or_number(lexeme)
            elif lexeme.kind in ("raised", "lowered", "fraction"):
                self._unicode_form(lexeme)
            else:
                self._sign(lexeme)
        if self.groups:
            raise _error("This { is never closed.", self.groups[-1][0])
        return self.tokens

    def _emit(self, kind: str, text: str, at: Lexeme) -> None:
        outside = self.document and not self.open_math
        self.tokens.append(Token(kind, text, at.start, at.end, self.gap, self.upright, outside))
        self.gap = TOUCHING

    def _last(self) -> str:
        return self.tokens[-1].kind if self.tokens else ""

    def _word_or_number(self, lexeme: Lexeme) -> None:
        kind, text, start, end = lexeme
        keep = len(text)
        if kind == "number" and self._last() == "_":
            keep = len(re.split(r"\D", text)[0]) or keep
        elif kind == "number" and self.has_e:
            keep = len(text.partition("e")[0])
        elif kind == "word" and self._last() in ("_", "^") and text not in ("min", "max", "inf"):
            # TeX takes one letter, as in a_ix_i, but x_ij and x_cost are typed for the whole run.
            whole = (self.plain or set(text) <= set("ijk")) and self._last() == "_"
            keep = keep if whole and self.scanner.peek(False) != "_" else 1
        if keep < len(text):
            cut = min(start + keep, end)
            self.scanner.put_back([Lexeme(kind, text[keep:], cut, end)])
            lexeme = Lexeme(kind, text[:keep], start, cut)
        text = lexeme.text if lexeme.text.isascii() else unicodedata.normalize("NFKC", lexeme.text)
        self._emit("num" if kind == "number" else "word", text, lexeme)

    def _unicode_form(self, lexeme: Lexeme) -> None:
        text = unicodedata.normalize("NFKC", lexeme.text).translate(_SCRIPTS)
        if lexeme.kind == "fraction":
            body = "\\frac{" + text.replace("⁄", "}{") + "}"
        else:
            body = ("^{" if lexeme.kind == "raised" else "_{") + text + "}"
        self.scanner.rewrite(0, body, lexeme)

    def _sign(self, lexeme: Lexeme) -> None:
        text = lexeme.text
        if text == "{":
            self._open(lexeme, "argument" if self._wants_argument() else "group")
        elif text == "}":
            self._close(lexeme)
        elif text in SIGNS:
            self._known_sign(lexeme)
        elif text in LETTERS:
            self._emit("name", LETTERS[text], lexeme)
        elif text in _SPACES:
            self.gap = max(self.gap, SPACED)
        elif text in ("$", "$$", "\\[", "\\]", "\\(", "\\)"):
            self._delimiter(lexeme)
        elif text in ("\\begin", "\\end"):
            self._environment(lexeme)
        elif text in _SIZES:
            self._sized(lexeme)
        elif text not in _IGNORED and not self._command(lexeme):
            # Prose may hold anything. The parser refuses this if it turns up in a statement.
            self._emit("unknown", text, lexeme)

    def _known_sign(self, lexeme: Lexeme) -> None:
        kind, text = SIGNS[lexeme.text]
        if lexeme.text == "\\\\":
            self.scanner.accept("*")
            if re.match(r"\s*\[\s*-?[\d.]+\s*(?:pt|mm|cm|em|ex|in)\s*\]", self._after(lexeme)):
                self.scanner.peek()
                self.scanner.optional()
            if any(role == "stack" for _, role, _, _ in self.groups):
                kind = text = ","
        elif lexeme.text == "\\item":
            self.scanner.optional()
        elif (
            (lexeme.text == "\\_" and self.upright)
            or lexeme.text == "\\'"
            or (lexeme.text == "'" and self.upright)
        ):
            kind = "joiner"
        elif kind == "frac":
            self.arguments_due[len(self.groups)] = len(self.tokens)
        self._emit(kind, text, lexeme)

    def _after(self, lexeme: Lexeme) -> str:
        return self.text[lexeme.end : lexeme.end + 20]

    def _wants_argument(self) -> bool:
        previous = next((token for token in self.tokens[:-4:-1] if token.kind != "line"), None)
        if self.plain or previous is None:
            return self.plain
        if previous.kind in _TAKES_BRACES or previous.text in ("in", "notin"):
            return True
        if previous.kind == "]" and any(token.kind == "root" for token in self.tokens[-6:]):
            return True
        if previous.kind == "word":
            return previous.text in FUNCTIONS
        return self.arguments_due.pop(len(self.groups), None) is not None

    def _open(self, lexeme: Lexeme, role: str, upright: bool | None = None) -> None:
        if len(self.groups) >= MAX_NESTING:
            raise _error(f"Braces are nested deeper than the limit of {MAX_NESTING}.", lexeme)
        if role == "argument":
            self._emit("\\{" if self.plain and self._last() not in ("_", "^") else "{", "{", lexeme)
        self.groups.append((lexeme, role, self.upright, len(self.tokens)))
        self.upright = self.upright if upright is None else upright

    def _close(self, lexeme: Lexeme) -> None:
        if not self.groups:
            raise _error("This } closes nothing.", lexeme)
        opener, role, upright, start = self.groups.pop()
        self.arguments_due.pop(len(self.groups) + 1, None)
        inside = self.tokens[start:]
        if len(inside) == 1 and inside[0].kind == "," and role == "group":
            inside[0].text = "{,}"
        elif role == "text" and len(inside) == 1 and inside[0].kind == "word":
            # Only spaces inside the braces make a one-letter word of \text{ y }.
            spaced = self.gap > TOUCHING or self.text[inside[0].start - 1].isspace()
            follows = start > 0 and self.tokens[start - 1].kind in ("num", "\\}", "word")
            is_between = follows and self.scanner.peek(False)[:1].isalpha()
            inside[0].upright = len(inside[0].text) > 1 or spaced or is_between
        if role in ("text", "font") and inside:
            inside[0].start = min(inside[0].start, opener.start)
            inside[-1].end = max(inside[-1].end, lexeme.end)
        if over := [n for n, token in enumerate(inside) if token.text == "\\over"]:
            mark = inside[over[0]]
            left, right = mark.but("{"), mark.but("}")
            top, bottom = inside[: over[0]], inside[over[0] + 1 :]
            self.tokens[start:] = [mark.but("frac"), left, *top, right, left, *bottom, right]
        self.upright = upright
        if role == "argument":
            self._emit("\\}" if self.tokens[start - 1].kind == "\\{" else "}", "}", lexeme)
        elif role == "brace" and self.scanner.peek() in ("_", "^"):
            self.scanner.argument(self.scanner.pending.pop())

    def _group(self, command: Lexeme, role: str, upright: bool | None = None) -> None:
        """Read the command's argument next, in that role."""
        scripted = self._last() in ("_", "^")
        self.scanner.closed_at = 0
        inside = self.scanner.argument(command)
        end = self.scanner.closed_at or (inside[-1].end if inside else command.end)
        closer = Lexeme("sign", "}", max(end - 1, command.start), end)
        self.scanner.put_back([*inside, closer, closer] if scripted else [*inside, closer])
        if scripted:
            self._open(command, "argument")
        self._open(command, role, upright)

    def _command(self, lexeme: Lexeme) -> bool:
        """Deal with a command that takes arguments or changes the font, if it is one."""
        text, scanner = lexeme.text, self.scanner
        if text in _UPRIGHT or text in _HEADINGS:
            scanner.accept("*")
            self._group(lexeme, "text", upright=True)
        elif text in _TRANSPARENT:
            self._group(lexeme, "font")
        elif text in ("\\underbrace", "\\overbrace", "\\substack"):
            self._group(lexeme, "stack" if text == "\\substack" else "brace")
        elif text in (
            "\\mathit",
            "\\mathbb",
            "\\Bbb",
            "\\mathds",
            "\\mathbbm",
            "\\mathcal",
            "\\mathscr",
        ):
            self._lettered(lexeme)
        elif text in _DROPPED or text in ("\\hspace", "\\mspace"):
            scanner.accept("*")
            scanner.optional()
            scanner.argument(lexeme)
            self.gap = max(self.gap, WIDE if text.endswith("space") else TOUCHING)
        elif text == "\\rm":
            self.upright = bool(self.groups)
        elif text == "\\not" and scanner.peek() in ("=", "\\in"):
            self._emit("rel", "!=" if scanner.pending.pop().text == "=" else "notin", lexeme)
        elif text in ("\\`", "\\'", '\\"', "\\^", "\\~", "\\c"):  # accents in words
            letter = "".join(part.text for part in scanner.argument(lexeme))
            if self._last() == "word" and not self.gap:
                self.tokens[-1].text += letter
            else:
                self._emit("word", letter, lexeme)
            if scanner.pending and scanner.pending[-1].kind == "word":
                self.tokens[-1].text += scanner.pending.pop().text
        else:
            return False
        return True

    def _lettered(self, command: Lexeme) -> None:
        self.scanner.closed_at = 0
        inside = self.scanner.argument(command)
        word = "".join(part.text for part in inside).strip().replace("\\_", "_")
        end = self.scanner.closed_at or inside[-1].end
        whole = Lexeme("word", word, command.start, end)
        if command.text == "\\mathit" and re.fullmatch(r"\w+", word) and word != "st":
            self._emit("name", "\\mathit{" + word.replace("_", "\\_") + "}", whole)
        elif command.text in ("\\mathcal", "\\mathscr") and re.fullmatch("[A-Z]", word):
            self._emit("name", f"\\mathcal{{{word}}}", whole)
        elif word in ("R", "Z", "N", "B", "Q"):
            self._emit("set", word, whole)
        elif word in ("1", "I") and self.scanner.peek() in ("(", "[", "\\{", "\\left"):
            self._emit("chance", "1", whole)
        elif word in ("E", "P"):
            self._emit("chance", word, whole)
        else:
            self.scanner.put_back([Lexeme("sign", "{", command.start, end), *inside])
            self.scanner.pending.insert(-len(inside) - 1, Lexeme("sign", "}", end - 1, end))

    def _sized(self, lexeme: Lexeme) -> None:
        following = self.scanner.peek()
        side = "open" if lexeme.text == "\\left" or lexeme.text.endswith(("gl", "ggl")) else ""
        side = "close" if lexeme.text == "\\right" or lexeme.text.endswith("gr") else side
        if following.startswith("."):
            kind, text, start, end = self.scanner.pending.pop()
            if text[1:]:
                self.scanner.put_back([Lexeme(kind, text[1:], start + 1, end)])
            self._emit("blank", side, lexeme)
        elif following in ("<", ">"):
            self.scanner.pending.pop()
            self._emit(*SIGNS["⟨" if following == "<" else "⟩"], lexeme)
        elif SIGNS.get(following, ("",))[0] in ("|", "‖"):
            bar = self.scanner.pending.pop()
            kind = ":" if lexeme.text == "\\middle" else SIGNS[following][0]
            self._emit(kind, side, bar._replace(start=lexeme.start))
        elif following:
            self.scanner.pending[-1] = self.scanner.pending[-1]._replace(start=lexeme.start)

    def _delimiter(self, lexeme: Lexeme) -> None:
        text = lexeme.text
        if any(role == "text" for _, role, _, _ in self.groups):
            self.upright = not self.upright
            return
        opener = {"\\]": "\\[", "\\)": "\\("}.get(text, text)
        inline = opener in ("$", "\\(")
        if opener in self.open_math and text not in ("\\[", "\\("):
            self._emit("edge", "inline" if inline else "display", lexeme)
            del self.open_math[self.open_math.index(opener) :]
        elif opener == text and (text != "$" or _INLINE_REST.match(self.text, lexeme.end)):
            self.open_math.append(text)
            self._emit("edge", "inline" if inline else "open", lexeme)

    def _environment(self, lexeme: Lexeme) -> None:
        inside = self.scanner.argument(lexeme)
        name = "".join(part.text for part in inside).strip("*! ")
        lexeme = lexeme._replace(end=max(lexeme.end, self.scanner.closed_at))
        optidef = name in ("mini", "maxi")
        if name == "document" and lexeme.text == "\\begin":
            self.tokens.clear()
        if lexeme.text == "\\end":
            self._emit("end", name, lexeme)
            if self.open_math[-1:] == [name]:
                self.open_math.pop()
            return
        prose = name in ("document", "itemize", "enumerate", "center", "tabular", "frame")
        if (
            name in _DISPLAYS
            or optidef
            or not (prose or self.open_math or name.isalpha())
            or re.fullmatch(r"aligned(at)?|array|split|gathered|\w*cases|\w*matrix", name)
        ):
            self.open_math.append(name)
        self._emit("begin", name, lexeme)
        if re.match(r"\[[tbclr]\]", self._after(lexeme)):
            self.scanner.optional()
        if name in _WITH_ARGUMENT and self.scanner.peek() == "{":
            self.scanner.argument(lexeme)
        elif name == "array":  # TeX takes the first thing that follows for the missing columns
            self.scanner.peek()
        elif optidef:
            if self.scanner.accept("|"):
                del self.scanner.pending[-2:]
            self.scanner.rewrite(4, rf"\{name[:3]}_{{#1}} #2 \\", lexeme)


def _without_markdown(text: str) -> str:
    """Emphasis, bullets and tags become spaces, so that every other character keeps its place."""
    text = _HTML.sub(lambda found: _TAGS.get(found[1] or found[2], " ").rjust(len(found[0])), text)
    if _TABLE_RULE.search(text):
        text = _TABLE_RULE.sub(lambda found: " " * len(found[0]), text)
        text = _TABLE_ROW.sub(
            lambda row: re.sub(r"(\$[^$]*\$)|\|", lambda m: m[1] or "&", row[0]), text
        )
    text = _EMPHASIS.sub(lambda found: found[2].center(len(found[0])), text)
    return _BULLET.sub(lambda found: found[1] + " ", text)


def _error(message: str, at: Lexeme) -> InputError:
    return InputError(message, Span(at.start, at.end))
