"""What a model is: frozen dataclasses that are validated when built."""

# Also here, since the other distribution may have overwritten the package's own __init__.py.
from bollhav import installation  # noqa: F401
