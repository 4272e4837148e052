"""What is dropped and made again around a change of a column, against a made-up catalog."""

from bollhav.definition.dialect import TableName
from bollhav.mssql.attachments import attachments

CATALOG = [
    [
        ("key", "CLUSTERED", True, False, True, None, 2, "at", True, False),
        ("key", "CLUSTERED", True, False, True, None, 2, "N", False, False),
        ("other", "NONCLUSTERED", False, False, False, "([note]='[n]')", 0, "at", False, False),
        ("covering", "NONCLUSTERED", False, False, True, None, 0, "n", False, True),
        ("covering", "NONCLUSTERED", False, False, True, None, 0, "at", False, False),
        ("filtered", "NONCLUSTERED", False, False, False, "([n]>(0))", 0, "at", False, False),
    ],
    [("counted", None, "at"), ("counted", None, "n"), ("apart", None, "at")],
    [("zero", "((0))", "n"), ("now", "(getdate())", "at")],
    [("positive", "([n]>(0) OR [n] IS NULL)", True), ("noted", "([note]<>'')", False)],
]


def test_all_that_depends_on_a_column_is_made_again_and_nothing_else():
    found = attachments(lambda sql: CATALOG, TableName("s", "t"), "n", "m")
    assert [it.create.removeprefix("ALTER TABLE [s].[t] ") for it in found] == [
        "ADD CONSTRAINT [key] PRIMARY KEY CLUSTERED ([at] DESC, [m]) WITH (DATA_COMPRESSION = PAGE)",
        "CREATE UNIQUE NONCLUSTERED INDEX [covering] ON [s].[t] ([at]) INCLUDE ([m])",
        "CREATE NONCLUSTERED INDEX [filtered] ON [s].[t] ([at]) WHERE ([m]>(0))",
        "CREATE STATISTICS [counted] ON [s].[t] ([at], [m])",
        "ADD CONSTRAINT [zero] DEFAULT ((0)) FOR [m]",
        "WITH NOCHECK ADD CONSTRAINT [positive] CHECK ([m]>(0) OR [m] IS NULL)",
    ]
    assert [it.drop for it in found if it.names_it_in_text] == [
        "DROP INDEX [filtered] ON [s].[t]",
        "ALTER TABLE [s].[t] DROP CONSTRAINT [positive]",
    ]
