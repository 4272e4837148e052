"""What each key of the short forms means, for editors and for the manual. `settings.py` checks their values."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta, tzinfo
from typing import Any, Literal, TypedDict

from bollhav.definition.checks import Check
from bollhav.definition.curfew import Curfew
from bollhav.definition.dialect import Database
from bollhav.definition.target import WriteMode

Names = str | Sequence[str]


class SharedKeys(TypedDict, total=False):
    """The keys that `defaults.toml` may give to a folder's models. A model may also give them itself."""

    catalog: str
    """The first part of the model's full name. It is a label, and does not choose the connection."""
    schema: str
    """The table's schema. For a SQL file it is by default the first folder below the models' folder."""
    database: str | Database
    """`"postgres"` or `"mssql"`. By default it follows from the connection."""
    dsn_env_var: str
    """The variable that holds the target's connection string. By default it is `TARGET_DSN`."""
    begin: str | date
    """Where the windows begin, such as `2026-01-01`. A time with no offset is read in `tz`."""
    end: str | date
    """Where the windows end. With none, the model keeps up with the clock."""
    tz: str | tzinfo
    """The model's time zone, such as `"Europe/Stockholm"`. By default it is UTC."""
    chunk: str | Literal[False]
    """The cron that cuts the windows, such as `"@daily"`. With none, or false, the table is loaded as a whole."""
    lookback: int
    """When a window becomes complete, this many before it are loaded once more."""
    settle: str | timedelta
    """How long each window is held back after its end, such as `"10 minutes"`."""
    retries: int
    """How many more times a window that fails is tried in the same run."""
    together: int
    """The most windows that one transaction may land when a run catches up."""
    state: bool
    """False makes the model stateless."""
    refresh: str | Literal[False]
    """A cron at whose ticks a table with no `chunk` is loaded again."""
    late_after: str | timedelta
    """How long a window may be owed before the model is late, such as `"2 hours"`."""
    follow_upstream: bool
    """True makes old windows follow dimensions too, and false turns following off."""
    curfew: str | Mapping[str, Any] | Curfew | Literal[False]
    """The name of one of `Curfew`'s presets, such as `"business_hours"`, or a table of its fields.

    Such a table is `{ windows = [["09:00", "17:00"]], days = [0, 1, 2, 3, 4] }`.
    """
    enabled: bool
    """False keeps every run from selecting the model."""
    tags: Names
    """More tags by which a run can select it. They add to those of `defaults.toml`."""
    owners: Names
    """Who answers for it, such as `"Data team <data@example.com>"`."""


class Keys(SharedKeys, total=False):
    """The keys that are about one model."""

    name: str
    """The table's name. For a SQL file it is by default the file's name."""
    description: str
    """A text about the model, which the lineage page and Airflow show."""
    view: bool
    """True makes it a view."""
    partition_on: str
    """The column that says which window a row belongs to. With no `key`, a load replaces its window's rows."""
    key: Names
    """The columns of the primary key. Each window's rows are merged on them."""
    write_mode: str | WriteMode
    """`"append"`, `"upsert"`, `"recreate_partition"` or `"history"`, in place of what the other keys imply."""
    truncate_table: bool
    """True empties the table, in the transaction that fills it again."""
    recreate_table: bool
    """True makes the table anew, in the transaction that fills it again."""
    columns: Mapping[str, str | Mapping[str, Any]]
    """The SQL type of each column, as in `{ id = "bigint" }`. With a query or a mirror, name only those that need it.

    In place of a type, a column takes a table of `type`, `nullable`, `sensitive`, `description` and `renamed_from`.
    """
    indexes: Sequence[Names]
    """A column, or a list of columns, for each index, as in `["store", ["day", "product"]]`."""
    checks: Mapping[str, Any] | Sequence[Check]
    """A table of `not_null`, `unique`, `min_rows`, `accepted_values`, and conditions under names of your own.

    Those in an inner table `warn` only add a note to the run.
    """
    inputs: Mapping[str, str | Mapping[str, Any]]
    """The contract on each input, as in `{ "raw.orders" = "through" }`. A `read` names its inputs here.

    In place of a contract, an input takes a table of `contract`, `fresh_within`, `by`, `snapshot` and
    `deactivate_for_dev`.
    """
    source_dsn_env_var: str
    """The variable that holds the connection string of the database in which the query runs, if that is not the target.
    """
    renamed_from: str
    """The `table` or `schema.table` that the model was called before."""
    kept_columns: Names
    """Columns that the model no longer has, and that are to stay in the table with their values."""
    dropped_columns: Names
    """Columns that the model no longer has, and that are to be dropped from the table."""
