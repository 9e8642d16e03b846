"""The files of a new source: source.yaml, and the tables with every value as printed."""

import csv
import io
import re
from pathlib import Path
from typing import Any

import yaml

from ...schemas.fields import FIELDS, FORMAT
from ..headers import HeaderNames
from ..source import COLUMN_ALIASES
from ..tables import TEXT_SUFFIXES
from .answers import ABOUT
from .needs import Planned

#: A file's bytes, or the file to copy, by its path in the source folder.
Files = dict[str, bytes | Path]

SCHEMA_LINE = "# yaml-language-server: $schema=../../../schemas/source.schema.json\n"
_FORMULA = re.compile(r"\s*(?![-+]?[\d.,]*(?:[eE][-+]?\d+)? ?(?:%|°C)?\s*$|-+\s*$)[=+\-@]")
_OWN_NAMES = HeaderNames(FIELDS, {}, COLUMN_ALIASES)


def slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60].strip("-")


def _shared_values(sheets: list[Planned]) -> dict[str, str]:
    first = sheets[0].values
    return {
        name: first[name] for name in FIELDS if all(name in p.values and p.values[name] == first[name] for p in sheets)
    }


def _columns(sheets: list[Planned]) -> tuple[dict[str, str], set[str]]:
    """`columns` of source.yaml, and the headers that mean different things on different sheets."""
    targets: dict[str, set[str]] = {}
    for planned in sheets:
        for column in planned.columns:
            targets.setdefault(column.header, set()).add(column.target)
    split = {header for header, of_header in targets.items() if len(of_header) > 1}
    columns = {}
    for planned in sheets:
        for column in planned.columns:
            header = _header(planned, column.header, split)
            if column.field and _OWN_NAMES.resolve(header) != (column.field, column.unit):
                columns[header] = column.target
    return columns, split


def _header(planned: Planned, header: str, split: set[str]) -> str:
    return f"{slug(planned.sheet.title) or planned.sheet.title}: {header}" if header in split else header


def _rows(planned: Planned, shared: dict[str, str], split: set[str]) -> list[list[str]]:
    """A sheet's rows, each on one line, with a column more for each value that holds for this sheet alone."""
    grid, table = planned.sheet.grid, planned.sheet.table
    own = {name: text for name, text in planned.values.items() if name not in shared}
    rows = [[" ".join(cell.splitlines()) for cell in row] for row in grid.rows]
    while not any(rows[-1]):
        rows.pop()
    top = grid.lines.index(table.place.line)
    width, records = max(map(len, rows[top:])), set(table.lines)
    for row, line in zip(rows[top:], grid.lines[top:], strict=False):
        row += [""] * (width - len(row))
        row += own if line == table.place.line else own.values() if line in records else [""] * len(own)
    headers = iter(table.headers)
    for index, cell in enumerate(rows[top][:width]):
        if cell.strip() and next(headers) in split:
            rows[top][index] = _header(planned, cell, {cell})
    return rows


def _csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _text_workbook(sheets: dict[str, list[list[str]]]) -> bytes:
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for line, row in enumerate(rows, 1):
            for index, text in enumerate(row, 1):
                if text:
                    sheet.cell(line, index, text).data_type = "s"  # or `=A1` would be stored as a formula
    book.save(content := io.BytesIO())
    return content.getvalue()


def _workbook_files(path: Path, sheets: list[Planned], shared: dict[str, str], split: set[str]) -> Files:
    """A CSV for each sheet. CSV cannot mark a cell as text, so one that looks like a formula keeps the workbook."""
    rows = {planned.sheet.title: _rows(planned, shared, split) for planned in sheets}
    if any(_FORMULA.match(cell) for of_sheet in rows.values() for row in of_sheet for cell in row):
        is_whole = path.suffix.lower() == ".xlsx" and not split and all(p.values == shared for p in sheets)
        return {f"{slug(path.stem) or 'table'}.xlsx": path if is_whole else _text_workbook(rows)}
    names = [slug(title) for title in rows]
    if not all(names) or len(set(names)) < len(names):
        names = [f"{number}-{name or 'sheet'}" for number, name in enumerate(names, 1)]
    return {f"{name}.csv": _csv(of_sheet) for name, of_sheet in zip(names, rows.values(), strict=True)}


def source_files(
    path: Path | None, sheets: list[Planned], about: dict[str, str], curve_columns: dict[str, str]
) -> Files:
    """`path` is the contributor's table, or None where we made one up for a single run."""
    shared, (columns, split) = _shared_values(sheets), _columns(sheets)
    files: Files
    if path is None:
        files = {"runs.csv": _csv(sheets[0].sheet.grid.rows)}
    elif sheets[0].sheet.title:
        files = _workbook_files(path, sheets, shared, split)
    else:
        suffix = path.suffix.lower() if path.suffix.lower() in TEXT_SUFFIXES else ".csv"
        files = {(slug(path.stem) or "table") + suffix: path}

    description: dict[str, Any] = {"format": FORMAT} | {key: about[key] for key in ABOUT if key in about} | shared
    if any(name.endswith(".xlsx") for name in files):
        description["sheet"] = [planned.sheet.title for planned in sheets]
    if columns or curve_columns:
        description["columns"] = columns | curve_columns
    text = SCHEMA_LINE + yaml.safe_dump(description, allow_unicode=True, sort_keys=False, width=120)
    return files | {"source.yaml": text.encode()}
