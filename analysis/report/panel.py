"""A figure is a grid of panels, and a panel is an Altair chart with the tables that it draws.

Every size and position is fixed here, and none is measured from text, so a drawing does not depend on the fonts
at hand. Logarithmic axes take log10 of their values.
"""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd
from altair.utils.schemapi import debug_mode
from numpy.typing import ArrayLike

INK, MUTED = "#1a1a1a", "#5c5c5c"
FONT, FONT_SIZE = "Liberation Sans, Arial, Helvetica, sans-serif", 12
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_ten(exponent: int) -> str:
    return {0: "1", 1: "10"}.get(exponent, "10" + str(exponent).translate(_SUPERSCRIPT))


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    names: tuple[str, ...] = ()  # of the places 0, 1, 2 …, on an axis that is not logarithmic

    @classmethod
    def around(cls, title: str, logarithms: ArrayLike) -> "Axis":
        """Room for every value, and for two powers of ten at least."""
        values = np.asarray(logarithms, float)
        low, high = (values.min(), values.max()) if values.size else (0.0, 0.0)
        if math.floor(high) - math.ceil(low) < 1:
            low, high = math.floor(low), math.floor(high) + 1
        margin = 0.05 * (high - low)
        return cls(title, round(float(low - margin), 2), round(float(high + margin), 2))

    @classmethod
    def of_names(cls, names: Sequence[str], *, downward: bool = False) -> "Axis":
        ends = (-0.5, len(names) - 0.5)
        low, high = ends[::-1] if downward else ends
        return cls("", low, high, tuple(names))

    def at(self, share: float) -> float:
        return self.low + share * (self.high - self.low)

    def ticks(self, length: int, spacing: int) -> dict[float, str]:
        """Each tick's place and label, with labels `spacing` pixels apart or more. Minor ticks have none."""
        if self.names:
            return dict(enumerate(self.names))
        decade = length / (self.high - self.low)
        step = math.ceil(spacing / decade)
        multiples = range(1, 10) if decade > 40 else [1]
        exponents = range(math.floor(self.low), math.ceil(self.high) + 1)
        ticks = {
            round(exponent + math.log10(multiple), 3): "" if multiple > 1 or exponent % step else power_of_ten(exponent)
            for exponent in exponents
            for multiple in multiples
        }
        return {place: label for place, label in ticks.items() if self.low <= place <= self.high}


class Frame(NamedTuple):
    """A panel's outer size, and the margins around its plot, in pixels."""

    width: int
    height: int
    left: int = 56
    top: int = 26
    right: int = 14
    bottom: int = 44

    @property
    def plot_width(self) -> int:
        return self.width - self.left - self.right

    @property
    def plot_height(self) -> int:
        return self.height - self.top - self.bottom


LARGE = Frame(380, 330)
SMALL = Frame(210, 216, left=50, right=10, bottom=42)

#: The layers of a panel from the bottom up, and the columns that their tables may leave out.
_DEFAULTS: dict[str, dict[str, Any]] = {
    "boxes": {},
    "band": {},
    "points": {"size": 36, "record": -1},
    "lines": {"series": 0, "dash": "solid", "width": 1.3},
    "labels": {"align": "left", "colour": INK, "weight": "normal", "size": FONT_SIZE - 1},
}
_DASHES = {"solid": [1, 0], "dashed": [6, 3], "dotted": [1.5, 2.5]}


def _axis(axis: Axis, length: int, spacing: int, **placement: Any) -> alt.Axis:
    ticks = axis.ticks(length, spacing)
    # Names come from contributors, so they are looked up in a parameter and never written into an expression.
    labelled = [place for place, label in ticks.items() if label]
    is_labelled = f"indexof({labelled}, datum.value) >= 0"
    return alt.Axis(
        title=axis.title or None,
        values=list(ticks),
        labelExpr=f"{is_labelled} ? {placement['orient']}_labels[indexof({labelled}, datum.value)] : ''",
        tickSize=0 if axis.names else {"condition": {"test": is_labelled, "value": -5}, "value": -2.5},
        **placement,
    )


def _layers(x: alt.X, y: alt.Y) -> dict[str, alt.Chart]:
    def layer(name: str) -> alt.Chart:
        return alt.Chart(alt.NamedData(name), name=name).encode(x, y)

    def given(column: str) -> dict[str, Any]:
        return {"field": column, "type": "nominal", "scale": None}

    colour, size = given("colour"), given("size") | {"type": "quantitative"}
    dashes = alt.Scale(domain=list(_DASHES), range=list(_DASHES.values()))
    return {
        "boxes": layer("boxes").mark_rect().encode(x2="x2", y2="y2", fill=colour),
        "band": layer("band").mark_area(orient="vertical").encode(y2="y2", fill=colour),
        "points": layer("points")
        .mark_point(opacity=1, strokeWidth=1.1)
        .encode(stroke=colour, fill=given("fill"), shape=given("shape"), size=size),
        "lines": layer("lines")
        .mark_line(strokeWidth=alt.ExprRef("datum.width"))
        .encode(stroke=colour, detail="series:N", strokeDash=alt.StrokeDash("dash:N", scale=dashes, legend=None)),
        "labels": layer("labels")
        .mark_text(baseline="middle", align=alt.ExprRef("datum.align"), fontWeight=alt.ExprRef("datum.weight"))
        .encode(text="text:N", fill=colour, size=size),
    }


