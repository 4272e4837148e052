"""The terminal screen. It needs the `[tui]` extra."""
