"""The versions of a project's code that a history deploys, and which of them a run has."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from harness.drift.history import Deploy, Run
from harness.drift.project import Project


def edited(project: Project, deploy: Deploy) -> Project:
    """Returns the project with the edit made, or taken back if it was there."""
    specs = {}
    for spec in project:
        edits = spec.edits ^ {deploy.edit} if spec.name == deploy.model else spec.edits
        inputs = {field: specs[it.name] for field in ("input", "dimension") if (it := getattr(spec, field))}
        specs[spec.name] = replace(spec, edits=edits, **inputs)
    return tuple(specs.values())


@dataclass
class Release:
    project: Project
    models: list
    has_run: bool = False  # a run of all its models has ended well, so each of them is on record


class Releases:
    """`define` makes the models of a project, as if they stood in the file that it is given."""

    def __init__(self, project: Project, folder: Path, define: Callable[[Project, Path], list]) -> None:
        self._folder, self._define = folder, define
        self._all: list[Release] = []
        self._add(project)

    @property
    def newest(self) -> Release:
        return self._all[-1]

    @property
    def has_deployed(self) -> bool:
        return len(self._all) > 1

    def deploy(self, step: Deploy) -> None:
        self._add(edited(self.newest.project, step))

    def of(self, run: Run) -> Release:
        """Returns a run's code. Only code that has been in production can linger on a worker."""
        if run.old_code and self.has_deployed and self._all[-2].has_run:
            return self._all[-2]
        return self.newest

    def _add(self, project: Project) -> None:
        file = self._folder / f"release{len(self._all)}.py"
        file.touch()
        os.utime(file, ns=(time.time_ns(),) * 2)  # the file system's own clock may be a few milliseconds behind
        self._all.append(Release(project, self._define(project, file)))
