"""Running a model's checks inside a window's transaction."""

import re

from bollhav.errors import DataError
from bollhav.intervals import TZInterval
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend

_ROWS = re.compile(r"\{\{\s*rows\s*\}\}")


def run_checks(backend: Backend, run: ModelRun, window: TZInterval, rows: str) -> list[str]:
    """Raises what failed, and returns what only warns. `rows` is a table or subquery of the window's rows."""
    since, until = run.bounds_of(window)
    failed: list[str] = []
    warned: list[str] = []
    for check in run.model.checks:
        sql = run.render(check.count_sql(backend.dialect), since, until, backend.dialect)
        try:
            [(count,)] = backend.rows(_ROWS.sub(lambda _: rows, sql))
        except Exception as error:
            if backend.is_transient(error):
                raise
            raise DataError(f"{run.model.name}: check {check.name!r} could not run: {error}") from error
        if complaint := check.complaint(count):
            (warned if check.warn else failed).append(complaint)
    if failed:
        raise DataError(f"{run.model.name}: {'; '.join(failed)}")
    return warned
