"""A source in the making: a contributor's file, the answers so far, and from these the questions or the folder."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...schemas.problems import InputError, Place, quoted
from ..files import shown
from ..headers import HeaderNames
from ..materials import Materials
from ..simulation.runs import curve_column, detect_reader
from .answers import EVERY_SHEET, Answers, Question, find_title
from .contents import Files, source_files
from .folder import refuse_key, write_source
from .mapping import choices_in, column_questions, propose_columns
from .needs import Planned, field_questions
from .outputs import METHOD_OF_READER, output_files, refuse_table_like, single_run
from .sheets import Sheet, read_sheets


def _sides(text: str, form: str, *, last: bool = False) -> tuple[str, str]:
    left, sign, right = text.rpartition("=") if last else text.partition("=")
    if not (sign and left.strip()):
        raise InputError(f"{quoted(text)} is not of the form {form}")
    return left.strip(), right.strip()


class Draft:
    def __init__(self, path: Path, datasets: Path, materials: Materials) -> None:
        self.path, self.datasets, self.materials = path, datasets, materials
        self.answers = Answers()
        self.sheets: list[Sheet] = []
        self.skipped: list[str] = []  # the titles of sheets that are not read
        self._is_single_run = False
        self._curve_columns: dict[str, str] = {}

    def read(self, maps: Sequence[str], sheets: Sequence[str], has_reader: bool) -> None:
        """Read the file. `maps` help to find its header; with a reader named, it may be a run's output."""
        if self.path.is_dir() or detect_reader(self.path):
            if not (has_reader or detect_reader(self.path)):
                message = "this folder is no ExaDiS or ParaDiS output; give a table, or the output file itself"
                raise InputError(message, Place(shown(self.path)))
            self._is_single_run = True
        else:
            lefts = [text.rpartition("=")[0] for text in maps]
            try:
                self.sheets, self.skipped = read_sheets(self.path, lefts + [h.partition("!")[2] for h in lefts], sheets)
            except InputError:
                if not has_reader:
                    raise
            mapped = any(text.rpartition("=")[2].strip() == "curve" for text in maps)
            self._is_single_run = has_reader and not mapped and not any(p.has("curve") for p in self.plan())
        if self._is_single_run:
            self.sheets = [single_run(self.path, None)[0]]

    def _scoped(self, text: str) -> tuple[str, str]:
        """`Sheet!rest`, as a spreadsheet writes a reference."""
        titles = [sheet.title for sheet in self.sheets if sheet.title]
        title, sign, rest = text.partition("!")
        if not sign or any(text in sheet.table.headers for sheet in self.sheets):
            return EVERY_SHEET, text
        if found := find_title(title, titles):
            return found, rest.strip()
        raise InputError(
            f"no sheet {quoted(title)} is read; the sheets are: {', '.join(map(quoted, titles)) or 'none'}"
        )

    def set_key(self, key: str) -> None:
        refuse_key(self.datasets, key)
        self.answers.key = key

    def set(self, text: str) -> None:
        """`[SHEET!]FIELD=VALUE`."""
        left, value = _sides(text, "FIELD=VALUE")
        self.answers.set(*self._scoped(left), value)

    def map(self, text: str) -> None:
        """`[SHEET!]HEADER=FIELD`, the header with or without its unit."""
        left, target = _sides(text, "HEADER=FIELD", last=True)
        title, name = self._scoped(left)
        sheets = [sheet for sheet in self.sheets if title in (EVERY_SHEET, sheet.title)]
        typed, is_found = HeaderNames([], {name: target}, {}), False
        for sheet in sheets:
            headers = sheet.table.headers
            for header in [name] if name in headers else filter(typed.mapping_key, headers):
                self.answers.map(title, header, target)
                if not title:
                    self.answers.targets.pop((sheet.title, header), None)
                is_found = True
        if not is_found and curve_column(target) and any(planned.has("curve") for planned in self.plan()):
            self._curve_columns[name] = target
        elif not is_found:
            known = dict.fromkeys(header for sheet in sheets for header in sheet.table.headers)
            raise InputError(f"there is no header {quoted(name)}; choose among {', '.join(map(quoted, known))}")

    def _imply(self, planned: Planned) -> None:
        """Values that a header or an output's name leaves no doubt about."""
        for column in planned.columns:
            if column.field == "dislocation_density" and column.density_kind and not planned.has("density_kind"):
                planned.values["density_kind"] = column.density_kind
        if (curves := set(planned.texts("curve"))) and not planned.has("reader"):
            outputs = [self.path] if self._is_single_run else [self.path.parent / name for name in curves]
            if len(readers := set(map(detect_reader, outputs))) == 1 and (reader := readers.pop()):
                planned.values["reader"] = reader
        methods = {METHOD_OF_READER.get(reader) for reader in choices_in(planned.texts("reader"), "reader")}
        if len(methods) == 1 and (method := methods.pop()) and not planned.has("method"):
            planned.values["method"] = method

    def plan(self) -> list[Planned]:
        """Each sheet as it would be read. A value for all sheets is for those that have no such column."""
        plans, labels = [], set[str]()
        for sheet in self.sheets:
            columns = propose_columns(sheet, self.answers, labels)
            fields = {column.field for column in columns}
            values = {name: text for name, text in self.answers.values_of(sheet.title).items() if name not in fields}
            plans.append(planned := Planned(sheet, columns, values))
            self._imply(planned)
            labels.update(planned.texts("label"))
        return plans

    def _unused_values(self, plans: list[Planned]) -> Iterator[Question]:
        for title, name in self.answers.values:
            if not any(name in planned.values for planned in plans if title in (EVERY_SHEET, planned.sheet.title)):
                text = f"`{name}` is given as an option, but a column gives it too."
                yield Question(text, "drop the option, or use --map HEADER=ignore")

    def questions(self) -> list[Question]:
        """All that is missing from the tables and the key, in the order in which to ask it."""
        plans = self.plan()
        by_sheet = []
        for planned in plans:
            prefix = f"{planned.sheet.title}!" if len(plans) > 1 else ""
            questions = [
                *column_questions(planned.sheet, planned.columns, self.answers, prefix),
                *field_questions(planned, self.answers, self.materials, prefix),
            ]
            by_sheet += [question.about(planned.sheet.title) if prefix else question for question in questions]
        key = Question("What is the source to be called? For example: smith-1975", "--key smith-1975", self.set_key)
        return [*self._unused_values(plans), *by_sheet, *([] if self.answers.key else [key])]

    def citation_question(self) -> Question | None:
        if "citation" in self.answers.about or all(planned.has("reference") for planned in self.plan()):
            return None
        return Question(
            "What is the citation? For example: A. Author, Journal 1 (1975) 1",
            "--citation TEXT, or --doi DOI --crossref",
            functools.partial(self.answers.set, EVERY_SHEET, "citation"),
        )

    def _outputs(self, planned: Planned) -> Files:
        base, files = self.path.absolute().parent, {}
        for field in ("curve", "dxa"):
            for name in dict.fromkeys(planned.texts(field)):
                try:
                    refuse_table_like(base, found := output_files(base, name))
                except InputError as error:
                    raise InputError(error.message, planned.place_of(field, name)) from error
                files |= found
        return dict(files)

    def write(self) -> Path:
        plans, outputs = self.plan(), Files()
        if self._is_single_run:
            plans[0].sheet, files = single_run(self.path, plans[0].values.pop("dxa", None))
            outputs |= files
        else:
            for planned in plans:
                outputs |= self._outputs(planned)
        methods = {method for planned in plans for method in choices_in(planned.texts("method"), "method")}
        folder = self.datasets / ("simulation" if methods and "experiment" not in methods else "literature")
        table = None if self._is_single_run else self.path
        write_source(
            folder / self.answers.key, outputs | source_files(table, plans, self.answers.about, self._curve_columns)
        )
        return folder / self.answers.key
