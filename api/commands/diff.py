from pathlib import Path

import click

from ..messages import show_problems
from ..project import LAWS_FILE, SOURCES, Project
from ..writing import write_whole

_PICTURE = "results/figures/changes.png"


@click.command()
@click.argument("revision", metavar="[REV]", default="HEAD")
@click.option(
    "--picture", type=click.Path(dir_okay=False, path_type=Path), help=f"A .png or .svg. [default: {_PICTURE}]"
)
@click.option("--no-picture", is_flag=True, help="Write no picture.")
def command(revision: str, picture: Path | None, no_picture: bool) -> None:
    """Show, as Markdown, how records, laws and scores differ from those of REV (default: HEAD).

    Records are read afresh from datasets/. Laws and scores are those of the last `dvc repro`.

    \b
    Examples:
      flowstress diff
      flowstress diff main > review.md
    """
    from urllib.parse import quote

    from ..analysis import review
    from ..analysis.comparison import compare_records
    from ..checking import check
    from ..curation.files import shown
    from ..staleness import stale_stages

    project = Project.to_change()
    base = project.at(revision)
    picture = picture or project.root / _PICTURE
    if picture.suffix.lower() not in (".png", ".svg"):
        raise click.UsageError("--picture must end in .png or .svg")
    checked = check()
    if not checked.ok:
        show_problems(checked.problems, err=True)
        raise SystemExit(1)

    changes = compare_records(base.table(), checked.records)
    parts = [f"# Changes since {review.code(revision)}"]
    parts += review.records_section(changes, project.params["convert"]["reference"]["alpha"])
    if not no_picture and (touched := {*changes.added["id"], *changes.changed["id"]}):
        from ..analysis.report.changes import changes_picture

        kind = "svg" if picture.suffix.lower() == ".svg" else "png"
        write_whole(picture, changes_picture(checked.records, touched, project.json(LAWS_FILE), kind))  # type: ignore[arg-type]
        parts.append(f"![The new and changed records on the master curve]({quote(shown(picture))})")
    parts += review.sources_section(base.json(SOURCES)["sources"], checked.sources)
    if checked.problems:
        parts += ["## Warnings", "\n".join(f"- {review.code(one, 500)}" for one in checked.problems[:50])]
    if set(stale_stages(project)) - {"report"}:
        parts += ["## Laws and scores", "Not compared, since they are out of date: run `dvc repro` first."]
    else:
        parts += review.laws_section(base.json(LAWS_FILE), project.json(LAWS_FILE))
        parts += review.scores_section(base.scores(), project.scores())
    click.echo("\n\n".join(parts))
