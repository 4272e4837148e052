"""Each case is a function of the rig that gives figures."""

from benchmarks.cases import airflow, bulk, commands, features, shapes, ticks, windows

CASES = {
    case.__name__: case
    for case in (
        *(ticks.idle, ticks.decade, ticks.backlog, ticks.prefill),
        *(windows.window, windows.delay, windows.workers),
        *(bulk.append, bulk.upsert, bulk.memory),
        *(airflow.parse, airflow.task),
        *(commands.commands, features.features, features.gates, shapes.frames, shapes.sources),
    )
}
