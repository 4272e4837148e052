from datetime import UTC, date, datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bollhav.errors import DataError, DefinitionError
from bollhav.files import delimited
from bollhav.files.reading import read_file
from bollhav.postgres.types import value_type
from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn

STOCKHOLM = ZoneInfo("Europe/Stockholm")
DEFAULTS = {"encoding": None, "separator": None, "remove_top_rows": 0, "dateformat": None, "decimal": None, "size": 2}
TYPES = {"zip_code": "TEXT", "amount": "NUMERIC(10,2)", "day": "DATE"}
ROWS = [("007", Decimal("1234.5"), date(2026, 4, 3)), ("Å, b", Decimal(-2), date(2026, 1, 25)), (None, 0, None)]
PLAIN = 'zip_code,amount,day\n007,1234.50,2026-04-03\n"Å, b",-2,2026-01-25\n,0,\n'


@pytest.fixture
def read(tmp_path):
    def read(content, types=TYPES, name="f.csv", **options):
        path = tmp_path / name
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        elif content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        columns = [LiveColumn(key, value_type(sql.rstrip("!")), sql[-1] != "!") for key, sql in types.items()]
        options = DEFAULTS | options
        frames = list(read_file(path, columns, **options))
        assert all(0 < len(frame) <= options["size"] for frame in frames)
        tables = [conform(frame, columns, STOCKHOLM, model="m") for frame in frames]
        return [tuple(row.values()) for table in tables for row in table.to_pylist()]

    return read


@pytest.fixture
def read_column(read):
    def read_column(sql, cells, separator=";", **options):
        lines = [f'{number}{separator}"{cell}"' for number, cell in enumerate(cells)]
        return [value for (value,) in read("\n".join([f"n{separator}v", *lines]), {"v": sql}, **options)]

    return read_column


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (PLAIN, {}),
        (PLAIN.rstrip(), {}),
        ("\ufeff" + PLAIN.replace("\n", "\r\n"), {}),
        ("\ufeff" + PLAIN, {"encoding": "utf-8"}),
        (PLAIN.replace("\n", "\r"), {}),
        (PLAIN.encode("cp1252"), {"encoding": "cp1252"}),
        (PLAIN.encode("utf-16"), {"encoding": "utf-16"}),
        (PLAIN.replace("zip_code,amount,day", " Zip Code ,AMOUNT,Day "), {}),
        (PLAIN.replace("\n", "\n\n,,\n  \n,\n"), {}),
        ('Orders,,\n"April,\n2026"\n\n' + PLAIN, {}),
        ('"an open quote\n' + PLAIN, {"remove_top_rows": 1}),
        (PLAIN.replace("\n", ",\n"), {}),
        ("sep=;\nday;x;zip_code;amount\n03.04.2026;;007;1.234,5\n25.01.2026;;Å, b;-2,00\n;;;0\n", {}),
        ("zip_code\tamount\tday\n007\t1,234.5\t4/3/2026\nÅ, b\t(2)\t1/25/2026\n\t0\t\n", {"name": "f.tsv"}),
        ('zip_code, amount, day\n007, "1,234.50", 2026-04-03\n"Å, b", -2, 25 Jan 2026\n, 0, \n', {}),
        ("zip_code:amount:day\n007:1234.5:030426\nÅ, b:-2:250126\n:0:\n", {"separator": ":", "dateformat": "%d%m%y"}),
    ],
)
def test_ordinary_files_load_alike(read, content, options):
    assert read(content, **options) == ROWS


def test_text_is_kept_as_it_is(read):
    content = 'n,v\n1,NA\n2,""\n3,\n4, x \n5,"a\r\n""b"""\n6,5" nail\n'
    assert read(content, {"v": "TEXT"}) == [("NA",), ("",), (None,), (" x ",), ('a\r\n"b"',), ('5" nail',)]


