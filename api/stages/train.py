"""Trains and scores one family of models under every scheme."""

import dataclasses
import functools

import numpy as np
import pandas as pd

from ..analysis.evaluation import Model, evaluate
from ..analysis.families import FAMILIES, build_family
from ..analysis.features import logged
from ..analysis.hashing import hashed_share
from ..analysis.splits import inner_folds
from ..analysis.training import in_scope
from ..progress import progress
from ..project import PREDICTOR, TRAINING, Project
from ..schemas.invariants import scaled_stress
from ..schemas.problems import InputError, Place
from ..schemas.record_file import to_csv
from ..writing import write_json, write_whole


def _plotted(predictions: pd.DataFrame, most: int) -> pd.DataFrame:
    """At most `most` rows for each scheme and side, with the stresses as log10 of Pa."""
    lot = pd.Series(hashed_share(predictions["id"], "plot")).groupby([predictions["scheme"], predictions["side"]])
    shown = predictions[lot.rank(method="first") <= most]
    return shown.assign(**{name: shown[name] / np.log(10) for name in ("observed", "predicted")})


def _write_predictor(project: Project, model: Model, table: pd.DataFrame) -> None:
    table = table.iloc[model.learnt_rows(table, np.flatnonzero(in_scope(table, project.params["scope"])))]
    if len(table) < 2:
        raise InputError("the predictor needs two records in scope; add some", Place("params.yaml", column="scope"))
    folds = inner_folds(table, project.params["split"])
    fitted = model.estimator.fit(logged(table, model.features), np.log(scaled_stress(table)), folds=folds)
    write_json(project.root / PREDICTOR, fitted.best_params_ | dataclasses.asdict(fitted.predictor_), digits=8)


def run(project: Project, family: str) -> None:
    if family not in FAMILIES:
        raise InputError(f"there is no such family of models; choose from: {', '.join(FAMILIES)}")
    table, params = project.table(TRAINING), project.params
    for name, model in build_family(family, params).items():
        scores, predictions = evaluate(model, table, params, progress=functools.partial(progress, name))
        plotted = _plotted(predictions, params["evaluate"]["plotted_rows"])
        write_whole(project.root / f"results/predictions/{name}.csv", to_csv(plotted, "%.3f"))
        write_json(project.root / f"results/scores/{name}.json", scores)
        if name == "predictor":
            _write_predictor(project, model, table)
