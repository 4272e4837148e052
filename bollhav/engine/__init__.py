"""Running units: the decorators, the runner and what they report."""
