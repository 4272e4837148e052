"""Airflow's data-interval timetables, made to survive a manual run that is dated on a coming tick.

The scheduler makes no run for a logical date that is taken, and goes on from the run that took it. A manual run's
interval ends on its date, so Airflow's own timetables propose the same date again, for ever.
"""

from typing import TYPE_CHECKING

import pendulum
from airflow.plugins_manager import AirflowPlugin
from airflow.timetables import interval
from airflow.timetables.base import DagRunInfo, DataInterval

if TYPE_CHECKING:
    from airflow.models.dagrun import DagRun


class _SteppingOver(interval._DataIntervalTimetable):
    def run_info_from_dag_run(self, *, dag_run: "DagRun") -> DagRunInfo:
        """`schedules.run_interval` then gives the period that has no run to the run after it."""
        info = super().run_info_from_dag_run(dag_run=dag_run)
        if dag_run.logical_date is None or info.logical_date == dag_run.logical_date:
            return info
        date = pendulum.instance(dag_run.logical_date)
        return info._replace(data_interval=DataInterval(date, self._get_next(date)))


class CronDataIntervalTimetable(_SteppingOver, interval.CronDataIntervalTimetable):
    pass


class DeltaDataIntervalTimetable(_SteppingOver, interval.DeltaDataIntervalTimetable):
    pass


class BollhavTimetables(AirflowPlugin):
    name = "bollhav_timetables"
    timetables = [CronDataIntervalTimetable, DeltaDataIntervalTimetable]  # noqa: RUF012
