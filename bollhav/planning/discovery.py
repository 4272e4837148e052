"""Finding the models in a folder of Python and SQL files."""

import importlib
import importlib.util
import os
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FunctionType, ModuleType

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model
from bollhav.definition.settings import DEFAULTS, defaults_for
from bollhav.errors import BollhavError, DefinitionError
from bollhav.planning.sql_cache import FileStamp, SqlCache
from bollhav.planning.sql_files import is_model_file, model_in

_importing = threading.RLock()
_packages: set[str] = set()  # the top-level names that we put in sys.modules
_under_way: dict[Path, Path] = {}  # the file that is being imported, by folder
_found: dict[Path, tuple[list[FileStamp], list[Model]]] = {}


def discover(folder: str | Path) -> list[Model]:
    """Returns each SQL model, module-level model and list of models under `folder`. It is cached until one changes."""
    models, broken = discover_what_imports(folder)
    if broken:
        raise broken[0]
    return models


def discover_what_imports(folder: str | Path) -> tuple[list[Model], list[DefinitionError]]:
    """Returns the models of the files that can be imported, and an error for each cause that stops the others."""
    root = Path(folder).resolve()
    if not root.is_dir():
        raise DefinitionError(f"there is no folder of models at {root}")
    files = list(map(FileStamp.of, _files(root)))
    with _importing:
        if root in _found and _found[root][0] == files:
            return list(_found[root][1]), []
        modules, broken = _import_all(root, [Path(it.path) for it in files if it.path.endswith(".py")])
        in_sql = _read_all(root, [it for it in files if it.path.lower().endswith(".sql")], broken)
        in_python = [found for module in modules for found in _models_in(module)]
        models = _distinct([*in_python, *((model, None) for model in in_sql)])
        if not models:
            raise (
                broken[0]
                if broken
                else DefinitionError(
                    f"no file under {root} defines a Model at module level, or is SQL that begins with /* bollhav"
                )
            )
        if not broken:
            _found[root] = (files, models)
        return list(models), broken


class _MisplacedFile(DefinitionError):
    """A DAG or a program lies among the models. Nothing goes on without it, since importing it has effects."""


def _import_all(root: Path, paths: list[Path]) -> tuple[list[ModuleType], list[DefinitionError]]:
    if root in _under_way:
        raise _MisplacedFile(_misplaced(_under_way[root], root))
    modules, broken = [], {}
    try:
        _under_way[root] = root / "__init__.py"
        package = _register_package(root)
        for path in paths:
            _under_way[root] = path
            try:
                modules.append(_import(package, root, path))
            except DefinitionError as error:
                if isinstance(error.__cause__, _MisplacedFile):
                    raise error.__cause__ from None
                broken[str(error)] = error  # each file that imports a broken one gives the same error
            else:
                if any(map(_makes_dags, vars(modules[-1]).values())):
                    raise _MisplacedFile(_misplaced(path, root))
    finally:
        del _under_way[root]
    return modules, list(broken.values())


def _read_all(root: Path, files: list[FileStamp], broken: list[DefinitionError]) -> list[Model]:
    """Returns the models of SQL files, and adds to `broken` an error for each cause that stops the others."""
    defaults, kept = cache(defaults_for), None
    with suppress(DefinitionError):  # a broken file of defaults is reported below, if a model needs it
        kept = SqlCache(root, files, defaults)
    stored, models = kept.load() if kept else None, []
    for file in files:
        try:
            if stored and file.path in stored:
                models.append(stored[file.path])
            elif is_model_file(path := Path(file.path)):
                models.append(model_in(path, root, defaults))
        except DefinitionError as error:
            if str(error) not in map(str, broken):
                broken.append(error)
    if kept and stored is None:
        kept.store(models)
    return models


def _makes_dags(value: object) -> bool:
    """Returns whether a value is Airflow's `DAG` or `dag`, or an instance of the first."""
    kind = value if isinstance(value, type | FunctionType) else type(value)
    return kind.__name__ in ("DAG", "dag") and str(kind.__module__).startswith("airflow.")


def _misplaced(path: Path, root: Path) -> str:
    return f"{path} defines a DAG or runs models, but every file under {root} is imported as a model file; move it out"


