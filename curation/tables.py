"""A grid to a table: the header found, empty rows and columns gone, and no cell out of its column."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..schemas.problems import InputError, Place, Problem, quoted
from .files import shown
from .grid import HEADER_SEARCH_ROWS, Grid, read_grid, refuse_too_many
from .headers import split_header
from .workbook import read_workbook

TEXT_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
UNREAD_SUFFIXES = (".xls", ".ods", ".numbers", ".xlsb")
_NUMBER = re.compile(r"[-+−(]?[\d.,]*\d(?:$|[eE][-+−]?\d| ?[×x·*±(]| [^\W\d])")
_BRACKETED_UNIT = re.compile(r"\[([^\d\]-][^\]]*|1 ?/[^\]]+|10\^[^\]]+|-)\]|\(([^\d)-][^)]*|1 ?/[^)]+|10\^[^)]+|-)\)")
_BARE_UNIT = re.compile(r"[kMG]?Pa|[cmµμ]?m\^?[-⁻][2²]|1/s|s\^?[-⁻][1¹]|%|K|°C|[nµμ]m|k?gf?/mm\^?[2²]|1/c?m\^?[2²]")


@dataclass
class Table:
    place: Place  # with the header's line
    headers: list[str]
    columns: list[Sequence[str]]
    lines: Sequence[int]
    problems: list[Problem]  # for rows that do not fit the header, which are not in `columns`
    separator: str = ""


def read_grids(path: Path, is_header: Callable[[str], bool]) -> list[Grid]:
    """A text file's grid, or one for each sheet of a workbook."""
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise InputError(f"{path.suffix} files are not read; save it as .xlsx or as CSV UTF-8", Place(shown(path)))
    return read_workbook(path) if path.suffix.lower() in WORKBOOK_SUFFIXES else [read_grid(path, is_header)]


def _number_count(row: Sequence[str]) -> int:
    return sum(bool(_NUMBER.match(cell.strip())) for cell in row)


def find_header(grid: Grid, is_header: Callable[[str], bool]) -> int | None:
    """The index of the row with the most known headers, above the first row of numbers that follows one."""
    best, most = None, 0
    for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS]):
        if most >= 2 and _number_count(row):
            break
        refuse_too_many(0, len(row), 0, grid.place)
        if (known := sum(is_header(cell.strip()) for cell in row if cell)) > most:
            best, most = index, known
    return best


def _units_below(headers: Sequence[str], row: Sequence[str]) -> list[str] | None:
    """The units in a row that holds nothing else, as instruments and Origin write below the header."""
    units = []
    for cell in map(str.strip, row):
        if cell in headers:  # merged with the header above it
            units.append("")
        elif bracketed := _BRACKETED_UNIT.fullmatch(cell):
            units.append(bracketed[1] or bracketed[2])
        elif cell in ("", "-") or _BARE_UNIT.fullmatch(cell):
            units.append(cell.strip("-"))
        else:
            return None
    return units if any(units) else None


def _misfit(row: Sequence[str], width: int, place: Place, headers: Sequence[str]) -> Problem:
    fix = "quote a cell that holds the separator" if len(row) > width else "keep empty cells, and move notes elsewhere"
    column = headers[min(len(row), width - 1)] or None
    return Problem(place._replace(column=column), f"the row has {len(row)} cells but the header has {width}; {fix}")


def _swallowed_rows(grid: Grid, start: int, headers: Sequence[str]) -> Iterator[Problem]:
    """Two stray quotes, such as ditto marks, make one cell of all that stands between them."""
    for row, line in zip(grid.rows[start:], grid.lines[start:], strict=True):
        if "\n" in (text := "".join(row)) or "\r" in text:
            for header, cell in zip(headers, row, strict=False):
                pieces = re.split(f"[{grid.separator}\r\n]", cell)
                if ("\n" in cell or "\r" in cell) and len(pieces) >= len(headers) and _number_count(pieces):
                    message = "a quote opens here and takes in the next row; write the value in place of a ditto mark"
                    yield Problem(grid.place._replace(line=line, column=header), message)


def to_table(grid: Grid, header_index: int) -> Table:
    """The table under a grid's header row."""
    place = grid.place._replace(line=grid.lines[header_index])
    headers = [" ".join(cell.split()) for cell in grid.rows[header_index]]
    headers[0] = headers[0].removeprefix("# ")  # as numpy writes a header
    problems = [
        Problem(place._replace(line=line), "numbers stand above the header; move the row below it, or remove it")
        for row, line in zip(grid.rows[:header_index], grid.lines, strict=False)
        if _number_count(row) >= 2 and len(row) >= len(headers) - 1
    ]
    start = header_index + 1
    if units := _units_below(headers, grid.rows[start] if start < len(grid.rows) else []):
        pairs = list(zip(headers, units + [""] * len(headers), strict=False))
        if all(not unit or split_header(header).unit in ("", unit) for header, unit in pairs):
            headers = [f"{split_header(header).name} [{unit}]" if unit else header for header, unit in pairs]
            start += 1

    rows, lines = grid.rows[start:], grid.lines[start:]
    if grid.has_long_rows:
        problems += _swallowed_rows(grid, start, headers)
    if grid.ragged:
        width = max(map(len, [headers, *rows]))
        refuse_too_many(0, 0, width * len(rows), grid.place)
        headers, *rows = (row + [""] * (width - len(row)) for row in [headers, *rows])
    width = len(headers)
    if set(map(len, rows)) != {width} or not all(map(str.strip, map("".join, rows))):
        filled = [(row, line) for row, line in zip(rows, lines, strict=True) if "".join(row).strip()]
        problems += [_misfit(row, width, place._replace(line=n), headers) for row, n in filled if len(row) != width]
        rows = [row for row, _ in filled if len(row) == width]
        lines = [line for row, line in filled if len(row) == width]

    table = Table(place, [], [], lines, problems, grid.separator)
    for index, header in enumerate(headers):
        cells = [row[index].strip() for row in rows]
        if header:
            table.headers.append(header)
            table.columns.append(cells)
        elif any(cells):
            line, cell = next(pair for pair in zip(lines, cells, strict=True) if pair[1])
            message = f"{quoted(cell)} stands in a column with no header; name the column, or empty it"
            problems.append(Problem(place._replace(line=line, column=str(index + 1)), message))
    return table
