"""The script as a file: imports, data, helpers, the model, and the lines that solve it."""

import re
import textwrap
from typing import Any

from autoopt.notation import tree as t
from autoopt.notation.meaning.checks import degree
from autoopt.notation.meaning.parameters import Parameter
from autoopt.notation.model.helpers import HELPERS, IMPORTS, SOLVE_ANY, SOLVE_LINEAR
from autoopt.notation.model.python import number
from autoopt.notation.model.script import Script

_WIDTH = 100


def definitions(body: str) -> tuple[list[str], list[str]]:
    """The imports and the helper functions that the body uses."""
    used = set(re.findall(r"(?<![\w.])\w+(?=[(.])", body))
    for _ in range(2):
        used |= {
            word
            for name in used & HELPERS.keys()
            for word in re.findall(r"\w+(?=[(.])", HELPERS[name])
        }
    return [IMPORTS[n] for n in IMPORTS if n in used], [HELPERS[n] for n in HELPERS if n in used]


def listing(script: Script) -> str:
    formulation = script.formulation
    data = [_datum(script, name, parameter) for name, parameter in script.data.items()]
    body = "\n".join(_wrapped(line) for line, _ in script.lines)
    if formulation.missing:
        names = ", ".join(script.python.datum(parameter.name) for parameter in formulation.missing)
        data += [
            "",
            f"if None in [{names}]:",
            '    raise SystemExit("Fill in the data first.")',
        ]
    imports, helpers = definitions(
        "\n".join([body, *(line for line in data if "math.inf" in line)])
    )
    standard = [line for line in imports if "math" in line or "statistics" in line]
    others = sorted(
        ["import pyomo.environ as pyo", *(i for i in imports if i not in standard)],
        key=lambda i: i[0] == "f",
    )
    nodes = [part.node for part in formulation.parts]
    is_linear = all(degree(node, set(formulation.variables)) <= 1 for node in nodes)
    is_plain = is_linear and len(t.find(t.Objective, *nodes)) == 1 and "Block" not in body
    blocks = [
        '"""An optimization model, written by AutoOpt. Run this file to solve it."""',
        "\n".join(standard),
        "\n".join(others),
        "\n".join(["# Data", *data]) if data else "",
        *(f"{helper}" for helper in helpers),
        re.sub(r"\n{3,}", "\n\n", body).strip(),
        (SOLVE_LINEAR if is_plain else SOLVE_ANY).strip(),
    ]
    return re.sub(r"\n{4,}", "\n\n\n", "\n\n".join(filter(None, blocks))) + "\n"


def _datum(script: Script, name: str, parameter: Parameter) -> str:
    if parameter in script.formulation.missing:
        wanted = re.sub(r"[^\w ×|+,-]", "", parameter.description).replace("×", "x")
        example = ', as {"values": [...], "probabilities": [...]}' * (parameter.kind == "random")
        return f"{name} = None  # {wanted.replace(', to define in the text', '')}{example}"
    return _wrapped(f"{name} = {_literal(script.formulation.values.get(parameter.name))}")


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!a}: {_literal(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return number(value) if isinstance(value, float) else ascii(value)


def _wrapped(line: str) -> str:
    """A long line broken inside its brackets. Lines with quoted text are left whole."""
    call = re.fullmatch(r"( *)([^=]* = )(?:(pyo\.\w+)\((.*)\)|(.*))", line)
    if len(line) <= _WIDTH or len(line) > 20_000 or not call or re.search("['\"#]", line):
        return line
    indent, target, function, arguments, value = call.groups()
    glued = re.sub(
        r" ([*/]+) |([-+=]|for|in) ", lambda m: m[0].replace(" ", "\0"), arguments or value
    )
    inner = indent + "    "
    lines = textwrap.fill(
        glued,
        _WIDTH,
        initial_indent=inner,
        subsequent_indent=inner,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return f"{indent}{target}{function or ''}(\n{lines}\n{indent})".replace("\0", " ")
