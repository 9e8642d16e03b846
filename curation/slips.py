"""Which wrong unit would explain a value that is far off."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ..schemas.fields import FIELDS
from ..schemas.problems import InputError
from .entries import Entries
from .numbers import parse_number
from .units import USUAL_UNITS, conversion

# A unit far down the list of usual ones must fit this much better, in ln, for each place.
_RARITY = 0.35


class Slip(NamedTuple):
    misfit: float
    name: str
    printed_unit: str
    likely_unit: str

    def __str__(self) -> str:
        return f"`{self.name}` is in {self.likely_unit}, not {self.printed_unit or 'a bare number'}"


def likeliest_slip(entries: Entries, row: int, name: str, misfit: Callable[[float], float]) -> Slip | None:
    """The usual unit under which a cell fits best. `misfit` rates the factor on its SI value: infinite for no fit."""
    field = FIELDS[name]
    if name not in entries.block(row).origins or not entries.given[name][row]:
        return None
    cell, unit = entries.printed(row, name)
    try:
        unit = unit or parse_number(cell, frozenset(",")).unit
        scale = conversion(unit, field).scale
    except InputError:
        return None
    slips = [
        Slip(misfit(conversion(other, field).scale / scale) + _RARITY * rank, name, unit, other)
        for rank, other in enumerate(USUAL_UNITS[field.unit or ""])
        if conversion(other, field).scale != scale
    ]
    return min((slip for slip in slips if math.isfinite(slip.misfit)), default=None)
