"""One project through many changes. Each is planned, tried in a sandbox and then run."""

import gzip
import os
import re
import shutil
import time
from pathlib import Path

import pytest

from tests.kit import Warehouse

FACT = """/* bollhav
chunk = "@daily"
partition_on = "day"
*/
SELECT o.placed_at::date AS day, p.category, sum(o.amount)::int AS amount
FROM {{ ref('raw.orders') }} AS o JOIN {{ ref('raw.products') }} AS p ON p.id = o.product
WHERE o.placed_at >= {{ since }} AND o.placed_at < {{ until }}
GROUP BY 1, 2
"""
FILES = {
    "defaults.toml": 'tz = "Europe/Stockholm"\nbegin = 2024-01-01\nend = 2024-01-21\nfollow_upstream = true\n',
    "raw.py": (
        "from bollhav.model import define, mirror\n"
        "orders = mirror('shop.orders', schema='raw', changed_at='placed_at', columns={'email': {'sensitive': True}})\n"
        "products = define('raw.products', file='products.csv', columns={'id': 'int', 'category': 'text'})\n"
    ),
    "products.csv": "id,category\n0,tea\n1,cake\n",
    "core/sales.sql": FACT,
    "marts/all_sales.sql": "/* bollhav view = true */ SELECT * FROM {{ ref('core.sales') }}",
    "marts/big_sales.sql": "/* bollhav view = true */ SELECT * FROM {{ ref('marts.all_sales') }} WHERE amount > 0",
    "marts/totals.sql": "/* bollhav */ SELECT category, sum(amount) AS amount\nFROM {{ ref('marts.big_sales') }} "
    "GROUP BY 1",
}
SHOP = """
    CREATE SCHEMA shop;
    CREATE TABLE shop.orders AS
    SELECT n AS id, timestamptz '2024-01-01 00:00+01' + n * interval '5 hours' AS placed_at, n % 2 AS product,
           n AS amount, 'buyer' || n || '@example.com' AS email
    FROM generate_series(1, 90) AS n;
    ALTER TABLE shop.orders ADD PRIMARY KEY (id)
"""


def write(files):
    for name, text in files.items():
        path = Path("models", name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)


def edit(name, *replacements):
    text = Path("models", name).read_text()
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    write({name: text})


@pytest.fixture
def shop(bollhav, dw):
    Path("models/shop.py").unlink()
    write(FILES)
    dw.sql(SHOP)
    bollhav.ok("run", "--tags", "[all]")
    return bollhav


def test_a_year_of_changes_ends_equal_to_a_fresh_build(shop, dw, postgres, monkeypatch):
    role = "analyst_" + dw.dsn.rpartition("_")[2]
    dw.sql(f"CREATE ROLE {role}; GRANT SELECT ON marts.big_sales TO {role}; COMMENT ON VIEW marts.big_sales IS 'big'")

    def deploy(tags, *planned):
        """Returns the sandbox's differences from production."""
        before = dw.sql("TABLE core.z_bollhav_ledger")
        plan = shop.ok("plan").out
        assert all(text in plan for text in planned), plan
        assert dw.sql("TABLE core.z_bollhav_ledger") == before
        shop.ok("run", "--tags", tags, "--suffix", "pr1")
        diffs = {it["model"]: it for it in shop.ok("env", "diff", "pr1", "--json").json}
        shop.ok("env", "drop", "pr1", "--yes")
        shop.ok("run", "--tags", "[all]")
        assert shop.ok("run", "--tags", "[all]", "--json").json["applied"] == 0
        assert shop("status", "--check").code == 0
        return diffs

    edit("core/sales.sql", "sum(o.amount)", "sum(o.amount * (1 + o.product))")
    diffs = deploy(
        "[sales+]", "core.sales has a change in its query", "+SELECT o.placed_at", "20 windows, newest first"
    )
    assert [diffs["marts.totals"][it] for it in ("rows", "added", "removed", "changed")] == [2, 0, 0, 1]
    assert diffs["marts.totals"]["samples"]["production"] == [{"category": "cake", "amount": 45**2}]

    edit("core/sales.sql", "::int AS", "::bigint AS")
    diffs = deploy("[sales+]", 'ALTER COLUMN "amount" TYPE BIGINT')
    assert (diffs["core.sales"]["columns_retyped"], diffs["core.sales"]["changed"]) == (
        ["amount (INTEGER to BIGINT)"],
        0,
    )

    edit("core/sales.sql", "AS amount", "AS revenue")
    stopped = shop("plan")
    assert stopped.code == 1 and "renamed_from='amount'" in stopped.out
    edit("core/sales.sql", "*/", 'columns.revenue.renamed_from = "amount"\n*/')
    assert 'big_sales.sql, line 1: column "amount" does not exist' in shop("plan").out
    edit("marts/big_sales.sql", "amount", "revenue")
    edit("marts/totals.sql", "sum(amount)", "sum(revenue)")
    sales = deploy("[sales+]", 'RENAME COLUMN "amount" TO "revenue"')["core.sales"]
    assert (sales["columns_renamed"], sales["columns_added"], sales["changed"]) == (["amount to revenue"], [], 0)

    Path("models/core/sales.sql").rename("models/core/daily_sales.sql")
    edit("core/daily_sales.sql", "*/", 'renamed_from = "sales"\n*/')
    edit("marts/all_sales.sql", "core.sales", "core.daily_sales")
    assert deploy("[daily_sales+]", "RENAME TO")["core.daily_sales"]["is_new"]

    edit("marts/all_sales.sql", "SELECT *", "SELECT category, revenue, day")
    assert not deploy("[all_sales+]", "The view is made again")["marts.totals"]["differs"]

    edit("products.csv", "cake", "pastry")
    diffs = deploy("[products+]", "raw.products has a change in its data")
    assert (diffs["marts.totals"]["added"], diffs["marts.totals"]["removed"]) == (1, 1)

    fresh = Warehouse(postgres.create_database())
    fresh.sql(SHOP)
    monkeypatch.setenv("TARGET_DSN", fresh.dsn)
    shop.ok("run", "--tags", "[all]")
    for table in ("core.daily_sales", "marts.big_sales", "marts.totals"):
        assert sorted(dw.sql(f"TABLE {table}")) == sorted(fresh.sql(f"TABLE {table}")), table
    assert sorted(dw.sql("TABLE marts.totals")) == [("pastry", 2 * 45**2), ("tea", 45 * 46)]
    rights = f"has_table_privilege('{role}', 'marts.big_sales', 'SELECT'), obj_description('marts.big_sales'::regclass)"
    assert dw.sql(f"SELECT {rights}") == [(True, "big")]


