import subprocess
import sys
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bollhav.definition.sql_text import tables_named
from bollhav.model import DefinitionError, UpstreamContract, WriteMode
from bollhav.planning.discovery import discover
from bollhav.planning.graph import Graph
from tests.kit import model

MART = """/* bollhav
chunk = "*/15 * * * *"  # every quarter
partition_on = "day"
late_after = "2 hours"
tags = ["finance"]
owners = ["Finance <finance@example.com>"]
inputs = { "raw.orders" = "through" }
columns.amount = { type = "numeric(12,2)", sensitive = true }
checks = { not_null = "day", positive = "amount >= 0", warn.min_rows = 1 }
*/
-- once from {{ ref('raw.old') }}
SELECT day, amount FROM {{ ref('raw.orders') }} JOIN {{ ref("raw.rates") }} USING (day)
WHERE day >= {{ since }} AND day < {{ until }}
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pyproject.toml").touch()

    def write(files):
        for name, text in files.items():
            path = tmp_path / "models" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "models"

    return write


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_file_gives_an_ordinary_model_with_its_folders_defaults(folder, saved):
    files = {
        "defaults.toml": saved('catalog = "dw"\ntz = "Europe/Stockholm"\nbegin = 2024-01-01\ntags = ["shop"]\n'),
        "marts/defaults.toml": "begin = 2025-01-01\n",
        "marts/money/daily.sql": saved(MART),
        "marts/scratch.sql": "DROP TABLE everything; -- caf\xe9".encode("latin-1"),
    }
    [it] = discover(folder(files))
    assert (it.name, it.write_mode, it.chunking.chunk) == (
        "dw.marts.daily",
        WriteMode.RECREATE_PARTITION,
        "*/15 * * * *",
    )
    assert it.contract.begin == datetime(2025, 1, 1, tzinfo=ZoneInfo("Europe/Stockholm"))
    assert [(source.name, source.contract) for source in it.upstream] == [
        ("raw.orders", UpstreamContract.THROUGH),
        ("raw.rates", None),
    ]
    assert (it.state.late_after, it.people.owners[0].email) == (timedelta(hours=2), "finance@example.com")
    assert {"shop", "finance"} <= it.tags and [check.warn for check in it.checks] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('/* bollhav\n\nchunck = "@daily"\n*/ SELECT 1', "line 3: there is no key 'chunck' (did you mean 'chunk'?)"),
        ("/* bollhav\nchunk = @daily\n*/ SELECT 1", "line 2: this is not TOML"),
        ('\n/* bollhav\nkey = "id"\nchunk = "dayly" */ SELECT 1', "line 4: "),
        ('/* bollhav\nchunk = "@daily" */ SELECT 1', "line 2: a model with a chunk needs partition_on or key"),
        ('/* bollhav\ntz = "Stockholm" */ SELECT 1', "line 2: tz must be the name of a time zone"),
        ("/* bollhav\nSELECT 1", "line 1: the comment is never closed"),
        ("/* bollhav */\n-- soon\n", "line 2: a SELECT must follow"),
        ("/* bollhav */\nSELECT 1\nWHERE now() > {{ since }}", "line 3: {{ since }} needs windows"),
        ("/* bollhav */\nSELECT * FROM {{ source('a', 'b') }}", "line 2: {{ source('a', 'b') }} is not one of"),
        ("/* bollhav\ninputs.b = 'whole' */ SELECT * FROM {{ ref('a') }}", "line 2: the query has no ref('b')"),
        ("/* bollhav */\nSELECT 'caf\xe9'".encode("latin-1"), "line 2: the file is not UTF-8"),
        ("/* bollhav */ SELECT 1".encode("utf-16"), "line 1: the file is not UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(folder, text, message):
    with pytest.raises(DefinitionError) as raised:
        discover(folder({"s/t.sql": text}))
    assert f"t.sql, {message}" in str(raised.value)


@pytest.mark.parametrize("top", ["-- Licence: MIT\n\n", "/* Written by us.\n" + "Long. " * 500 + "*/\n-- more\n"])
def test_other_comments_may_come_before_ours(folder, top):
    files = {"s/t.sql": f"{top}/* bollhav */ SELECT 1", "s/off.sql": "-- /* bollhav */\nSELECT 1"}
    assert [it.name for it in discover(folder(files))] == ["s.t"]


def test_a_whole_table_over_a_raw_one_is_refreshed_daily(folder):
    files = {
        "s/raw.sql": "/* bollhav */ SELECT * FROM crm.people",
        "s/hourly.sql": '/* bollhav refresh = "@hourly" */ SELECT * FROM crm.people',
        "s/window.sql": "/* bollhav view = true */ SELECT * FROM {{ ref('crm.people') }}",
        "s/behind_view.sql": "/* bollhav */ SELECT * FROM {{ ref('s.window') }}",
        "s/mixed.sql": "/* bollhav */ SELECT * FROM {{ ref('s.raw') }} JOIN crm.places USING (id)",
        "s/managed.sql": "/* bollhav */ SELECT * FROM {{ ref('s.raw') }} JOIN s.hourly USING (id)",
    }
    refreshes = {it.target.name: it.state.refresh for it in Graph(discover(folder(files))).models.values()}
    daily = dict.fromkeys(["raw", "behind_view", "mixed"], "@daily")
    assert refreshes == {**daily, "hourly": "@hourly", "window": None, "managed": None}


@pytest.mark.parametrize(
    ("key", "mode"), [('["day", "store"]', WriteMode.RECREATE_PARTITION), ('"store"', WriteMode.UPSERT_NO_DELETE)]
)
def test_a_mart_that_is_keyed_by_its_time_loses_the_rows_that_are_gone(folder, key, mode):
    text = f'/* bollhav\nchunk = "@daily"\npartition_on = "day"\nkey = {key}\n*/ SELECT 1'
    [mart] = discover(folder({"s/t.sql": text}))
    assert mart.write_mode is mode


def test_a_misspelt_comment_is_not_passed_over(folder):
    with pytest.raises(DefinitionError, match=r"t\.sql: its comment begins with 'bolhav'"):
        discover(folder({"s/t.sql": "/* bolhav */ SELECT 1"}))


def test_a_default_cannot_be_about_one_model(folder):
    with pytest.raises(DefinitionError, match=r"defaults\.toml, line 2: key is about one model"):
        discover(folder({"defaults.toml": '\nkey = "id"', "s/t.sql": "/* bollhav */ SELECT 1"}))


def test_python_models_take_the_same_defaults(folder):
    code = "from bollhav.model import mirror\norders = mirror('public.orders', schema='raw', dsn_env_var='SHOP_DSN')\n"
    [it] = discover(folder({"defaults.toml": 'catalog = "dw"\nchunk = "@hourly"', "raw.py": code}))
    assert (it.name, it.chunking.chunk, it.origin[1]) == ("dw.raw.orders", "@hourly", 2)


def test_finding_models_loads_no_parser_and_no_driver(folder):
    code = (
        f"import sys; from bollhav import api; api.Graph(api.discover({str(folder({'s/t.sql': MART}))!r}))\n"
        "print([it for it in ('sqlglot', 'psycopg', 'pymssql', 'pyarrow') if it in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_tables_are_found_in_a_querys_text():
    query = """SELECT a.x, (SELECT 1 FROM "S"."B") FROM s.a AS a, [s].[c] JOIN db.s.d ON a.y = 'FROM s.no' -- FROM s.not
               WHERE f(a.z, s.nor)"""
    assert tables_named(query) == {"s.a", "s.b", "s.c", "s.d"}


def test_a_models_table_that_a_query_spells_out_is_an_input():
    project = [
        model("a", query_builder="SELECT * FROM s.b"),
        model("b", query_builder="SELECT * FROM s.a, s.c"),
        model("c"),
    ]
    assert Graph(project).upstreams == {"dw.s.a": ["dw.s.b"], "dw.s.b": ["dw.s.c"], "dw.s.c": []}
