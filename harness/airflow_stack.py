"""A real Airflow on 127.0.0.1: API server, scheduler with the LocalExecutor, DAG processor and triggerer."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx
import psutil

from harness import airflow_home
from harness.postgres import ThrowawayPostgres, free_port

T = TypeVar("T")

COMPONENTS = {
    "api-server": (),
    "scheduler": ("--skip-serve-logs",),  # the log servers would bind every interface
    "dag-processor": (),
    "triggerer": ("--skip-serve-logs",),
}


class AirflowStack:
    """Lives as long as the `with` block, with its own database in `postgres`. Log in as `user` with `password`.

    `connections` maps connection ids to DSNs, and `env` adds to or overrides the settings.
    DAGs start paused, and files that are added later are picked up within seconds.
    """

    user = "admin"

    def __init__(
        self,
        postgres: ThrowawayPostgres,
        dags: Path,
        connections: Mapping[str, str] | None = None,
        *,
        env: Mapping[str, str] | None = None,
        components: Collection[str] = tuple(COMPONENTS),
        parallelism: int = 4,
        port: int | None = None,
    ) -> None:
        self.port = free_port(port or 0)
        self.url = f"http://127.0.0.1:{self.port}"
        self.password = secrets.token_hex(8)
        self._postgres, self._dags, self._connections = postgres, dags, connections
        self._overrides, self._components, self._parallelism = env or {}, components, parallelism
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self.home = Path(tempfile.mkdtemp(prefix="bollhav-airflow-"))
            cleanup.callback(shutil.rmtree, self.home, ignore_errors=True)
            (self.home / "simple_auth_manager_passwords.json.generated").write_text(
                json.dumps({self.user: self.password})
            )
            self.env = self._environment()
            self.cli("db", "migrate")
            cleanup.callback(self._stop_all)
            for name in self._components:
                self.start(name, [name, *COMPONENTS[name]])
            self._http = cleanup.enter_context(httpx.Client(base_url=self.url, timeout=60, trust_env=False))
            self.token = self.wait_for(self._log_in, "the API server")
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def start(self, component: str, arguments: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        """Starts `airflow ...` under a name, until `stop` or the end of the `with` block."""
        with (self.home / f"{component}.log").open("ab") as log:
            command = [sys.executable, "-m", "airflow", *arguments]
            self._processes[component] = subprocess.Popen(
                command, env={**self.env, **(env or {})}, cwd=self.home, stdout=log, stderr=log, start_new_session=True
            )

    def stop(self, component: str) -> None:
        """Kills the component and all that it has started."""
        process = self._processes.pop(component)
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True):  # some lead their own process group
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def pid(self, component: str) -> int:
        return self._processes[component].pid

    def cli(self, *arguments: str) -> str:
        return airflow_home.run_cli(*arguments, env=self.env)

    def api(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        """Calls the REST API below /api/v2. An answer other than 2xx raises `httpx.HTTPStatusError`."""
        headers = {"Authorization": f"Bearer {self.token}"}
        response = self._http.request(method, f"/api/v2{path}", json=body, params=query, headers=headers)
        if response.is_error:
            raise httpx.HTTPStatusError(f"{response}: {response.text}", request=response.request, response=response)
        return response.json() if response.content else None

    def wait_for(self, condition: Callable[[], T | None], what: str = "a condition", timeout: float = 600) -> T:
        """The first true value of `condition`."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            for name, process in self._processes.items():
                if process.poll() is not None:
                    raise RuntimeError(f"the {name} has stopped:\n{(self.home / f'{name}.log').read_text()[-4000:]}")
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {timeout} s for {what}")
            time.sleep(0.4)
        return value

    def wait_for_dag(self, dag_id: str) -> None:
        def parsed() -> bool:
            for error in self.api("GET", "/importErrors")["import_errors"]:
                raise RuntimeError(error["stack_trace"])
            return any(dag["dag_id"] == dag_id for dag in self.api("GET", "/dags", dag_id_pattern=dag_id)["dags"])

        self.wait_for(parsed, f"the DAG {dag_id}")

    def unpause(self, dag_id: str) -> None:
        self.wait_for_dag(dag_id)
        self.api("PATCH", f"/dags/{dag_id}", {"is_paused": False})

    def trigger(self, dag_id: str, conf: Mapping[str, Any] | None = None, logical_date: str | None = None) -> str:
        """Unpauses the DAG and starts a manual run. Returns the run's id."""
        self.unpause(dag_id)
        body = {"conf": conf or {}, "logical_date": logical_date}
        return str(self.api("POST", f"/dags/{dag_id}/dagRuns", body)["dag_run_id"])

    def runs(self, dag_id: str) -> list[dict[str, Any]]:
        return list(self.api("GET", f"/dags/{dag_id}/dagRuns", order_by="run_after", limit=100)["dag_runs"])

    def finished_runs(self, dag_id: str, count: int = 1, timeout: float = 600) -> list[dict[str, Any]]:
        """Waits until the DAG has at least `count` runs and all are over."""

        def finished() -> list[dict[str, Any]] | None:
            runs = self.runs(dag_id)
            return runs if len(runs) >= count and all(run["state"] in ("success", "failed") for run in runs) else None

        return self.wait_for(finished, f"{count} finished runs of {dag_id}", timeout)

    def tasks(self, dag_id: str, run_id: str) -> dict[str, dict[str, Any]]:
        """A run's task instances by task id."""
        found = self.api("GET", f"/dags/{dag_id}/dagRuns/{quote(run_id)}/taskInstances", limit=100)
        return {task["task_id"]: task for task in found["task_instances"]}

    def xcom(self, dag_id: str, run_id: str, task_id: str, key: str = "return_value") -> Any:
        path = f"/dags/{dag_id}/dagRuns/{quote(run_id)}/taskInstances/{task_id}/xcomEntries/{key}"
        return self.api("GET", path, deserialize=True)["value"]

    def task_logs(self, dag_id: str = "*", task_id: str = "*") -> str:
        """The log files of every run and try, as they are on disk."""
        files = sorted((self.home / "logs").glob(f"dag_id={dag_id}/run_id=*/task_id={task_id}/*"))
        return "".join(file.read_text() for file in files)

    def _stop_all(self) -> None:
        for component in reversed(list(self._processes)):
            self.stop(component)

    def _environment(self) -> dict[str, str]:
        database = self._postgres.create_database().replace("postgresql:", "postgresql+psycopg:", 1)
        settings = {
            "DATABASE__SQL_ALCHEMY_CONN": database,
            "CORE__EXECUTOR": "LocalExecutor",
            "CORE__PARALLELISM": self._parallelism,
            "CORE__EXECUTION_API_SERVER_URL": f"{self.url}/execution/",
            "CORE__SIMPLE_AUTH_MANAGER_USERS": f"{self.user}:admin",
            "API__HOST": "127.0.0.1",
            "API__PORT": self.port,
            "API__BASE_URL": self.url,
            "API_AUTH__JWT_SECRET": secrets.token_hex(32),
            "DAG_PROCESSOR__REFRESH_INTERVAL": 3,
            "DAG_PROCESSOR__PARSING_PROCESSES": 1,
        }
        foreign = airflow_home.foreign_settings()
        return {
            **{name: value for name, value in os.environ.items() if name not in foreign},
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "no_proxy": "127.0.0.1",
            **airflow_home.settings(self.home, self._dags, self._connections),
            **{f"AIRFLOW__{name}": str(value) for name, value in settings.items()},
            **self._overrides,
        }

    def _log_in(self) -> str | None:
        try:
            response = self._http.post("/auth/token", json={"username": self.user, "password": self.password})
        except httpx.TransportError:
            return None
        return str(response.raise_for_status().json()["access_token"])
