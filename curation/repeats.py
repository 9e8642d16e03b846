"""Finds one measurement that stands in the data twice, in whatever sources and units."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..schemas.problems import Place, Problem, quoted

#: The columns that the search needs.
COLUMNS = [
    *("id", "source", "condition", "method", "material", "duplicate_of", "marks", "density_kind"),
    *("resolved_stress", "dislocation_density", "shear_strain_rate", "file", "sheet", "line"),
]


def repeated_pairs(records: pd.DataFrame, settings: Mapping[str, float]) -> NDArray[np.intp]:
    """Pairs of row numbers, lower first, that agree in method, material, stress, density and rate."""
    tolerance = settings["tolerance"]
    stress, density, rate = (
        np.log(records[name].to_numpy()) for name in ("resolved_stress", "dislocation_density", "shear_strain_rate")
    )
    # A compilation may call any slow rate quasi-static, and may or may not have doubled a surface count.
    rate[records["marks"].str.contains("assumed_rate", regex=False).to_numpy(bool)] = np.nan
    counted = np.flatnonzero(records["density_kind"] == "surface_count")
    row = np.concatenate([np.arange(len(records)), counted])
    density = np.concatenate([density, density[counted] - np.log(2)])
    kind = (pd.factorize(records["material"])[0] * 4 + pd.factorize(records["method"])[0])[row]
    stress, rate = stress[row], rate[row]

    pairs = [np.empty((0, 2), np.intp)]
    # Two close densities share a cell of one of two staggered grids. Within a cell, sorting makes neighbours of them.
    for shift in (0, 0.5):
        position = (kind * 1e5 + np.floor(density / (2 * tolerance) + shift)) * 100 + stress
        order = np.argsort(position, kind="stable")
        position = np.append(position[order], np.inf)
        searching, step = np.arange(len(order)), 1
        while len(searching := searching[position[searching + step] - position[searching] <= tolerance]):
            first, second = order[searching], order[searching + step]
            same = np.abs(density[first] - density[second]) <= tolerance
            same &= ~(np.abs(rate[first] - rate[second]) > settings["rate_tolerance"])
            pairs.append(np.column_stack([row[first[same]], row[second[same]]]))
            searching, step = searching[~same], step + 1
    return np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)


def _place(record: Mapping, column: str | None = None) -> Place:
    return Place(record["file"], int(record["line"]), column, record["sheet"] if pd.notna(record["sheet"]) else None)


def repeat_warnings(records: pd.DataFrame, settings: Mapping[str, float], start: int) -> list[Problem]:
    """A warning for each undeclared repeat that involves a row from `start` on."""
    pairs = repeated_pairs(records, settings)
    pairs = pairs[pairs[:, 1] >= start]
    problems = []
    for first, second in zip(*(records[COLUMNS].iloc[side].to_dict("records") for side in pairs.T), strict=True):
        same_source = first["source"] == second["source"]
        declared = pd.notna(first["duplicate_of"]) or pd.notna(second["duplicate_of"])
        if declared or (same_source and first["condition"] == second["condition"]):
            continue
        fix = (
            "give repeats of a test one `condition`"
            if same_source
            else f"add `duplicate_of` {quoted(first['id'], 200)}"
        )
        message = (
            f"{second['id']} has the stress, density and rate of {first['id']} ({_place(first)}); "
            f"if they are one measurement, {fix}"
        )
        problems.append(Problem(_place(second, "duplicate_of"), message, "warning"))
    return problems


def dangling_duplicates(records: pd.DataFrame, start: int, ids_of_faulty_rows: set[str]) -> list[Problem]:
    """An error for each `duplicate_of`, from row `start` on, that does not name a record that counts."""
    declared = records.iloc[start:].dropna(subset="duplicate_of")
    if declared.empty:
        return []
    known = set(records["id"]) | ids_of_faulty_rows
    copies = set(records.loc[records["duplicate_of"].notna(), "id"])
    problems = []
    for record in declared[COLUMNS].to_dict("records"):
        target = record["duplicate_of"]
        if target not in known or target in copies:
            why = "is itself a duplicate" if target in copies else "is no record's id"
            message = f"{quoted(target)} {why}; name the original as `source/label`"
            problems.append(Problem(_place(record, "duplicate_of"), message))
    return problems
