"""Real data intervals, from timetables that give none."""

from datetime import datetime, timedelta
from typing import Any

import pendulum
from airflow.sdk import Context, CronDataIntervalTimetable, DeltaDataIntervalTimetable
from dateutil.relativedelta import relativedelta

from bollhav.errors import DefinitionError
from bollhav.intervals import TZInterval


def with_intervals(schedule: Any, timezone: Any) -> Any:
    """A cron or a duration as a timetable whose runs have a width. Any other schedule is left as it is."""
    if isinstance(schedule, str) and schedule not in ("@once", "@continuous"):
        return CronDataIntervalTimetable(schedule, timezone)
    return DeltaDataIntervalTimetable(schedule) if isinstance(schedule, timedelta | relativedelta) else schedule


def period_before(timetable: Any, moment: datetime) -> TZInterval | None:
    """The last whole period of a cron or duration timetable at `moment`. Other timetables have no periods."""
    timetable = getattr(timetable, "timetable", timetable)  # one that is combined with assets
    if hasattr(timetable, "delta"):
        return TZInterval(moment - timetable.delta, moment)
    if not hasattr(timetable, "expression"):
        return None

    # The scheduler's own arithmetic, so that we agree with it around clock changes.
    from airflow.timetables import interval

    cron = interval.CronDataIntervalTimetable(timetable.expression, timetable.timezone)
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
