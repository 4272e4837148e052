"""The three decorators of a hand-written pipeline."""

from __future__ import annotations

import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast, overload

from bollhav.engine import rehearsal, turn
from bollhav.engine.connections import Connections
from bollhav.engine.context import Host, RunContext
from bollhav.engine.observer import Observer
from bollhav.engine.outcomes import succeeded
from bollhav.engine.recording import record_news
from bollhav.engine.session import Session
from bollhav.engine.transaction import Body
from bollhav.engine.views import build_view
from bollhav.errors import BollhavError, DefinitionError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.discovery import discover
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.planning.run import ModelRun
from bollhav.writing.writer import Writer

P = ParamSpec("P")
R = TypeVar("R")
Main = Callable[..., Any]


@overload
def load_models(main: Main, /) -> Main: ...
@overload
def load_models(*, folder: str | Path = ...) -> Callable[[Main], Main]: ...
def load_models(main: Main | None = None, /, *, folder: str | Path = "src/models") -> Any:
    """Calls `main(runs=, debug=)` with the models that TAGS selects, producers first. Exits with 1 if any failed.

    :param main: your function of `(runs, debug)`
    :param folder: the folder of the models
    """
    if main is None:
        return partial(load_models, folder=folder)
    if not callable(main):
        raise DefinitionError(f"name the folder by keyword: @load_models(folder={main!r})")

    @wraps(main)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        runs = plan_runs(discover(folder), RunOptions.from_env())
        with Connections() as connections:
            context = RunContext(runs[0].options, connections, Observer(_print))
            result = None
            if context.options.dry_run:
                rehearsal.plan(context, runs)
            elif not rehearsal.refuses_redo(context, runs):
                for run in runs:
                    run.host = Host(context)
                result = main(*args, runs=runs, debug=context.options.debug, **kwargs)
                context.observer.run_finished(context.report, context.options)
        if not context.report.ok:
            raise SystemExit(1)
        return result

    return wrapper


def model_lifecycle(function: Callable[P, R]) -> Callable[P, R | None]:
    """Sets up target and state for `function(run, data_conn, state_conn=None)`, and narrows `run.intervals`.

    :param function: your function that loads one model
    """
    pick = _picker(function, "run", "data_conn", "state_conn")

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R | None:
        run, data_conn, state_conn = pick(args, kwargs)
        result: R | None = _run_model(run, lambda _: function(*args, **kwargs), data_conn, state_conn)
        return result

    # Our runners do the set-up themselves, and call the function inside it.
    takes = len(inspect.signature(function).parameters)
    wrapper.bollhav_work = lambda *arguments: function(*arguments[:takes])  # type: ignore[attr-defined, call-arg]
    return wrapper


def execute_lifecycle(function: Callable[P, R]) -> Callable[P, R | None]:
    """Makes `function(run, interval, data_conn, state_conn=None)` one claimed and gated transaction.

    :param function: your function that loads one window
    """
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise DefinitionError(f"{function.__name__} must do its work when it is called, so it cannot yield or be async")
    pick = _picker(function, "run", "interval", "data_conn", "state_conn")

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R | None:
        run, interval, data_conn, state_conn = pick(args, kwargs)
        if (interval is None) != (run.calendar is None):
            raise DefinitionError(
                f"{run.model.name}: {interval} is not one of its windows; take them from run.intervals"
            )
        window = interval or ALL_TIME
        # Frames that were made outside the function are spent by a first try, and a second would land nothing.
        one_try = any(isinstance(argument, Iterator) for argument in (*args, *kwargs.values()))

        def call_function(writer: Writer) -> R:
            writer.make_room()  # the function has the connection, and may add rows with SQL of its own
            return function(*args, **kwargs)

        body: Body = build_view if run.model.is_view else call_function

        def load(session: Session) -> R | None:
            if session.expects(window):
                return cast("R | None", session.load_on(data_conn, state_conn, window, body, one_try=one_try))
            if any(window != it and window.overlaps(it) for it in session.agenda.windows):
                raise DefinitionError(f"{run.model.name}: {window} is not one of its windows; see run.intervals")
            return None

        session = run.host.session if isinstance(run.host, Host) else None
        if session and (session.expects(window) or window in session.agenda.windows):
            return load(session)
        return cast("R | None", _run_model(run, load, data_conn, state_conn, only=window))

    return wrapper


def _run_model(
    run: ModelRun, work: Callable[[Session], Any], data_conn: Any, state_conn: Any, only: TZInterval | None = None
) -> Any:
    """Runs the model in the run's context. Where there is none to report at the end, this raises what went wrong."""
    with ExitStack() as stack:
        is_alone = not isinstance(run.host, Host)
        context = (
            run.host.context
            if isinstance(run.host, Host)
            else RunContext(run.options, stack.enter_context(Connections()))
        )
        if run.options.dry_run:
            outcomes, result = rehearsal.plan(context, [run], data_conn, state_conn).outcomes, None
        else:
            outcomes, result = turn.run_model(context, run, work, data_conn, state_conn, only=only)
            record_news(context)  # now, as the connections are the user's to close
    if is_alone and not succeeded(outcomes):
        failures = context.report.failures
        raise failures[0].error if failures else BollhavError(context.report.trouble()[0])
    return result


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
