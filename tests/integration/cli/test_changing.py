"""reset and env."""

import pytest

from bollhav.writing.tables import sandbox_mark
from tests.integration.cli.conftest import SHOP, at_a_terminal
from tests.kit import model

APPLIED = ["applied"] * 3
SECOND_DAY = ("--tags", "[raw]", "--since", "2024-01-02", "--until", "2024-01-03")


@pytest.fixture
def loaded(bollhav):
    bollhav.write(SHOP + 'log = model("log", end=day(3), upstream=[on("raw")], target={"columns": UNPARTITIONED})')
    bollhav.ok("run", "--tags", "[all]")
    return bollhav


def test_reset_shows_what_it_will_do_and_needs_a_yes(loaded, dw):
    code, out, err = loaded("reset", *SECOND_DAY, "--downstream")
    assert (code, "say --yes" in err) == (1, True)
    assert "dw.s.clean  1        2024-01-02 → 2024-01-03" in out
    assert "left out: dw.s.log appends" in out
    assert loaded.ok("reset", *SECOND_DAY, "--dry-run", "--yes", "--json").json["changed"] is False
    assert dw.state("raw") == dw.state("clean") == APPLIED

    code, seen = at_a_terminal(loaded, "reset", *SECOND_DAY, "--downstream", typing="yes\n")
    assert (code, "Re-open 2 windows of 2 models in production?" in seen) == (0, True)
    assert dw.state("raw") == dw.state("clean") == ["applied", "pending", "applied"]
    assert loaded.ok("run", "--tags", "[all]", "--json").json["applied"] == 2


def test_reset_takes_an_append_model_only_when_told_to(loaded, dw):
    assert "--include-append" in loaded.ok("reset", "--tags", "[log]", "--yes").out
    assert dw.state("log") == APPLIED
    loaded.ok("reset", "--tags", "[log]", "--yes", "--include-append")
    assert (dw.state("log"), dw.state("raw")) == (["pending"] * 3, APPLIED)


def test_reset_stays_in_its_sandbox_and_needs_tags(loaded, dw):
    loaded.ok("run", "--tags", "[raw]", "--suffix", "pr1")
    assert "say which models" in loaded("reset", "--yes").err
    loaded.ok("reset", "--tags", "[raw]", "--suffix", "pr1", "--yes")
    assert (dw.state("raw"), dw.state("raw", schema="z_bollhav_pr1")) == (APPLIED, ["pending"] * 3)


def test_env_drop_takes_one_sandbox_from_every_connection(bollhav, dw, postgres, monkeypatch):
    state, other = postgres.create_database(), postgres.create_database()
    monkeypatch.setenv("STATE_DSN", state)
    monkeypatch.setenv("OTHER_DSN", other)
    bollhav.write("""
        raw = model("raw", end=day(1), target={"staging": Staging(schema="stage")})
        far = model("far", end=day(1), target={"dsn_env_var": "OTHER_DSN"})
    """)
    for place in (["--no-suffix"], ["--suffix", "1"], ["--suffix", "pr_1"]):
        bollhav.ok("run", "--tags", "[all]", *place)
    assert [(it["suffix"], it["models"]) for it in bollhav.ok("env", "list", "--json").json] == [
        (None, 2),
        ("1", 2),
        ("pr_1", 2),
    ]
    code, out, _ = bollhav("env", "drop", "1")
    assert (code, out) == (1, "STATE_DSN: z_bollhav_1\nTARGET_DSN: s_1, stage_1\nOTHER_DSN: s_1\n")
    assert "s_1" in dw.schemas()

    assert bollhav.ok("env", "drop", "1", "--yes").out.endswith("dropped 4 schemas\n")
    assert dw.schemas() == {"s", "stage", "s_pr_1", "stage_pr_1"}
    assert dw.sql("SELECT nspname FROM pg_namespace WHERE nspname ~ '^s' ORDER BY 1", dsn=other) == [
        ("s",),
        ("s_pr_1",),
    ]
    assert [line.split()[0] for line in bollhav.ok("env", "list").out.splitlines()[1:]] == ["(production)", "pr_1"]


def test_env_drop_takes_no_schema_that_only_looks_like_the_sandbox(loaded, dw, monkeypatch):
    monkeypatch.setenv("STATE_DSN", dw.dsn)
    dw.sql(f"CREATE SCHEMA sales_eu; CREATE TABLE s.{sandbox_mark('eu')} (mark INT)")
    loaded.ok("run", "--tags", "[raw]", "--suffix", "eu")
    assert loaded.ok("env", "drop", "eu", "--yes", "--json").json == {
        "dropped": {"STATE_DSN": ["s_eu", "z_bollhav_eu"]}
    }
    assert "nothing was dropped" in loaded.ok("env", "drop", "bollhav", "--yes").out
    for suffix in ("", "%", "x' OR ''='"):
        assert loaded("env", "drop", suffix, "--yes").code == 2
    assert dw.schemas() == {"s", "sales_eu", "z_bollhav"}


def test_env_drop_refuses_a_schema_that_production_has_moved_into(bollhav, dw):
    bollhav.ok("run", "--tags", "[raw]", "--suffix", "eu")
    dw.load(model("theirs", target={"schema": "s_eu"}))
    assert "production models now write there" in bollhav("env", "drop", "eu", "--yes").err
    assert len(dw.loaded("theirs", "s_eu")) == 3


def test_env_drop_takes_no_view_outside_along(bollhav, dw):
    bollhav.ok("run", "--tags", "[raw]", "--suffix", "pr1")
    dw.sql("CREATE VIEW public.peek AS SELECT * FROM s_pr1.raw")
    assert "public.peek" in bollhav("env", "drop", "pr1", "--yes").err
    assert dw.schemas() == {"s_pr1", "z_bollhav_pr1"}
