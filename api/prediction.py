"""Predictions from Python.

A quantity is a number or array in SI, text with a unit (`"4e6 cm^-2"`), a pair (`(values, "cm^-2")`) or a pint
quantity. The crystal is `material`, with any of `axis`, `schmid_factor`, `taylor_factor`, `specimen`, `alloy_of`,
`shear_modulus`, `burgers_vector` and `drag_coefficient`. With an orientation, rates and stresses are taken as axial.
Each argument is one value or an array, and results are in SI, one row for each condition.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .analysis import answers
from .analysis.predictor import Predictor
from .arguments import common_length, crystal_rows, quantity
from .project import PREDICTOR, SHIPPED, Project
from .schemas.fields import RESOLVED_FROM, SHORT_NAMES
from .schemas.invariants import Array

_FIELD_OF = SHORT_NAMES | {"laboratory_rate": "shear_strain_rate"}


def load_predictor(project: Project) -> Predictor:
    """The repository's own predictor, or the shipped one until `dvc repro` has made that."""
    stored = (project if (project.root / PREDICTOR).is_file() else Project(SHIPPED)).json(PREDICTOR)
    return Predictor(**{name: value for name, value in stored.items() if name != "law"})


def with_quantities(rows: Mapping[str, Array], quantities: Mapping[str, Any]) -> dict[str, Array]:
    """`rows` with some arguments added, resolved where there is an orientation."""
    columns = {argument: quantity(value, _FIELD_OF[argument], argument) for argument, value in quantities.items()}
    common_length({**rows, **columns})
    resolved = dict(rows)
    schmid = rows["schmid_factor"]
    for argument, column in columns.items():
        name, field = SHORT_NAMES.get(argument, argument), _FIELD_OF[argument]
        is_axial = field in RESOLVED_FROM and not np.isnan(schmid).all()
        resolved[name] = column * np.nan_to_num(schmid, nan=1) ** RESOLVED_FROM[field][1] if is_axial else column
    return resolved


def _ask(crystal: Mapping[str, Any], **quantities: Any) -> tuple[Predictor, dict[str, Array]]:
    project = Project.find()
    return load_predictor(project), with_quantities(crystal_rows(project, crystal), quantities)


def predict(material: Any, density: Any, rate: Any, **crystal: Any) -> pd.DataFrame:
    """The flow stress, with its 90 % interval (`low`, `high`), `in_range`, `regime` and `rate_sensitivity`.

    With an orientation there are also `axial_stress`, `axial_low` and `axial_high`.
    """
    return answers.flow_stress(*_ask({"material": material, **crystal}, density=density, rate=rate))


def implied_density(material: Any, stress: Any, rate: Any, **crystal: Any) -> pd.DataFrame:
    """The two densities that give a stress, `drag_density` and `forest_density`; NaN below `least_resolved_stress`."""
    return answers.implied_density(*_ask({"material": material, **crystal}, stress=stress, rate=rate))


def weakest_density(material: Any, rate: Any, **crystal: Any) -> pd.DataFrame:
    """The `dislocation_density` of least strength at a rate, with the prediction there."""
    return answers.weakest_density(*_ask({"material": material, **crystal}, rate=rate))


def laboratory_equivalent(material: Any, density: Any, rate: Any, laboratory_rate: Any, **crystal: Any) -> pd.DataFrame:
    """The `dislocation_density` that makes a test at `laboratory_rate` the same problem, with the prediction there."""
    asked = _ask({"material": material, **crystal}, density=density, rate=rate, laboratory_rate=laboratory_rate)
    return answers.laboratory_equivalent(*asked)
