"""Each case is a function of the rig that gives figures."""

from benchmarks.cases import airflow, bulk, catching_up, commands, features, shapes, ticks, windows

CASES = {
    case.__name__: case
    for case in (
        *(ticks.idle, ticks.decade, ticks.backlog, ticks.prefill),
        *(windows.window, windows.delay, windows.workers),
        *(bulk.append, bulk.upsert, bulk.memory),
        *(catching_up.catch_up, catching_up.reads, catching_up.copy, catching_up.mirror),
        *(airflow.parse, airflow.task),
        *(commands.commands, features.features, features.gates, shapes.frames, shapes.sources),
    )
}
