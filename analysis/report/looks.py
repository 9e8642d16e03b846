"""Colours and shapes, and the keys that explain them. Colours are those of Okabe and Ito, or of viridis."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .panel import INK, LARGE, Axis, Frame, Panel, panel

VERMILION, BLUE, GREEN, PURPLE, ORANGE, SKY = "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
GREY, SHADE, OPEN = "#a8a8a8", "#f0f0f0", "transparent"
RAMP = ("#440154", "#3b528b", "#21918c", "#5ec962", "#d8b400")
ALLOY = "alloys"

Look = dict[str, Any]  # of a point (colour, fill, shape), a line (colour, dash) or a patch (colour)


def point(colour: str, shape: str = "circle", *, filled: bool = False) -> Look:
    return {"colour": colour, "shape": shape, "fill": colour if filled else OPEN}


def distinct(names: Sequence[str]) -> dict[str, Look]:
    """Six colours against five shapes, so that thirty names differ."""
    colours = itertools.cycle((VERMILION, BLUE, GREEN, PURPLE, ORANGE, SKY))
    shapes = itertools.cycle(("circle", "square", "triangle-up", "triangle-down", "cross"))
    return {name: point(next(colours), next(shapes)) for name in names}


def metal_looks(metals: Sequence[str]) -> dict[str, Look]:
    return distinct(metals) | {ALLOY: point("#444444", "diamond")}


OUTLIER = point(INK) | {"size": 170}


def points(records: pd.DataFrame, x: ArrayLike, y: ArrayLike, looks: Sequence[Look]) -> list[dict[str, Any]]:
    """A point for each row of a catalogue, and a ring around each that its source declares an outlier."""
    size = 36 if len(records) < 300 else 18
    places = zip(records.index.tolist(), np.asarray(x).tolist(), np.asarray(y).tolist(), looks, strict=True)
    rows = [{"record": record, "x": across, "y": up, "size": size, **look} for record, across, up, look in places]
    return rows + [rows[index] | OUTLIER for index in np.flatnonzero(records["outlier_reason"].notna())]


def by_metal(records: pd.DataFrame, metals: Sequence[str], colours: Sequence[str] | None = None) -> list[Look]:
    """Shape, and colour unless it is given, tell the metal. Experiments are filled."""
    looks = [*map(metal_looks(metals).__getitem__, records["series"])]
    colours = colours or [look["colour"] for look in looks]
    return [
        point(colour, look["shape"], filled=method == "experiment")
        for look, colour, method in zip(looks, colours, records["method"], strict=True)
    ]


def metal_entries(records: pd.DataFrame, metals: Sequence[str], colour: str | None = None) -> dict[str, Look]:
    """What a key must say of `by_metal`."""
    present, measured = set(records["series"]), records["method"] == "experiment"
    entries = {name: point(colour or look["colour"], look["shape"]) for name, look in metal_looks(metals).items()}
    fills = {"open: simulation": (~measured).any(), "filled: experiment": measured.any()}
    entries = {name: look for name, look in entries.items() if name in present}
    return entries | {name: {} for name, occurs in fills.items() if occurs} | outlier_entry(records)


def outlier_entry(records: pd.DataFrame) -> dict[str, Look]:
    return {"declared outlier": OUTLIER} if records["outlier_reason"].notna().any() else {}


def key(*groups: Mapping[str, Look], width: int = LARGE.width) -> Panel:
    """Entries run from left to right and wrap. Each group starts a line."""
    layers: dict[str, list[dict[str, Any]]] = {"points": [], "lines": [], "boxes": [], "labels": []}
    margin, y = 20, -8
    for group in filter(None, groups):
        x, y = margin, y + 18
        for label, look in group.items():
            symbol = 0 if not look else 16 if "shape" in look else 26
            room = symbol + 5.6 * len(label) + 14
            if x > margin and x + room > width + 10:
                x, y = margin, y + 18
            if "shape" in look:
                layers["points"].append({"x": x + 5, "y": y, **look})
            elif "dash" in look:
                layers["lines"] += [{"x": x + end, "y": y, "series": label, **look} for end in (0, 21)]
            elif look:
                layers["boxes"].append({"x": x, "x2": x + 21, "y": y - 5, "y2": y + 5, **look})
            layers["labels"].append({"x": x + symbol, "y": y, "text": label})
            x += round(room)
    frame = Frame(width, y + 14, 0, 0, 0, 0)
    title = "Key: " + ", ".join(label for group in groups for label in group)
    return panel(title, Axis("", 0, width, ("",)), Axis("", frame.height, 0, ("",)), frame, notes=(), **layers)
