import sys

import pytest

from bollhav.model import DefinitionError, match_models

HEAD = "from bollhav.model import *\n"


@pytest.fixture
def found(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def write_and_match(files, folder="models"):
        for name, text in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else (HEAD + text).encode())
        return sorted(model.name for model in match_models(tmp_path / folder, "[all]"))

    return write_and_match


def test_models_and_lists_of_models_in_files_of_one_name(found):
    files = {
        "a/t.py": "m = Model(Target('a'))",
        "b/t.py": "ms = [Model(Target(n)) for n in 'bc']",
        "a.py": "m = Model(Target('d'))",
    }
    assert found(files) == ["a", "b", "c", "d"]


def test_a_model_imported_into_several_files_is_one(found):
    files = {
        "raw/a.py": "from ..names import A\nm = Model(Target(A))",
        "names.py": "A = 'a'",
        "relative.py": "from .raw.a import m",
        "absolute.py": "from models.raw.a import m",
        "odd name.v2.py": "from .raw.a import m\nn = Model(Target('b'))",
        "../beside.py": "B = 1",
        "parent.py": "import beside",
    }
    assert found(files) == ["a", "b"]


def test_a_file_imported_under_two_names_is_one(found, tmp_path):
    sys.path.append(str(tmp_path))
    files = {"a.py": "m = Model(Target('a'))", "b.py": "from twice.models.a import m"}
    assert found(files, "twice/models") == ["a"]


def test_two_models_for_one_table_are_refused(found):
    with pytest.raises(DefinitionError, match=r"two models write a: .*a\.py, line 2 and .*b\.py, line 3"):
        found({"a.py": "m = Model(Target('a'))", "b.py": "\nm = Model(Target('a'))"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = (", "line 2: SyntaxError"),
        ("\nimport absent", "line 3: ModuleNotFoundError"),
        ("m = Model(Target('a'), stat=1)", "line 2: Model has no argument 'stat'"),
        ("raise SystemExit(0)", "line 2: SystemExit"),
    ],
)
def test_a_file_that_fails_is_named_with_its_line(found, text, message):
    with pytest.raises(DefinitionError, match=rf"broken\.py, {message}"):
        found({"a.py": "from . import broken", "broken.py": text})


def test_two_folders_of_one_name_do_not_mix_and_edits_are_seen(found):
    files = {"a.py": "from .name import N\nm = Model(Target(N))"}
    assert found({**files, "name.py": "N = 'one'"}, "one/models") == ["one"]
    assert found({**files, "name.py": "N = 'two'"}, "two/models") == ["two"]
    assert found({"name.py": "N = 'edited'"}, "one/models") == ["edited"]


def test_a_folder_does_not_shadow_a_real_package(found):
    assert found({"a.py": "import json\nm = Model(Target(json.loads('\"a\"')))"}, "json") == ["a"]


def test_files_as_editors_save_them(found):
    windows = ("\ufeff" + HEAD + "m = Model(Target('å'))\n").replace("\n", "\r\n").encode()
    assert found({"a.py": windows, "._a.py": b"\0\5", ".ipynb_checkpoints/a.py": windows}) == ["å"]


def test_a_folder_with_no_models_is_an_error(found, tmp_path):
    with pytest.raises(DefinitionError, match="defines a Model"):
        found({"a.py": ""})
    with pytest.raises(DefinitionError, match="no folder"):
        match_models(tmp_path / "absent", "[all]")
