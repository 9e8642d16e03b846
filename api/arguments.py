"""Python arguments (numbers, arrays, text with units, pint quantities) to columns of conditions in SI."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pint

from .curation.conditions import raise_first_error, read_conditions, source_of_columns
from .curation.quantities import read_quantities
from .curation.units import conversion
from .project import MATERIALS, Project
from .schemas.fields import FIELDS, Field
from .schemas.invariants import Array
from .schemas.problems import InputError, Place

_CONSTANTS = ("shear_modulus", "burgers_vector", "drag_coefficient")
_NAMED = ("material", "alloy_of", "axis", "schmid_factor", "taylor_factor", "specimen")


def _in_si(value: Any, field: Field) -> Array:
    if isinstance(value, pint.Quantity):
        value = value.magnitude, f"{value.units:D}".replace("**", "^")
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], str) and not isinstance(value[0], str):
        return np.asarray(value[0], float) * conversion(value[1], field).scale
    array = np.asarray(value)
    if array.dtype.kind in "iuf":
        return array.astype(float, copy=False)
    column = read_quantities([str(cell).strip() for cell in array.ravel()], field)
    if column.faults:
        raise InputError(next(iter(column.faults.values())))
    return column.values.reshape(array.shape)


def quantity(value: Any, name: str, argument: str) -> Array:
    """An argument as a column of field `name`, within that field's range."""
    field = FIELDS[name]
    try:
        column = np.atleast_1d(_in_si(value, field))
        if column.ndim > 1:
            raise InputError("give one value or a flat array")
        if field.magnitude and column.min(initial=0) < 0:
            column = np.abs(column)
        if not field.low <= column.min(initial=field.high) <= column.max(initial=field.high) <= field.high:
            index = np.argmin((column >= field.low) & (column <= field.high))
            raise InputError(f"element {index} is {column[index]:g}, outside {field.range}; bare numbers are in SI")
    except InputError as error:
        raise InputError(error.message, Place(f"argument `{argument}`")) from error
    return column


@functools.lru_cache(maxsize=64)
def _crystals(
    project: Project, _stamps: tuple[int, ...], columns: tuple[tuple[str, tuple[str, ...]], ...]
) -> dict[str, Array]:
    source = source_of_columns(dict(columns), len(columns[0][1]))
    rows, problems = read_conditions(source, {}, [], project.materials, project.params["convert"])
    raise_first_error(problems)
    return rows


def crystal_rows(project: Project, crystal: Mapping[str, Any]) -> dict[str, Array]:
    """Constants and orientation factors. Each distinct crystal is worked out once, however many rows share it."""
    if unknown := set(crystal) - {*_NAMED, *_CONSTANTS}:
        raise TypeError(f"unknown argument {min(unknown)!r}; a crystal takes: {', '.join(_NAMED + _CONSTANTS)}")
    crystal = {name: value for name, value in crystal.items() if value is not None or name == "material"}
    constants = {name: quantity(crystal[name], name, name) for name in _CONSTANTS if name in crystal}
    if "axis" in crystal and np.shape(crystal["axis"]) == (3,) and np.asarray(crystal["axis"]).dtype.kind in "iuf":
        crystal["axis"] = " ".join(map(str, crystal["axis"]))

    combination, parts = np.zeros(1, int), {}
    for name in _NAMED:
        if name in crystal:
            values = crystal[name] if isinstance(crystal[name], pd.Series) else np.array(crystal[name], object).ravel()
            codes, distinct = pd.factorize(values, use_na_sentinel=False)
            parts[name] = codes, ["" if pd.isna(value) else str(value).strip() for value in distinct]
            common_length({"other crystal arguments": combination, name: codes})
            combination = pd.factorize(combination * len(distinct) + codes)[0]
    example = np.zeros(combination.max(initial=0) + 1, int)  # a row of each combination
    example[combination] = np.arange(len(combination))
    cells = {name: tuple(texts[code] for code in codes[example % len(codes)]) for name, (codes, texts) in parts.items()}
    cells |= {name: (f"{FIELDS[name].example}",) * len(example) for name in constants}  # marks them as given

    stamps = tuple((project.root / name).stat().st_mtime_ns for name in (MATERIALS, "params.yaml"))
    rows = _crystals(project, stamps, tuple(cells.items()))
    return {name: column[combination] for name, column in rows.items()} | constants


def common_length(columns: Mapping[str, Any]) -> None:
    lengths = {name: len(column) for name, column in columns.items() if len(column) != 1}
    if len(set(lengths.values())) > 1:
        raise InputError(
            f"arrays differ in length, {' and '.join(map(str, sorted(set(lengths.values()))))}; match them"
        )
