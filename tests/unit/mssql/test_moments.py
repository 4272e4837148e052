"""Which bounds and parameters of a query are compared in their own zone."""

import re
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from bollhav.definition.dialect import DIALECTS, Database
from bollhav.model import ModelRun
from bollhav.mssql import MssqlColumn
from bollhav.mssql.parameters import inline_moments
from bollhav.planning.queries import window_use
from tests.kit import day, model
from tests.unit.mssql.test_statements import parse

TSQL = DIALECTS[Database.MSSQL]
SINCE = datetime(2024, 1, 2, tzinfo=ZoneInfo("Europe/Stockholm"))
# A condition, and what each of its bounds takes its type from.
CONDITIONS = {
    "t.[a b]>={{ since }} AND at < '{{until}}'": ["t.[a b]", "at"],
    "{{ since }} <= at ORDER BY at": ["at"],
    "at NOT BETWEEN {{ since }} AND {{ until }} OR n = 1": ["at", "at"],
    "{{ since }} BETWEEN valid_from AND valid_to": ["valid_from"],
    "NOT (COALESCE(a, b) /* > */ >= (DATEADD(day, -1, {{ since }})))": ["COALESCE(a, b)"],
    "CASE WHEN a > b THEN a ELSE b END < {{ until }}": ["CASE WHEN a > b THEN a ELSE b END"],
    "IIF(LEFT(code, 8) < {{ until }}, 1, 0) = 1": ["LEFT(code, 8)"],
    "at AT TIME ZONE 'UTC' >= {{ since }}": ["at AT TIME ZONE 'UTC'"],
    "EXISTS (SELECT at = {{ since }}, b = {{ until }} FROM u JOIN v ON v.at < {{ until }})": ["v.at"],
    "at >= CAST({{ since }} AS DATE) AND at < SWITCHOFFSET({{ until }}, 0)": [],
    "{{ since }} < {{ until }} AND {{ since }} > '2020-01-01T00:00:00+00:00'": [],
    "note = 'at > x' -- at > {{ since }}": [],
}


def rendered(condition, moment=SINCE):
    return ModelRun(model()).render(f"SELECT 1 FROM t WHERE {condition}", moment, moment, TSQL)


@pytest.mark.parametrize(("condition", "others"), CONDITIONS.items())
def test_a_bound_takes_the_type_of_what_it_is_compared_with(condition, others):
    assert re.findall(r"WHEN 1 = 0 THEN (.*?) ELSE CAST\(NULL", rendered(condition)) == others


def test_each_rewritten_query_parses():
    assert parse(map(rendered, CONDITIONS)) is None


def test_a_bound_in_utc_needs_no_help():
    assert rendered("at >= {{ since }}", day(0)).endswith(f"WHERE at >= {TSQL.instant(day(0))}")


def test_only_dates_and_times_leave_the_parameters():
    query, params = inline_moments("SELECT '?' WHERE DATEADD(hour, ?, at) >= ? AND d = ?", [1, SINCE, date(2024, 3, 4)])
    assert params == (1,)
    assert query == (
        "SELECT '?' WHERE DATEADD(hour, ?, at) >=  ISNULL(CASE WHEN 1 = 0 THEN DATEADD(hour, NULL, at) "
        f"ELSE CAST(NULL AS DATETIME2) END, {TSQL.instant(SINCE)}) AND d = CAST('2024-03-04' AS DATE)"
    )
    named = {"at": datetime(2024, 1, 2), "n": 1}
    assert inline_moments("SELECT %(at)s, %(n)d", named) == (f"SELECT {TSQL.wall_clock(named['at'])}, %(n)d", named)


def test_the_rewriting_does_not_hide_how_a_query_uses_its_window():
    def use(tz):
        query = "SELECT at FROM t WHERE at BETWEEN {{ since }} AND {{ until }}"
        target = {"columns": [MssqlColumn("at")]}
        return window_use(ModelRun(model(target=target, time={"tz": tz}, query_builder=query)))

    assert use(SINCE.tzinfo) == use(UTC)
    assert "includes until" in use(SINCE.tzinfo).overlap()
