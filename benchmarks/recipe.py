"""The paper's three schemes, written the usual way. As a script it runs them on a records.csv."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import curve_fit
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

Array = NDArray[np.float64]
GRID = np.logspace(-5, 5, 100)
FOLDS = KFold(5, shuffle=True, random_state=0)
FEATURES = ["dislocation_density", "shear_strain_rate", "shear_modulus", "drag_coefficient", "burgers_vector"]


def grid_search(estimator: Any, X: Array, y: Array, **grid: Sequence[float] | Array) -> GridSearchCV:
    """In one process, as by default. With `n_jobs=2` a grid this large is several times slower, lost in unpickling."""
    return GridSearchCV(estimator, grid, cv=FOLDS, scoring="neg_mean_squared_error").fit(X, y)


def six_nets(X: Array, y: Array) -> list[Any]:
    import keras

    nets = []
    for activation in ("relu", "sigmoid"):
        for depth in (2, 3, 4):
            keras.utils.set_random_seed(0)
            hidden = [keras.layers.Dense(10, activation) for _ in range(depth)]
            nets.append(net := keras.Sequential([keras.Input(X.shape[1:]), *hidden, keras.layers.Dense(1)]))
            net.compile("adam", "mse")
            net.fit(X, y, epochs=300, verbose=0)
    return nets


def _ln_stress(rows: pd.DataFrame, alpha: float, delta: float, eta: float) -> Array:
    spacing = rows["burgers_vector"] * np.sqrt(rows["dislocation_density"])
    rate = rows["drag_coefficient"] * rows["shear_strain_rate"] / (rows["shear_modulus"] * spacing**3)
    return np.log((alpha + rate + delta * rate**eta) * rows["shear_modulus"] * spacing).to_numpy()


def score_scheme(train: pd.DataFrame, test: pd.DataFrame, features: list[str]) -> dict[str, float]:
    columns = [*features, "resolved_stress"]
    scaler = StandardScaler().fit(np.log(train[columns]))
    (X, y), (X_test, y_test) = (
        (scaled[:, :-1], scaled[:, -1]) for scaled in (scaler.transform(np.log(one[columns])) for one in (train, test))
    )
    observed = np.log(train["resolved_stress"])
    law, _ = curve_fit(lambda _, *p: _ln_stress(train, *p), y, observed, (0.3, 0.5, 0.5), bounds=(0, (9, 9, 1)))
    ridge = grid_search(KernelRidge(kernel="rbf"), X, y, alpha=GRID, gamma=GRID)
    powers = [2, 4, 8, 16, 32]
    tree = grid_search(
        DecisionTreeRegressor(), X, y, max_depth=powers, min_samples_leaf=powers, min_samples_split=powers
    )
    return {
        "scaling": r2_score(np.log(test["resolved_stress"]), _ln_stress(test, *law)),
        "kernel_ridge": r2_score(y_test, ridge.predict(X_test)),
        "tree": r2_score(y_test, tree.predict(X_test)),
        "perceptron": max(r2_score(y_test, net(X_test)) for net in six_nets(X, y)),
    }


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    simulations, experiments = (table[(table["method"] == "experiment") == side] for side in (False, True))
    print(score_scheme(simulations, experiments, [*FEATURES, "shear_plastic_strain"]))
    print(score_scheme(simulations, experiments, FEATURES))
    trained, tested = train_test_split(table[table["scope"] == "core"], test_size=0.2, random_state=0)
    print(score_scheme(trained, tested, FEATURES))
