"""Puts the data, and what `flowstress init` and `predict` need, inside the built package."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

# MANIFEST.in is the one list of these files, so that a wheel built from a source archive is the same.
SHIPPED = [name for line in Path("MANIFEST.in").read_text().splitlines() for name in line.split()[1:]]


class BuildWithData(build_py):
    def run(self) -> None:
        package = Path(self.build_lib, "flowstress")
        shutil.rmtree(package, ignore_errors=True)  # an earlier build's files would be shipped too
        super().run()
        for name in [] if self.editable_mode else SHIPPED:
            (package / name).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if Path(name).is_dir() else shutil.copyfile)(name, package / name)


setup(cmdclass={"build_py": BuildWithData})
