"""Writing files whole or not at all."""

import json
from pathlib import Path
from typing import Any

SIGNIFICANT_DIGITS = 5


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _rounded(value: Any, digits: int) -> Any:
    if isinstance(value, dict):
        # `dvc metrics diff` would show NaN as changed every time.
        return {key: _rounded(item, digits) for key, item in value.items() if item == item}
    if isinstance(value, list | tuple):
        return [_rounded(item, digits) for item in value]
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value


def write_json(path: Path, data: Any, digits: int = SIGNIFICANT_DIGITS) -> None:
    write_whole(path, json.dumps(_rounded(data, digits), indent=1, ensure_ascii=False, allow_nan=False) + "\n")
