"""Running a model's checks inside a window's transaction."""

import re

from bollhav.errors import DataError
from bollhav.intervals import TZInterval
from bollhav.masking import HIDDEN
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import ARRIVAL, Backend

_ROWS = re.compile(r"\{\{\s*rows\s*\}\}")
_SAMPLES, _LONGEST_VALUE = 3, 40


def run_checks(backend: Backend, run: ModelRun, window: TZInterval, rows: str) -> list[str]:
    """Raises what failed, and returns what only warns. `rows` is a table or subquery of the window's rows."""
    since, until = run.bounds_of(window)
    failed: list[str] = []
    warned: list[str] = []
    for check in run.model.checks:
        found = _ROWS.sub(lambda _: rows, run.render(check.rows_sql(backend.dialect), since, until, backend.dialect))
        try:
            [(count,)] = backend.rows(f"SELECT COUNT(*) FROM {found}")
        except Exception as error:
            if backend.is_transient(error):
                raise
            raise DataError(f"{run.model.name}: check {check.name!r} could not run: {error}") from error
        if complaint := check.complaint(count):
            if check.at_least is None:
                complaint += f", such as {_samples(backend, run, found)}"
            (warned if check.warn else failed).append(complaint)
    if failed:
        raise DataError(f"{run.model.name}: {'; '.join(failed)}")
    return warned


def _samples(backend: Backend, run: ModelRun, found: str) -> str:
    """Returns a few of the rows that a check has found. Where any column is sensitive, it shows only the harmless."""
    columns = run.model.target.columns
    harmless = {column.name for column in columns if not column.sensitive}
    shows_all = len(harmless) == len(columns)

    def shown(name: str, value: object) -> str:
        if not (shows_all or name in harmless):
            return HIDDEN
        if isinstance(value, str):
            return repr(value[:_LONGEST_VALUE])
        return "NULL" if value is None else str(value)[:_LONGEST_VALUE]

    frames = backend.stream(backend.dialect.first_rows(_SAMPLES, f"* FROM {found}"), None, _SAMPLES + 1)
    rows = [row for frame in frames for row in frame.to_pylist()]
    pairs = [[f"{name}={shown(name, value)}" for name, value in row.items() if name != ARRIVAL] for row in rows]
    return ", ".join(f"({', '.join(row)})" for row in pairs)
