"""The trigger form of the generated DAGs."""

from collections.abc import Mapping
from typing import Any

from airflow.sdk import Context, Param

from bollhav.api import OPTIONS
from bollhav.errors import DefinitionError, did_you_mean

# The texts have no pattern, since Airflow would answer a slip with the regular expression. The task says what is wrong.
_SCHEMAS: dict[str, dict[str, Any]] = {
    "state_mode": {"enum": [None, "discover", "bulldozer", "torch"], "values_display": {"null": "each model's own"}},
    "history": {"enum": [None, "keep", "rebuild"], "values_display": {"null": "decide later"}},
}
_SPARE_PRODUCTION = ("dry_run", "schema_suffix")
_IN_A_BACKFILL = (
    " The Backfill tab ignores this, and writes production, while “Override parameters on existing runs” is unticked."
)


def params() -> dict[str, Param]:
    """Returns a field for each run option that belongs on the form."""
    fields = {}
    for name, option in OPTIONS.items():
        description = f"{option.help[0].upper()}{option.help[1:]}."
        if name in _SPARE_PRODUCTION:
            description += _IN_A_BACKFILL
        if option.form and option.value:
            fields[name] = Param(
                None, description, type=["null", "string"], title=option.form, **_SCHEMAS.get(name, {})
            )
        elif option.form:
            fields[name] = Param(False, description, type="boolean", title=option.form)
    return fields


def timer_params() -> dict[str, Param]:
    reset = "Makes the loaded windows of the chosen models, between the bounds, owed again. The tick then loads them."
    downstream = (
        "With a reset: also the windows of every model that read those. Those that cannot be rebuilt are left out."
    )
    return {
        **params(),
        "reset": Param(False, reset, type="boolean", title="Reset"),
        "downstream": Param(False, downstream, type="boolean", title="Reset downstream too"),
    }


def answers(context: Context) -> dict[str, Any]:
    """The fields that are filled in. They are values, never templates."""
    declared, conf = context["dag"].params, context["dag_run"].conf or {}
    fields = [name for name in timer_params() if name in declared]
    for name in conf:
        # Ignoring a misspelt `dry_run` or `schema_suffix` would write to production.
        if name not in declared and (near := did_you_mean(name, fields)):
            raise DefinitionError(f"the run's conf has the unknown key {name!r}{near}")
    given = context["params"]
    for name in _SPARE_PRODUCTION:
        if name in fields and conf.get(name) and conf[name] != given[name]:
            raise DefinitionError(
                f"this Airflow ignores the form, as dag_run_conf_overrides_params is off; without {name!r} "
                "the run would write production"
            )
    filled_in = {name: given[name] for name in fields if given[name]}
    if "downstream" in filled_in and "reset" not in filled_in:
        raise DefinitionError("'downstream' belongs to a reset; tick 'reset' too")
    if "reset" in filled_in and ("tags" not in filled_in or "state_mode" in filled_in):
        raise DefinitionError("a reset needs 'tags', to say which models, and takes no 'state_mode'")
    return filled_in


def for_the_run(filled_in: Mapping[str, Any]) -> dict[str, Any]:
    """After a reset, which has used the tags and bounds, the tick loads all that is owed."""
    used = ("tags", "since", "until") if "reset" in filled_in else ()
    return {name: value for name, value in filled_in.items() if name not in used}


def overriding(options: Mapping[str, Any], filled_in: Mapping[str, Any]) -> dict[str, Any]:
    """The task's options with the form's on top. The form's bounds replace the task's whole choice of window."""
    chosen = {name: value for name, value in filled_in.items() if name != "tags" and name in OPTIONS}
    window = ("since", "until", "latest", "backfill", "window_override") if {"since", "until"} & set(chosen) else ()
    return {**{name: value for name, value in options.items() if name not in window}, **chosen}
