"""Data as given in JSON or Python, in the one form that the rest works with."""

import math
import numbers
import re
from collections.abc import Mapping
from typing import Any

from autoopt.errors import InputError


def normalized(data: Mapping[str, Any]) -> dict[str, Any]:
    """Plain numbers, text, lists and dictionaries. A symbol that is not filled in is left out."""
    result = {}
    for key, value in data.items():
        if not _is_blank(value):
            result[str(key)] = _random(key, value) if _is_random(value) else _plain(key, value)
    return result


def _is_random(value: Any) -> bool:
    return isinstance(value, Mapping) and "probabilities" in value


def _is_blank(value: Any) -> bool:
    if isinstance(value, Mapping | list | tuple):
        return all(map(_is_blank, value.values() if isinstance(value, Mapping) else value))
    return value is None or (isinstance(value, str) and not value.strip())


def _random(key: str, value: Mapping[str, Any]) -> dict[str, Any]:
    outcomes, chances = _plain(key, value.get("values")), _plain(key, value["probabilities"])
    if (
        not isinstance(outcomes, list)
        or not isinstance(chances, list)
        or len(outcomes) != len(chances)
    ):
        raise InputError(f"{key} needs a list of values, and one probability for each.")
    if not all(isinstance(chance, int | float) and chance >= 0 for chance in chances):
        raise InputError(f"The probabilities of {key} must be numbers from 0 to 1.")
    if not math.isclose(sum(chances), 1, abs_tol=1e-6):
        raise InputError(f"The probabilities of {key} add up to {sum(chances):g}, not to 1.")
    return {"values": outcomes, "probabilities": chances}


def _plain(key: str, value: Any) -> Any:
    if type(value) is int and abs(value) < 2**53:
        return value
    if isinstance(value, numbers.Real):
        try:
            number = float(value)
        except OverflowError:
            raise InputError(f"{key} has a number larger than the limit of 1e308.") from None
        return int(number) if number % 1 == 0 and abs(number) < 2**53 else number
    if isinstance(value, str):
        is_number = re.fullmatch(
            r"\s*[-+]?(\d+\.?\d*(e[-+]?\d+)?|\.\d+|inf(inity)?)\s*", value, re.I
        )
        return _plain(key, float(value)) if is_number else value.strip()
    if isinstance(value, Mapping):
        return {label(name): _plain(key, entry) for name, entry in value.items()}
    if hasattr(value, "tolist"):
        return _plain(key, value.tolist())
    if isinstance(value, list | tuple | range):
        return [_plain(key, entry) for entry in value]
    if value is None:
        raise InputError(f"{key} has an empty place among its values.")
    raise InputError(f"The values of {key} must be numbers, text, lists or tables.")


def label(name: Any) -> Any:
    """An index value: "2" is the number, and "1,2" a pair."""
    if isinstance(name, tuple):
        return tuple(map(label, name))
    if not isinstance(name, str):
        return _plain("An index", name)
    if re.fullmatch(r"\s*[(\[].*,.*[)\]]\s*|[^,\s]+(,[^,\s]+)+|[\d\s]+(,[\d\s]+)+", name):
        return tuple(label(part.strip(" ()[]'\"")) for part in name.split(","))
    return int(name) if re.fullmatch(r"\s*-?\d{1,15}\s*", name) else name.strip()
