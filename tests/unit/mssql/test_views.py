"""Which views are refreshed, against a made-up catalog: only SQL Server itself has the fault."""

import re

import pytest

from bollhav.definition.dialect import TableName
from bollhav.errors import TargetError
from bollhav.mssql.errors import ServerError
from bollhav.mssql.views import refresh_dependants, refuse_unseen_dependants

# Each object's readers, and whether they have a `*`.
READERS = {"t": {"top": 1, "near": 1, "listed": 0}, "near": {"middle": 1}, "middle": {"top": 1}, "listed": {"far": 1}}


def refresh(broken=None):
    refreshed = []

    def run(sql):
        name = re.search(r"N'\[s\]\.\[(\w+)\]'", sql)[1]
        if "sp_refreshsqlmodule" not in sql:
            return [[("s", *reader) for reader in READERS.get(name, {}).items()]]
        if name == broken:
            raise ServerError("Invalid column name 'gone'.")
        refreshed.append(name)
        return []

    refresh_dependants(run, TableName("s", "t"))
    return refreshed


def test_each_view_with_a_star_is_refreshed_once_after_all_that_it_reads():
    assert refresh() == ["near", "middle", "far", "top"]


def test_a_view_that_cannot_be_refreshed_is_named():
    with pytest.raises(ServerError, match=r"s\.middle reads s\.t .* Invalid column name 'gone'"):
        refresh(broken="middle")


def test_a_login_that_may_not_see_every_view_changes_no_columns():
    refuse_unseen_dependants(lambda sql: [[(1,)]], TableName("s", "t"))
    with pytest.raises(TargetError, match=r"columns of s\.t .* GRANT VIEW DEFINITION"):
        refuse_unseen_dependants(lambda sql: [[(0,)]], TableName("s", "t"))
