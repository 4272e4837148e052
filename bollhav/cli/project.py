"""Finding the user's code."""

import sys
from pathlib import Path
from pkgutil import resolve_name

from bollhav.api import RunModel
from bollhav.errors import DefinitionError

_USUAL_FOLDERS = ("src/models", "models", "dags/models")


def models_folder(given: str | None) -> str:
    if folder := given or usual_folder():
        return folder
    raise DefinitionError(
        f"there are no models here, nor in {', '.join(_USUAL_FOLDERS)}; "
        "name their folder with --folder, or start a project with `bollhav init`"
    )


def usual_folder() -> str | None:
    if folder := next((it for it in _USUAL_FOLDERS if Path(it).is_dir()), None):
        return folder
    # Discovery runs every Python file under the folder, so it is not let loose on just any.
    files = [] if Path.cwd() == Path.home() else [*Path().glob("*.py"), *Path().glob("*/*.py")]
    return "." if any(map(_defines_models, files)) else None


def user_function(reference: str | None) -> RunModel | None:
    """What `module:function` names. Call it after discovery, which makes the modules beside the models importable."""
    if reference is None:
        return None
    if ":" not in reference:
        raise DefinitionError(f"--run-model takes module:function, such as execute:run_model, not {reference!r}")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        function: RunModel = resolve_name(reference)
    except Exception as error:
        raise DefinitionError(f"--run-model {reference}: {type(error).__name__}: {error}") from error
    return function


def _defines_models(path: Path) -> bool:
    return path.is_file() and b"bollhav" in (source := path.read_bytes()) and b"Model(" in source
