"""The account of a history that differed: its project, each step with what it did, and the difference."""

from dataclasses import replace
from textwrap import indent

from harness.drift.history import History, Step, TimePasses
from harness.drift.product import Outcome
from harness.drift.project import Feed, Kind
from harness.drift.queries import query_of
from harness.drift.simulation import Verdict
from harness.drift.wording import describe


def account_of(history: History, verdict: Verdict) -> str:
    store = "the target's database, if that is Postgres" if history.state_in_target else "another database"
    lines = [f"From {history.start:%Y-%m-%d %H:%M} UTC, with state in {store}:"]
    if history.groups_early:
        lines.append("  Two owed windows make a group.")
    for spec in history.project:
        lines.append(f"  {describe(spec)}")
        if not ((spec.python and spec.feed) or spec.from_files or spec.kind is Kind.MIRROR):
            lines.append(f"      {query_of(spec)}")
    lines.append("Steps:")
    for number, (step, outcomes) in enumerate(verdict.played):
        if number == len(history.steps):
            lines.append("Then, as after every history:")
        lines += _step(history, step)
        for outcome in outcomes:
            lines += _outcome(outcome)
    if verdict.difference:
        lines += [f"But {verdict.difference.kind}:", indent(verdict.difference.detail, "  ")]
    return "\n".join(lines)


def _step(history: History, step: Step) -> list[str]:
    if not isinstance(step, TimePasses):
        return [f"  {describe(step)}"]
    feeds = {spec.feed for spec in history.project}
    if Feed.ORDER_LOG in feeds:
        feeds.add(Feed.ORDERS)
    rows = [f"      {describe(row)}" for row in step.rows if row.feed in feeds]
    return [f"  {describe(replace(step, rows=()))}", *rows]


def _outcome(outcome: Outcome) -> list[str]:
    lines = [f"      {name} loaded {describe(windows)}" for name, windows in outcome.loaded.items() if windows]
    if outcome.outages:
        lines.append(f"      {len(outcome.outages)} failed in an outage")
    return lines + [f"      refused: {refusal}" for refusal in outcome.refusals]
