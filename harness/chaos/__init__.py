"""Real workers on real servers, with faults. `python -m harness.chaos` is the long form."""
