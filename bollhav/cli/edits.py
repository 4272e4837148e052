"""What `bollhav plan` says of the models that are new, changed or removed."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from difflib import unified_diff
from typing import Any, NamedTuple

from bollhav.api import ModelReport, ModelRun
from bollhav.cli.tables import count, stretches
from bollhav.state.readers import plain

_FAILS = "would fail"


class Section(NamedTuple):
    model: str
    verdict: str
    facts: Sequence[str] = ()
    diff: str = ""
    ddl: Sequence[str] = ()


def sections(runs: Sequence[ModelRun], reports: Sequence[ModelReport], removed: Sequence[str]) -> list[Section]:
    """Returns what there is to say of each model, where there is anything."""
    found = [_section(run, report) for run, report in zip(runs, reports, strict=True) if report.edit or report.failures]
    gone = "Its table stays. Once it is gone for good, run `bollhav forget {}`."
    return found + [Section(name, "is removed", [gone.format(name)]) for name in removed]


def as_text(found: Sequence[Section]) -> Iterator[str]:
    for it in found:
        yield f"{it.model} {it.verdict}"
        yield from (f"  {line}" for text in (*it.facts, it.diff, *it.ddl) for line in text.splitlines())
        yield ""


def as_markdown(found: Sequence[Section], headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for it in found:
        yield f"#### {_code(it.model)} {_escaped(it.verdict)}\n"
        for fact in it.facts:
            yield _fenced(fact, "text") if it.verdict == _FAILS else f"{_escaped(fact)}\n"
        if it.diff:
            yield _fenced(it.diff, "diff")
        if it.ddl:
            yield _fenced("\n".join(f"{statement};" for statement in it.ddl), "sql")
    if rows:
        yield f"| {' | '.join(headings)} |\n|{' --- |' * len(headings)}"
        yield from (f"| {' | '.join(map(_escaped, row))} |" for row in rows)
        yield ""


def as_json(report: ModelReport) -> dict[str, Any]:
    edit = report.edit
    if edit is None:
        return {}
    spans = {"built_again": plain(edit.built_again), "undecided": plain(edit.undecided)}
    return {
        "edit": {
            "new": edit.is_new,
            "changed": list(edit.reasons),
            "diff": _diff(report),
            "ddl": list(edit.ddl),
            **spans,
        }
    }


def _section(run: ModelRun, report: ModelReport) -> Section:
    edit, tz = report.edit, run.model.tz
    if report.failures or edit is None:
        return Section(report.name, _FAILS, [failure.message for failure in report.failures[:1]], _diff(report))
    facts = []
    if edit.built_again and run.model.is_view:
        facts.append("The view is made again, and what is built from it follows.")
    elif edit.built_again:
        windows = count(len(run.cut(edit.built_again)), "window")
        what = f"{windows}, newest first: {stretches(edit.built_again, tz)}" if run.calendar else "the whole table"
        facts.append(f"It is built again ({what}), and its readers follow.")
    if edit.undecided:
        decide = f"bollhav run --tags {shlex.quote(report.name)} --history"
        facts.append(
            f"Its history ({stretches(edit.undecided, tz)}) cannot be built again unasked, and awaits a decision: "
            f"`{decide} rebuild` or `{decide} keep`."
        )
    if edit.is_new:
        verdict = "is new"
    elif edit.reasons:
        verdict = f"has a change in {' and '.join(edit.reasons)}"
    else:
        verdict = "has a change in its table" if edit.ddl else "has changed earlier"
    return Section(report.name, verdict, facts, _diff(report), edit.ddl)


def _diff(report: ModelReport) -> str:
    edit = report.edit
    if not (edit and edit.query_before and edit.query and edit.reasons):
        return ""
    lines = unified_diff(edit.query_before.strip().splitlines(), edit.query.strip().splitlines(), lineterm="", n=2)
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def _fence_for(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(text: str, language: str) -> str:
    return f"{_fence_for(text, 3)}{language}\n{text}\n{_fence_for(text, 3)}\n"


def _code(text: str) -> str:
    return f"`{text}`" if "`" not in text else f"{_fence_for(text, 1)} {text} {_fence_for(text, 1)}"


def _escaped(text: str) -> str:
    """Returns a text in which Markdown finds nothing but our own commands in backticks."""
    pieces = re.split(r"(`bollhav [\w .-]+`)", " ".join(text.split()))
    return "".join(it if at % 2 else re.sub(r"([\\`*_\[\]<>|@#~])", r"\\\1", it) for at, it in enumerate(pieces))
