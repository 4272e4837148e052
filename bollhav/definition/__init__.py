"""What a model is: frozen dataclasses that are validated when built."""
