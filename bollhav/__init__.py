"""Time-windowed data models. The public names are in `bollhav.model`, `bollhav.postgres` and `bollhav.mssql`."""

from bollhav import installation  # noqa: F401
