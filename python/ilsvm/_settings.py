"""Estimators' parameters as config keys. The library alone holds their defaults, checks and descriptions."""

import dataclasses
import textwrap
from typing import Any

import numpy as np
from joblib import cpu_count

from . import _core
from ._constraints import from_settings
from ._names import name_of


def setting(key: str, default: Any = None) -> Any:
    """A parameter that sets a config key. None leaves the key at its default."""
    return dataclasses.field(default=default, metadata={"key": key})


def keys_of(estimator: Any) -> dict[str, str]:
    """The config key of each parameter that has one."""
    return {field.name: field.metadata["key"] for field in dataclasses.fields(estimator) if field.metadata}


def to_options(estimator: Any, classes: Any = None, constraints: Any = None) -> _core.Options:
    """`constraints` is the parameter as its key spells it, which depends on X."""
    keys = keys_of(estimator)
    named = {key: _config_value(key, getattr(estimator, name), classes) for name, key in keys.items()}
    named["constraints"] = constraints
    if not isinstance(estimator.options, dict | None):
        raise TypeError(f"options must be a dict of config keys, not {estimator.options!r}")
    given = {key: value for key, value in named.items() if value is not None}
    return _core.Options([given, estimator.options or {}])


def to_parameters(kind: type, options: _core.Options) -> dict[str, Any]:
    """The parameters with which an estimator of this class has these options."""
    defaults = _core.Options([]).values()
    changed = {key: value for key, value in options.values().items() if value != defaults[key]}
    named = {name: changed.pop(key) for name, key in keys_of(kind).items() if key in changed}
    if "constraints" in named:
        named["constraints"] = from_settings(named["constraints"])
    return {**named, "options": changed or None}


def thread_limit(n_jobs: int | None) -> int | None:
    """As in joblib, -2 leaves one core free. -1 is the library's own choice, which respects outer limits."""
    if not isinstance(n_jobs, int | np.integer) or n_jobs >= 0:
        return n_jobs
    return None if n_jobs == -1 else max(1, cpu_count() + 1 + n_jobs)


def describe_parameters(kind: type) -> str:
    """The `Parameters` section of a docstring."""
    described = _core.Options.help()
    lines = ["Parameters", "----------"]
    for name, key in keys_of(kind).items():
        accepts, meaning = described[key]
        lines += [f"{name} : {accepts}", textwrap.indent(textwrap.fill(f"{meaning} (`{key}`)"), "    ")]
    return "\n".join([*lines, "options : dict", "    Any other keys of a fit, which `ilsvm keys` lists."])


def _config_value(key: str, value: Any, classes: Any) -> Any:
    if key == "threads":
        return thread_limit(value)
    if key == "seed" and isinstance(value, np.random.RandomState):
        return value.randint(np.iinfo(np.int32).max)
    if key == "model.class_weights" and isinstance(value, dict):
        equal = {} if classes is None else {label: label for label in classes.tolist()}  # True for 1
        return {name_of(equal.get(label, label)): weight for label, weight in value.items()}
    return value
