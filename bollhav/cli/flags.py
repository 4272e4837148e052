"""The flag of each run option. Nothing is imported here, so that `--help` is quick."""

from typing import NamedTuple


class Flag(NamedTuple):
    name: str
    value: str | None  # what help calls its value; None for a switch
    help: str
    overrules: tuple[str, ...] = ()  # options whose variables would contradict it


_BACKFILL = ("backfill", "since", "until")
_NOT_BACKFILL = ("latest", "data_interval", "window_override")

FLAGS = {
    "tags": Flag("--tags", "EXPR", "the models to take, such as '[all]' or '[shop & not:raw]'"),
    "latest": Flag("--latest", None, "only the latest complete window", (*_BACKFILL, "data_interval")),
    "backfill": Flag("--backfill", None, "a range of windows; a missing bound is the contract's", _NOT_BACKFILL),
    "since": Flag("--since", "WHEN", "where the range starts, as an ISO 8601 date or time", _NOT_BACKFILL),
    "until": Flag("--until", "WHEN", "where the range ends, itself left out", _NOT_BACKFILL),
    "data_interval": Flag("--data-interval", "FROM/TO", "an orchestrator's interval", (*_BACKFILL, "latest")),
    "run_key": Flag("--run-key", "KEY", "the same on every try of one run, so that a redo happens once"),
    "state_mode": Flag("--state-mode", "MODE", "discover, bulldozer (load the window again) or torch (start over)"),
    "state_disabled": Flag("--state-disabled", None, "run every model stateless", ("mark_applied",)),
    "mark_applied": Flag(
        "--mark-applied", None, "mark windows applied without loading them", ("state_disabled", "dry_state")
    ),
    "dry_run": Flag("--dry-run", None, "only show what it would do", ("dry_state",)),
    "dry_state": Flag("--dry-state", None, "write the data, but no state", ("dry_run", "mark_applied")),
    "schema_suffix": Flag("--suffix", "NAME", "the sandbox: every schema gets _NAME"),
    "suffix_appendix": Flag("--suffix-appendix", "FORMAT", "a strftime pattern to add to the suffix"),
    "interval_override": Flag("--interval", "CRON", "cut time by this in place of the models' chunk"),
    "window_override": Flag("--window", "CRON", "how much the latest window spans", _BACKFILL),
    "lookback_override": Flag("--lookback", "N", "load the N windows before a new one again"),
    "timezone_override": Flag("--timezone", "ZONE", "cut time in this zone in place of the models'"),
    "time_budget": Flag("--time-budget", "SECONDS", "start no further unit after this long"),
    "debug": Flag("--debug", None, "show tracebacks"),
}
