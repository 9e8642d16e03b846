import json
from pathlib import Path

import click

from ..messages import show_problems
from ..project import Project
from ..schemas.fields import FIELDS, RESOLVED_FROM, SHORT_NAMES
from ..schemas.problems import Place

# The resolved fields that each question needs.
_NEEDS = {
    "stress": ("dislocation_density", "shear_strain_rate"),
    "density": ("resolved_stress", "shear_strain_rate"),
    "weakest": ("shear_strain_rate",),
    "laboratory": ("dislocation_density", "shear_strain_rate"),
}
_ORIENTATION = ("axis", "schmid_factor", "taylor_factor")
_BY_FIELD_NAME = (
    *_ORIENTATION,
    *("specimen", "alloy_of", "shear_modulus", "burgers_vector", "drag_coefficient", "temperature", "density_kind"),
    *("shear_strain_rate", "axial_strain_rate", "resolved_stress", "axial_stress"),
)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@click.command()
@click.argument("table", required=False, type=click.Path(path_type=Path))
@click.option("--material", help="A metal of materials.yaml, such as Cu.")
@click.option("--density", "--dislocation-density", help='With its unit, such as "4e6 cm^-2".')
@click.option("--rate", help="The plastic strain rate: axial with an orientation, and otherwise resolved.")
@click.option("--stress", help="A measured stress, axial or resolved as the rate is, to find the density from.")
@click.option("--laboratory-rate", help="Find the density at which a test at this rate is the same problem.")
@click.option("--find", type=click.Choice(list(_NEEDS)), help="What to solve for, where the options leave it open.")
@click.option("--json", "as_json", is_flag=True, help="Print a list of answers in SI, in row order.")
def command(
    table: Path | None, laboratory_rate: str | None, find: str | None, as_json: bool, **given: str | None
) -> None:
    """Predict the flow stress, or solve for a density.

    Conditions come from options, from a TABLE with a source's headers, or from both.

    \b
    Examples:
      flowstress predict --material Cu --density "1e12 m^-2" --rate "1e4 1/s" --axis 001
      flowstress predict conditions.csv --json
      flowstress predict --material Al --stress "2 MPa" --rate "10 1/s"
      flowstress predict --material Cu --rate "1e3 1/s" --find weakest
      flowstress predict --material Cu --density "1e14 m^-2" --rate "1e7 1/s" --laboratory-rate "1e-2 1/s"
    """
    from ..analysis import answers
    from ..answer_text import as_text, caveats
    from ..curation.conditions import read_conditions, source_of_columns, source_of_table
    from ..curation.source import Shared
    from ..prediction import load_predictor, with_quantities
    from ..schemas.record_file import to_dicts

    texts = {name: text for name, text in given.items() if text is not None}
    has_stress = any(name.endswith("stress") for name in texts)
    find = find or ("laboratory" if laboratory_rate else "density" if has_stress else "stress")
    if (find == "laboratory") != bool(laboratory_rate) or (has_stress and (find != "density" or "density" in texts)):
        raise click.UsageError("ask one thing: give --density, or --stress, or --density with --laboratory-rate")

    source = source_of_table(table) if table else source_of_columns({}, 1)
    names = source.header_names()
    known = {*texts, *source.shared, *(h.name for t in source.tables for h in map(names.resolve, t.headers) if h)}
    is_axial = bool(known & set(_ORIENTATION)) or texts.get("specimen", "").lower().startswith("poly")
    options: dict[str, Shared] = {}
    for option, text in texts.items():
        name = SHORT_NAMES.get(option, option)
        if is_axial and option in ("rate", "stress"):
            name = RESOLVED_FROM[name][0]
        if name in options:
            raise click.UsageError(f"{_flag(option)} and {options[name].place} give the same thing; keep one")
        options[name] = Shared(text.strip(), Place(_flag(option)))
    if not table:
        present = {*options, *(resolved for resolved, (axial, _) in RESOLVED_FROM.items() if axial in options)}
        present |= {"material"} if "shear_modulus" in options else set()
        short = {name: option for option, name in SHORT_NAMES.items()}
        if missing := [_flag(short.get(name, name)) for name in ("material", *_NEEDS[find]) if name not in present]:
            raise click.UsageError(f"missing: {', '.join(missing)}; give that, or a table")

    project = Project.find()
    rows, problems = read_conditions(source, options, _NEEDS[find], project.materials, project.params["convert"])
    show_problems(problems, err=True)
    if any(problem.severity == "error" for problem in problems):
        raise SystemExit(1)
    if laboratory_rate:
        rows = with_quantities(rows, {"laboratory_rate": laboratory_rate})

    predictor = load_predictor(project)
    question = {
        "stress": answers.flow_stress,
        "density": answers.implied_density,
        "weakest": answers.weakest_density,
        "laboratory": answers.laboratory_equivalent,
    }[find]
    answer = question(predictor, rows)
    click.echo(json.dumps(to_dicts(answer)) if as_json else as_text(answer, predictor.level))
    for caveat in caveats(answer, rows, predictor):
        click.echo(f"note: {caveat}", err=True)


command.params += [click.Option([_flag(name)], help=FIELDS[name].meaning.replace("`", "")) for name in _BY_FIELD_NAME]
