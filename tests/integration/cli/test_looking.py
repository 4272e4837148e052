"""plan, ls, status, errors and lineage."""

import re
import shutil
import socket
import time
from urllib.request import ProxyHandler, build_opener

import pytest

from harness.postgres import free_port
from tests.integration.cli.conftest import SHOP
from tests.kit import day, model, on

FAILING = """
raw = model("raw", end=day(3), read=failing_on(day(1)))
clean = model("clean", end=day(3), upstream=[on("raw")])
"""
DIAMOND = """
from datetime import timedelta
raw = model("raw", "@hourly", upstream=[Source('a "file"', SourceFile("x.csv"))])
left = model("left", upstream=[on("raw", freshness=Freshness(timedelta(hours=2)))])
right = model("right", None, upstream=[on("raw", None)])
mart = model("mart", upstream=[on("left"), on("right", UpstreamContract.WHOLE), on("mart", UpstreamContract.THROUGH)])
"""


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_plan_shows_windows_and_blockers_and_writes_nothing(bollhav, dw):
    assert words(bollhav.ok("plan", "--tags", "[all]", "--since", "2024-01-02").out)[-4:] == [
        "MODEL WOULD RUN WINDOWS",
        "dw.s.raw 2 windows 2024-01-02 → 2024-01-04",
        "dw.s.clean 2 windows 2024-01-02 → 2024-01-04",
        "2 models: 4 windows would run, 0 blocked, 0 failed",
    ]
    assert "3 blocked: STATE_001: upstream 'dw.s.raw' (not registered)" in bollhav.ok("plan", "--tags", "[clean]").out
    assert dw.schemas() == set()


def test_plan_fails_where_it_cannot_connect(offline):
    result = offline("plan", "--tags", "[raw]")
    assert result.code == 1 and "there is no connection for TARGET_DSN" in result.err


def test_status_and_plan_show_windows_older_than_their_inputs(bollhav):
    bollhav.write(SHOP.replace("upstream=", "state=State(follow_upstream=False), upstream="))
    bollhav.ok("run", "--tags", "[all]")
    bollhav.ok("run", "--tags", "[raw]", "--state-mode", "bulldozer")
    span = [{"since": day(2).isoformat(), "until": day(3).isoformat()}]
    for command in ("status", "plan"):
        assert "1 window older than the inputs: 2024-01-03 → 2024-01-04" in bollhav.ok(command, "--tags", "[all]").out
    assert [it["outdated"] for it in bollhav.ok("status", "--json").json] == [span, []]
    assert bollhav.ok("plan", "--tags", "[clean]", "--json").json["models"][0]["outdated"] == span
    assert "older" not in bollhav.ok("plan", "--tags", "r:[clean]").out


def test_ls_needs_no_database(offline):
    assert words(offline.ok("ls").out) == [
        "MODEL WINDOWS WRITES STATE AFTER",
        "dw.s.raw @daily UTC recreate_partition yes",
        "dw.s.clean @daily UTC recreate_partition yes dw.s.raw",
    ]
    [clean] = offline.ok("ls", "--tags", "[clean]", "--json").json
    assert (clean["upstream"], clean["chunk"]) == (["dw.s.raw"], "@daily")


def test_status_and_errors_need_no_model_code(bollhav):
    bollhav.write(FAILING)
    bollhav("run", "--tags", "[all]")
    shutil.rmtree("models")
    lines = words(re.sub(r"in [\d.]+ m?s|since [^:]+:\d\d", "...", bollhav.ok("status").out))
    cause = "dw.s.raw, for Tue 2 Jan 2024 (UTC), failed with RuntimeError: the source is down"
    assert lines == [
        "MODEL HEALTH STATUS LOADED OWED LAST LOAD NOTE",
        "dw.s.clean late blocked through Mon 1 Jan 2024 (UTC) 1 blocked 1 row ... "
        "STATE_002: upstream 'dw.s.raw' (encapsulate)",
        "dw.s.raw failing error through Mon 1 Jan 2024 (UTC) 1 failed 1 row ...",
        "",
        f"dw.s.clean is late ... (UTC): {cause}",
        f"dw.s.raw is failing ... (UTC): {cause}",
    ]
    assert bollhav("status", "--check").code == 1
    why = bollhav.ok("status", "--tags", "[clean]", "--why").out
    assert why.endswith("└─ dw.s.raw [2024-01-02 → 2024-01-03] failed with RuntimeError: the source is down\n")
    assert [it["name"] for it in bollhav.ok("status", "--tags", "[+clean]", "--json").json] == [
        "dw.s.clean",
        "dw.s.raw",
    ]

    assert bollhav.ok("errors").out.endswith("\n  RuntimeError: the source is down\n")
    assert "kit.py" in bollhav.ok("errors", "--traceback").out
    assert bollhav.ok("errors", "--tags", "[clean]").out == "no errors are recorded\n"
    [error] = bollhav.ok("errors", "--json").json
    assert (error["model"], error["since"]) == ("dw.s.raw", day(1).isoformat())
    assert bollhav.ok("errors", "--json", "--run-id", "another").json == []


