"""Real data intervals, from timetables that give none."""

from datetime import datetime, timedelta
from typing import Any

import pendulum
from airflow.sdk import Context
from dateutil.relativedelta import relativedelta

from airflow_provider_bollhav.timetables import CronDataIntervalTimetable, DeltaDataIntervalTimetable
from bollhav.api import TZInterval
from bollhav.errors import DefinitionError

_FIELDS = ("delta", "expression", "timezone")


def with_intervals(schedule: Any, timezone: Any) -> Any:
    """A cron or a duration as a timetable whose runs have a width. Any other schedule is left as it is."""
    if isinstance(schedule, str) and schedule not in ("@once", "@continuous"):
        return CronDataIntervalTimetable(schedule, timezone)
    return DeltaDataIntervalTimetable(schedule) if isinstance(schedule, timedelta | relativedelta) else schedule


def period_before(timetable: Any, moment: datetime) -> TZInterval | None:
    """The last whole period of a cron or duration timetable at `moment`. Other timetables have no periods."""
    timetable = getattr(timetable, "timetable", timetable)  # one that is combined with assets
    # Airflow has each timetable twice: the SDK's with public fields, and the scheduler's with private ones.
    fields = {name.lstrip("_"): getattr(timetable, name) for name in dir(timetable) if name.lstrip("_") in _FIELDS}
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
    """The run's interval, with those just before it for which the scheduler made no run.

    It makes none where a manual run already has the logical date, though that run loads the period before the date.
    """
    dag, dag_run = context["dag"], context["dag_run"]
    interval, date = interval_of(dag.timetable, dag_run), dag_run.logical_date
    while interval and date and dag_run.run_type == "scheduled" and (step := period_before(dag.timetable, date)):
        date = step.start
        if (dag.start_date and date < dag.start_date) or not _is_taken_by_hand(dag.dag_id, date):
            break
        interval = TZInterval((period_before(dag.timetable, interval.start) or interval).start, interval.end)
    return interval


def _is_taken_by_hand(dag_id: str, logical_date: datetime) -> bool:
    from airflow.sdk.execution_time import comms, task_runner

    just_after = logical_date + timedelta(microseconds=1)
    found: Any = task_runner.SUPERVISOR_COMMS.send(comms.GetPreviousDagRun(dag_id=dag_id, logical_date=just_after))
    return bool(found.dag_run and found.dag_run.logical_date == logical_date and not is_on_schedule(found.dag_run))
