"""The fields that a sheet's records need, and that neither a column nor an answer gives."""

import functools
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from ...schemas.fields import FIELDS, RESOLVED_FROM
from ...schemas.problems import InputError, Place, quoted
from ..materials import Materials
from .answers import Answers, Question
from .mapping import Column, choices_in
from .sheets import Sheet

_AXIAL = {axial for axial, _ in RESOLVED_FROM.values()}


@dataclass
class Planned:
    """A sheet with the meaning of its columns, and the values that hold for all its rows."""

    sheet: Sheet
    columns: list[Column]
    values: dict[str, str]

    def texts(self, name: str) -> list[str]:
        """The filled cells of a field, wherever it stands."""
        headers = [column.header for column in self.columns if column.field == name]
        return self.sheet.filled(headers[0]) if headers else [self.values[name]] if name in self.values else []

    def place_of(self, name: str, text: str) -> Place:
        table = self.sheet.table
        for column in self.columns:
            if column.field == name:
                return table.place._replace(
                    line=table.lines[self.sheet.cells(column.header).index(text)], column=column.header
                )
        return Place(column=name)

    def has(self, *names: str) -> bool:
        """True also for a column that may turn out to be one of these fields."""
        return any(name in self.values or any(name in column.fields for column in self.columns) for name in names)


def field_questions(planned: Planned, answers: Answers, materials: Materials, prefix: str) -> Iterator[Question]:
    """The check has the last word on what is required. This asks for the usual gaps before anything is written."""
    title, has = planned.sheet.title, planned.has
    unread = [column.header for column in planned.columns if not column.fields]

    def value(name: str, text: str, unless: str = "") -> Question:
        field = FIELDS[name]
        example = "|".join(field.choices) or field.example
        option = "--set " + shlex.quote(f"{prefix}{name}={example}")
        text += f" (only {unless})" * bool(unless)
        text += "" if field.choices else f" For example: {example}"
        return Question(text, option, functools.partial(answers.set, title, name), tuple(field.choices), bool(unless))

    def column(what: str, names: tuple[str, ...]) -> Question:
        def choose(header: str) -> None:
            answers.undecided[title, header] = names

        option = " or ".join("--map " + shlex.quote(f"{prefix}HEADER={name}") for name in names)
        if not unread:
            return Question(f"No column gives the {what}.", f"add one to the table, or use {option}")
        text = f"Which column gives the {what}: {', '.join(map(quoted, unread))}?"
        return Question(text, option, choose, tuple(unread))

    def set_rate(text: str) -> None:
        frame, _, rate = text.partition(" ")
        if text.casefold() == "quasi-static":
            frame, rate = "shear", text
        if frame.casefold() not in ("axial", "shear"):
            raise InputError("begin with `axial` or `shear`, as in: axial 1e-4 1/s")
        answers.set(title, f"{frame}_strain_rate", rate)

    is_run = has("curve")
    if not is_run:
        if not has("axial_stress", "resolved_stress"):
            yield column("flow stress", ("axial_stress", "resolved_stress"))
        if not has("dislocation_density"):
            yield column("dislocation density", ("dislocation_density",))

    methods, specimens = (choices_in(planned.texts(name), name) for name in ("method", "specimen"))
    if not has("method"):
        yield value("method", "How were the values obtained?")
    if not has("material"):
        yield value("material", "What is the material?")
    elif "material" in planned.values and not materials.symbol(planned.values["material"]):
        if not has("alloy_of") and not (has("shear_modulus") and has("burgers_vector")):
            text = f"{quoted(planned.values['material'])} is none of {', '.join(materials.constants)}."
            yield value("alloy_of", f"{text} Of which is it an alloy?")
    if not has("specimen") and ("experiment" in methods or not (has("method") or is_run)):
        yield value("specimen", "What was tested?", "" if methods else "for an experiment")

    has_rate = is_run or has("axial_strain_rate", "shear_strain_rate")
    if not has_rate:
        text = "What was the strain rate? For example: axial 1e-4 1/s, shear 2e-4 1/s or quasi-static"
        options = (shlex.quote(f"{prefix}{frame}_strain_rate=1e-4 1/s") for frame in ("axial", "shear"))
        yield Question(text, " or ".join(f"--set {option}" for option in options), set_rate)
    if not has("axis", "schmid_factor", "taylor_factor") and specimens != {"polycrystal"}:
        is_axial = is_run or any(planned.texts(name) for name in _AXIAL)
        if is_axial or has(*_AXIAL) or not has_rate:
            is_sure = is_axial and (has("specimen") or is_run or bool(methods - {"experiment"}))
            unless = "" if is_sure else "for a single crystal with an axial value"
            yield value("axis", "Along which axis was the crystal loaded?", unless)

    if is_run:
        if not has("reader"):
            yield value("reader", "Which code wrote the output?")
        if not has("axial_plastic_strain"):
            yield value("axial_plastic_strain", "At what plastic strain are the curves to be read?")
        if "md" in methods and not has("youngs_modulus"):
            yield value("youngs_modulus", "What is Young's modulus along the axis?")
        if choices_in(planned.texts("reader"), "reader") == {"lammps"} and not has("dxa"):
            yield value("dxa", "Where is the DXA export?")
