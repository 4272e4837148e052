"""A model that is a `.sql` file gets its table from its query."""

from datetime import date
from decimal import Decimal

from bollhav.planning.discovery import discover
from bollhav.values.types import Kind
from tests.kit import day

DAILY = """/* bollhav
chunk = "@daily"
begin = 2024-01-01
partition_on = "sold_on"
checks = { not_null = "shop" }
*/
WITH sold AS (SELECT * FROM s.sales WHERE at >= {{ since }} AND at < {{ until }})
SELECT CAST(at AS DATE) AS sold_on, shop, %s
FROM sold GROUP BY CAST(at AS DATE), shop; -- the end
"""
SHOPS = """/* bollhav
key = ["shop"]
*/
SELECT shop, COUNT(*) AS days FROM {{ ref('marts.daily') }} GROUP BY shop
"""


def test_a_file_gets_a_table_of_its_querys_types_and_an_edit_changes_that(hybrid, tmp_path):
    db, marts, instant = hybrid, tmp_path / "models" / "marts", hybrid.backend.dialect.instant
    marts.mkdir(parents=True)
    (tmp_path / "pyproject.toml").touch()
    (marts / "shops.sql").write_text(SHOPS)
    db.prepare(
        f"CREATE TABLE s.sales (at {db.type('instant')}, shop {db.type('text')}(9), amount DECIMAL(9,2))",
        f"INSERT INTO s.sales VALUES ({instant(day(0, 1))}, 'a', 1.25), ({instant(day(0, 2))}, 'a', 2.5), "
        f"({instant(day(2, 1))}, 'b', 0.01)",
    )

    def load(values):
        (marts / "daily.sql").write_text(DAILY % values)
        db.load(*discover(marts.parent), history="rebuild")
        return db.rows(name="daily", schema="marts")

    first, last = date(2024, 1, 1), date(2024, 1, 3)
    assert load("SUM(amount) AS amount") == [(first, "a", Decimal("3.75")), (last, "b", Decimal("0.01"))]
    columns = db.describe("daily", "marts").columns.values()
    assert [it.type.kind for it in columns] == [Kind.DATE, Kind.TEXT, Kind.DECIMAL]
    assert (db.rows(name="shops", schema="marts"), db.describe("shops", "marts").keys) == (
        [("a", 1), ("b", 1)],
        [{"shop"}],
    )
    assert [row[2:] for row in load("SUM(amount) AS amount, COUNT(*) AS sales")] == [
        (Decimal("3.75"), 2),
        (Decimal("0.01"), 1),
    ]
