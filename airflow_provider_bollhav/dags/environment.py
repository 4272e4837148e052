"""The environment variables with which `bollhav run` does one model's share of a DAG run, wherever it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC
from pathlib import Path
from typing import Any

from airflow.sdk import BaseOperator
from jinja2 import pass_context

from airflow_provider_bollhav.runtime import connections
from airflow_provider_bollhav.runtime.work import no_retry_for_definitions, plan_work
from bollhav.api import OPTIONS, ModelRun, RunOptions, literal, read_bound

_MACRO = "bollhav_env"


@dataclass(frozen=True)
class Environment:
    folder: Path
    run_options: Mapping[str, Any]
    trigger_form: bool
    conn_ids: Mapping[str, str]
    selection: str
    _by_try: dict[tuple[str, int], dict[str, str]] = field(default_factory=dict)  # each variable is rendered by itself

    def templates(self) -> dict[str, str]:
        """Every variable is there, blank if unset, so that none is inherited from the worker."""
        names = [
            *(name for option in OPTIONS.values() for name in option.variables),
            "USE_SCHEMA_SUFFIX",
            *self.conn_ids,
        ]
        return {name: f"{{{{ {_MACRO}({name!r}) }}}}" for name in names}

    def attach(self, task: BaseOperator) -> None:
        """Makes the templates render in this task."""
        macros = task.dag.user_defined_macros = dict(task.dag.user_defined_macros or {})
        macros.setdefault(_MACRO, _Macro()).by_task[task.task_id] = self

    def value(self, context: Any, name: str) -> str:
        render = context["task"].render_template
        with no_retry_for_definitions():
            if name in self.conn_ids:
                return connections.dsn(render(self.conn_ids[name], context))
            this_try = (context["ti"].run_id, context["ti"].try_number)
            if this_try not in self._by_try:
                self._by_try[this_try] = self._options(context, render(dict(self.run_options), context)).to_env()
            return self._by_try[this_try].get(name, "")

    def _options(self, context: Any, arguments: dict[str, Any]) -> RunOptions:
        work = plan_work(
            context, self.folder, arguments, stateful=False, trigger_form=self.trigger_form, selection=self.selection
        )
        # The task runs its command in any case. A dry run would fail on inputs that are missing, unless it plans them.
        with_inputs = f"[+{arguments['tags'][1:]}"
        options, nothing = work.asked, RunOptions(tags=with_inputs, state_disabled=True, dry_run=True)
        if not work.runs:
            return nothing
        [run] = work.runs
        if work.supposed:
            options = _counting_on(work.supposed, options)
        if options.data_interval or run.is_reload or not run.calendar:
            return options
        # The command would take "the latest window" from its own clock, and a retry might then load another.
        if scope := run.stateless_scope():
            return replace(options, since=scope.start, until=scope.end, latest=False, window_override=None)
        return nothing


def _counting_on(earlier: Sequence[ModelRun], options: RunOptions) -> RunOptions:
    """Returns the options of a dry run that first plans what the tasks before it would load, and so counts on that."""
    tags = "".join([options.tags or "", *(literal(run.model.name) for run in earlier)])
    starts = [read_bound(it, UTC) for it in (options.fill_since, earlier[0].options.fill_since) if it]
    return replace(options, tags=tags, fill_since=min(starts, default=None))


class _Macro:
    def __init__(self) -> None:
        self.by_task: dict[str, Environment] = {}

    @pass_context
    def __call__(self, context: Any, name: str) -> str:
        return self.by_task[context["task"].task_id].value(dict(context), name)