def test_a_plan_for_a_pull_request(shop):
    Path("models/marts/totals.sql").unlink()
    edit("core/sales.sql", "GROUP BY", "AND p.category <> '```' GROUP BY")
    write({"marts/broken.sql": "/* bollhav */\nSELECT day\nFROM {{ ref('core.sales') }} WHERE amout > 0"})
    code, out, _ = shop("plan", "--format", "markdown")
    assert code == 1
    for text in (
        "#### `core.sales` has a change",
        "````diff\n",
        'broken.sql, line 3: column "amout"',
        "`marts.totals` is removed",
    ):
        assert text in out
    shop.ok("forget", "totals", "--yes")
    assert "totals" not in shop("plan").out + shop.ok("status").out


@pytest.mark.parametrize(("decision", "total"), [("rebuild", 180), ("keep", 90)])
def test_the_decisions_that_a_plan_offers_work_as_they_are_written(bollhav, dw, decision, total):
    Path("models/shop.py").unlink()
    counts = FACT.partition("SELECT")[0] + (
        "SELECT placed_at::date AS day, count(*) AS orders FROM {{ ref('shop.orders') }}\n"
        "WHERE placed_at >= {{ since }} AND placed_at < {{ until }} GROUP BY 1"
    )
    write({"defaults.toml": FILES["defaults.toml"], "raw/counts.sql": counts})
    dw.sql(SHOP)
    bollhav.ok("run", "--tags", "[all]")
    edit("raw/counts.sql", "count(*)", "2 * count(*)")
    [command] = re.findall(f"`bollhav ([^`]+ {decision})`", bollhav.ok("plan", "--format", "markdown").out)
    bollhav.ok(*command.split())
    bollhav.ok("status", "--check")
    assert dw.sql("SELECT sum(orders) FROM raw.counts") == [(total,)]


def test_a_diff_hides_sensitive_values(shop, dw):
    dw.sql("UPDATE shop.orders SET email = 'secret@example.com' WHERE id = 1")
    shop.ok("run", "--tags", "[orders]", "--suffix", "pr1")
    out = shop.ok("env", "diff", "pr1").out
    assert "***" in out and "example.com" not in out


def test_workers_with_old_code_leave_a_changed_model_alone_until_it_is_reverted(shop, dw):
    shutil.copytree("models", "old_models")
    edit("core/sales.sql", "sum(o.amount)", "count(*)")
    for folder in ("models", "old_models", "models", "old_models"):
        out = shop.ok("run", "--tags", "[all]", "--folder", folder).out
        assert ("newer definition" in out) == (folder == "old_models")
        assert dw.sql("SELECT sum(amount) FROM marts.totals") == [(90,)]
    os.utime("old_models/core/sales.sql", (time.time() + 1,) * 2)
    shop.ok("run", "--tags", "[all]", "--folder", "old_models")
    assert dw.sql("SELECT sum(amount) FROM marts.totals") == [(45 * 91,)]


