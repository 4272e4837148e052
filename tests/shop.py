"""A shop's warehouse on a bad morning, brought about by real runs."""

from datetime import UTC, datetime, timedelta

from bollhav.model import Freshness, Source, SourceApi, SourceFile, SourceModel, StateMode, UpstreamContract, WriteMode
from bollhav.state.library import state_table_name
from tests.kit import KEYED, model, one_row

TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
BAD_DAY = TODAY - timedelta(days=3)
EXACT, THROUGH, WHOLE = UpstreamContract.EXACT, UpstreamContract.THROUGH, UpstreamContract.WHOLE


def table(name, *upstream, chunk="@daily", **keywords):
    schema, name = name.split(".")
    target = {"schema": schema, "columns": KEYED, "write_mode": WriteMode.UPSERT_NO_DELETE}
    return model(name, chunk, begin=TODAY - timedelta(days=14), target=target, upstream=upstream, **keywords)


def after(name, contract=UpstreamContract.ENCAPSULATE, **keywords):
    return Source(f"dw.{name}", contract=contract, **keywords)


def read_payments(run, interval):
    if interval.since == BAD_DAY:
        raise ConnectionError("the payments API answered 503 Service Unavailable")
    return one_row(run, interval)


def bad_morning(dw):
    """A day of payments has failed, the exchange rates are old, and three days of orders were loaded anew."""
    rates = table("raw.fx_rates", Source("rates.csv", type=SourceFile("rates.csv")), chunk=None)
    orders = table("raw.orders", Source("shop.orders", type=SourceModel()))
    models = [
        orders,
        table("raw.payments", Source("payments", type=SourceApi()), read=read_payments),
        table("raw.customers", Source("crm.accounts", type=SourceModel()), chunk=None),
        table("raw.clicks", Source("tracker", type=SourceApi()), chunk="0 */6 * * *"),
        table("clean.orders", after("raw.orders", EXACT), after("raw.customers", WHOLE)),
        table("clean.payments", after("raw.payments", EXACT)),
        table("clean.sessions", after("raw.clicks")),
        table("clean.prices", after("raw.fx_rates", WHOLE, freshness=Freshness(timedelta(hours=6)))),
        table(
            "mart.revenue",
            after("clean.orders"),
            after("clean.payments", THROUGH),
            description="Revenue by day and country, with a running total.",
            tags={"finance"},
        ),
        table("mart.margins", after("clean.orders"), after("clean.prices"), tags={"finance"}),
        table("mart.funnel", after("clean.orders"), after("clean.sessions")),
    ]
    dw.load(rates, now=TODAY)
    dw.state_sql(f"UPDATE z_bollhav.{state_table_name(rates.name)} SET applied_at = now() - interval '9 hours'")
    dw.run(rates, *models, now=TODAY)
    dw.load(orders, now=TODAY, backfill=True, since=BAD_DAY, until=TODAY, state_mode=StateMode.BULLDOZER)
    return [rates, *models]
