"""The parameter `constraints`: Python's columns, labels, frames and arrays, as the config key spells them."""

from collections.abc import Mapping
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np

from ._names import name_of
from ._side import ColumnSource

_LIMITS = ("equals", "at_least", "at_most")
_FILTER_PARTS = ("at_least", "at_most", "one_of")
_PREFIX = "constraints__"


class ConstraintSettings:
    """`tree` is the value of the key. `labels` has the user's own value for each class that a bound names."""

    def __init__(self, constraints: Any, columns: ColumnSource) -> None:
        self._columns = columns
        self.labels: dict[str, Any] = {}
        self.tree: dict[str, Any] | None = None
        if constraints is not None:
            named = _mapping(constraints, "constraints", "{name: {'of': 'share', ...}}")
            self.tree = {name: self._constraint(name, parts) for name, parts in named.items()}

    def _constraint(self, name: str, given: Any) -> dict[str, Any] | None:
        if given is None:
            return None
        key = f"constraints[{name!r}]"
        parts = {_part_name(part): value for part, value in _mapping(given, key, "{'of': ...}").items()}
        parts = {part: value for part, value in parts.items() if value is not None}
        if "class" in parts:
            parts["class"] = name_of(parts["class"])
        for part in parts.keys() & {"by", "input"}:
            parts[part] = self._columns.name_of(parts[part], f"{key}[{part!r}]")
        if "where" in parts:
            parts["where"] = {
                self._columns.name_of(column, f"{key}['where']"): _filter(wanted)
                for column, wanted in _mapping(parts["where"], f"{key}['where']", "{column: value}").items()
            }
        if "pairs" in parts:
            parts["pairs"] = _pairs(parts["pairs"], self._columns.rows, key)
        for part in parts.keys() & _LIMITS:
            parts[part] = self._limit(parts[part], parts)
        return parts

    def _limit(self, limit: Any, parts: dict[str, Any]) -> Any:
        if isinstance(limit, str | PathLike):
            return {"file": limit}
        if hasattr(limit, "columns"):
            limit = _frame_limits(limit, parts)
        return self._named(limit, class_depth=1 if "by" in parts else 0)

    def _named(self, limit: Any, class_depth: int) -> Any:
        if not hasattr(limit, "items"):
            return limit
        named: dict[str, Any] = {}
        for label, value in _nested(limit):
            name = name_of(label)
            if name in named:
                raise ValueError(f"a constraint has two bounds for {label!r}")
            if class_depth == 0:
                self.labels[name] = label
            if name and (hasattr(value, "items") or name_of(value)):
                named[name] = self._named(value, class_depth - 1)
        return named


def _mapping(value: Any, key: str, example: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{key} must be a dict such as {example}, not {value!r:.80}")
    return value


def _part_name(part: str) -> str:
    """`class` cannot be a keyword argument."""
    return "class" if part == "class_" else part


def _filter(wanted: Any) -> Any:
    if wanted is None:
        return None
    if isinstance(wanted, Mapping):
        return {part: _filter(value) if part == "one_of" else value for part, value in wanted.items()}
    if isinstance(wanted, str) or not hasattr(wanted, "__iter__"):
        return name_of(wanted)
    return [name_of(value) for value in wanted]


def _pairs(pairs: Any, rows: int, key: str) -> Any:
    if isinstance(pairs, str | PathLike | Mapping):
        return pairs
    places = np.asarray(pairs)
    if places.ndim != 2 or places.shape[1] != 2 or places.dtype.kind not in "iu":
        raise ValueError(f"{key}['pairs'] must be a file, or whole numbers in the shape (pairs, 2)")
    if (outside := places[(places < 0) | (places >= rows)]).size:
        raise ValueError(f"{key}['pairs'] holds {outside[0]}, but the rows of X are 0 to {rows - 1}")
    return places.astype(np.int64) + 1


def _nested(limit: Any) -> list[tuple[Any, Any]]:
    """The items, with keys of (group, class), as `value_counts` gives them, turned into two levels."""
    items = list(limit.items())
    if not items or not all(isinstance(label, tuple) and len(label) == 2 for label, _ in items):
        return items
    groups: dict[Any, dict[Any, Any]] = {}
    for (group, label), value in items:
        groups.setdefault(group, {})[label] = value
    return list(groups.items())


class _Items(list[tuple[Any, Any]]):
    """Unlike a dict, it keeps a repeated key, so that it can be refused."""

    def items(self) -> list[tuple[Any, Any]]:
        return self


def _frame_limits(frame: Any, parts: dict[str, Any]) -> _Items:
    """Laid out as shares.csv is, or with the groups as its index."""
    columns = {label: frame[label].to_list() for label in frame.columns}
    by = next((label for label in columns if name_of(label) == parts.get("by")), None)
    if "by" not in parts:
        if len(frame) != 1:
            raise ValueError("a frame of bounds with several rows needs `by`")
        return _Items((label, values[0]) for label, values in columns.items())
    # A column that X only numbers is never meant by a class of that number.
    if by is not None and isinstance(by, str):
        groups = columns.pop(by)
    elif hasattr(frame, "index"):
        groups = frame.index.to_list()
    else:
        raise ValueError(f"the frame of bounds has no column {parts['by']!r}, which `by` names")
    if len(columns) == 1 and ("class" in parts or parts.get("of") != "share"):
        return _Items(zip(groups, *columns.values(), strict=True))
    rows = zip(*columns.values(), strict=True)
    return _Items(
        (group, dict(zip(columns, row, strict=True))) for group, row in zip(groups, rows, strict=True)
    )


def from_settings(tree: dict[str, Any]) -> dict[str, Any]:
    """The parameter that gives this value of the key. Only pairs count from another number."""
    return {
        name: {**parts, "pairs": np.array(parts["pairs"]) - 1}
        if isinstance(parts.get("pairs"), list)
        else parts
        for name, parts in tree.items()
    }


def nested_parameters(constraints: Any) -> dict[str, Any]:
    """constraints__NAME and constraints__NAME__PART, for get_params."""
    found = {}
    for name, parts in constraints.items() if isinstance(constraints, Mapping) else ():
        found[f"{_PREFIX}{name}"] = parts
        for part, value in parts.items() if isinstance(parts, Mapping) else ():
            found[f"{_PREFIX}{name}__{part}"] = value
    return found


def is_nested_parameter(parameter: str) -> bool:
    return parameter.startswith(_PREFIX)


def with_parameter(constraints: Any, parameter: str, value: Any) -> Any:
    """With constraints__NAME__PART, or another depth, set to the value. The given dicts stay as they are."""
    path = parameter.removeprefix(_PREFIX).split("__", 2)
    if len(path) == 3 and path[1] == "where":  # a column's name may have __ of its own
        column, _, last = path[2].rpartition("__")
        path[2:] = [column, last] if column and last in _FILTER_PARTS else path[2:]
    return _replaced(constraints, path, value)


def _replaced(tree: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    known = tree if isinstance(tree, Mapping) else {}
    spellings = {_part_name(key) if not isinstance(key, Integral) else str(key): key for key in known}
    key = spellings.get(_part_name(path[0]), path[0])
    below = _replaced(known.get(key), path[1:], value)
    return tree if key in known and below is known[key] else {**known, key: below}
