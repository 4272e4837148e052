"""The form that sets up a run."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input, Label, Select

from bollhav.cli.options import options_from
from bollhav.planning.options import OPTIONS, RunOptions

_MODES = {"what is owed": "owed", "latest window": "latest", "backfill": "backfill"}
_STATE_MODES = {"as declared": "own", "discover": "discover", "bulldozer": "bulldozer", "torch": "torch"}
_TRACKING = {"record": "record", "mark applied": "mark_applied", "stateless": "state_disabled"}
_SWITCHES = ("latest", "backfill", "mark_applied", "state_disabled")
_NOT_ON_THE_FORM = ("data_interval", "run_key", "include_append", "time_budget", "debug")


class RunForm(VerticalScroll, can_focus=False):
    """Each input's id is the run option that it sets."""

    def __init__(self, start: RunOptions) -> None:
        super().__init__()
        spelled = start.to_env()
        self._start = {option: spelled[it.variables[0]] for option, it in OPTIONS.items() if it.variables[0] in spelled}

    def compose(self) -> ComposeResult:
        yield _section("Select", self._text("tags", "Tags", "e.g. [a & not:b]", "[all]"))
        yield _section(
            "Window",
            self._choice("mode", "Mode", _MODES),
            self._text("since", "Since", "e.g. 2026-01-31"),
            self._text("until", "Until", "e.g. 2026-02-01"),
        )
        yield _section(
            "Sandbox",
            self._text("schema_suffix", "Suffix", "none: production"),
            self._text("suffix_appendix", "Appendix", "e.g. %Y%m%d"),
        )
        yield _section(
            "State", self._choice("state_mode", "Mode", _STATE_MODES), self._choice("tracking", "Tracking", _TRACKING)
        )
        yield _section(
            "Overrides",
            self._text("interval_override", "Interval", "e.g. @hourly"),
            self._text("window_override", "Window", "e.g. @weekly"),
            self._text("lookback_override", "Lookback", "e.g. 3"),
            self._text("timezone_override", "Zone", "e.g. Europe/Oslo"),
        )

    def on_mount(self) -> None:
        self.on_select_changed()

    def on_select_changed(self) -> None:
        backfill = self._chosen("mode") == "backfill"
        for option, applies in (("since", backfill), ("until", backfill), ("window_override", not backfill)):
            self.query_one(f"#{option}").disabled = not applies

    def text(self, option: str) -> str:
        return self.query_one(f"#{option}", Input).value.strip()

    def options(self) -> RunOptions:
        """Raises a DefinitionError while the form holds a mistake."""
        values: dict[str, object] = {it: self._start[it] for it in _NOT_ON_THE_FORM if it in self._start}
        values |= {str(field.id): field.value.strip() or None for field in self.query(Input) if not field.disabled}
        values |= {switch: True for switch in _SWITCHES if switch in (self._chosen("mode"), self._chosen("tracking"))}
        if self._chosen("state_mode") != "own":
            values["state_mode"] = self._chosen("state_mode")
        return options_from(values, env={})

    def _chosen(self, name: str) -> str:
        return str(self.query_one(f"#{name}", Select).value)

    def _text(self, option: str, label: str, example: str, default: str = "") -> Widget:
        value = self._start.get(option, default)
        return Horizontal(Label(label), Input(value, example, id=option, compact=True, select_on_focus=False))

    def _choice(self, name: str, label: str, choices: dict[str, str]) -> Widget:
        values = list(choices.values())
        value = next((it for it in values if it in self._start or it == self._start.get(name)), values[0])
        return Horizontal(Label(label), Select(choices.items(), value=value, allow_blank=False, id=name, compact=True))


def _section(title: str, *fields: Widget) -> Widget:
    return Vertical(Label(title.upper(), classes="heading"), *fields, classes="section")
