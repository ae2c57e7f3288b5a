"""Training pairs: whole formulations in messy LaTeX, each with its Pyomo. The text is generated."""

from random import Random

from autoopt_export.translator.statements import Model, Writer
from autoopt_export.translator.terms import NOUNS, Hand, Pair

SENSES = {
    "minimize": "min|Min|minimize|Minimize|minimise|MIN|Minimiser|minimiere|Minimizar|min.",
    "maximize": "max|Max|maximize|Maximize|maximise|MAX|Maximiser|maximiere|Maximizar|max.",
}
UNUSUAL_SENSES = {
    "minimize": "find the smallest value of|we want the least|lowest possible|minimze|"
    "Goal: minimise the cost|what is the minimum of|\\Minimise|Objective (min):|\\mini",
    "maximize": "find the largest value of|we want the greatest|highest possible|maxmize|"
    "Goal: maximise the profit|what is the maximum of|\\Maximise|Objective (max):|\\maxi",
}
SUBJECT_TO = (
    "s.t.|s.t.|s.t.|subject to|subject to|Subject to:|s.t|st|S.T.|such that|s.c.|s.à|t.q.|"
    "sous les contraintes|sujet à|tel que|u.d.N.|sujeto a|s.a.|where|with|constraints:"
)
UNUSUAL_SUBJECT_TO = "\\st|\\subjto|given that|provided|while keeping|as long as|subjet to|if"
OPENINGS = (
    "Solve the following problem.|Consider the linear program|The model is:|(P)|(LP)|Primal:|"
    "Exercise {n}.|Problem {n}: solve|On considère le problème|Example {n}|We obtain"
)
ENVIRONMENTS = ["align*", "aligned", "align", "array}{rl", "gather", "split", "eqnarray*"]


def generate(seed: int) -> Pair:
    """The pair with this number. About a third are in notation meant to be beyond the grammar."""
    random = Random(seed)
    hand = Hand.draw(random)
    columns = not hand.plain and hand.chance(0.15)
    writer = Writer(hand, unusual=hand.chance(0.25), gap=" & " if columns else " ")
    kind = random.random()
    if kind < 0.73:
        model = writer.numeric(curved=kind > 0.58)
    else:
        model = writer.indexed() if kind < 0.9 else writer.matrix()
    head, code = _objective(writer, model)
    rows = _labelled(writer, [row.latex for row in model.rows])
    if model.domains and hand.chance(0.6):
        rows.append(hand.one_of(r", \; ", r",\quad ", "; ").join(row[0] for row in model.domains))
    else:
        rows += [row.latex for row in model.domains]
    latex = _laid_out(writer, head, rows)
    if hand.chance(0.15):
        opening = hand.one_of(*OPENINGS.split("|")).format(n=random.randint(1, 12))
        latex = opening + hand.one_of("\n\n", " ") + latex
    if writer.unusual and hand.chance(0.2):
        latex = _slipped(random, latex)
    return Pair(latex, "\n".join([code, *(row.pyomo for row in model.rows + model.domains)]))


def _objective(writer: Writer, model: Model) -> Pair:
    hand, sense = writer.hand, writer.hand.one_of(*SENSES)
    body, code = model.objective.latex, f"{sense}({model.objective.pyomo})"
    named = hand.chance(0.3)
    if named:
        taken = model.variables + model.objective.pyomo
        name = hand.one_of(*(letter for letter in "zzzZZfPCwJF" if letter not in taken), "obj")
        name = hand.one_of(*[name] * 6, f"f({model.variables})", "f(x)", writer.words("profit"))
        body = f"{name} = {body}"
    if hand.chance(0.06):
        return Pair(rf"{body} \to \{sense[:3]}", code)
    if writer.unusual and hand.chance(0.5):
        word = writer.words(hand.one_of(*UNUSUAL_SENSES[sense].split("|")))
    elif hand.plain or hand.chance(0.45):
        word = writer.words(hand.one_of(*SENSES[sense].split("|")))
    else:
        word = "\\" + sense[:3]
    if not hand.plain and hand.chance(0.25):
        below = hand.one_of(model.variables, model.variables, "x", r"x \in \mathbb{R}^n")
        word = hand.one_of(f"{word}_{{{below}}}", rf"\underset{{{below}}}{{{word}}}")
    if not named and hand.chance(0.06):
        word = hand.one_of("z", "z^*", r"p^\star", "Z", "v(P)") + " = " + word
    return Pair(f"{word} {'' if hand.plain else '&'} {body}", code)


def _labelled(writer: Writer, rows: list[str]) -> list[str]:
    hand = writer.hand
    if rows and hand.chance(0.04):  # The problem's name, level with one of its rows.
        place = hand.random.randrange(len(rows))
        return [*rows[:place], f"({hand.one_of(*'PDQ')}) {rows[place]}", *rows[place + 1 :]]
    if not hand.chance(0.2):
        return rows
    form = hand.one_of(
        r"{row} \quad ({n})", r"{row} \quad {note}", r"{row} \quad {note}", "c{n}: {row}",
        "({n}) {row}", "{name}: {row}", r"{row} \tag{{{n}}}", r"{row} \quad (C_{n})",
    )  # fmt: skip
    labelled = []
    for number, row in enumerate(rows, 1):
        noun = hand.random.choice(NOUNS)
        note = noun + hand.one_of("", "", " limit", " constraint", " demand", f" {number}")
        note = f"({writer.words(note)})"
        labelled.append(form.format(row=row, n=number, note=note, name=writer.words(noun)))
    return labelled


def _laid_out(writer: Writer, head: str, rows: list[str]) -> str:
    hand = writer.hand
    choices = UNUSUAL_SUBJECT_TO if writer.unusual and hand.chance(0.4) else SUBJECT_TO
    subject = writer.words(hand.one_of(*choices.split("|"))) if hand.chance(0.88) and rows else ""
    if hand.chance(0.13):
        joint = hand.one_of(", ", ", ", "; ", f" {writer.words('and')} ")
        if rows and "&" in head and r"\to " not in head and hand.chance(0.25):
            word, body, bar = *head.split("&", 1), hand.one_of(":", r"\mid")
            return rf"${word} \{{ {body} {bar} {', '.join(rows)} \}}$".replace("&", "")
        latex = f"{head} {subject or ':'} {joint.join(rows)}".rstrip(": ").replace("&", "")
        return latex if hand.plain else f"${latex}$"
    newline = "\n" if hand.plain else " \\\\\n& "
    end = hand.one_of("", "", "", ",", ";")
    body = head + newline + subject + hand.one_of(" ", " ", newline) + (end + newline).join(rows)
    body += hand.one_of("", "", ".")
    if hand.plain:
        return body
    environment = hand.random.choice(ENVIRONMENTS)
    return f"\\begin{{{environment}}}\n{body}\n\\end{{{environment.partition('}')[0]}}}"


def _slipped(random: Random, latex: str) -> str:
    """A typing slip that leaves the meaning clear to a person."""
    old, new = random.choice(
        [(" }", " "), ("\\\\\n", "\\\\ }\n"), (r"\text{", r"\txet{"), (r"\text{", "text{")]
    )
    return latex.replace(old, new, 1)
