"""What the `ilsvm` program makes: runs from configs, and model files."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from . import _core
from ._estimators import (
    ILSVMClassifier,
    ILSVMRegressor,
    IndianBuffetFeatures,
    MultiTaskILSVMClassifier,
    MultiTaskILSVMRegressor,
)
from ._messages import warn


@dataclass(frozen=True)
class Run:
    """A finished run."""

    folder: Path
    metrics: dict[str, Any]  # the contents of metrics.json
    estimator: Any  # as load_model gives it


def train(
    config: str | PathLike[str] | Mapping[str, Any],
    overrides: Mapping[str, Any] | None = None,
    *,
    out: str | PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
) -> Run:
    """Does what `ilsvm train` does. `config` is a YAML file or, like `overrides`, a dict of config keys."""
    file, settings = (None, dict(config)) if isinstance(config, Mapping) else (config, {})
    whole = _core.Config(file, [settings, dict(overrides or {})])
    folder, model, metrics, notes, warnings = _core.train(whole, out, resume, overwrite, file)
    for note in notes:
        logging.getLogger(__package__).info(note)
    warn(warnings)
    return Run(folder, metrics, _to_estimator(model))


def load_model(path: str | PathLike[str]) -> Any:
    """A fitted estimator, of the class that suits it, from a model file or a run's folder."""
    file = Path(path, _core.model_file) if Path(path).is_dir() else path
    return _to_estimator(_core.Model.load(file))


def _to_estimator(model: _core.Model) -> Any:
    problem = model.schema()["problem"]
    if problem == "unsupervised":
        return IndianBuffetFeatures._from_model(model)
    multi_task = model.options().values()["model.type"].startswith("mt-")
    if problem == "regression":
        return (MultiTaskILSVMRegressor if multi_task else ILSVMRegressor)._from_model(model)
    return (MultiTaskILSVMClassifier if multi_task else ILSVMClassifier)._from_model(model)
