"""The edits of a project after which the promise still says what every table must hold."""

from harness.drift.history import Deploy
from harness.drift.project import Edit, Kind, Project, Spec, Write


def possible_deploys(project: Project) -> list[Deploy]:
    """A value or a filter may be edited back. A type or a name changes only once."""
    deploys = []
    for spec in project:
        readers = [it for it in project if spec in it.ancestors]
        edits = set()
        if spec.kind is not Kind.VIEW:
            edits.add(Edit.MODEL_NAME)
        if spec.kind not in (Kind.VIEW, Kind.MIRROR):
            edits |= {Edit.TYPE, Edit.COLUMN_NAME}
        edits -= spec.edits
        if _can_be_built_again(spec, readers):
            edits.add(Edit.VALUE)
            if _can_lose_rows(spec, readers):
                edits.add(Edit.FILTER)
        deploys += [Deploy(spec.name, edit) for edit in Edit if edit in edits]
    return deploys


def _can_be_built_again(spec: Spec, readers: list[Spec]) -> bool:
    """Whether an edit of its query can be seen, and can reach all of its history and of its readers'."""
    if spec.python or spec.from_files or spec.kind in (Kind.DIMENSION, Kind.MIRROR, Kind.AS_OF, Kind.SNAPSHOT):
        return False
    return all(it.write is not Write.APPEND for it in (spec, *readers))


def _can_lose_rows(spec: Spec, readers: list[Spec]) -> bool:
    """An upsert loses rows only when a change of its own query, or of its view's, has it built again unasked."""
    if "product" not in (spec.input or spec).columns or (spec.feed and spec.write in (Write.UPSERT, Write.HISTORY)):
        return False
    upserts = [it for it in readers if it.write is Write.UPSERT and it.key == "id"]
    return all(spec.kind is Kind.VIEW and it.input == spec and not it.python for it in upserts)
