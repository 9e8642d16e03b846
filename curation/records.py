"""Assembles the table of records from finished entries."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..schemas.fields import MARKS, RECORD_FIELDS
from .entries import Entries

_PRINTED = [
    *("resolved_stress", "axial_stress", "dislocation_density", "curve"),
    *("shear_strain_rate", "axial_strain_rate", "imposed_strain_rate", "shear_plastic_strain", "axial_plastic_strain"),
]


def _scope(entries: Entries, bulk_size: float) -> np.ndarray:
    texts = entries.texts
    bulk = (
        entries.given["pure_metal"] & (texts["density_kind"] != "gnd") & ~(entries.numbers["specimen_size"] < bulk_size)
    )
    core = (bulk | (texts["method"] != "experiment")) & (texts["specimen"] != "polycrystal")
    return np.array(["extended", "core"], object)[core.astype(int)]


def _marks(entries: Entries) -> np.ndarray:
    bits = sum(entries.marks[mark].astype(int) << bit for bit, mark in enumerate(MARKS))
    texts = [";".join(mark for bit, mark in enumerate(MARKS) if code >> bit & 1) for code in range(2 ** len(MARKS))]
    return np.array(texts, object)[bits]


def _printed(entries: Entries) -> pa.ChunkedArray:
    """`field = cell unit` for each row's main values, joined by ` | `."""
    chunks = []
    for block in entries.blocks:
        parts = [pa.nulls(len(block.table.lines), pa.string())]
        for name in _PRINTED:
            if origin := block.origins.get(name):
                cells = pa.scalar(origin.cells[0]) if origin.is_shared else pa.array(origin.cells, pa.string())
                text = pc.binary_join_element_wise(f"{name} = ", cells, origin.unit and f" [{origin.unit}]", "")
                parts.append(pc.if_else(pa.array(entries.given[name][block.rows]), text, None))
        chunks.append(pc.binary_join_element_wise(*parts, " | ", null_handling="skip"))
    return pa.chunked_array(chunks, pa.string())


def _text_column(texts: np.ndarray | None, size: int) -> pd.api.extensions.ExtensionArray:
    if texts is None:
        return pd.array(pa.nulls(size, pa.large_string()), "str")
    array = pa.array(texts, pa.large_string())
    return pd.array(pc.if_else(pc.equal(array, ""), None, array), "str")


def assemble(entries: Entries, bulk_size: float) -> pd.DataFrame:
    """One record for each row that has no fault, in the order of the files."""
    texts = {**entries.texts, "scope": _scope(entries, bulk_size), "marks": _marks(entries)}
    sizes = [len(block.table.lines) for block in entries.blocks]
    for name in ("file", "sheet"):
        texts[name] = np.array([getattr(block.table.place, name) or "" for block in entries.blocks], object).repeat(
            sizes
        )
    columns = {
        name: entries.numbers[name] if field.is_number else _text_column(texts.get(name), entries.size)
        for name, field in RECORD_FIELDS.items()
    }
    columns["printed"] = pd.array(_printed(entries), "str")
    columns["line"] = np.array([line for block in entries.blocks for line in block.table.lines], int)
    records = pd.DataFrame(columns, copy=False)
    return records[~entries.faulty].reset_index(drop=True) if entries.faulty.any() else records
