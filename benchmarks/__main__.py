"""Runs the benchmarks, and prints each as a Markdown table."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from . import accuracy, commands, pipeline, searches

BENCHMARKS = {
    "recipe_shipped": pipeline.recipe_shipped,
    "recipe_made_up": pipeline.recipe_made_up,
    "kernel_ridge": searches.kernel_ridge,
    "perceptron": searches.perceptron,
    "check": commands.check,
    "curve": commands.curve,
    "predict": commands.predict,
    "scale": pipeline.scale,
    "low_rank": accuracy.low_rank,
    "split_seeds": accuracy.split_seeds,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(BENCHMARKS)}")
parser.add_argument("--seed", type=int, default=2027, help="of the made-up inputs")
options = parser.parse_args()
if unknown := set(options.names) - set(BENCHMARKS):
    parser.error(f"there is no benchmark {min(unknown)}")

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, seed {options.seed}")
for name in options.names or BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for number, row in enumerate(BENCHMARKS[name](Path(scratch), options.seed)):
            if number == 0:
                print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
            print(f"| {' | '.join(row.values())} |", flush=True)
