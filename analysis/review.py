"""A comparison of two versions as Markdown, for a pull request."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from ..schemas.fields import RECORD_FIELDS
from ..schemas.invariants import REGIMES, reference_ratio, regime_index, scaled_rate
from .comparison import Movement, RecordChanges, movement
from .laws import LAWS

_ROWS_SHOWN = 50
_OPEN_UP_TO = 15  # a longer table starts folded


def code(text: object, longest: int = 200) -> str:
    """A contributor's text as a code span, in which nothing is a link, a mention, a tag or a table's bar."""
    text = " ".join(str(text).split())[:longest]
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " if "`" in text else ""
    # A backslash before the bar would undo its escape.
    return fence + pad + text.replace("\\|", "\\ |").replace("|", "\\|") + pad + fence


def _value(value: Any) -> str:
    return "–" if pd.isna(value) else f"{value:.5g}" if isinstance(value, int | float) else code(value)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]], total: int | None = None) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in [headers, ["---"] * len(headers), *rows]]
    shown = len(lines) - 2
    text = "\n".join(lines) + (f"\n\nand {total - shown:,} more." if total and total > shown else "")
    return (
        text if shown <= _OPEN_UP_TO else f"<details><summary>{total or shown:,} rows</summary>\n\n{text}\n\n</details>"
    )


def _record_table(records: pd.DataFrame, alpha: float) -> str:
    """The records farthest from the law first, since those are the ones to look at."""
    rate, ratio = scaled_rate(records), reference_ratio(records, alpha)
    ranked = records.assign(rate=rate, ratio=ratio, regime=regime_index(rate), off=ratio + 1 / ratio)
    rows = [
        [
            *map(code, (row.id, row.material)),
            row.scope,
            *(f"{x:.4g}" for x in (row.resolved_stress / 1e6, row.dislocation_density, row.shear_strain_rate)),
            f"{row.rate:.2g} ({REGIMES[row.regime]})",
            f"{row.ratio:.2f}",
            " ".join(_value(text) for text in (row.marks, row.outlier_reason, row.duplicate_of) if pd.notna(text)),
        ]
        for row in ranked.nlargest(_ROWS_SHOWN, "off").itertuples()
    ]
    headers = ["Record", "Material", "Scope", "τ (MPa)", "ρ (m⁻²)", "γ̇ (1/s)", "Γ̇", "τ / law", "Marks"]
    return _table(headers, rows, len(records))


def records_section(changes: RecordChanges, alpha: float) -> Iterator[str]:
    counts = {"added": changes.added, "removed": changes.removed, "changed": changes.changed}
    yield "## Records"
    yield ", ".join(f"{len(records):,} {what}" for what, records in counts.items()) + "."
    if any(map(len, counts.values())):
        yield f"“τ / law” is the stress over that of T = {alpha} + Γ̇. The farthest from 1 come first."
    for what, records in counts.items():
        if len(records):
            yield f"### {what.capitalize()}"
            yield _record_table(records, alpha)
    if len(changes.fields):
        rows = [
            [code(id_), f"{field} ({unit})" if (unit := RECORD_FIELDS[field].unit) else field, _value(old), _value(new)]
            for id_, field, old, new in changes.fields.head(_ROWS_SHOWN).itertuples(index=False)
        ]
        yield _table(["Record", "Field", "Before", "After"], rows, len(changes.fields))


def sources_section(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    differing = [name for name in sorted({*old, *new}) if old.get(name) != new.get(name)]
    if differing:
        yield "## Sources"
        rows = [
            [
                code(name),
                "added" if name not in old else "removed" if name not in new else "description changed",
                *(_value(new.get(name, old.get(name)).get(key)) for key in ("citation", "doi")),
            ]
            for name in differing[:_ROWS_SHOWN]
        ]
        yield _table(["Source", "Change", "Citation", "DOI"], rows, len(differing))


def _movements(title: str, headers: Sequence[str], moved: Sequence[tuple[str, str, Movement | None]]) -> Iterator[str]:
    rows = [
        [first, second, _value(one.old), f"{_value(one.low)} to {_value(one.high)}", _value(one.new), one.verdict]
        for first, second, one in moved
        if one
    ]
    yield f"## {title}"
    if not rows:
        yield "No change."
        return
    rows.sort(key=lambda row: row[-1] == "within noise")
    beyond = sum(row[-1] == "beyond noise" for row in rows)
    yield f"{len(rows)} moved, {beyond} of them beyond noise: out of the bootstrap interval that they had before."
    yield _table([*headers, "Before", "Interval before", "After", "Verdict"], rows)


def laws_section(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    moved = [
        (name, figure, movement(old.get(name, {}), new.get(name, {}), figure))
        for name, law in LAWS.items()
        for figure in (*law.parameters, "rms_ln", "r2")
    ]
    return _movements("Laws", ["Law", "Figure"], moved)


def scores_section(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    moved = [
        (model, scheme, movement(old.get(model, {}).get(scheme, {}), scores, "test_rms_ln"))
        for model in new
        for scheme, scores in new[model].items()
    ]
    return _movements("Scores (test rms of ln τ)", ["Model", "Scheme"], moved)
