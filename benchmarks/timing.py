"""Wall time and memory, and the rows that report them."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

Row = dict[str, str]  # a table's cells by header

# A child's peak memory starts from its parent's, so a small process stands between.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.megabytes:,.0f} MB"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def run(folder: Path, *command: str | Path) -> str:
    """What a command prints. One that fails has no cost worth knowing."""
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def cost(folder: Path, *command: str | Path) -> Cost:
    seconds, peak = map(float, run(folder, sys.executable, "-c", _METER, *command).split()[-2:])
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def medians(jobs: Sequence[Callable[[], Any]], rounds: int = 1) -> list[float]:
    """Each job's median time. The jobs take turns, so that a slow spell of the machine falls on them all."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def comparison(job: str, ours: float, peer_name: str, peer: float, *, faster: float = 0, within: float = 0) -> Row:
    """The target is to be so many times `faster`, or `within` so many times the peer's time."""
    ratio = f"{peer / ours:,.1f}× as fast" if faster else f"{ours / peer:.2f}× its time"
    is_met = peer / ours >= faster if faster else ours / peer <= within
    target = f"{faster:g}×" if faster else f"at most {within:g}×"
    cells = job, duration(ours), peer_name, duration(peer), ratio, f"{target}: {'met' if is_met else '**missed**'}"
    return dict(zip(("Job", "Ours", "Peer", "Peer's", "Ratio", "Target"), cells, strict=True))
