"""From LaTeX or plainly typed mathematics, with data, to a Pyomo model and its script.

Each name is imported when it is first used, so that checking a row never loads Pyomo.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autoopt.notation.data.files import read_data
    from autoopt.notation.data.tables import read_table
    from autoopt.notation.data.templates import template
    from autoopt.notation.formulation import Formulation, Statement, parse
    from autoopt.notation.meaning.parameters import Parameter
    from autoopt.notation.model.formats import convert
    from autoopt.notation.model.translation import Translation, translate
    from autoopt.notation.syntax.splitting import split
    from autoopt.notation.syntax.text import is_row

_HOMES = {
    "Formulation": "formulation",
    "Parameter": "meaning.parameters",
    "Statement": "formulation",
    "Translation": "model.translation",
    "convert": "model.formats",
    "is_row": "syntax.text",
    "parse": "formulation",
    "read_data": "data.files",
    "read_table": "data.tables",
    "split": "syntax.splitting",
    "template": "data.templates",
    "translate": "model.translation",
}
__all__ = [
    "Formulation",
    "Parameter",
    "Statement",
    "Translation",
    "convert",
    "is_row",
    "parse",
    "read_data",
    "read_table",
    "split",
    "template",
    "translate",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]
