"""The lineage page: its API over the state readers, and the built front end."""

from bollhav.gui.standalone import serve

__all__ = ["serve"]
