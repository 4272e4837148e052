"""Each model's SELECT, in SQL that both Postgres and SQL Server take."""

from harness.drift.project import HIDDEN_PRODUCT, Feed, Kind, Spec

SCHEMA = "drift"
SOURCE_SCHEMA = "drift_source"

_SUM = "COALESCE(SUM(i.amount), 0)"


def source_name(spec: Spec) -> str:
    """Returns the name of the table that a model reads: its input, or the raw table of its feed."""
    if spec.feed:
        return f"{SOURCE_SCHEMA}.{spec.feed.value}"
    return f"{SCHEMA}.{spec.input.name}"


def query_of(spec: Spec, *, can_fail: bool = False) -> str:
    """Returns the query with its placeholders. With `can_fail` it divides by zero during an outage.

    The outage is looked up by a function, since a query whose text changed would be a changed model.
    """
    tables = f"{_ref(source_name(spec))} AS i"
    if spec.dimension:
        tables += f" JOIN {_ref(f'{SCHEMA}.{spec.dimension.name}')} AS d ON d.product = i.product"
    conditions = _conditions(spec)
    if can_fail:
        since = "{{ since }}" if spec.grid else "NULL"
        conditions.append(f"{SOURCE_SCHEMA}.is_up('{spec.name}', {since}) = 1")
    query = f"SELECT {_selected(spec)} FROM {tables}"
    if conditions:
        query += " WHERE " + " AND ".join(conditions)
    return query


def _ref(name: str) -> str:
    return "{{ ref('" + name + "') }}"


def _selected(spec: Spec) -> str:
    match spec.kind:
        case Kind.SUMMARY:
            return f"COUNT(*) AS n, {_SUM} AS amount"
        case Kind.TOTALS | Kind.SNAPSHOT:
            return "{{ since }} AS starts_at, " + f"COUNT(*) AS n, {_SUM} AS amount"
        case Kind.BALANCE:
            own = _ref(f"{SCHEMA}.{spec.name}")
            previous = f"SELECT MAX(p.starts_at) FROM {own} AS p WHERE p.starts_at < " + "{{ since }}"
            opening = f"SELECT b.amount FROM {own} AS b WHERE b.starts_at = ({previous})"
            return "{{ since }} AS starts_at, " + f"COUNT(*) AS n, {_SUM} + COALESCE(({opening}), 0) AS amount"
    expressions = {column: f"i.{column}" for column in spec.columns}
    if spec.dimension:
        expressions["amount"] = "i.amount * d.amount AS amount"
    return ", ".join(expressions.values())


def _conditions(spec: Spec) -> list[str]:
    conditions = []
    if spec.cut_by:
        conditions += [f"i.{spec.cut_by} >= " + "{{ since }}", f"i.{spec.cut_by} < " + "{{ until }}"]
    if spec.feed is Feed.ORDER_LOG:
        newer = "later.id = i.id AND later.updated_at > i.updated_at AND later.updated_at < {{ until }}"
        conditions.append(f"NOT EXISTS (SELECT 1 FROM {_ref(source_name(spec))} AS later WHERE {newer})")
    if spec.kind is Kind.VIEW and "product" in spec.columns:
        conditions.append(f"i.product <> {HIDDEN_PRODUCT}")
    return conditions
