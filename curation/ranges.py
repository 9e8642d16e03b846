"""Holds the given numbers to the pandera schema, and words its findings."""

import math

import numpy as np
import pandas as pd

from ..schemas.fields import ERROR_SUFFIX, FIELDS
from ..schemas.problems import quoted
from ..schemas.record_schema import HOMOLOGOUS_TEMPERATURE, failures, given_schema
from .entries import Entries
from .slips import likeliest_slip


def _out_of_range(entries: Entries, row: int, name: str) -> str:
    field, value = FIELDS[name], entries.numbers[name][row]
    if name.endswith(ERROR_SUFFIX):
        return "an uncertainty cannot be negative; give its size"
    cell = quoted(" ".join(entries.printed(row, name)).strip())
    if value <= 0 and name != "temperature":
        fix = "give the rate, or write `quasi-static`" if field.words else "give the measured value"
        return f"{cell} is not above zero; {fix}"
    slip = likeliest_slip(entries, row, name, lambda by: 0 if field.low <= value * by <= field.high else math.inf)
    fix = f"it would fit if {slip}" if slip and name != "temperature" else "check the number and its unit"
    return f"{cell} is {f'{value:.4g} {field.unit}'.strip()}, outside {field.range}; {fix}"


def check_ranges(entries: Entries) -> None:
    numbers = entries.numbers
    names = [name for name, mask in entries.given.items() if name in FIELDS and FIELDS[name].is_number and mask.any()]
    columns = {name: numbers[name] for name in names}
    columns[HOMOLOGOUS_TEMPERATURE] = numbers["temperature"] / numbers["melting_point"]
    for row, name, _ in list(failures(given_schema(names), pd.DataFrame(columns, copy=False))):
        assert row is not None
        if name == HOMOLOGOUS_TEMPERATURE:
            melting = numbers["melting_point"][row]
            entries.report([row], "temperature", f"the metal melts at {melting:g} K; check the number and its unit")
        else:
            entries.report([row], name, _out_of_range(entries, row, name))


def question_bare_strains(entries: Entries) -> None:
    """Warn once for each column of strains that has no unit and holds values too large for most tests."""
    for block in entries.blocks:
        for name, origin in block.origins.items():
            if FIELDS[name].is_strain and not origin.unit:
                large = np.flatnonzero(entries.numbers[name][block.rows] > 1) + block.rows.start
                if bare := [row for row in large[:100].tolist() if "%" not in entries.printed(row, name)[0]]:
                    message = (
                        f"a strain of {entries.numbers[name][bare[0]]:g} has no unit: are these percent? "
                        "If so add [%] to the header, and if not add [-]"
                    )
                    entries.report(bare[:1], name, message, "warning")
