"""The question before torch or bulldozer."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from bollhav.cli.output import plain


class Confirm(ModalScreen[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,n", "dismiss(False)"), ("y", "dismiss(True)")]
    AUTO_FOCUS = "#no"  # so that one Enter too many does no harm

    def __init__(self, warning: str) -> None:
        super().__init__()
        self._warning = plain(warning)

    def compose(self) -> ComposeResult:
        with Vertical() as dialog:
            dialog.border_title = "Load again?"
            yield Static(self._warning, markup=False, id="warning")
            with Horizontal():
                yield Button("N  Leave it", id="no", compact=True)
                yield Button("Y  Go on", id="yes", variant="error", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")
