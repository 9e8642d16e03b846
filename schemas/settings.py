"""What each setting of params.yaml may be."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .fields import FIELDS
from .problems import InputError, Place


class Rule(NamedTuple):
    wanted: str
    holds: Callable[[Any], bool]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _above(low: float) -> Rule:
    return Rule(f"a bare number above {low:g}", lambda value: _is_number(value) and value > low)


def _within(low: float, high: float) -> Rule:
    return Rule(f"a bare number from {low:g} to {high:g}", lambda value: _is_number(value) and low <= value <= high)


def _like(name: str) -> Rule:
    field = FIELDS[name]
    return Rule(f"a bare number in SI, from {field.range}", _within(field.low, field.high).holds)


def _whole(least: int) -> Rule:
    return Rule(f"a whole number, {least} or more", lambda value: type(value) is int and value >= least)


def _one_of(*choices: str) -> Rule:
    return Rule(f"one of {', '.join(choices)}", lambda value: value in choices)


def _list_of(item: Rule, lengths: range = range(1, 1000), kind: str = "a list") -> Rule:
    return Rule(
        f"{kind} in which each item is {item.wanted}",
        lambda value: isinstance(value, list) and len(value) in lengths and all(map(item.holds, value)),
    )


_POSITIVE, _SHARE, _INNER_SHARE = _above(0), _within(0, 1), _within(0.001, 0.999)
_EXPECTED = {
    "min_core_records": _whole(0),
    **dict.fromkeys(("min_density_decades", "min_scaled_rate_decades"), _within(0, 30)),
    **dict.fromkeys(("min_share_complete", "max_share_marked", "max_share_outliers"), _SHARE),
    **dict.fromkeys(("max_source_bias", "max_source_scatter"), _above(1)),
}
_PRIOR = _list_of(_POSITIVE, range(2, 3), "a pair")

RULES = {
    "convert": {
        "quasi_static_rate": _like("shear_strain_rate"),
        "yield_strain": _SHARE,
        "room_temperature": _like("temperature"),
        "room_temperature_span": _POSITIVE,
        "taylor_factor": _like("taylor_factor"),
        "stand_in_drag": _like("drag_coefficient"),
        "bulk_size": _like("specimen_size"),
        "reference": {"alpha": _POSITIVE, "lowest": _SHARE, "highest": _above(1), "stand_in_drag_share": _SHARE},
        "repeats": {"tolerance": _within(1e-6, 1), "rate_tolerance": _POSITIVE},
    },
    "validate": {**_EXPECTED, "min_source_records": _whole(2), "warn_only": _list_of(_one_of(*_EXPECTED), range(99))},
    "scope": _one_of("core", "all"),
    "bootstrap": {"resamples": _whole(0), "level": _INNER_SHARE, "seed": _whole(0)},
    "split": {
        "seed": _whole(0),
        "test_share": _INNER_SHARE,
        **dict.fromkeys(("inner_folds", "max_outer_folds", "min_train_rows"), _whole(2)),
        **dict.fromkeys(("fast_from", "drag_from"), _POSITIVE),
        "min_test_rows": _whole(1),
    },
    "evaluate": {"select_on": _one_of("cross_validation", "test_set"), "plotted_rows": _whole(1)},
    "kernel_ridge": {
        # Below this, rounding in the kernel outweighs the regularisation.
        **dict.fromkeys(("grid_from", "grid_to"), _within(1e-9, 1e12)),
        **dict.fromkeys(("grid_size", "rank"), _whole(1)),
        "exact_rows": _whole(0),
    },
    "tree": {"grid": _list_of(_whole(2))},
    "perceptron": {
        "depths": _list_of(_whole(1)),
        "activations": _list_of(_one_of("relu", "sigmoid", "tanh", "elu", "gelu", "silu", "softplus")),
        **dict.fromkeys(("width", "steps", "batch_size"), _whole(1)),
        "learning_rate": _within(1e-9, 1),
        "seed": _whole(0),
    },
    "predictor": {
        "prior": dict.fromkeys(("alpha", "log_exponent", "blend_exponent", "drag_factor"), _PRIOR),
        "prior_noise": _POSITIVE,
        "level": _INNER_SHARE,
        "extrapolation": {"width": _within(0, 10), "distance": _POSITIVE, "gap": _above(1)},
    },
    "report": {"plotted_records": _whole(1)},
}


def check_settings(settings: Any, rules: Mapping[str, Any] = RULES, path: tuple[str, ...] = ()) -> None:
    """Raise InputError for the first setting that is missing, unknown or out of bounds."""

    def refuse(message: str, *name: str) -> InputError:
        return InputError(message, Place("params.yaml", column=".".join([*path, *name])))

    if not isinstance(settings, dict):
        raise refuse(f"the settings {', '.join(rules)} belong here")
    for name, rule in rules.items():
        if name not in settings:
            raise refuse("the setting is missing; restore its line", name)
        if not isinstance(rule, Rule):
            check_settings(settings[name], rule, (*path, name))
        elif not rule.holds(settings[name]):
            raise refuse(f"{settings[name]!r} will not do; write {rule.wanted}", name)
    # The top level is open, for `version` and for the settings of a user's own stages.
    if path and (unknown := [str(name) for name in settings if name not in rules]):
        raise refuse(f"there is no such setting; choose from: {', '.join(rules)}", unknown[0])