def test_each_window_reads_its_own_files_and_waits_for_late_ones(bollhav, dw):
    Path("models/shop.py").write_text(
        "from bollhav.model import define\n"
        "keys = dict(chunk='@daily', begin='2024-01-01', end='2024-01-04', key='id', columns={'id': 'int'})\n"
        "by_path = define('raw.by_path', file='drop/{since:%Y%m%d}-*.csv.gz', **keys)\n"
        "read = lambda run, window: run.read_file(f'drop/{window.since:%Y%m%d}-a.csv.gz')\n"
        "by_body = define('raw.by_body', read=read, **keys)\n"
    )
    Path("models/drop").mkdir()
    for name, id in (("20240101-a", 1), ("20240101-b", 2), ("20240103-a", 3)):
        Path(f"models/drop/{name}.csv.gz").write_bytes(gzip.compress(f"id\n{id}\n".encode()))
    assert bollhav.ok("run", "--tags", "[all]").out.count("1 blocked (not ready: there is no file ") == 2
    Path("models/drop/20240102-a.csv.gz").write_bytes(gzip.compress(b"id\n4\n"))
    bollhav.ok("run", "--tags", "[all]")
    assert sorted(dw.sql("TABLE raw.by_path")) == [(1,), (2,), (3,), (4,)]
    assert sorted(dw.sql("TABLE raw.by_body")) == [(1,), (3,), (4,)]


def test_a_file_that_comes_after_its_window_has_landed_is_loaded_unless_rows_could_be_lost(bollhav, dw):
    def drop(name, *ids):
        time.sleep(0.02)  # a file system's clock ticks coarsely
        write({f"drop/{name}.csv": "day,id\n" + "".join(f"2024-01-0{name[0]},{it}\n" for it in ids)})

    def run():
        _, out, err = bollhav.ok("run", "--tags", "[all]")
        return out + err, [dw.sql(f"SELECT array_agg(id ORDER BY id) FROM raw.{it}")[0][0] for it in ("several", "one")]

    write(
        {
            "shop.py": "from bollhav.model import define\n"
            "keys = dict(chunk='@daily', begin='2024-01-01', end='2024-01-03', partition_on='day')\n"
            "keys['columns'] = {'day': 'date', 'id': 'int'}\n"
            "several = define('raw.several', file='drop/{since:%-d}-*.csv', **keys)\n"
            "one = define('raw.one', file='drop/{since:%-d}-a.csv', **keys)\n"
        }
    )
    drop("1-a", 1)
    drop("2-a", 2)
    assert run()[1] == [[1, 2], [1, 2]]
    drop("1-b", 3)
    drop("2-a", 4, 5)
    assert run()[1] == [[1, 3, 4, 5], [1, 4, 5]]
    assert not re.search(r"[1-9] windows? loaded", run()[0])

    shutil.rmtree("models/drop")
    drop("2-b", 6)
    out, ids = run()
    assert (ids, out.count("a new file has come for")) == ([[1, 3, 4, 5], [1, 4, 5]], 1)


@pytest.mark.parametrize(("kind", "clock"), [("date", ""), ("timestamp", " 23:30"), ("timestamptz", " 00:30")])
def test_one_file_of_all_days_is_followed_but_takes_no_rows_away(bollhav, dw, kind, clock):
    def load(*rows):
        time.sleep(0.02)  # a file system's clock ticks coarsely
        write({"all.csv": "at,n\n" + "".join(f"2024-01-0{day}{clock},{n}\n" for day, n in rows)})
        notes = bollhav.ok("run", "--tags", "[all]").err.count("a new file has come for")
        return [n for (n,) in dw.sql("SELECT n FROM raw.t ORDER BY n")], notes

    keys = "chunk='@daily', tz='Asia/Tokyo', begin='2024-01-01', end='2024-01-05', partition_on='at'"
    model = f"define('raw.t', file='all.csv', {keys}, columns=dict(at='{kind}', n='int'))"
    write({"shop.py": f"from bollhav.model import define\nt = {model}\n"})
    assert load((1, 1), (2, 2), (2, 3), (3, 4)) == ([1, 2, 3, 4], 0)
    assert load((2, 2), (3, 5), (4, 6)) == ([1, 2, 3, 5, 6], 1)


def test_a_forgotten_model_that_comes_back_is_compared_with_what_wrote_its_table(shop, dw):
    shop.ok("forget", "core.sales", "--yes")
    edit("core/sales.sql", "sum(o.amount)", "count(*)")
    shop.ok("run", "--tags", "[all]")
    assert dw.sql("SELECT sum(amount) FROM marts.totals") == [(90,)]