def test_status_with_no_state_reads_the_ledgers(bollhav, dw):
    assert "dw.s.raw    late    2024-01-01 → 2024-01-04" in bollhav.ok("status").out
    assert dw.schemas() == set()
    bollhav.ok("run", "--tags", "[raw]", "--state-disabled", "--since", "2024-01-02", "--until", "2024-01-03")
    heading, raw, _, why = bollhav.ok("status", "--tags", "[raw]").out.splitlines()
    assert heading.split() == ["MODEL", "HEALTH", "LANDED", "HOLES"]
    assert why.endswith("for Mon 1 Jan 2024 (UTC), has never been run for this; it takes a backfill")
    assert raw == "dw.s.raw  late    2024-01-02 → 2024-01-03  2024-01-01 → 2024-01-02, 2024-01-03 → 2024-01-04"


@pytest.mark.parametrize("command", ["errors", "lineage --library", "reset --tags [all]"])
def test_reading_an_empty_store_says_so_and_creates_nothing(bollhav, dw, monkeypatch, command):
    result = bollhav(*command.split())
    assert (result.code, result.err) == (
        1,
        "bollhav: there is no state in z_bollhav: no stateful model has run there\n",
    )
    assert dw.schemas() == set()
    monkeypatch.delenv("TARGET_DSN")
    assert "set STATE_DSN" in bollhav(*command.split()).err


def test_a_refused_login_gets_one_line_without_the_password(bollhav, dw, postgres, monkeypatch):
    monkeypatch.setenv("STATE_DSN", dw.dsn.replace(postgres.password, "wrong-password"))
    code, _, err = bollhav("status")
    assert code == 1 and err.startswith("bollhav: cannot connect to STATE_DSN")
    assert "wrong-password" not in err and "Traceback" not in err


def test_lineage_from_code(offline):
    offline.write(DIAMOND)
    assert offline.ok("lineage").out.splitlines() == [
        "dw.s.mart (@daily)",
        "├─ dw.s.left (@daily, encapsulate)",
        "│  └─ dw.s.raw (@hourly, encapsulate ❄ 2:00:00)",
        '│     └─ a "file" (source: file)',
        "├─ dw.s.mart (@daily, through, see above)",
        "└─ dw.s.right (table, whole)",
        "   └─ dw.s.raw (@hourly, see above)",
    ]
    assert offline.ok("lineage", "--tags", "[right]", "--format", "mermaid").out.splitlines() == [
        "flowchart LR",
        '  n0(["a #34;file#34;"])',
        '  n1["dw.s.raw"]',
        '  n2["dw.s.right"]',
        "  n0 -.-> n1",
        "  n1 -.-> n2",
    ]
    downstream = offline.ok("lineage", "--tags", "[left]", "--downstream", "--format", "json").json
    assert [node["name"] for node in downstream["nodes"]] == ["dw.s.left", "dw.s.mart"]


def test_the_library_has_the_same_lineage_and_other_pipelines_too(bollhav, dw):
    bollhav.ok("run", "--tags", "[all]")
    assert bollhav.ok("lineage", "--library", "--json").json == bollhav.ok("lineage", "--json").json
    dw.load(model("theirs", upstream=[on("clean")]))
    assert bollhav.ok("lineage", "--library", "--tags", "[raw]", "--downstream").out.splitlines() == [
        "dw.s.raw (@daily)",
        "└─ dw.s.clean (@daily, encapsulate)",
        "   └─ dw.s.theirs (@daily, encapsulate)",
    ]


def test_gui_serves_the_state_and_says_when_its_port_is_taken(bollhav):
    bollhav.ok("run", "--tags", "[all]")
    port = free_port()
    with bollhav.start("gui", "--port", str(port)) as server:
        try:
            while server.poll() is None and not is_listening(port):
                time.sleep(0.05)
            assert b"dw.s.clean" in build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api/picture").read()
            code, _, err = bollhav("gui", "--port", str(port))
            assert (code, "choose another --host or --port" in err) == (1, True)
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
