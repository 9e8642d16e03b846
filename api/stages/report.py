"""Draws the figures, and writes the page that shows them."""

from ..analysis.report.catalogue import catalogue
from ..analysis.report.figures import figures
from ..analysis.report.page import page
from ..analysis.report.rendering import draw, to_png
from ..analysis.report.results import MODELS, Results
from ..progress import progress
from ..project import DIAGNOSTICS, LAWS_FILE, SOURCES, VALIDATION, Project
from ..schemas.problems import InputError, Place
from ..writing import write_whole


def read_results(project: Project) -> Results:
    most = project.params["report"]["plotted_records"]
    if type(most) is not int or most < 1:
        raise InputError("write a whole number, such as 3000", Place("params.yaml", column="report.plotted_records"))
    metals, laws = list(project.materials.constants), project.json(LAWS_FILE)
    return Results(
        records=catalogue(project.table(), metals, laws),
        metals=metals,
        sources=project.json(SOURCES)["sources"],
        laws=laws,
        diagnostics=project.json(DIAGNOSTICS),
        validation=project.json(VALIDATION),
        scores={model: project.json(f"results/scores/{model}.json") for model in MODELS},
        predictions={model: project.table(f"results/predictions/{model}.csv") for model in MODELS},
        params=project.params,
    )


def run(project: Project) -> None:
    results, folder = read_results(project), project.root / "results"
    drawings = {}
    for name, figure in progress("figures", list(figures(results))):
        svg_file, png_file = (folder / f"figures/{name}.{kind}" for kind in ("svg", "png"))
        if figure is None:  # a scheme that is now skipped must not leave its old figure behind
            svg_file.unlink(missing_ok=True)
            png_file.unlink(missing_ok=True)
            continue
        drawings[name] = draw(figure)
        write_whole(svg_file, svg := drawings[name].svg())
        write_whole(png_file, to_png(svg))
    write_whole(folder / "master_curve.svg", drawings["master_curve"].svg())
    write_whole(folder / "report.html", page(results, drawings))
