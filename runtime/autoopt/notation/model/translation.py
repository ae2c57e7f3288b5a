"""A formulation with its data as a Pyomo model, and the way back to the user's names and rows."""

import logging
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import pyomo.core
from pyomo.common.gc_manager import PauseGC

from autoopt.errors import InputError
from autoopt.notation import tree as t
from autoopt.notation.formulation import Formulation, Statement, parse, within_limits
from autoopt.notation.latex import latex, subscripted
from autoopt.notation.meaning.ellipses import instance
from autoopt.notation.meaning.evaluation import undefined
from autoopt.notation.meaning.ranks import Key, key_of
from autoopt.notation.meaning.scenarios import WORST_CASE
from autoopt.notation.model.listing import definitions, listing
from autoopt.notation.model.script import Script
from autoopt.notation.model.size import check_size
from autoopt.notation.model.variables import Family
from autoopt.notation.spelling import shown
from autoopt.notation.tree import Node

_INTERNAL = ("entry", "axis", "outcomes", "chance", "matrix_power", "diagonal")
_FILE = "<model>"


@dataclass(frozen=True)
class Variable:
    name: str  # as the user would write it


class Translation:
    """`model` is None while data is missing, and `message` then says what."""

    def __init__(self, formulation: Formulation) -> None:
        self.formulation = formulation
        self.doubts = formulation.doubts
        self.parameters, self.missing = formulation.parameters, formulation.missing
        check_size(formulation)
        self._script = Script(formulation)
        self.model: Any = None if self.missing else self._built()

    @cached_property
    def script(self) -> str:
        return listing(self._script)

    @property
    def message(self) -> str:
        wanted = ", ".join(f"{item.key} ({item.description})" for item in self.missing)
        unused = self.formulation.unused
        hint = (
            f" The data has {', '.join(unused[:5])}, which the model does not use."
            if unused
            else ""
        )
        return f"These symbols need values: {wanted}.{hint}"

    def _built(self) -> Any:
        script = self._script
        body = "\n".join(line for line, _ in script.lines)
        imports, helpers = definitions(body)
        names: dict[str, Any] = {"pyo": pyomo.core}
        exec(_compiled("\n".join([*imports, *helpers])), names)
        names |= {name: self.formulation.values.get(p.name) for name, p in script.data.items()}
        try:
            with quietly():
                exec(compile(body, _FILE, "exec"), names)
        except (ArithmeticError, ValueError, TypeError, LookupError, SyntaxError) as error:
            raise self._explained(error, names) from None
        return names["model"]

    def _explained(self, error: Exception, names: dict[str, Any]) -> InputError:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((frame.lineno for frame in frames if frame.filename == _FILE), None)
        part = self._script.lines[line - 1][1] if line else None
        span = part.statement.span if part else None
        if isinstance(error, KeyError):
            used = t.names_in(part.node) if part else set()
            for name, parameter in self._script.data.items():
                if parameter.name in used and isinstance(names[name], dict):
                    key = error.args[0] if isinstance(error.args[0], tuple) else error.args[:1]
                    if len(key) == len(parameter.shape) and error.args[0] not in names[name]:
                        entry = shown(subscripted(parameter.name, list(map(str, key))))
                        return InputError(
                            f"The model uses {entry}, which the data does not have.", span
                        )
        if isinstance(error, LookupError):
            return InputError("An index here is outside the range of its symbol.", span)
        if isinstance(error, SyntaxError):
            return InputError("The formulation is nested too deeply.")
        if isinstance(error, TypeError) or "unpack" in str(error):
            return InputError(
                "The data does not fit here: text, a pair or a list stands for a number.", span
            )
        return undefined(error, span)

    @cached_property
    def _entries(self) -> dict[str, tuple[Family, tuple[Any, ...]]]:
        entries: dict[str, tuple[Family, tuple[Any, ...]]] = {}
        for family in self._script.variables.families.values():
            if family.symbol != WORST_CASE:
                name = self._script.python.component(family.symbol).removeprefix("model.")
                entries |= {
                    name: (family, index) for name, index in _named(self.model.component(name))
                }
        return entries

    def variable(self, name: str) -> Variable | None:
        """The user's variable with this Pyomo name. None for those that only serve the model."""
        if name not in self._entries:
            return None
        family, index = self._entries[name]
        labels = self._labels[key_of(family.symbol)]
        parts = [str(labels.get((place, value), value)) for place, value in enumerate(index)]
        return Variable(shown(subscripted(family.symbol.name, parts)))

    @cached_property
    def _labels(self) -> dict[Key, dict[tuple[int, Any], Any]]:
        """For each variable, the data's name for a value at a place of its subscript."""
        axes, labels = self.formulation.axes, self.formulation.labels
        return {
            key: {
                (place, number): label
                for place in range(key[1])
                for number, label in labels.get(axes.own_range((key, place)) or t.ZERO, {}).items()
            }
            for key in self._script.variables.families
        }

    @cached_property
    def _indices(self) -> dict[str, tuple[Any, ...]]:
        components = (self.model.component(name) for name in self._script.rows)
        return {name: index for c in components if c is not None for name, index in _named(c)}

    def row(self, name: str) -> Statement | None:
        """The statement behind the constraint with this Pyomo name."""
        part = self._script.rows.get(name.split("[")[0].split(".")[0])
        if part is None or not part.statement.latex:
            return None
        scope, core = t.opened(part.node)
        index = self._indices.get(name, ())
        if not isinstance(core, t.Relation) or not 0 < len(index) == len(t.bound_names(scope)):
            return part.statement
        return _case(part.statement, core, list(map(t.Index, t.bound_names(scope))), index)

    def bound(self, name: str, side: str) -> Statement | None:
        """The statement behind a variable's "lower" or "upper" bound, or its being "integer"."""
        if name not in self._entries:
            return None
        family, index = self._entries[name]
        entry = tuple(map(t.literal, index))
        for bound in sorted(family.bounds, key=lambda bound: bound.side != side):
            fits = bound.side == side or bound.limit == t.BINARY
            if fits and (bound.entries is None or entry in bound.entries):
                core = t.opened(bound.part.node)[1]
                return _case(bound.part.statement, core, list(bound.symbol.indices), index)
        return None


