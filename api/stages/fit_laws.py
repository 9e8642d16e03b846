"""Fits every law to the records in scope."""

import numpy as np
from threadpoolctl import threadpool_limits

from ..analysis.law_fits import describe_fit
from ..analysis.laws import LAWS
from ..analysis.training import in_scope
from ..progress import progress
from ..project import LAWS_FILE, TRAINING, Project
from ..schemas.invariants import scaled_rate, scaled_stress
from ..schemas.record_file import to_csv
from ..writing import write_json, write_whole


def run(project: Project) -> None:
    table = project.table(TRAINING)
    table = table[in_scope(table, project.params["scope"])]
    collapsed = {
        "log10_scaled_rate": np.log10(scaled_rate(table)),
        "log10_scaled_stress": np.log10(scaled_stress(table)),
    }
    write_whole(project.root / "results/master_curve.csv", to_csv(table[["id"]].assign(**collapsed), "%.3f"))
    with threadpool_limits(1):  # the same bits on any core count
        fits = {name: describe_fit(name, table, project.params["bootstrap"]) for name in progress("laws", LAWS)}
    write_json(project.root / LAWS_FILE, fits)
