"""Makes a history that differs as small as it can be while it still differs in the same way."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from harness.drift.history import Deploy, History, Outage, Reset, Run, Step, TimePasses, TwoWorkers
from harness.drift.simulation import Verdict


def shrink(history: History, verdict: Verdict, play: Callable[[History], Verdict]) -> tuple[History, Verdict]:
    """Returns the smallest history that it finds, and its verdict."""
    while True:
        before = history
        for smaller_ones in (_without_a_model, _without_a_step, _with_one_worker, _without_a_row):
            tried = 0
            # A candidate that failed is not tried again in this round: those after it move up when one is taken.
            while candidates := list(smaller_ones(history))[tried:]:
                result = play(candidates[0])
                if result.difference and result.difference.kind == verdict.difference.kind:
                    history, verdict = candidates[0], result
                else:
                    tried += 1
        if history == before:
            return history, verdict


def _without_a_model(history: History) -> Iterator[History]:
    for dropped in history.project:
        project = tuple(spec for spec in history.project if spec != dropped and dropped not in spec.ancestors)
        if project:
            names = {spec.name for spec in project}
            steps = (_only_for(names, step) for step in history.steps)
            yield replace(history, project=project, steps=tuple(filter(None, steps)))


def _only_for(names: set[str], step: Step) -> Step | None:
    """Returns what is left of a step in a project with only these models."""
    match step:
        case Outage() | Reset() | Deploy() if step.model not in names:
            return None
        case Run() if step.models:
            models = tuple(name for name in step.models if name in names)
            return replace(step, models=models) if models else None
        case TwoWorkers():
            first, second = _only_for(names, step.first), _only_for(names, step.second)
            return TwoWorkers(first, second) if first and second else first or second
    return step


def _without_a_step(history: History) -> Iterator[History]:
    for index in range(len(history.steps)):
        yield _replacing(history, index)


def _with_one_worker(history: History) -> Iterator[History]:
    for index, step in enumerate(history.steps):
        if isinstance(step, TwoWorkers):
            yield _replacing(history, index, step.first, step.second)


def _without_a_row(history: History) -> Iterator[History]:
    for index, step in enumerate(history.steps):
        if isinstance(step, TimePasses):
            for dropped in step.rows:
                rows = tuple(row for row in step.rows if row is not dropped)
                yield _replacing(history, index, replace(step, rows=rows))


def _replacing(history: History, index: int, *steps: Step) -> History:
    return replace(history, steps=(*history.steps[:index], *steps, *history.steps[index + 1 :]))
