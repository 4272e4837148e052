"""A DAG file and its models, written from two snippets."""

import runpy
from importlib.metadata import version
from textwrap import dedent
from uuid import uuid4

import pytest

IS_AIRFLOW_3_2 = version("apache-airflow-core").startswith("3.2.")
needs_airflow_3_3 = pytest.mark.skipif(IS_AIRFLOW_3_2, reason="the feature needs Airflow 3.3")

MODELS = """
from datetime import *
from pathlib import Path
from time import sleep
from zoneinfo import ZoneInfo

from bollhav.model import *
from bollhav.model import UpstreamContract as C
from tests.kit import COLUMNS, KEYED, day, failing_on, model, on, one_row

HERE = Path(__file__).parent
REPLACING = {"write_mode": WriteMode.RECREATE_PARTITION}


def first_time(name):
    marker = HERE / f"{name}.seen"
    return not marker.exists() and not marker.touch()


def failing_once_on(start):
    return lambda run, unit: 1 / 0 if unit.start == start and first_time(run.model.name) else one_row(run, unit)


def sum_of(name, contract=C.ENCAPSULATE):
    since = "'-infinity'" if contract is C.THROUGH else "{{ since }}"
    query = "SELECT {{ since }} AS at, sum(n)::int AS n FROM {{ ref('%s') }} WHERE at >= %s AND at < {{ until }}"
    return {"query_builder": query % (name, since), "upstream": [on(name, contract)]}

"""

DAG_FILE = """
from datetime import *
from pathlib import Path

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Asset, task

from airflow_provider_bollhav import BollhavDagFactory, BollhavOperator, BollhavStateSensor, applied_asset, model_asset
from airflow_provider_bollhav.compat import IS_AT_LEAST_3_3
from tests.kit import day

ID, FOLDER = {name!r}, Path(__file__).parent / {package!r}
RETRY = {{"retries": 1, "retry_delay": timedelta(0)}}


def factory(**arguments):
    return BollhavDagFactory(FOLDER, **{{"target_conn_id": {conn_id!r}, "state_conn_id": {conn_id!r}, **arguments}})

"""


class Project:
    def __init__(self, dags, name=None, conn_id="dw"):
        self.name, self.conn_id = name or f"dag_{uuid4().hex[:8]}", conn_id
        self.home = dags / self.name
        self.folder, self.file = self.home / f"{self.name}_models", self.home / f"{self.name}.py"

    def write(self, models, dag):
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "models.py").write_text(MODELS + dedent(models))
        header = DAG_FILE.format(name=self.name, package=self.folder.name, conn_id=self.conn_id)
        self.file.write_text(header + dedent(dag))

    def define(self, models, dag):
        """The `dag` that the second snippet defines."""
        self.write(models, dag)
        return self.parse()

    def parse(self):
        return runpy.run_path(str(self.file))["dag"]
