"""The three decorators of a hand-written pipeline."""

from __future__ import annotations

import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, overload

from bollhav.engine.connections import Connections, backend_for
from bollhav.engine.context import RunContext
from bollhav.engine.lifecycle import run_model, run_one_unit, state_store_for
from bollhav.engine.observer import Observer
from bollhav.engine.runner import execute
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME
from bollhav.planning.discovery import discover
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend

P = ParamSpec("P")
R = TypeVar("R")
Main = Callable[..., Any]


@overload
def load_models(main: Main, /) -> Main: ...
@overload
def load_models(*, folder: str | Path = ...) -> Callable[[Main], Main]: ...
def load_models(main: Main | None = None, /, *, folder: str | Path = "src/models") -> Any:
    """Calls `main(runs=, debug=)` with the models that TAGS selects, producers first. Exits with 1 if any failed."""
    if main is None:
        return partial(load_models, folder=folder)
    if not callable(main):
        raise DefinitionError(f"name the folder by keyword: @load_models(folder={main!r})")

    @wraps(main)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        runs = plan_runs(discover(folder), RunOptions.from_env())
        with Connections() as connections:
            context = RunContext(runs[0].options, connections, Observer(_print))
            if context.options.dry_run:
                result = None
                execute(context, runs)
            else:
                for run in runs:
                    run.host = context
                result = main(*args, runs=runs, debug=context.options.debug, **kwargs)
                context.observer.run_finished(context.report, context.options)
        if not context.report.ok:
            raise SystemExit(1)
        return result

    return wrapper


def model_lifecycle(function: Callable[P, R]) -> Callable[P, R | None]:
    """Sets up target and state for `function(run, data_conn, state_conn=None)`, and narrows `run.intervals`."""
    pick = _picker(function, "run", "data_conn", "state_conn")

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R | None:
        run, data_conn, state_conn = pick(args, kwargs)
        with _context_of(run) as context:
            connect = partial(_connect, context, run, data_conn, state_conn)
            result: R | None = run_model(context, run, connect, lambda _: function(*args, **kwargs))
        return result

    # Our runners do the set-up themselves, and call the function inside it.
    takes = len(inspect.signature(function).parameters)
    wrapper.bollhav_work = lambda *arguments: function(*arguments[:takes])  # type: ignore[attr-defined, call-arg]
    return wrapper


def execute_lifecycle(function: Callable[P, R]) -> Callable[P, R | None]:
    """Makes `function(run, interval, data_conn, state_conn=None)` one unit: claimed, gated, and one transaction."""
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise DefinitionError(f"{function.__name__} must do its work when it is called, so it cannot yield or be async")
    pick = _picker(function, "run", "interval", "data_conn", "state_conn")

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R | None:
        run, interval, data_conn, state_conn = pick(args, kwargs)
        if (interval is None) != (run.calendar is None):
            raise DefinitionError(f"{run.model.name}: {interval} is not one of its units; take them from run.intervals")
        unit = interval or ALL_TIME
        # Frames that were made outside the function are spent by a first try, and a second would land nothing.
        one_try = any(isinstance(argument, Iterator) for argument in (*args, *kwargs.values()))

        def body(_: object) -> R:
            return function(*args, **kwargs)

        session = run.host.sessions.get((run.model.name, id(data_conn))) if isinstance(run.host, RunContext) else None
        if session and session.expects(unit):
            return session.execute(unit, body, one_try=one_try)
        with _context_of(run) as context:
            return run_one_unit(
                context, run, partial(_connect, context, run, data_conn, state_conn), unit, body, one_try
            )

    return wrapper


@contextmanager
def _context_of(run: ModelRun) -> Iterator[RunContext]:
    """The run's context. Where there is none to report a failure at the end, this raises it."""
    if isinstance(run.host, RunContext):
        yield run.host
        return
    with Connections() as connections:
        context = run.host = RunContext(run.options, connections)
        try:
            yield context
        finally:
            run.host = None
    if failures := context.report.failures:
        raise failures[0].error


def _connect(context: RunContext, run: ModelRun, data_conn: Any, state_conn: Any) -> tuple[Backend, Backend | None]:
    data = backend_for(data_conn)
    given = backend_for(state_conn) if state_conn is not None and run.wants_state else None
    return data, state_store_for(context, data, given) if run.wants_state else None


def _picker(function: Callable[..., Any], *names: str) -> Callable[[tuple[Any, ...], dict[str, Any]], list[Any]]:
    """Finds the arguments that we need in a call: by their usual names, else by their usual places."""
    declared = list(inspect.signature(function).parameters)
    places = []
    for place, name in enumerate(names):
        if name in declared:
            places.append((declared.index(name), name))
        elif name == "state_conn":
            places.append((sys.maxsize, name))
        elif place < len(declared):
            places.append((place, declared[place]))
        else:
            raise DefinitionError(f"{function.__name__} must take ({', '.join(names)}=None)")
    return lambda args, kwargs: [args[place] if place < len(args) else kwargs.get(name) for place, name in places]


def _print(level: int, text: str) -> None:
    print(text, file=sys.stdout if level <= logging.INFO else sys.stderr, flush=True)
