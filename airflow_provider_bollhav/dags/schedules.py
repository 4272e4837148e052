"""Real data intervals, from timetables that give none."""

from datetime import UTC, datetime, timedelta
from typing import Any

import pendulum
from airflow.sdk import Context
from dateutil.relativedelta import relativedelta

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.timetables import CronDataIntervalTimetable, DeltaDataIntervalTimetable
from bollhav.api import TZInterval, read_bound
from bollhav.errors import DefinitionError


def with_intervals(schedule: Any, timezone: Any, end_date: datetime | None) -> Any:
    """A cron or a duration as a timetable whose runs have a width. Any other schedule is left as it is."""
    timetable: CronDataIntervalTimetable | DeltaDataIntervalTimetable
    if isinstance(schedule, str) and schedule not in ("@once", "@continuous"):
        timetable = CronDataIntervalTimetable(schedule, timezone)
    elif isinstance(schedule, timedelta | relativedelta):
        timetable = DeltaDataIntervalTimetable(schedule)
    else:
        return schedule
    timetable.end_date = pendulum.instance(end_date, tz=timezone) if end_date else None
    return timetable


def period_before(timetable: Any, moment: datetime) -> TZInterval | None:
    """The last whole period of a cron or duration timetable at `moment`. Other timetables have no periods."""
    timetable = getattr(timetable, "timetable", timetable)  # one that is combined with assets
    fields = compat.timetable_fields(timetable)
    if "delta" in fields:
        return TZInterval(moment - fields["delta"], moment)
    if "expression" not in fields:
        return None
    # The scheduler's own arithmetic, so that we agree with it around clock changes.
    cron = CronDataIntervalTimetable(fields["expression"], fields["timezone"])
    return TZInterval(*cron.infer_manual_data_interval(run_after=pendulum.instance(moment)))


def is_on_schedule(dag_run: Any) -> bool:
    """Whether the run is one of those that tile time, as opposed to a manual or asset-triggered one."""
    return dag_run.run_type in ("scheduled", "backfill")


def interval_of(timetable: Any, dag_run: Any) -> TZInterval | None:
    start, end = dag_run.data_interval_start, dag_run.data_interval_end
    if start is None or end is None:
        return None
    interval = TZInterval.between(start, end) or period_before(timetable, end)
    kind = type(timetable).__name__
    if interval is None and is_on_schedule(dag_run) and kind not in ("OnceTimetable", "ContinuousTimetable"):
        raise DefinitionError(
            f"{kind} gives its runs no data interval, so the windows between them would never be loaded; "
            "schedule the DAG with a cron or a duration, or run the models with state"
        )
    return interval


def run_interval(context: Context) -> TZInterval | None:
    return interval_of(context["dag"].timetable, context["dag_run"])


def caught_up_from(context: Context) -> datetime | None:
    """Returns where the DAG's first period starts, if this is a scheduled run of a DAG that owes every period."""
    dag, dag_run = context["dag"], context["dag_run"]
    start: datetime | None = context["task"].start_date or dag.start_date
    if not (start and dag.catchup and dag_run.run_type == "scheduled"):
        return None
    start = read_bound(start, UTC)  # a plain datetime, since pendulum's arithmetic loses Python's UTC
    # Airflow's default timetables date a run on the end of its period, so the first may lie before the start date.
    period = period_before(dag.timetable, start)
    if period and dag_run.data_interval_start == dag_run.data_interval_end:
        return period.start if period.end == start else period.end
    return start
