"""Decides what the Python reference shows, and warns of anything there that has no docstring. MkDocs runs it."""

import logging
from collections.abc import Iterator

import griffe

_MODULES = ("bollhav.model", "bollhav.postgres", "bollhav.mssql", "bollhav.testing", "airflow_provider_bollhav")

# Every field is public. Of a class's methods and properties only these are, and the others are for the engine.
_METHODS = {
    "BollhavDagFactory": "timer stateless task_group asset",
    "BollhavMsSqlHook": "connect",
    "BollhavPostgresHook": "connect",
    "BollhavStateHook": "store",
    "Check": "not_null unique accepted_values min_rows",
    "Curfew": "work_hours business_hours after_work overnight weekend lifts_at",
    "Model": "name is_view is_table is_temporal is_timeless stateful upstream_names source_names single_upstream "
    "single_model_source ref lineage lineage_json lineage_tree",
    "ModelRun": "model window intervals run_id is_reload is_latest is_backfill conn source_conn query read_file ref "
    "resolve_query resolve_sql",
    "Notice": "subject text html",
    "Source": "kind",
    "SourceHardcoded": "to_dataframe",
    "Target": "full_name schema_resolved name_resolved partitioned_by",
    "TZInterval": "start end duration",
}
_FIELDS_OF_THE_ENGINE = ("_", "derived", "mirror")
_MADE_BY_THE_ENGINE = ("ModelRun",)
_EXPLAIN_THEMSELVES = ("PostgresType", "MssqlType")  # each member is the SQL type of its name

_log = logging.getLogger("mkdocs.public_names")


class PublicNames(griffe.Extension):
    def on_package(self, *, pkg: griffe.Module, **_: object) -> None:
        exported = [it for path in _MODULES if path.partition(".")[0] == pkg.name for it in _exports(pkg, path)]
        classes = [it for it in exported if it.is_class]
        shown = {it.path: _public_members(it) for it in classes}
        for it in exported:
            for lack in _undocumented(it, shown.get(it.path, [])):
                _log.warning("%s has no docstring", lack)
        for it in classes:
            it.members = {member.name: member for member in shown[it.path]}


def _exports(package: griffe.Module, path: str) -> list[griffe.Object]:
    module = package.modules_collection[path]
    names = module.exports or [name for name, it in module.members.items() if it.is_alias and _is_ours(it, package)]
    module.exports = list(names)
    return [module[name].final_target if module[name].is_alias else module[name] for name in names]


def _is_ours(alias: griffe.Alias, package: griffe.Module) -> bool:
    return alias.target_path.startswith(f"{package.name}.")


def _public_members(cls: griffe.Class) -> list[griffe.Object]:
    members = {name: it for owner in reversed((cls, *cls.mro())) for name, it in owner.members.items()}
    if any("Enum" in str(base) for base in cls.bases):
        return list(members.values())
    fields = [name for name, it in members.items() if _is_field(it)] if "dataclass" in cls.labels else []
    names = [*fields, *_METHODS.get(cls.name, "").split()]
    return [members[name] for name in names if name not in _FIELDS_OF_THE_ENGINE]


def _is_field(member: griffe.Object) -> bool:
    """Returns whether a member of a dataclass is an argument of its constructor."""
    is_declared = member.is_attribute and "instance-attribute" in member.labels and member.annotation is not None
    return is_declared and "init=False" not in str(member.value)


def _undocumented(it: griffe.Object, members: list[griffe.Object]) -> Iterator[str]:
    if not it.docstring:
        yield it.path
    if it.is_function or (it.is_class and "dataclass" not in it.labels and it.name not in _MADE_BY_THE_ENGINE):
        yield from _undocumented_arguments(it)
    if it.name not in _EXPLAIN_THEMSELVES:
        for member in members:
            yield from _undocumented(member, [])


def _undocumented_arguments(it: griffe.Function | griffe.Class) -> Iterator[str]:
    text = it.docstring.value if it.docstring else ""
    for argument in it.parameters:
        is_passed_on = argument.name == "args" or argument.kind is griffe.ParameterKind.var_keyword
        if not (argument.name in ("self", "cls") or is_passed_on or f":param {argument.name}:" in text):
            yield f"the argument {argument.name} of {it.path}"
