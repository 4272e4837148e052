from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bollhav.files import reading as files
from bollhav.model import Source, SourceFile
from bollhav.postgres import PostgresColumn, PostgresType
from tests.kit import COLUMNS, day, model

STOCKHOLM = ZoneInfo("Europe/Stockholm")


def from_file(path, text, kind="TIMESTAMPTZ"):
    path.write_text(f"at,n\n{text}")
    columns = (PostgresColumn("at", data_type=PostgresType[kind], partition_on=True), COLUMNS[1])
    keywords = {"time": {"tz": STOCKHOLM}, "target": {"columns": columns}, "upstream": [Source("f", SourceFile(path))]}
    return model(read=None, begin=datetime(2024, 1, 1, tzinfo=STOCKHOLM), **keywords)


@pytest.mark.parametrize("kind", ["TIMESTAMPTZ", "TIMESTAMP", "DATE"])
def test_each_window_takes_its_rows_in_the_files_order_from_two_readings(dw, tmp_path, monkeypatch, kind):
    readings, read_file = [], files.read_file
    monkeypatch.setattr(files, "read_file", lambda *a, **k: readings.append(1) or read_file(*a, **k | {"size": 7}))
    days = [n * 3 % 5 + 1 for n in range(40)]
    clocks = ["" if kind == "DATE" else (" 23:59:59", " 00:00:00")[n % 3 == 0] for n in range(40)]
    text = "".join(f"2024-01-0{days[n]}{clocks[n]},{n}\n" for n in range(40))
    dw.load(from_file(tmp_path / "rows.csv", text, kind), now=day(4))
    assert dw.sql("SELECT n FROM s.t") == [(n,) for it in (1, 2, 3, 4) for n in range(40) if days[n] == it]
    assert len(readings) == 2


def test_a_row_with_no_time_fails_every_window(dw, tmp_path):
    dw.run(from_file(tmp_path / "rows.csv", "2024-01-02 12:00,1\n,2\n"))
    assert dw.state() == ["error"] * 3
    assert dw.loaded() == []


def test_a_file_with_no_rows_gives_empty_windows(dw, tmp_path):
    dw.load(from_file(tmp_path / "rows.csv", ""))
    assert dw.state() == ["applied"] * 3
