"""The models by name. They train in families, since the members of one share their imports and compiled code."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evaluation import Model

#: Each family's two models, and what each is.
FAMILIES = {
    "scaling": {"scaling": "Transition law", "scaling_literal": "Transition law, f = 1"},
    "kernel_ridge": {"kernel_ridge": "Kernel ridge", "kernel_ridge_invariant": "Kernel ridge on invariants"},
    "tree": {"tree": "Tree", "tree_invariant": "Tree on invariants"},
    "perceptron": {"perceptron": "Perceptron", "perceptron_invariant": "Perceptron on invariants"},
    "predictor": {"predictor": "Default predictor", "blend": "Blend law"},
}
MODEL_TITLES = {name: title for family in FAMILIES.values() for name, title in family.items()}
#: The paper's four models taken literally: what the default predictor is measured against.
BASELINES = ("scaling_literal", "kernel_ridge", "tree", "perceptron")


def _law(name: str) -> "Model":
    from .evaluation import Model
    from .laws import LAWS
    from .models.scaling import ScalingLaw

    return Model(ScalingLaw(name), LAWS[name].inputs)


def _learner(family: str) -> type:
    if family == "kernel_ridge":
        from .models.kernel_ridge import KernelRidgeSearch

        return KernelRidgeSearch
    if family == "tree":
        from .models.tree import TreeSearch

        return TreeSearch
    from .models.perceptron import PerceptronSearch

    return PerceptronSearch


def build_family(family: str, params: Mapping[str, Any]) -> dict[str, "Model"]:
    from .evaluation import Model
    from .features import INVARIANT

    if family == "scaling":
        models = [_law("transition"), _law("transition_literal")]
    elif family == "predictor":
        from .models.default import DefaultPredictor

        # One record that is twenty times off, for a cause of its own, would move every answer given to users.
        models = [Model(DefaultPredictor(**params[family]), INVARIANT, learns_from_outliers=False), _law("blend")]
    else:
        estimator = _learner(family)(**params[family])
        models = [Model.on_paper_features(estimator), Model.on_invariants(estimator)]
    return dict(zip(FAMILIES[family], models, strict=True))
