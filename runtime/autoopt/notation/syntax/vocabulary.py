"""The signs, commands and words that have a meaning, each as the kind and text of its token."""

import unicodedata


def _table(*entries: tuple[str, str, str]) -> dict[str, tuple[str, str]]:
    return {key: (kind, text) for kind, text, keys in entries for key in keys.split()}


def fold(word: str) -> str:
    """A word without case or accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho"
_LOWER += " varsigma sigma tau upsilon phi chi psi omega"
GREEK = {chr(ord("α") + offset): "\\" + name for offset, name in enumerate(_LOWER.split())}
GREEK |= {letter.upper(): "\\" + GREEK[letter][1:].title() for letter in "γδθλξπσυφψω"}
GREEK |= {"ϵ": "\\epsilon", "ϕ": "\\phi", "ϑ": "\\theta", "µ": "\\mu", "ℓ": "\\ell"}
LETTERS = {name: name for name in GREEK.values()}
LETTERS |= {f"\\var{name}": f"\\{name}" for name in ("epsilon", "phi", "theta", "rho", "pi")}
# Keyboards for these alphabets give letters that look Latin and are meant so.
LOOKALIKES = str.maketrans("хуасерХАВСЕКМНРТΑΒΕΖΚΜΝΡΤΧΥ", "xyacepXABCEKMHPTABEZKMNPTXY")

FUNCTIONS = {
    name: name
    for name in (
        *("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "exp", "log", "sqrt"),
        *("asin", "acos", "atan", "asinh", "acosh", "atanh", "abs", "floor", "ceil", "erf"),
        *("sign", "norm", "trace", "diag", "log10", "log2"),
    )
} | {
    "ln": "log",
    "lg": "log10",
    "sen": "sin",
    "tg": "tan",
    "ctg": "cot",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctg": "atan",
    "sgn": "sign",
    "tr": "trace",
}

SIGNS = _table(
    ("rel", "<=", r"<= =< =l= =L= \lte \LE ≤ ⩽ ≦ \le \leq \leqslant \leqq \preceq \preccurlyeq ⪯"),
    ("rel", ">=", r">= =g= =G= \gte \GE ≥ ⩾ ≧ \ge \geq \geqslant \geqq \succeq \succcurlyeq ⪰"),
    ("rel", "<", r"< \lt \prec \textless"),
    ("rel", ">", r"> \gt \succ \textgreater"),
    ("rel", "=", r"= == =e= =E= \eq"),
    ("rel", "!=", r"!= <> ≠ \ne \neq"),
    ("rel", ":=", r":= ≔ ≡ ≜ \equiv \coloneqq \triangleq \doteq"),
    ("rel", "in", r"∈ ∊ \in"),
    ("rel", "notin", r"∉ \notin"),
    ("rel", "sim", r"∼ \sim"),
    ("rel", "perp", r"⊥ ⟂ \perp"),
    ("domain", "either sign", r"≷ ≶ ⋛ ⋚ \gtrless \lessgtr \gtreqless \lesseqgtr"),
    ("not", "", r"¬ \neg \lnot"),
    ("*", "each", r"⊙ ∘ \odot \circ"),
    ("+", "+", "+"),
    ("-", "-", "- − – — ‐ ‑ ‒ \\textendash"),
    ("*", "*", r"* · ⋅ ∙ • ∗ \cdot \ast \star \bullet \cdotp \centerdot"),
    ("*", "times", r"× \times"),
    ("*", "mod", r"\bmod \mod"),
    ("/", "/", r"/ ÷ ⁄ ∕ \div"),
    ("^", "^", "^ **"),
    ("_", "_", r"_ \_"),
    ("'", "'", r"' ′ ’ \prime"),
    (",", ",", ", 、"),
    (";", ";", ";"),
    (".", ".", ". 。"),
    (":", ":", r": \colon"),
    (":", "|", r"\mid ∣"),
    ("!", "!", "!"),
    ("%", "%", r"\% % ٪"),
    ("(", "(", r"( \lparen"),
    (")", ")", r") \rparen"),
    ("[", "[", r"[ \lbrack"),
    ("]", "]", r"] \rbrack"),
    ("\\{", "{", r"\{ \lbrace"),
    ("\\}", "}", r"\} \rbrace"),
    ("|", "", r"| \vert"),
    ("|", "open", r"\lvert"),
    ("|", "close", r"\rvert"),
    ("‖", "", r"\| ‖ ∥ \Vert \parallel"),
    ("‖", "open", r"\lVert"),
    ("‖", "close", r"\rVert"),
    ("⟨", "⟨", r"⟨ 〈 \langle"),
    ("⟩", "⟩", r"⟩ 〉 \rangle"),
    ("⌊", "⌊", r"⌊ \lfloor"),
    ("⌋", "⌋", r"⌋ \rfloor"),
    ("⌈", "⌈", r"⌈ \lceil"),
    ("⌉", "⌉", r"⌉ \rceil"),
    ("dots", "", r".. ... .... … ⋯ \dots \ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots"),
    ("dots", "", r"⋮ \vdots \ddots \dotfill"),
    ("to", "", r"-> --> → ⟶ \to \rightarrow \longrightarrow \mapsto"),
    ("iff", "", r"⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow"),
    ("back", "", r"← ⟵ \leftarrow \longleftarrow \gets \Leftarrow"),
    ("implies", "", r"=> ==> ⇒ ⟹ \Rightarrow \implies \Longrightarrow"),
    ("forall", "", r"∀ \forall"),
    ("or", "", r"∨ ⊻ \vee \lor \veebar"),
    ("and", "", r"∧ \wedge \land \&"),
    ("setop", "union", r"∪ \cup"),
    ("setop", "meet", r"∩ \cap"),
    ("setop", "minus", r"∖ \setminus \backslash \smallsetminus"),
    ("big", "sum", r"∑ \sum"),
    ("big", "prod", r"∏ \prod"),
    ("frac", "", r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"),
    ("root", "", r"√ \sqrt"),
    ("inf", "", r"∞ \infty"),
    ("top", "", r"⊤ ᵀ \top \intercal"),
    ("sense", "min", r"\min \inf"),
    ("sense", "max", r"\max \sup"),
    ("arg", "", r"\arg"),
    ("chance", "P", r"\Pr ℙ"),
    ("chance", "E", "𝔼"),
    ("set", "R", r"ℝ \Re"),
    ("set", "Z", "ℤ"),
    ("set", "N", "ℕ"),
    ("accent", "\\bar", r"\bar \overline"),
    ("accent", "\\hat", r"\hat \widehat"),
    ("accent", "\\tilde", r"\tilde \widetilde"),
    ("accent", "\\underline", r"\underline \underbar \ubar"),
    ("accent", "\\check", r"\check"),
    ("accent", "\\dot", r"\dot"),
    ("&", "&", "&"),
    ("quad", "", r"\quad \qquad \hfill"),
    ("row", "", r"\\ \cr \newline \item \par \linebreak"),
)
SIGNS |= {f"\\{name}": ("fn", meaning) for name, meaning in FUNCTIONS.items() if name != "sqrt"}

# A phrase is written without its spaces, dots, hyphens, case or accents.
_PHRASES = _table(
    ("sense", "min", "min minimize minimise minimizing minimising minimum minimizar minimice"),
    ("sense", "min", "minimiser minimiere minimieren minimizzare minimizza minimo minim"),
    ("sense", "min", "минимизировать минимум мин ελαχιστοποίηση ελαχιστοποιήστε"),
    ("sense", "min", "最小化 极小化 最小 最小值"),
    ("sense", "max", "max maximize maximise maximizing maximising maximum maximizar maximice"),
    ("sense", "max", "maximiser maximiere maximieren massimizzare massimizza maximo maxim"),
    ("sense", "max", "максимизировать максимум макс μεγιστοποίηση μεγιστοποιήστε"),
    ("sense", "max", "最大化 极大化 最大 最大值"),
    ("arg", "", "arg"),
    ("arg", "min", "argmin"),
    ("arg", "max", "argmax"),
    ("st", "", "st subjectto subjectedto subjto subto sto suchthat sothat constraints"),
    ("st", "", "subjecttotheconstraints subjecttoconstraints subjecttotheconstraint"),
    ("st", "", "undertheconstraints withconstraints restrictions bounds"),
    ("st", "", "nonnegativity nonnegativityconstraints nonnegativityrestrictions"),
    ("st", "", "sa sujetoa sujetaa sujeitoa sujeitaa sujeitoas suja talque restricciones"),
    ("st", "", "restricoes sujeta sc tq sousc telque telsque telleque souscontraintes slc"),
    ("st", "", "souslescontraintes souslacontrainte souscontrainte contraintes"),
    ("st", "", "udn udnb nb sd sodass nebenbedingungen unterdennebenbedingungen unter"),
    ("st", "", "unterdernebenbedingung soggettoa taleche tc vincoli convincoli sottoivincoli"),
    ("st", "", "приусловиях приусловии приограничениях ограничения"),
    ("st", "", "υπό υπ υπότουςπεριορισμούς μεπεριορισμούς περιορισμοί"),
    ("st", "", "约束条件 约束 满足 使得 受限于 受约束于 約束條件"),
    ("where", "", "where with given let here donde con onde com avec wobei mit dove"),
    ("where", "", "где при όπου με 其中"),
    ("forall", "", "forall for foreach forevery forany paratodo paratodos paracada para pourtout"),
    ("forall", "", "pour füralle für perogni длявсех для γιακάθε για 对所有 对于 对任意"),
    ("and", "", "and et und και 且 并且 和"),
    ("or", "", "or ou oder oppure или 或 或者"),
    ("if", "", "if when si se falls wenn если αν 若 如果 当"),
    ("implies", "", "then entonces então alors dann allora"),
    ("else", "", "otherwise else ow sinon sonst altrimenti enotrocaso casocontrário иначе"),
    ("else", "", "αλλιώς 否则 其他"),
    ("rel", "in", "in"),
    (
        "rel",
        "<=",
        "atmost lessthanorequalto mustnotexceed cannotexceed höchstens auplus comomáximo",
    ),
    ("rel", ">=", "atleast greaterthanorequalto mindestens aumoins almenos pelomenos almeno"),
    ("rel", "=", "equals equalto mustequal isexactly"),
    ("rel", "<=", "leq nomorethan notmorethan"),
    ("rel", ">=", "geq nolessthan notlessthan"),
    ("rel", "between", "between liesbetween"),
    ("domain", "natural", "natural naturals naturales naturais naturels naturali натуральные"),
    ("domain", "natural", "natürlich natürlichezahlen φυσικοί 自然数 为自然数"),
    ("domain", "free", "qualquer quaisquer cualquiera sinrestricción semrestriçãodesinal любые"),
    ("domain", "free", "nonrestreinte nonvincolata vorzeichenfrei произвольный произвольная 任意"),
    ("domain", ">=", "cannotbenegative nonegativa nonegativo nãonegativa nonnégatif nichtnegative"),
    ("domain", "integer", "wholevalued ganzzahlige ganzezahlen целочисленная целыечисла"),
    ("sense", "min", "smallestvalue leastvalue"),
    ("sense", "max", "largestvalue greatestvalue"),
    ("st", "", "providedthat aslongas"),
    ("*", "mod", "mod"),
    ("over", "", "over wrt"),
    ("inf", "", "inf infinity"),
    ("big", "sum", "sum"),
    ("big", "prod", "prod"),
    ("chance", "P", "prob"),
    (
        "domain",
        "integer",
        "integer integers int general generals integral integervalued wholenumbers wholenumber",
    ),
    ("domain", "integer", "entero enteros entera enteras inteiro inteiros inteira inteiras"),
    ("domain", "integer", "entier entiers entière entières ganzzahlig ganz intero interi intera"),
    ("domain", "integer", "intere целые целое целочисленные ακέραιοι ακέραιες ακέραιος ακέραια"),
    ("domain", "integer", "整数 为整数 取整数 均为整数 全为整数"),
    ("domain", "binary", "binary bin boolean binaries binaria binarias binario binarios binaire"),
    ("domain", "binary", "binaires binär binarie бинарные булевы δυαδικές δυαδική 二进制"),
    ("domain", "free", "free urs unrestricted unrestrictedinsign unconstrained freeinsign real"),
    ("domain", "free", "reals continuous arbitrary unbounded libre libres irrestricta irrestricto"),
    ("domain", "free", "irrestrictas livre livres irrestrita irrestrito irrestritas quelconque"),
    ("domain", "free", "frei beliebig unbeschränkt libera libere libero свободная свободные любое"),
    ("domain", "free", "ελεύθερη ελεύθερες 无约束 自由 无限制 为自由变量 自由变量 无符号限制"),
    ("domain", "free", "sinrestriccióndesigno norestringida designequelconque signunrestricted"),
    ("domain", ">=", "nonnegative nonneg nonegativas nonegativos nãonegativas nãonegativos"),
    ("domain", ">=", "nichtnegativ nonnégatifs nonnégatives nonnegativi неотрицательные"),
    ("domain", ">=", "μηαρνητικές μηαρνητικοί 非负 为非负"),
    ("domain", "<=", "nonpositive"),
    ("domain", ">", "positive strictlypositive"),
    ("domain", "<", "negative"),
    ("all", "", "all allvariables allvars variables each both todas todos toutes alle tutte все"),
    ("filler", "", "is are be being must mustbe an the either numbers number valued variable"),
    ("filler", "", "son es são sont est sind ist sono also of"),
)
PHRASES = {fold(phrase): meaning for phrase, meaning in _PHRASES.items()}
PHRASE_STARTS = {phrase[:end] for phrase in PHRASES for end in range(1, len(phrase) + 1)}
# In mathematics these are as likely products, so they need their dots or an upright font.
NEEDS_MARKS = frozenset(
    {"sa", "sc", "tq", "sd", "tc", "nb", "ow", "si", "se", "an", "be", "es", "et", "ou", "sto"}
)
# One-letter words, which count only between spaces in text.
SHORT_WORDS = _table(("and", "", "y e и"), ("or", "", "o ή"), ("filler", "", "a"))
ACCENTED_WORDS = _table(("where", "", "où"))

# Words in a remark that would change the model, if the remark were meant as part of it.
WEIGHTY = frozenset(
    {"not", "no", "unless", "except", "only", "least", "most", "exceed", "exceeds", "exactly"}
    | {"even", "odd", "prime", "multiple", "multiples", "distinct", "different", "divisible"}
    | {"greater", "less", "more", "fewer", "equal", "equals", "between", "cannot", "twice", "whole"}
    | {"thousand", "thousands", "million", "millions", "hundred", "dozen", "percent", "times"}
    | {"some", "exists", "above", "below", "beyond", "limited", "higher", "larger", "smaller"}
    | {"nicht", "pas", "non", "nao", "не", "par", "impar", "pair", "gerade", "ungerade"}
)
ANSWER_WORDS = frozenset(
    {"solution", "answer", "optimum", "optimal", "attained", "solucion", "solucao", "losung"}
    | {"soluzione", "решение", "ответ", "λυση", "最优解"}
)
START_WORDS = frozenset(
    {"start", "starting", "guess", "initial", "initiale", "inicial", "startwert"}
)
# Words with which a sentence says what a symbol stands for, and sets it no limit.
DESCRIBING = frozenset(
    {"the", "denote", "denotes", "represent", "represents", "stands", "number", "amount", "units"}
    | {"el", "la", "le", "les", "die", "der", "das", "il", "representa", "quantidade", "cantidad"}
    | {"количество", "число", "αριθμος", "表示", "given", "variable", "variables", "parameter"}
    | {"constant", "constants", "parameters", "known", "vector", "matrix", "data", "solves"}
)
VARIABLE_LETTERS = frozenset("xyz")

OPERATORS = frozenset(("+", "-", "*", "/", "^", "_", "rel"))
OPERAND_ENDS = frozenset(
    ("num", "name", ")", "]", "}", "\\}", "⟩", "⌋", "⌉", "|", "‖", "'", "%", "close", "set", "inf")
)
OPERAND_STARTS = frozenset(
    ("num", "name", "(", "[", "{", "\\{", "⟨", "⌊", "⌈", "|", "‖", "fn", "frac", "root", "big")
) | {"accent", "sense", "chance", "matrix", "cases", "inf", "dots"}
STATEMENT_STARTS = OPERAND_STARTS | {"-", "+", "arg"}
OPENERS = {"(": ")", "[": "]", "\\{": "\\}", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
OPENERS |= {"matrix": "close", "cases": "close"}
CLOSERS = frozenset(OPENERS.values())
