"""Which models are snapshots."""

from bollhav.definition.sources import UpstreamContract
from bollhav.definition.target import WriteMode
from bollhav.planning.queries import window_use
from bollhav.planning.run import ModelRun


def is_snapshot(run: ModelRun) -> bool:
    """Returns whether the model stamps its inputs' present contents with each window, and so cannot redo one."""
    model = run.model
    if model.batching is None or model.is_view:
        return False
    if model.mirror:
        return False
    if model.write_mode is WriteMode.HISTORY and model.target.window_column is None:
        return True
    if any(source.snapshot for source in model.upstream):
        return True
    if model.follow_upstream or any(source.by for source in model.upstream):
        return False
    inputs = [(source, it) for source, it in run.graph.inputs(model) if it.name != model.name] if run.graph else []
    if (use := window_use(run)) is None:
        whole_tables = [it for _, it in inputs if it.is_table and not it.batching]
        return 0 < len(whole_tables) == len(model.upstream)
    own_name = model.target.name.lower()
    cuts = [cut for cut in use.cuts if cut.table != own_name]
    if use.passes_on or use.tables <= {own_name}:
        return False
    if any(cut.is_lower for cut in cuts):
        return use.stamps and bool(use.summed_up - {own_name})
    # A total up to `until` can be built again from an input that keeps its history.
    keeps_history = [
        source.contract is UpstreamContract.THROUGH or (it.batching and it.write_mode is not WriteMode.UPSERT_NO_DELETE)
        for source, it in inputs
    ]
    return not (cuts and any(keeps_history))
