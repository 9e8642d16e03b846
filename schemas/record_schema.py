"""The pandera schemas: rules that each record must meet by itself."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pandera.pandas as pandera
from pandera.config import ValidationDepth, config_context

from .fields import ALWAYS_KNOWN, FIELDS, RECORD_FIELDS, Field

#: Temperature over melting point; not a field, but checked with them.
HOMOLOGOUS_TEMPERATURE = "homologous_temperature"


class Failure(NamedTuple):
    row: int | None  # None where a whole column is at fault
    column: str
    rule: str


def _checks(field: Field) -> list[pandera.Check]:
    if field.is_number:
        highest = min(field.high, np.finfo(float).max)
        return [pandera.Check.in_range(field.low, highest, error="out of range")]
    return [pandera.Check.isin(list(field.choices), error="not a choice")] if field.choices else []


def given_schema(names: Iterable[str]) -> pandera.DataFrameSchema:
    """For the numbers that sources give, once in SI."""
    columns = {name: pandera.Column(float, _checks(FIELDS[name]), nullable=True) for name in names}
    columns[HOMOLOGOUS_TEMPERATURE] = pandera.Column(float, pandera.Check.lt(1, error="molten"), nullable=True)
    return pandera.DataFrameSchema(columns, strict=True)


def record_schema(fields: Mapping[str, Field] = RECORD_FIELDS) -> pandera.DataFrameSchema:
    """For results/records.csv."""
    filled = {*ALWAYS_KNOWN, "id", "source", "label", "condition", "method", "material", "scope", "file", "line"}
    columns = {
        name: pandera.Column(checks=_checks(field), nullable=name not in filled, unique=name == "id")
        for name, field in fields.items()
    }
    return pandera.DataFrameSchema(columns, strict=True, ordered=True)


def failures(schema: pandera.DataFrameSchema, frame: pd.DataFrame) -> Iterator[Failure]:
    """Every broken rule, whatever pandera's environment variables say."""
    try:
        with config_context(validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA):
            schema.validate(frame, lazy=True, inplace=True)
    except pandera.errors.SchemaErrors as errors:
        for row, column, rule in errors.failure_cases[["index", "column", "check"]].itertuples(index=False):
            yield Failure(None if pd.isna(row) else int(row), str(column), str(rule))