def test_a_header_alone_is_no_rows(read):
    assert read("zip_code,amount,day") == []


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,234", "0,5"], {}, [1.234, 0.5]),
        (["1,234", "0.5"], {}, [1234, 0.5]),
        (["1.234", "1.234.567"], {}, [1234, 1234567]),
        (["1,234"], {"decimal": "."}, [1234]),
        (["1,234"], {"decimal": ","}, [1.234]),
        (["1.234"], {"separator": ","}, [1.234]),
        (["1\u00a0234,5", "\u22121", "2,5-", " 1,5E3 ", ""], {}, [1234.5, -1, -2.5, 1500, None]),
        (["1'234.5", "12,34,567.5", "+.5"], {}, [1234.5, 1234567.5, 0.5]),
    ],
)
def test_numbers(read_column, cells, options, expected):
    assert read_column("FLOAT8", cells, **options) == expected


@pytest.mark.parametrize(
    ("sql", "cell", "options", "expected"),
    [
        ("DATE", "03/04/2026", {"dateformat": "%d/%m/%Y"}, date(2026, 4, 3)),
        ("DATE", "03/04/2026", {"dateformat": "%m/%d/%Y %H:%M"}, date(2026, 3, 4)),
        ("DATE", "2026-03-04", {"dateformat": "%Y-%d-%m"}, date(2026, 4, 3)),
        ("DATE", "2026/4/3", {}, date(2026, 4, 3)),
        ("DATE", "20260403", {}, date(2026, 4, 3)),
        ("DATE", "April 3, 2026", {}, date(2026, 4, 3)),
        ("TIMESTAMP", "4/25/2026 2:30 PM", {}, datetime(2026, 4, 25, 14, 30)),
        ("TIMESTAMPTZ", "03/04/2026 14:30", {"dateformat": "%d/%m/%Y"}, datetime(2026, 4, 3, 12, 30, tzinfo=UTC)),
        ("TIMESTAMPTZ", "2026-04-03 14:30:00 UTC", {}, datetime(2026, 4, 3, 14, 30, tzinfo=UTC)),
        ("TIME", "9:05", {}, time(9, 5)),
        ("BOOLEAN", "TRUE", {}, True),
        ("BIGINT", "9007199254740993", {}, 2**53 + 1),
    ],
)
def test_other_cells(read_column, sql, cell, options, expected):
    assert read_column(sql, [cell], **options) == [expected]


