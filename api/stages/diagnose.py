"""Measures how far each scheme extrapolates, and how strain goes with density."""

from ..analysis.diagnostics import diagnose
from ..analysis.splits import make_schemes
from ..project import DIAGNOSTICS, TRAINING, Project
from ..writing import write_json


def run(project: Project) -> None:
    table = project.table(TRAINING)
    schemes = make_schemes(table, project.params["scope"], project.params["split"])
    write_json(project.root / DIAGNOSTICS, diagnose(table, schemes))
