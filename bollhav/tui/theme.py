"""The screen's colours and measures."""

from textual.theme import Theme

ACCENT, GOOD, WAITING, BAD, FAINT = "#7cb7ff", "#7fd6a0", "#f0c674", "#ff8585", "#8791a3"
WIDE = 100  # columns; a narrower screen is packed tighter

THEME = Theme(
    name="bollhav",
    primary=ACCENT,
    success=GOOD,
    warning=WAITING,
    error=BAD,
    foreground="#dde3ec",
    background="#12161d",
    surface="#1c222c",
    panel="#2a3240",
    variables={"faint": FAINT},
)