@functools.lru_cache(maxsize=64)
def _specification(x: Axis, y: Axis, frame: Frame, layers: tuple[str, ...]) -> dict[str, Any]:
    """Vega-Lite, with its tables named and left out. Checking it against the schema is slow, and left to the tests."""
    framed = frame.bottom > 0
    sides = {"bottom": (x, frame.plot_width, 34), "left": (y, frame.plot_height, 24)}
    with debug_mode(False):
        x_axis = _axis(*sides["bottom"], orient="bottom", titleY=25, labelPadding=7) if framed else None
        y_axis = _axis(*sides["left"], orient="left", titleX=15 - frame.left, labelPadding=5) if framed else None
        charts = _layers(
            alt.X("x:Q", scale=alt.Scale(domain=[x.low, x.high], nice=False, zero=False), axis=x_axis),
            alt.Y("y:Q", scale=alt.Scale(domain=[y.low, y.high], nice=False, zero=False), axis=y_axis),
        )
        chart = alt.LayerChart(
            layer=[charts[name] for name in layers],
            width=frame.plot_width,
            height=frame.plot_height,
            padding={side: getattr(frame, side) for side in ("left", "top", "right", "bottom")},
            autosize="none",
            params=[
                alt.VariableParameter(name=f"{side}_labels", value=list(filter(None, axis.ticks(*room).values())))
                for side, (axis, *room) in sides.items()
            ],
            config={
                "font": FONT,
                "aria": False,
                "view": {"stroke": INK if framed else None, "strokeWidth": 0.8},
                "axis": {
                    **dict.fromkeys(("grid", "domain", "labelOverlap", "labelFlush"), False),
                    **dict.fromkeys(("labelColor", "titleColor", "tickColor"), INK),
                    "labelFontSize": FONT_SIZE,
                    "labelLimit": 0,
                    "titleFontSize": FONT_SIZE,
                    "titleFontWeight": "normal",
                    "tickWidth": 0.8,
                },
            },
        )
        return chart.to_dict(validate=False)


@dataclass(frozen=True)
class Panel:
    title: str
    frame: Frame
    specification: dict[str, Any]
    tables: dict[str, list[dict[str, Any]]]


Rows = pd.DataFrame | Sequence[Mapping[str, Any]]


def _rows(rows: Rows, defaults: Mapping[str, Any]) -> list[dict[str, Any]]:
    listed: Iterable[Mapping[str, Any]] = rows.to_dict("records") if isinstance(rows, pd.DataFrame) else rows
    return [
        {**defaults, **row, **{name: round(float(row[name]), 3) for name in ("x", "y", "x2", "y2") if name in row}}
        for row in listed
    ]


def panel(title: str, x: Axis, y: Axis, frame: Frame, *, notes: Sequence[str] = (), **layers: Rows) -> Panel:
    """`layers` are tables by the names of `_DEFAULTS`. `notes` stand in the top left corner of the plot."""

    def text(words: str, right: float, down: float, **style: Any) -> dict[str, Any]:
        return {"text": words, "x": x.at(right / frame.plot_width), "y": y.at(1 - down / frame.plot_height), **style}

    tables = {name: _rows(layers.get(name, []), defaults) for name, defaults in _DEFAULTS.items()}
    texts = [text(note, 9, 14 + 14 * line) for line, note in enumerate(notes)]
    if frame.top:
        indent = 0 if frame.plot_width > 7 * len(title) else frame.plot_width - 7 * len(title)
        texts.append(text(title, max(indent, 4 - frame.left), -11, weight="bold", size=FONT_SIZE))
    tables["labels"] += _rows(texts, _DEFAULTS["labels"])
    tables = {name: rows for name, rows in tables.items() if rows}
    return Panel(title, frame, _specification(x, y, frame, tuple(tables)), tables)


@dataclass(frozen=True)
class Figure:
    panels: Sequence[Panel]
    columns: int
    keys: Sequence[Panel] = ()  # side by side, under the panels

    def placed(self) -> list[tuple[Panel, int, int]]:
        """Each panel and key, with its top left corner."""
        rows = [self.panels[start : start + self.columns] for start in range(0, len(self.panels), self.columns)]
        places, top = [], 0
        for row in filter(None, [*rows, self.keys]):
            places += [(one, column * one.frame.width, top) for column, one in enumerate(row)]
            top += max(one.frame.height for one in row)
        return places
