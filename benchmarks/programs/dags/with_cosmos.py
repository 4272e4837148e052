"""The same Airflow DAG from dbt's files, so that dbt itself need not run: its manifest, or what `dbt ls` printed."""

import os
from pathlib import Path

from cosmos.airflow.dag import DbtDag
from cosmos.config import ExecutionConfig, ProfileConfig, ProjectConfig, RenderConfig
from cosmos.constants import InvocationMode, LoadMode, TestBehavior

DBT = Path(__file__).parent.absolute() / "dbt"
FROM_MANIFEST = os.environ["LOAD_FROM"] == "manifest"

dag = DbtDag(
    dag_id="cosmos",
    project_config=ProjectConfig(DBT, manifest_path=DBT / "target/manifest.json" if FROM_MANIFEST else None),
    profile_config=ProfileConfig("bench", "bench", profiles_yml_filepath=DBT / "profiles.yml"),
    execution_config=ExecutionConfig(invocation_mode=InvocationMode.SUBPROCESS),
    render_config=RenderConfig(
        load_method=LoadMode.DBT_MANIFEST if FROM_MANIFEST else LoadMode.DBT_LS_FILE,
        dbt_ls_path=None if FROM_MANIFEST else DBT / "ls.json",
        test_behavior=TestBehavior.NONE,
    ),
)
