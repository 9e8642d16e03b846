"""Asking for what a draft lacks: at a terminal one question at a time, in a script all of them in one message."""

import re
from collections.abc import Callable

import click

from ...schemas.problems import InputError, quoted
from ..spelling import squeezed
from .answers import EVERY_SHEET, Question
from .crossref import fetch_citation
from .draft import Draft


def _printable(text: str) -> str:
    """Headers and citations are other people's text, and may hold terminal codes."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)


def show_plan(draft: Draft) -> None:
    lines = []
    for planned in draft.plan():
        sheet = planned.sheet
        where = f"Sheet {quoted(sheet.title)}" if sheet.title else draft.path.name
        lines.append(f"{where}: header in row {sheet.table.place.line}, rows under it: {len(sheet.table.lines):,}")
        width = min(40, max(len(column.header) for column in planned.columns))
        for column in planned.columns:
            target = (
                column.target if column.field else " or ".join(column.fields) + "?" if column.fields else "not read"
            )
            lines.append(f"  {column.header:<{width}}  ->  {target}")
        lines += [f"  {'every row':<{width}}  ->  {name}: {text}" for name, text in planned.values.items()]
    if draft.skipped:
        lines.append(f"Sheets not read: {', '.join(map(quoted, draft.skipped))} (--sheet names those to read)")
    click.echo(_printable("\n".join(lines)))


def _refuse(questions: list[Question]) -> None:
    if questions:
        listed = "".join(f"\n  {question.text}\n      {question.option}" for question in questions)
        raise InputError(_printable(f"nothing was written, since this is missing (values shown are examples):{listed}"))


def _prompt(text: str, answer: Callable[[str], None], *, optional: bool = False) -> bool:
    """Ask until the reply is usable. False if an optional question was passed over."""
    while reply := click.prompt(_printable(text), "" if optional else None, show_default=False, prompt_suffix="\n> "):
        try:
            answer(reply.strip())
        except InputError as error:
            click.echo(error.problem())
        else:
            return True
    return False


def _ask(question: Question) -> None:
    choices = question.choices
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}

    def answer(reply: str) -> None:
        assert question.answer
        if (choices and reply not in choices) or reply in numbered:
            begun = [choice for choice in choices if squeezed(reply) and squeezed(choice).startswith(squeezed(reply))]
            if reply not in numbered and len(begun) != 1:
                raise InputError(f"type a number from 1 to {len(choices)}")
            reply = numbered.get(reply) or begun[0]
        question.answer(reply)

    _prompt(question.text + "".join(f"\n  {number}) {choice}" for number, choice in numbered.items()), answer)


def _look_up_citation(draft: Draft) -> None:
    draft.answers.about["citation"] = fetch_citation(draft.answers.about["doi"])
    click.echo(_printable(f"Citation from Crossref: {draft.answers.about['citation']}"))


def _ask_citation(draft: Draft, crossref: bool) -> None:
    about = draft.answers.about
    if "citation" in about:
        return
    if "doi" not in about:
        text = "What is the DOI? Press Enter if there is none."
        _prompt(text, lambda reply: draft.answers.set(EVERY_SHEET, "doi", reply), optional=True)
    if "doi" in about and (crossref or click.confirm("Send the DOI to api.crossref.org, to fill in the citation?")):
        try:
            _look_up_citation(draft)
        except InputError as error:
            click.echo(error.problem())
    if question := draft.citation_question():
        _ask(question)


def complete_by_asking(draft: Draft, crossref: bool) -> None:
    def change(reply: str) -> None:
        draft.set(reply[4:]) if reply.startswith("set ") else draft.map(reply)

    show_plan(draft)
    while True:
        while questions := [question for question in draft.questions() if not question.is_conditional]:
            _refuse([question for question in questions if question.answer is None])
            _ask(questions[0])
        show_plan(draft)
        text = "Press Enter if this is right. To change it, type HEADER=FIELD, or as in: set temperature=295 K"
        if not _prompt(text, change, optional=True):
            break
    _ask_citation(draft, crossref)


def complete_without_asking(draft: Draft, crossref: bool) -> None:
    show_plan(draft)
    about, questions = draft.answers.about, draft.questions()
    look_up = crossref and "citation" not in about
    if look_up and "doi" not in about:
        questions.append(Question("--crossref needs a DOI.", "--doi 10.1000/example"))
    elif not look_up and (question := draft.citation_question()):
        questions.append(question)
    _refuse(questions)
    if look_up:
        _look_up_citation(draft)
