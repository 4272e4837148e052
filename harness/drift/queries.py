"""Each model's SELECT, in SQL that both Postgres and SQL Server take."""

from harness.drift.project import (
    ADDED_BY_AN_EDIT,
    HIDDEN_PRODUCT,
    SMALL_ORDER,
    Edit,
    Feed,
    Kind,
    Running,
    Spec,
    Write,
)

SCHEMA = "drift"
SOURCE_SCHEMA = "drift_source"


def source_name(spec: Spec) -> str:
    """Returns the name of the table that a model reads: its input, or the raw table of its feed."""
    if spec.feed:
        return f"{SOURCE_SCHEMA}.{spec.feed.value}"
    return full_name(spec.input)


def full_name(spec: Spec) -> str:
    return f"{SCHEMA}.{spec.table_name}"


def query_of(spec: Spec, *, can_fail: bool = False) -> str:
    """Returns the query with its placeholders. With `can_fail` it divides by zero during an outage.

    The outage is looked up by a function, since a query whose text changed would be a changed model.
    """
    conditions = _conditions(spec)
    if can_fail:
        since = "{{ since }}" if spec.grid else "NULL"
        conditions.append(f"{SOURCE_SCHEMA}.is_up('{spec.name}', {since}) = 1")
    query = f"SELECT {_selected(spec)} FROM {_tables(spec)}"
    if conditions:
        query += " WHERE " + " AND ".join(conditions)
    if spec.running is Running.SELF_JOIN:
        query += " GROUP BY " + ", ".join(f"i.{column}" for column in spec.columns if column != "amount")
    return query


def _ref(name: str) -> str:
    return "{{ ref('" + name + "') }}"


def _amount_read(spec: Spec) -> str:
    return spec.input.amount_name if spec.input else "amount"


def _tables(spec: Spec) -> str:
    source, time = source_name(spec) if spec.spells_out_input else _ref(source_name(spec)), spec.cut_by
    if spec.running is Running.SELF_JOIN:
        return f"{source} AS i JOIN {source} AS e ON e.product = i.product AND e.{time} <= i.{time}"
    if spec.running:
        others = ", ".join(f"e.{column}" for column in spec.columns if column != "amount")
        total = f"SUM(e.{_amount_read(spec)}) OVER (PARTITION BY e.product ORDER BY e.{time})"
        where = f" WHERE e.{time} < " + "{{ until }}" if spec.running is Running.OVER_EARLIER else ""
        return f"(SELECT {others}, {total} AS {_amount_read(spec)} FROM {source} AS e{where}) AS i"
    if spec.dimension:
        return f"{source} AS i JOIN {_ref(full_name(spec.dimension))} AS d ON d.product = i.product"
    return f"{source} AS i"


def _selected(spec: Spec) -> str:
    if spec.kind is Kind.VIEW and spec.selects_star and Edit.VALUE not in spec.edits:
        return "i.*"
    amount = _amount(spec) + (f" + {ADDED_BY_AN_EDIT}" if Edit.VALUE in spec.edits else "")
    special = {"amount": f"{amount} AS {spec.amount_name}"}
    if spec.kind is not Kind.VIEW:
        special.update(starts_at="{{ since }} AS starts_at", n="COUNT(*) AS n")
    return ", ".join(special.get(column, f"i.{column}") for column in spec.columns)


def _amount(spec: Spec) -> str:
    read = f"i.{_amount_read(spec)}"
    match spec.kind:
        case Kind.SUMMARY | Kind.TOTALS | Kind.SNAPSHOT:
            return f"COALESCE(SUM({read}), 0)"
        case Kind.BALANCE:
            own = _ref(full_name(spec))
            previous = f"SELECT MAX(p.starts_at) FROM {own} AS p WHERE p.starts_at < " + "{{ since }}"
            opening = f"SELECT b.{spec.amount_name} FROM {own} AS b WHERE b.starts_at = ({previous})"
            return f"COALESCE(SUM({read}), 0) + COALESCE(({opening}), 0)"
    if spec.running is Running.SELF_JOIN:
        return f"SUM(e.{_amount_read(spec)})"
    return f"{read} * d.{spec.dimension.amount_name}" if spec.dimension else read


def _conditions(spec: Spec) -> list[str]:
    conditions = []
    if spec.cut_by:
        conditions += [f"i.{spec.cut_by} >= " + "{{ since }}", f"i.{spec.cut_by} < " + "{{ until }}"]
    if spec.kind is Kind.AS_OF:
        conditions += ["i.updated_at < {{ until }}", f"i.amount > {SMALL_ORDER}"]
    if spec.feed is Feed.ORDER_LOG and (spec.kind is Kind.AS_OF or spec.write is not Write.HISTORY):
        newer = "later.id = i.id AND later.updated_at > i.updated_at AND later.updated_at < {{ until }}"
        conditions.append(f"NOT EXISTS (SELECT 1 FROM {_ref(source_name(spec))} AS later WHERE {newer})")
    if spec.kind is Kind.VIEW and "product" in spec.columns:
        conditions.append(f"i.product <> {HIDDEN_PRODUCT}")
    if spec.kind is Kind.VIEW and spec.input.write is Write.HISTORY:
        conditions.append("i.valid_to IS NULL")
    if Edit.FILTER in spec.edits:
        conditions.append("i.product % 2 = 0")
    return conditions