def _files(root: Path) -> Iterator[str]:
    for folder, subfolders, names in os.walk(root, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if not _is_foreign(Path(folder, name)))
        ours = [name for name in names if name.endswith(".py") or name.lower().endswith(".sql") or name == DEFAULTS]
        yield from (f"{folder}{os.sep}{name}" for name in sorted(ours) if not name.startswith("."))


def _is_foreign(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name == "__pycache__" or (folder / "pyvenv.cfg").exists()


def _register_package(root: Path) -> str:
    """Makes the folder a package, under its own name unless that belongs to something else."""
    if str(root.parent) not in sys.path:
        sys.path.append(str(root.parent))
    importlib.invalidate_caches()
    name = root.name
    if name not in _packages and not _is_free_for(name, root):
        name = f"bollhav_models_{digest(root)}"
    if name in _packages:
        for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == name]:
            del sys.modules[loaded]
    _packages.add(name)
    if name not in sys.modules:
        if (root / "__init__.py").exists():
            _execute(name, root / "__init__.py")
        else:
            sys.modules[name] = importlib.util.module_from_spec(ModuleSpec(name, None, is_package=True))
            sys.modules[name].__path__ = [str(root)]
    return name


def _is_free_for(name: str, root: Path) -> bool:
    if not name.isidentifier():
        return False
    places = getattr(sys.modules.get(name), "__path__", None)
    if name not in sys.modules:
        spec = importlib.util.find_spec(name)
        places = spec.submodule_search_locations if spec else [str(root)]
    return any(Path(place).resolve() == root for place in places or ())


def _import(package: str, root: Path, path: Path) -> ModuleType:
    parts = (*path.parts[len(root.parts) : -1], path.stem)
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    name = ".".join((package, *(part.replace(".", "_dot_") for part in parts)))
    loaded = sys.modules.get(name)
    if loaded is not None and getattr(loaded, "__file__", None) == str(path):
        return loaded
    # By path, since import statements cannot reach `orders.v2.py`, or both of `raw.py` and `raw/`.
    shadowed = any(root.joinpath(*parts[:depth]).with_suffix(".py").exists() for depth in range(1, len(parts)))
    if "." in "".join(parts) or os.path.isdir(str(path)[:-3]) or shadowed:  # noqa: PTH112
        return _execute(f"{name}_file", path)
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise _broken(path, error) from error


def _execute(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        raise _broken(path, error) from error
    return module


def _broken(path: Path, error: BaseException) -> DefinitionError:
    if isinstance(error, SyntaxError):
        return DefinitionError(f"{error.filename or path}, line {error.lineno}: SyntaxError: {error.msg}")
    at_module_level = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    in_project = [frame for frame in at_module_level if "site-packages" not in frame.filename] or at_module_level
    place = f"{in_project[-1].filename}, line {in_project[-1].lineno}" if in_project else path
    kind = "" if isinstance(error, BollhavError) else f"{type(error).__name__}: "
    return DefinitionError(f"{place}: {kind}{error}")


def _models_in(module: ModuleType) -> Iterator[tuple[Model, ModuleType]]:
    for value in vars(module).values():
        if isinstance(value, Model):
            yield value, module
        elif isinstance(value, (list, tuple)):
            yield from ((item, module) for item in value if isinstance(item, Model))


def _distinct(found: Iterable[tuple[Model, ModuleType | None]]) -> list[Model]:
    by_name: dict[str, tuple[Model, ModuleType | None]] = {}
    for model, module in found:
        first, first_module = by_name.setdefault(model.name, (model, module))
        # A file that is imported under two names builds each of its models twice, on the same line.
        imported_twice = first.origin == model.origin and first_module is not module and _imported_twice(model)
        if first is not model and not imported_twice:
            places = " and ".join(f"{it.origin[0]}, line {it.origin[1]}" for it in (first, model))
            raise DefinitionError(f"two models write {model.name}: {places}")
    return [model for model, _ in by_name.values()]


def _imported_twice(model: Model) -> bool:
    return (
        sum(getattr(module, "__dict__", {}).get("__file__") == model.origin[0] for module in [*sys.modules.values()])
        > 1
    )