def _case(
    statement: Statement, core: Node, letters: list[Node], index: tuple[Any, ...]
) -> Statement:
    values: dict[Node, Node] = {
        a: t.literal(b) for a, b in zip(letters, index, strict=False) if isinstance(a, t.Index)
    }
    if not values:
        return Statement(latex(core), statement.span)
    if any(isinstance(node, t.Call) and node.function in _INTERNAL for node in t.walk(core)):
        place = ", ".join(map(str, index))
        return Statement(rf"{statement.latex} \quad \text{{(entry {place})}}", statement.span)
    return Statement(latex(instance(core, values)), statement.span)


def _named(component: Any) -> Iterator[tuple[str, tuple[Any, ...]]]:
    if not component.is_indexed():
        yield component.name, ()
        return
    head = component.name
    for index, entry in component.items():
        parts = index if isinstance(index, tuple) else (index,)
        is_plain = all(type(part) is int for part in parts)
        yield (f"{head}[{','.join(map(str, parts))}]" if is_plain else entry.name), parts


@contextmanager
def quietly() -> Iterator[None]:
    """Pyomo logs the errors that it raises, which are reported here in the user's terms."""
    logger = logging.getLogger("pyomo")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


@cache
def _compiled(source: str) -> Any:
    return compile(source, "<helpers>", "exec")


def translate(
    text: str, data: Mapping[str, Any] | None = None, roles: Mapping[str, str] | None = None
) -> Translation:
    """Raises InputError, with the span of the fault."""
    with within_limits(), PauseGC():
        return Translation(parse(text, data, roles))
