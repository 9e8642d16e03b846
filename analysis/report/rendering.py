"""Panels to Vega, SVG and PNG. Light to import, since worker processes load it."""

import functools
import json
import re
from typing import TYPE_CHECKING, Any, NamedTuple

import vl_convert

if TYPE_CHECKING:
    from .panel import Figure, Panel


def _raised(text: str, height: float, size: str, back: float = 0, forward: float = 0) -> str:
    # `dy` lasts, so a space of no size brings the baseline back.
    return (
        f'<tspan dx="{-back}" dy="{-height}" font-size="{size}">{text}</tspan>'
        f'<tspan dx="{forward}" dy="{height}" font-size="0.1">&#160;</tspan>'
    )


#: Common fonts lack these signs, or draw them badly, so SVG text builds them from plain ones.
TYPESETTING = {
    **{sign: _raised(plain, 4.5, "9") for sign, plain in zip("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "−0123456789", strict=True)},
    "₀": _raised("0", -2.5, "9"),
    "Γ̇": "Γ" + _raised("˙", 2.6, "12", back=5.2, forward=1.2),
    "γ̇": "γ" + _raised("˙", 0, "12", back=5, forward=1),
}
_SIGNS = re.compile("|".join(TYPESETTING))


class Placed(NamedTuple):
    """A panel as plain data, for another process."""

    specification: str
    tables: dict[str, list[dict[str, Any]]]
    left: int
    top: int


class Drawing(NamedTuple):
    width: int
    height: int
    panels: list[Placed]


def specification_text(panel: "Panel") -> str:
    return json.dumps(panel.specification)


def drawing(figure: "Figure") -> Drawing:
    places = figure.placed()
    return Drawing(
        max(left + panel.frame.width for panel, left, _ in places),
        max(top + panel.frame.height for panel, _, top in places),
        [Placed(specification_text(panel), panel.tables, left, top) for panel, left, top in places],
    )


@functools.lru_cache(maxsize=64)
def _to_vega(specification: str) -> dict[str, Any]:
    return vl_convert.vegalite_to_vega(specification)


def _panel_svg(panel: Placed) -> str:
    vega = _to_vega(panel.specification)
    data = [one | {"values": panel.tables[one["name"]]} if one["name"] in panel.tables else one for one in vega["data"]]
    svg = vl_convert.vega_to_svg(json.dumps(vega | {"data": data}), allowed_base_urls=[])
    # Vega has escaped the text by now, and no attribute holds any.
    content = _SIGNS.sub(lambda sign: TYPESETTING[sign[0]], svg[svg.index(">") + 1 : svg.rindex("<")])
    content = re.sub(r"(?<=\d\.\d{3})\d+(?=[^<>]*>)", "", content)  # digits of coordinates that no eye can see
    return f'<g transform="translate({panel.left},{panel.top})">{content}</g>\n'


def to_svg(figure: Drawing) -> str:
    size = f'width="{figure.width}" height="{figure.height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {figure.width} {figure.height}">\n'
        f'<rect {size} fill="white"/>\n{"".join(map(_panel_svg, figure.panels))}</svg>\n'
    )


def to_png(svg: str) -> bytes:
    return vl_convert.svg_to_png(svg, scale=2.5)


def to_files(figure: Drawing) -> dict[str, bytes]:
    """The figure's bytes, by file ending."""
    svg = to_svg(figure)
    return {"svg": svg.encode(), "png": to_png(svg)}


def scripts() -> str:
    """Vega, Vega-Lite and vega-embed, as one script."""
    return vl_convert.javascript_bundle()
