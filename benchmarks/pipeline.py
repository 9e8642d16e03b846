"""`dvc repro` beside the paper's recipe, and the cost of every stage and command as the data grow."""

import sys
from collections.abc import Iterator
from pathlib import Path

import yaml

from . import inputs, recipe
from .timing import Cost, Row, comparison, cost, run


def _beside_the_recipe(root: Path, title: str) -> Row:
    ours = cost(root, "dvc", "repro")
    peer = cost(root, sys.executable, "-P", recipe.__file__, "results/records.csv")
    return comparison(f"Cold `dvc repro`, {title}", ours.seconds, "the recipe", peer.seconds, faster=10)


def recipe_shipped(scratch: Path, seed: int) -> Iterator[Row]:
    yield _beside_the_recipe(inputs.repository(scratch / "shipped"), "shipped records")


def recipe_made_up(scratch: Path, seed: int) -> Iterator[Row]:
    root = inputs.repository(scratch / "made-up", inputs.records(320, seed), sources=10)
    yield _beside_the_recipe(root, "320 made-up records")


def _costs(root: Path, new_rows: int, seed: int) -> dict[str, Cost]:
    costs = {"`dvc repro`, cold": cost(root, "dvc", "repro")}
    for name, stage in yaml.safe_load((root / "dvc.yaml").read_text("utf-8"))["stages"].items():
        costs[f"stage `{name}`"] = cost(root, *stage["cmd"].split())
    costs["`dvc repro`, nothing to do"] = cost(root, "dvc", "repro")
    costs["`check`"] = cost(root, "flowstress", "check")
    costs["`export`, CSV"] = cost(root, "flowstress", "export", root.parent / f"{root.name}.csv")
    costs["`export`, every format"] = cost(root, "flowstress", "export")

    description = min(root.glob("datasets/literature/*/source.yaml"))
    description.write_text(description.read_text("utf-8").replace("citation: Made", "citation: All made"), "utf-8")
    costs["`dvc repro`, a citation edited"] = cost(root, "dvc", "repro")

    run(root, "git", "add", "--all")
    run(root, "git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org", "commit", "-m", "Start")
    inputs.write_table(table := root.parent / "new.csv", inputs.records(new_rows, seed + 1))
    about = "--key", "new", "--citation", "Made up", "--specimen", "single crystal"
    costs["`add`, a tenth more"] = cost(root, "flowstress", "add", table, *about, "--yes")
    costs["`diff` of that"] = cost(root, "flowstress", "diff")
    return costs


def scale(scratch: Path, seed: int) -> Iterator[Row]:
    small, middle, large = (
        _costs(inputs.repository(scratch / str(size), inputs.records(size, seed), size // 30), size // 10, seed)
        for size in (300, 3000, 30_000)
    )
    for name in small:
        growth = ", ".join(f"{after / before:.1f}×" for before, after in zip(middle[name], large[name], strict=True))
        sizes = {"300 records": small, "3,000": middle, "30,000": large}
        yield {"Job": name, **{size: str(costs[name]) for size, costs in sizes.items()}, "Last over middle": growth}
