"""Loading axes, and the Schmid factor and active fraction that follow from them."""

import functools
import itertools
import re

import numpy as np

from ..schemas.invariants import Array
from ..schemas.limits import QUANTITY_CHARACTERS
from ..schemas.problems import InputError, quoted
from .numbers import normalise

Axis = tuple[float, float, float]

#: ⟨m_β²⟩ averaged over all directions.
MEAN_SQUARED_SCHMID = 1 / 15

_PLANES = [(1, 1, 1), (-1, 1, 1), (1, -1, 1), (1, 1, -1)]
_DIRECTIONS = [(0, 1, 1), (1, 0, 1), (1, 1, 0), (0, 1, -1), (1, 0, -1), (1, -1, 0)]
_SYSTEMS = np.array([pair for pair in itertools.product(_PLANES, _DIRECTIONS) if np.dot(*pair) == 0])
_BRACKETED = re.compile(r"\[(.*)\]|<(.*)>|\((.*)\)|\{(.*)\}|[⟨〈](.*)[⟩〉]|(.*)")
_INDEX = re.compile(r"[+-]?[0-9]{1,6}(?:\.[0-9]{1,17})?")


def parse_axis(cell: str) -> Axis:
    """A direction from Miller indices, run together or separated, with minus signs or overbars."""
    text = re.sub("([0-9])[\u0304\u0305]", r"-\1", normalise(cell[: QUANTITY_CHARACTERS + 1])).strip("'\"")
    brackets = _BRACKETED.fullmatch(text)
    inner = next(group for group in brackets.groups() if group is not None).strip() if brackets else ""
    if re.fullmatch(r"(?:-?[0-9]){3}", inner):
        indices = re.findall(r"-?[0-9]", inner)
    else:
        indices = re.split(r" ?[,;] ?| ", inner)
    if len(cell) > QUANTITY_CHARACTERS or len(indices) != 3 or not all(map(_INDEX.fullmatch, indices)):
        hint = " (a spreadsheet drops leading zeros, but keeps brackets)" if re.fullmatch(r"\d\d?", inner) else ""
        raise InputError(f"{quoted(cell)} is not three Miller indices; write it like [011] or [1 1 10]{hint}")
    u, v, w = (float(index) + 0.0 for index in indices)
    if not (u or v or w):
        raise InputError(f"{quoted(cell)} is no direction; give the loading axis, such as [001]")
    return u, v, w


def format_axis(axis: Axis) -> str:
    single_digits = all(index.is_integer() and abs(index) < 10 for index in axis)
    return "[" + ("" if single_digits else " ").join(np.format_float_positional(i, trim="-") for i in axis) + "]"


@functools.cache
def axis_factors(axis: Axis) -> tuple[float, float]:
    """The largest Schmid factor m over the 12 {111}⟨110⟩ systems, and the active fraction ⟨m_β²⟩/m²."""
    direction = np.array(axis) / np.linalg.norm(axis)
    factors = np.abs((_SYSTEMS @ direction).prod(axis=1)) / np.sqrt(6)
    return float(factors.max()), float(np.mean(factors**2) / factors.max() ** 2)


def active_fraction(schmid_factor: Array) -> Array:
    """The active fraction where only m is known, and 1 where not even that is."""
    return np.where(np.isnan(schmid_factor), 1.0, MEAN_SQUARED_SCHMID / schmid_factor**2)
