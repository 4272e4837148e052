"""Refusing to share an environment with the `bollhav` distribution on PyPI, whose files would mix with ours."""

import sys
from pathlib import Path


def refuse_namesake() -> None:
    if any(any(Path(entry).glob("bollhav-[0-9]*.dist-info")) for entry in sys.path if entry.endswith("-packages")):
        raise ImportError(
            "the distributions 'bollhav' and 'airflow-provider-bollhav' are both installed, and both own the import "
            "name bollhav; uninstall both, then install airflow-provider-bollhav again"
        )


refuse_namesake()
