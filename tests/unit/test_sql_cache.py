"""The models of many SQL files are kept beside the folder's bytecode."""

import os
import sys

import pytest

from bollhav.errors import DefinitionError
from bollhav.planning import discovery, sql_cache

MODEL = """/* bollhav
chunk = "@daily"
partition_on = "at"
curfew = "weekend"
*/
SELECT {{ since }} AS at, %d AS n FROM {{ ref('raw.orders') }}"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(sys, "pycache_prefix", None)
    monkeypatch.setattr(sql_cache, "_SETTLED_AFTER_NS", -(10**9))
    (tmp_path / "defaults.toml").write_text('begin = 2024-01-01\ntz = "Europe/Stockholm"')
    (tmp_path / "cached_models/s").mkdir(parents=True)
    for number in range(50):
        (tmp_path / f"cached_models/s/m{number}.sql").write_text(MODEL % 1)
    return tmp_path / "cached_models"


def in_a_new_process(folder):
    discovery._found.clear()
    return {model.name: model for model in discovery.discover(folder)}


def test_the_files_are_not_read_again_and_the_models_are_the_same(folder, monkeypatch):
    first = in_a_new_process(folder)
    monkeypatch.setattr(discovery, "model_in", None)
    second = in_a_new_process(folder)
    assert {name: vars(it) for name, it in second.items()} == {name: vars(it) for name, it in first.items()}


def test_a_model_keeps_its_checks(folder):
    (folder / "s/m7.sql").write_text(MODEL.replace("curfew", 'checks.not_null = "n"\ncurfew') % 1)
    assert [len(in_a_new_process(folder)["s.m7"].checks) for _ in range(2)] == [1, 1]


def test_an_edit_shows_although_it_keeps_the_files_size_and_time(folder):
    in_a_new_process(folder)
    file = folder / "s/m7.sql"
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_text(MODEL % 2)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "2 AS n" in in_a_new_process(folder)["s.m7"].query


def test_defaults_above_the_folder_and_a_file_that_is_gone_show(folder):
    (folder / "s/more.sql").write_text(MODEL % 1)
    in_a_new_process(folder)
    (folder.parent / "defaults.toml").write_text("begin = 2025-01-01")
    assert in_a_new_process(folder)["s.m7"].contract.begin.year == 2025
    (folder / "s/more.sql").unlink()
    assert "s.more" not in in_a_new_process(folder)


@pytest.mark.parametrize("name", ["s/m7.sql", "defaults.toml"])
def test_a_broken_file_is_reported_each_time(folder, name):
    (folder / name).write_text("/* bollhav\nchunk = \n*/ SELECT 1")
    for _ in range(2):
        with pytest.raises(DefinitionError, match="this is not TOML"):
            in_a_new_process(folder)


def test_a_damaged_cache_or_one_that_cannot_be_written_does_no_harm(folder):
    in_a_new_process(folder)
    [cache] = folder.glob("__pycache__/*.pickle")
    cache.write_bytes(cache.read_bytes()[:100])
    assert len(in_a_new_process(folder)) == 50
    cache.unlink()
    cache.mkdir()
    assert len(in_a_new_process(folder)) == 50
    assert list(cache.parent.iterdir()) == [cache]