@pytest.mark.parametrize(
    ("sql", "cells", "options", "mend"),
    [
        ("FLOAT8", ["5", "1,234"], {}, "decimal='.' or decimal=','"),
        ("FLOAT8", ["5", "1,234"], {"separator": ","}, "decimal='.' or decimal=','"),
        ("FLOAT8", ["5", "1.234"], {}, "decimal='.' or decimal=','"),
        ("INTEGER", ["5", "1.000"], {"separator": ","}, "decimal='.' or decimal=','"),
        ("FLOAT8", ["1,5", "1.5"], {}, "other values in the column have the decimal mark ','"),
        ("FLOAT8", ["5", "1,5"], {"decimal": "."}, "`decimal` is '.'"),
        ("FLOAT8", ["5", "12 34"], {}, "plain number"),
        ("INTEGER", ["5", "n/a"], {}, "plain number"),
        ("BIGINT", ["5", "1.23457E+15"], {}, "a spreadsheet has cut its digits"),
        ("NUMERIC(5,1)", ["5", "1.25"], {}, "more decimals"),
        ("VARCHAR(2)", ["ab", "abc"], {}, "longer than 2"),
        ("DATE", ["01/01/2026", "03/04/2026"], {}, "dateformat='%d/%m/%Y' or '%m/%d/%Y'"),
        ("DATE", ["25/01/2026", "01/25/2026"], {}, "the order of the column's other dates"),
        ("DATE", ["2026-01-01", "25/01/26"], {}, "give SourceFile a dateformat"),
        ("DATE", ["2026-01-01", "2026-02-30"], {}, "day"),
        ("DATE", ["01/02/2026", "30/02/2026"], {"dateformat": "%d/%m/%Y"}, "no date in the dateformat"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_line_and_mend(read_column, sql, cells, options, mend):
    with pytest.raises(DataError) as refusal:
        read_column(sql, cells, **options)
    assert f"f.csv: column 'v' is {value_type(sql).sql} but line 3 holds {cells[1]!r}" in str(refusal.value)
    assert mend in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, {}, "No such file"),
        ("", {}, "it is empty"),
        (PLAIN, {"name": "f.xls"}, "save it as .xlsx or CSV"),
        (PLAIN, {"name": "f.parquet"}, "Parquet"),
        (PLAIN.encode("cp1252"), {}, "not UTF-8 near .*encoding='cp1252'"),
        (PLAIN.replace("amount", "amounts"), {}, r"line 1 has no column 'amount' \(did you mean 'amounts'"),
        ("zip_code,Amount,AMOUNT,day\n", {}, "2 columns named 'amount'"),
        (PLAIN + "a,1,5,2026-01-01\n", {}, "line 5 has 4 cell"),
        (PLAIN + "a,1\n", {}, "line 5 has 2 cell"),
        (PLAIN + PLAIN, {}, "line 5 repeats the header"),
        ('day,amount,zip_code\n,1,a\n,2,"b\n,3,c\n', {}, "line 3 has a quote out of place"),
        ('day,amount,zip_code\n,1,a\n,2,"b\n,3,"c\n', {}, "line 3 has a quote out of place"),
        ('Title\n\nzip_code,amount,day\n"a\nb",1,\n\n,,\nc,x,\n', {}, "line 8 holds 'x'"),
        (PLAIN, {"types": {"day": "DATE!"}}, "line 4 holds NULL"),
        ('{"day": null}\n', {"name": "f.jsonl"}, "no column 'zip_code'"),
        ('\n{"amount": 1}\n{"amount": 0.125}\n', {"name": "f.jsonl"}, "line 3 holds 0.125"),
        ('{"AMOUNT": 1, "Amount": 2}\n', {"name": "f.jsonl"}, "line 1 has 2 columns named 'amount'"),
        ('{"amount": 1}\n{"amo', {"name": "f.jsonl"}, "line 2 is not JSON"),
        ('[{"amount": 1}]', {"name": "f.jsonl"}, "one whole object on each line"),
    ],
)
def test_a_faulty_file_is_refused(read, content, options, message):
    with pytest.raises(DataError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    "option", [{"encoding": "x"}, {"separator": "||"}, {"dateformat": "dd/MM"}, {"decimal": ";"}, {"sheet": "a"}]
)
def test_a_wrong_option_is_a_definition_error(read, option):
    with pytest.raises(DefinitionError, match=f"{next(iter(option))}="):
        read(PLAIN, **option)


def test_spelling_and_lines_carry_across_blocks(read, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 256)
    content = "zip_code;amount;day\na;0,5;25.01.2026\n" + "b;1.234;03.04.2026\n\n" * 100
    assert read(content)[1:] == [("b", 1234, date(2026, 4, 3))] * 100
    with pytest.raises(DataError, match=r"line 203 holds '1\.5'"):
        read(content + "c;1.5;\n")


def test_json_lines_keep_every_digit_and_key(read):
    content = (
        '\ufeff{"ID": 9007199254740993, "n": 0.12345678901234567890123, "doc": {"a": 1.10}, "tags": ["x"]}\r\n\n'
        '{"id": 2.0, "doc": "text", "at": "2026-07-01T12:00"}\n{"id": 3, "doc": {"b": null}, "at": NaN}'
    )
    types = {"id": "BIGINT", "n": "NUMERIC", "doc": "JSONB", "tags": "TEXT[]", "at": "TIMESTAMPTZ"}
    assert read(content, types, "f.jsonl") == [
        (2**53 + 1, "0.12345678901234567890123", '{"a":1.10}', ["x"], None),
        (2, None, '"text"', None, datetime(2026, 7, 1, 10, tzinfo=UTC)),
        (3, None, '{"b":null}', None, None),
    ]


def test_parquet_is_matched_by_name_and_typed(read):
    zips, _, days = zip(*ROWS, strict=True)
    table = pa.table({"Day": days, "extra": [1, 2, 3], "amount": [1234.5, -2, 0], "ZIP_CODE": zips})
    assert read(table, name="f.parquet") == ROWS
    with pytest.raises(DataError, match=r"f\.parquet: column 'amount' is INTEGER but row 1 holds 1234\.5"):
        read(table, {"amount": "INTEGER"}, "f.parquet")
