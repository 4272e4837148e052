import pytest

from bollhav.errors import DefinitionError
from bollhav.model import Target
from bollhav.mssql import MssqlColumn, MssqlIndex, MssqlType
from bollhav.mssql.types import catalog_type, value_type


@pytest.mark.parametrize(
    ("kind", "sizes", "in_catalog"),
    [
        ("NVARCHAR", {}, ("nvarchar", -1, 0, 0)),
        ("NVARCHAR", {"length": 4000}, ("nvarchar", 8000, 0, 0)),
        ("CHAR", {}, ("char", 1, 0, 0)),
        ("VARBINARY", {}, ("varbinary", -1, 0, 0)),
        ("VARBINARY_MAX", {}, ("varbinary", -1, 0, 0)),
        ("NUMERIC", {}, ("numeric", 9, 18, 0)),
        ("DECIMAL", {"precision": 38, "scale": 4}, ("decimal", 17, 38, 4)),
        ("FLOAT", {"precision": 24}, ("real", 4, 24, 0)),
        ("DATETIME2", {}, ("datetime2", 8, 27, 7)),
        ("DATETIMEOFFSET", {"scale": 0}, ("datetimeoffset", 8, 26, 0)),
        ("TIME", {"precision": 3}, ("time", 4, 12, 3)),
    ],
)
def test_a_declared_type_equals_what_the_catalog_reports(kind, sizes, in_catalog):
    assert value_type(MssqlColumn("c", data_type=MssqlType[kind], **sizes).sql_type) == catalog_type(*in_catalog)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"primary_key": True}, "give the column a length"),
        ({"unique": True, "data_type": MssqlType.VARBINARY_MAX}, "in a key"),
        ({"length": 4001}, "from 1 to 4000, or left out for MAX"),
        ({"data_type": MssqlType.INT, "length": 4}, "takes no length"),
        ({"data_type": MssqlType.DECIMAL, "precision": 39}, "from 1 to 38"),
        ({"data_type": MssqlType.DECIMAL, "scale": 2}, "needs a precision"),
        ({"data_type": MssqlType.TIME, "precision": 3, "scale": 3}, "not both"),
    ],
)
def test_a_column_that_sql_server_would_refuse_is_refused_at_once(keywords, message):
    with pytest.raises(DefinitionError, match=message):
        MssqlColumn("c", **keywords)


def test_a_max_column_can_be_included_in_an_index_but_not_be_its_key():
    columns = [MssqlColumn("short", length=9), MssqlColumn("long")]
    Target("t", columns=columns, indexes=[MssqlIndex("i", ["short"], included=["long"])])
    with pytest.raises(DefinitionError, match="cannot be on 'long'"):
        Target("t", columns=columns, indexes=[MssqlIndex("i", ["long"])])


def test_a_name_has_up_to_128_characters():
    Target("表" * 128, columns=[MssqlColumn("c")])
    with pytest.raises(DefinitionError, match="128 characters"):
        Target("t" * 129, columns=[MssqlColumn("c")])


@pytest.mark.parametrize(("role", "longest"), [("primary_key", 448), ("unique", 848), ("index", 848)])
def test_a_key_that_could_outgrow_the_servers_limit_is_refused_where_it_is_defined(role, longest):
    def define(length):
        flags = {} if role == "index" else {role: True}
        columns = [MssqlColumn("n", data_type=MssqlType.INT, **flags), MssqlColumn("k", length=length, **flags)]
        return Target("t", columns=columns, indexes=[] if flags else [MssqlIndex("i", ["n", "k"])])

    limit = 4 + 2 * longest
    assert sum(column.key_bytes for column in define(longest).columns) == limit
    with pytest.raises(DefinitionError, match=rf"\(n, k\) may take {limit + 2} bytes, and SQL Server allows {limit}"):
        define(longest + 1)
