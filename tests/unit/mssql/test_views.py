"""What becomes of the views on a table that changes, against a made-up catalog: Babelfish treats views otherwise."""

import re

import pytest

from bollhav.definition.dialect import TableName
from bollhav.errors import TargetError
from bollhav.mssql.catalog import Server
from bollhav.mssql.errors import ServerError
from bollhav.mssql.views import under_views

READERS = {"t": ["top", "near", "listed"], "near": ["middle"], "middle": ["top", "named"], "listed": ["far"]}
QUERIES = {"listed": "SELECT at /* not n, nor * */", "named": "SELECT [N]"}  # the others have a `*`


def statements_after(columns, *, managed=(), broken=None, sees_all=True):
    """What is sent once `t`, which has the integers `at` and `n`, is given these columns."""
    shapes, sent = {"t": {"at": "int", "n": "int"}}, []

    def run(sql):
        if "HAS_PERMS_BY_NAME" in sql:
            return [[(sees_all,)]]
        name = re.search(r"\[s\]\.\[(\w+)\]", sql)[1]
        if "sys.columns" in sql:
            return [[(*it, 4, 10, 0, True, 0, None, None, 1) for it in shapes.get(name, {}).items()]]
        if "referencing" in sql:
            return [[("s", it, QUERIES.get(it, "SELECT *"), False) for it in READERS.get(name, [])]]
        if name == broken:
            raise ServerError("Invalid column name 'N'.")
        sent.append(name if "sp_refreshsqlmodule" in sql else sql)
        return []

    views = {TableName("s", name): lambda: "SELECT m" for name in managed}
    under_views(run, Server(False, True, True), TableName("s", "t"), lambda: shapes.update(t=columns), lambda: views)
    return sent


def test_each_view_with_a_star_is_refreshed_once_after_all_that_it_reads():
    wider = {"at": "int", "n": "bigint", "more": "int"}
    assert statements_after(wider, managed=["near", "named"]) == ["near", "middle", "far", "top"]


def test_no_view_is_touched_where_the_columns_stay():
    assert statements_after({"at": "int", "n": "int"}, sees_all=False) == []


@pytest.mark.parametrize("columns", [{"at": "int", "m": "int"}, {"at": "int", "n": "date"}])
def test_only_a_view_that_names_a_lost_column_gets_its_models_query(columns):
    sent = statements_after(columns, managed=["near", "listed", "named"])
    assert sent == ["near", "middle", "far", "top", "ALTER VIEW [s].[named] AS\nSELECT m"]


def test_a_view_that_would_no_longer_work_and_has_no_model_is_named():
    with pytest.raises(TargetError, match=r"s\.t cannot be changed, as the view s\.named .* Invalid column name 'N'"):
        statements_after({"at": "int"}, broken="named")


def test_a_login_that_may_not_see_every_view_changes_no_columns():
    with pytest.raises(TargetError, match=r"columns of s\.t .* GRANT VIEW DEFINITION"):
        statements_after({"at": "int"}, sees_all=False)
