"""The timer's last task and its notices, under `dag.test()`."""

import json

import pytest

from bollhav.errors import DefinitionError
from tests.kit import day

TROUBLED = """
def read(run, interval):
    if not (HERE / "mended").exists():
        raise NotReady("no <file> yet")
    return one_row(run, interval)

owners = People([Contact("Data", "data@example.com"), Contact("Ops")])
a, b = model("a", end=day(1), read=read, people=owners), model("b", end=day(1), read=read)
mart = model("mart", end=day(1), upstream=[on("a")])
"""
NOTIFYING = """
import json
from airflow.sdk import BaseNotifier

class Writing(BaseNotifier):
    template_fields = ("text",)

    def __init__(self, text):
        super().__init__()
        self.text = text

    def notify(self, context):
        if (FOLDER / "down").exists():
            raise OSError("the server is down")
        with (FOLDER / "by_notifier").open("a") as file:
            print(self.text, file=file)

def write(context):
    notice = context["notice"]
    with (FOLDER / "by_function").open("a") as file:
        print(json.dumps({**vars(notice), "html": notice.html, "text": notice.text}, default=str), file=file)

dag = factory().timer(ID, schedule=None, notify=[Writing("{{ notice.subject }}"), write])
"""


def heard(project, name):
    file = project.folder / name
    return file.read_text().splitlines() if file.exists() else []


def test_each_notifier_hears_once_of_a_turn_and_again_only_if_it_failed_to_send(project, run, task_log):
    project.define(TROUBLED, NOTIFYING)
    (project.folder / "down").touch()
    assert run(ends="failed").states == {"worker_1": "success", "announce": "success", "health": "failed"}
    assert [line.split(" since ")[0] for line in task_log[:3]] == [f"dw.s.{it} is late" for it in ("a", "b", "mart")]
    assert task_log[3] == "Writing failed to send, and the next run tries again: OSError: the server is down"
    first, _ = map(json.loads, heard(project, "by_function"))
    assert (first["owners"], first["emails"], first["held_up"]) == (
        ["Data", "Ops"],
        ["data@example.com"],
        ["dw.s.mart"],
    )
    assert first["link"].endswith("/plugin/bollhav/bollhav/?model=dw.s.a")
    assert first["cause"].endswith("no <file> yet") and first["cause"] in first["text"]
    assert "no &lt;file&gt; yet" in first["html"]

    (project.folder / "down").unlink()
    run(ends="failed", tags="[b]")
    assert (heard(project, "by_notifier"), len(heard(project, "by_function"))) == (
        ["dw.s.a is late", "dw.s.b is late"],
        2,
    )

    (project.folder / "mended").touch()
    run()
    assert heard(project, "by_notifier")[2:] == ["dw.s.a has recovered", "dw.s.b has recovered"]


def test_each_notifier_hears_once_that_state_is_out_of_reach_and_once_that_it_is_back(project, run, dw, monkeypatch):
    project.define(TROUBLED, NOTIFYING)
    (project.folder / "mended").touch()
    (project.folder / "down").touch()
    monkeypatch.setenv("AIRFLOW_CONN_DW", f"{dw.dsn}_away")
    run(ends="failed")
    (project.folder / "down").unlink()
    run(ends="failed")
    monkeypatch.setenv("AIRFLOW_CONN_DW", dw.dsn)
    run()

    check = f"The health check of {project.name}"
    assert heard(project, "by_notifier") == [f"{check} is failing", f"{check} has recovered"]
    failing, recovered = map(json.loads, heard(project, "by_function"))
    assert failing["cause"].startswith("cannot connect to STATE_DSN")
    assert failing["emails"] == recovered["emails"] == ["data@example.com"]
    assert failing["since"] == recovered["since"]
    assert not [key for key in variable_keys() if key.startswith("bollhav_outage")]


def test_a_model_file_that_cannot_be_imported_is_told_of(project, run):
    project.define("t = model(end=day(1))", NOTIFYING)
    (project.folder / "broken.py").write_text("1 / 0")
    run(ends="failed")
    [notice] = map(json.loads, heard(project, "by_function"))
    assert (notice["model"], notice["condition"]) == (f"The health check of {project.name}", "failing")
    assert "broken.py" in notice["cause"]


def variable_keys():
    from airflow.models import Variable
    from airflow.utils.session import create_session
    from sqlalchemy import select

    with create_session() as session:
        return list(session.scalars(select(Variable.key)))


def test_a_dry_run_checks_nothing_and_a_sandbox_is_checked_but_sends_no_notice(project, run, task_log):
    project.define(TROUBLED, NOTIFYING)
    run(dry_run=True)
    run(schema_suffix="pr1", ends="failed")
    assert task_log[0].startswith("dw.s.a is late")
    assert heard(project, "by_function") == heard(project, "by_notifier") == []


def test_a_sandbox_with_bounds_need_not_hold_the_other_windows(project, run, dw):
    project.define('t = model(end=day(3)); other = model("other")', "dag = factory().timer(ID, schedule=None)")
    run(schema_suffix="pr1", tags="[t]", until="2024-01-02")
    assert dw.loaded(schema="s_pr1") == [day(0)]


def test_a_failed_worker_keeps_the_run_red_although_every_model_is_healthy(project, run, task_log):
    project.define(
        "t = model(end=day(1))",
        'dag = factory(operator_args={"post_execute": lambda *_: 1 / 0}).timer(ID, schedule=None)',
    )
    run(ends="failed")
    assert task_log == ["worker_1 has failed; its log says why"]


@pytest.mark.parametrize("notify", ['"ops@example.com"', "[print, None]", "dict", "later"])
def test_what_could_never_send_a_notice_is_refused(project, notify):
    with pytest.raises(DefinitionError, match="notify takes a notifier object"):
        project.define("t = model()", f"async def later(_): pass\nfactory().timer(ID, schedule=None, notify={notify})")
