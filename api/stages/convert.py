"""datasets/ to results/records.csv. Any error leaves the last good results as they are."""

import click

from ..checking import check
from ..messages import show_problems, summary
from ..project import RECORDS, SOURCES, Project
from ..schemas.record_file import to_csv
from ..writing import write_json, write_whole


def run(project: Project) -> None:
    checked = check()
    show_problems(checked.problems, err=True)
    click.echo(summary(len(checked.records), len(checked.sources), checked.problems))
    if not checked.ok:
        raise SystemExit(1)
    write_whole(project.root / RECORDS, to_csv(checked.records))
    write_json(project.root / SOURCES, {"sources": checked.sources, "warnings": list(map(str, checked.problems))})
