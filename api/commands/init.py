import io
import shutil
import subprocess
from pathlib import Path

import click

from .. import __version__
from ..project import SHIPPED
from ..schemas.problems import InputError, Place

_COPIED = (".gitignore", ".gitattributes", ".dvcignore", ".dvc/config", ".dvc/.gitignore", "CONTRIBUTING.md")


def _pipeline() -> str:
    """dvc.yaml with the package's version in place of each stage's code files."""
    from ruamel.yaml import YAML

    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    shipped = (SHIPPED / "dvc.yaml").read_text("utf-8")
    pipeline = yaml.load(shipped[shipped.index("stages:") :])
    for stage in pipeline["stages"].values():
        stage["deps"] = [path for path in stage["deps"] if path.startswith(("datasets", "results/"))]
        stage["params"] = ["version", *stage.get("params", [])]
    yaml.dump(pipeline, text)
    return text.getvalue()


def _fill(folder: Path) -> None:
    shutil.copytree(SHIPPED / "datasets", folder / "datasets", copy_function=shutil.copyfile)
    (folder / ".dvc").mkdir()
    for name in _COPIED:
        shutil.copyfile(SHIPPED / name, folder / name)
    version = f"\n# The flowstress behind the results. Change it after an upgrade.\nversion: {__version__}\n"
    (folder / "params.yaml").write_bytes((SHIPPED / "params.yaml").read_bytes() + version.encode())
    (folder / "dvc.yaml").write_bytes(_pipeline().encode())
    if subprocess.run(["git", "init", "--quiet", str(folder)], check=False).returncode:
        raise InputError("`git init` failed; see its message above")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a working repository, with every shipped source, into a new or empty DIR.

    \b
    Example:
      flowstress init my-data && cd my-data && dvc repro
    """
    target = folder.resolve()
    if target.exists() and any(target.iterdir()):
        raise InputError("the folder is not empty; name a new one", Place(str(folder)))
    partial = target.with_name(f".{target.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        _fill(partial)
        if target.exists():  # it may be the shell's working directory, so it is filled and not replaced
            for path in list(partial.iterdir()):
                path.rename(target / path.name)
        else:
            partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    click.echo(f"Wrote a repository to {folder}. Next: go there, run `dvc repro`, and commit.")
