"""Airflow's data-interval timetables, made to survive a manual run that is dated on a coming tick.

The scheduler makes no run for a logical date that is taken, and goes on from the run that took it. A manual run's
interval ends on its date, so Airflow's own timetables propose the same date again, for ever.
"""

from typing import TYPE_CHECKING, Any

import pendulum
from airflow.plugins_manager import AirflowPlugin
from airflow.timetables import interval
from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction

from airflow_provider_bollhav import compat

if TYPE_CHECKING:
    from airflow.models.dagrun import DagRun


class _SteppingOver(compat.DataIntervalTimetable):
    end_date: pendulum.DateTime | None = None
    """The last logical date that is scheduled. Unlike a DAG's own, it does not empty the manual runs after it."""

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Any:
        timetable: Any = super().deserialize(data)
        if data.get("end_date"):
            timetable.end_date = pendulum.parse(data["end_date"])
        return timetable

    def serialize(self) -> dict[str, Any]:
        return {**super().serialize(), "end_date": self.end_date.isoformat() if self.end_date else None}

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        if self.end_date:
            restriction = restriction._replace(latest=min(self.end_date, restriction.latest or self.end_date))
        last = last_automated_data_interval
        info = super().next_dagrun_info(last_automated_data_interval=last, restriction=restriction)
        if last and info and info.data_interval and info.data_interval.start <= last.start:
            # After a change to a coarser schedule, Airflow 3.2 proposes for ever a date that a run already has.
            return super().next_dagrun_info(last_automated_data_interval=info.data_interval, restriction=restriction)
        return info

    def run_info_from_dag_run(self, *, dag_run: "DagRun") -> DagRunInfo:
        """Takes a manual run for the period that starts on its date. The run after it loads what is missing."""
        info = super().run_info_from_dag_run(dag_run=dag_run)
        if dag_run.logical_date is None or info.logical_date == dag_run.logical_date:
            return info
        date = pendulum.instance(dag_run.logical_date)
        return info._replace(data_interval=DataInterval(date, compat.next_tick(self, date)))


class CronDataIntervalTimetable(_SteppingOver, interval.CronDataIntervalTimetable):
    pass


class DeltaDataIntervalTimetable(_SteppingOver, interval.DeltaDataIntervalTimetable):
    pass


class BollhavTimetables(AirflowPlugin):
    name = "bollhav_timetables"
    timetables = [CronDataIntervalTimetable, DeltaDataIntervalTimetable]  # noqa: RUF012
