"""Compressed files, JSON arrays and workbooks."""

import bz2
import gzip
import io
import json
import lzma
import re
import subprocess
import sys
import tempfile
import zipfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from bollhav.errors import DataError
from bollhav.files import excel, json_array
from bollhav.files.reading import read_file
from bollhav.postgres.types import value_type
from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn

DEFAULTS = {"encoding": None, "separator": None, "remove_top_rows": 0, "dateformat": None, "decimal": None, "size": 99}
TYPES = {"code": "TEXT", "amount": "NUMERIC(10,2)"}
ROWS = [("007", Decimal("1234.5")), ("Å", None)]
CSV = "code,amount\n007,1234.5\nÅ,\n".encode()
ARRAY = '[{"code": "007", "amount": 1234.5},\n {"code": "Å"}]'
SHEET = [["code", "amount"], ["007", 1234.5], ["Å"]]


@pytest.fixture
def read(tmp_path):
    def read(name, content, types=TYPES, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        columns = [LiveColumn(key, value_type(sql.rstrip("!")), sql[-1] != "!") for key, sql in types.items()]
        frames = read_file(path, columns, **DEFAULTS | options)
        tables = [conform(frame, columns, ZoneInfo("Europe/Stockholm"), model="m") for frame in frames]
        return [tuple(row.values()) for table in tables for row in table.to_pylist()]

    return read


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def workbook(rows=None, number_format=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, sheet_rows in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(title)
        for row in sheet_rows:
            sheet.append(row)
    if number_format:
        sheet["A2"].number_format = number_format
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def with_xml(book, pattern, replacement):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert any(re.search(pattern, member) for member in members.values())
    return zipped({name: re.sub(pattern, replacement, member) for name, member in members.items()})


def column_of(*cells, **options):
    return workbook([["v", "n"], *([cell, 1] for cell in cells)], **options)


def formulas(*results):
    """A workbook as XlsxWriter saves it: it asks to be calculated when it is opened."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "v")
        for row, result in enumerate(results, 1):
            sheet.write_formula(row, 0, "=B1+1", None, result)
    return content.getvalue()


COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_the_inner_suffix_names_the_format(read, suffix):
    parquet = io.BytesIO()
    pq.write_table(pa.table({"code": ["007", "Å"], "amount": [1234.5, None]}), parquet)
    contents = {"csv": b"\xef\xbb\xbf" + CSV, "json": ARRAY.encode(), "xlsx": workbook(SHEET), "pq": parquet.getvalue()}
    for inner, content in contents.items():
        assert read(f"f.{inner}.{suffix}".upper(), COMPRESSORS[suffix](content)) == ROWS


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_parts_joined_end_to_end_are_all_read(read, suffix):
    compress = COMPRESSORS[suffix]
    assert read(f"f.csv.{suffix}", compress(CSV[:23]) + compress(CSV[23:])) == ROWS


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_damaged_second_part_is_refused(read, suffix):
    compress = COMPRESSORS[suffix]
    with pytest.raises(DataError, match="damaged"):
        read(f"f.csv.{suffix}", compress(CSV[:23]) + b"??" + compress(CSV[23:])[2:])


@pytest.mark.parametrize("suffix", [*COMPRESSORS, "zip"])
def test_a_compressed_file_that_is_cut_anywhere_is_refused(read, suffix):
    content = zipped({"f.csv": CSV}) if suffix == "zip" else COMPRESSORS[suffix](CSV)
    for length in range(len(content)):
        with pytest.raises(DataError, match=rf"f\.csv\.{suffix}: the file (is cut short|has no bytes)"):
            read(f"f.csv.{suffix}", content[:length])


def test_a_wrong_checksum_is_refused(read):
    content = gzip.compress(CSV, compresslevel=0).replace(b"1234", b"1235")
    with pytest.raises(DataError, match="damaged"):
        read("f.csv.gz", content)


def test_a_zip_is_read_by_its_one_data_file(read):
    extras = {"out/": "", "__MACOSX/out/._f.json": "x", "out/.DS_Store": "x", "Thumbs.db": "x", "README.txt": "x"}
    assert read("export.zip", zipped(extras | {"out/f.JSON": ARRAY})) == ROWS
    assert read("export.zip", zipped({"f.csv.gz": gzip.compress(CSV)})) == ROWS


def test_the_unpacked_copy_is_removed(read, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert read("f.csv.gz", gzip.compress(CSV)) == ROWS
    with pytest.raises(DataError, match=r"f\.csv\.gz: column 'amount' is NUMERIC\(10,2\) but line 4 holds 'x'"):
        read("f.csv.gz", gzip.compress(CSV + b"a,x\n"))
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (ARRAY, {}),
        ("\ufeff\r\n " + json.dumps(json.loads(ARRAY), indent=2).replace("\n", "\r\n") + "\r\n", {}),
        (ARRAY.encode("utf-16"), {"encoding": "utf-16"}),
        ("Orders\n" + ARRAY, {"remove_top_rows": 1}),
    ],
)
def test_json_arrays_load_alike(read, content, options):
    assert read("f.json", content, **options) == ROWS


def test_an_empty_json_array_is_no_rows(read):
    assert read("f.json", "[ ]\n") == []


def test_a_json_array_is_read_as_json_lines_are_wherever_a_chunk_ends(read, monkeypatch):
    lines = [
        r'{"id": 9007199254740993, "n": 0.12345678901234567890123e2, "doc": {"a": [1.10, true, null, "]},"]}}',
        r'{"ID": 2, "n": NaN, "doc": "a long text with \"quotes\" and \ud83d\ude00", "x": -Infinity}',
    ]
    types = {"id": "BIGINT", "n": "NUMERIC", "doc": "JSONB"}
    expected = read("f.jsonl", "\n".join(lines), types)
    assert expected[0][:2] == (2**53 + 1, "12.345678901234567890123")
    for characters in range(1, 220):
        monkeypatch.setattr(json_array, "_CHUNK_CHARACTERS", characters)
        assert read("f.json", "[ " + " ,\n".join(lines) + " ]", types) == expected
        with pytest.raises(DataError, match="line 3 is not JSON"):
            read("f.json", "[" + ",\n".join([*lines, "{'id': 3}"]) + "]", types)


def test_a_json_array_that_is_cut_anywhere_is_refused(read):
    for length in range(len(ARRAY)):
        with pytest.raises(DataError, match=r"cut short|is not JSON|is empty"):
            read("f.json", ARRAY[:length])


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (workbook(SHEET), {}),
        (workbook([["Orders"], [], [None, " Code ", "AMOUNT", 2026], [None, "007", "1 234,5"], [], [None, "Å"]]), {}),
        (workbook([["code", "amount"], ["a note"], *SHEET]), {"remove_top_rows": 2}),
        (workbook([*SHEET, ["", " ", None], [None, None, None, ""]]), {}),
        (workbook([["code", "amount", "extra"], ["007", 1234.5, "#N/A"], ["Å", None, "=1+1"]]), {}),
        (workbook(Empty=[], Orders=SHEET), {}),
        (workbook(Notes=[["x"]], Orders=SHEET), {"sheet": "orders"}),
        (with_xml(workbook(SHEET), rb'<dimension ref="A1:B3"', b'<dimension ref="A1:A2"'), {}),
    ],
    ids=["plain", "title", "remove_top_rows", "blank", "unread_column", "empty_sheet", "sheet", "wrong_size"],
)
def test_workbooks_load_alike(read, content, options):
    assert read("f.xlsx", content, **options) == ROWS
    assert read("F.XLSM", content, **options) == ROWS


@pytest.mark.parametrize(
    ("sql", "cells", "options", "expected"),
    [
        ("TEXT", [7, "007", date(2026, 4, 3), " x ", None], {}, ["7", "007", "2026-04-03", " x ", None]),
        ("TEXT", ["a_x000D_\nb", "size_x1024_"], {}, ["a\r\nb", "size_x1024_"]),
        ("BIGINT!", [10**15 - 1, "9007199254740993"], {}, [10**15 - 1, 2**53 + 1]),
        ("NUMERIC(6,2)", [0.1 + 0.2, 5, " "], {}, [Decimal("0.3"), 5, None]),
        ("FLOAT8", [1.234, "1.234", 1e20], {"decimal": ","}, [1.234, 1234, 1e20]),
        ("BOOLEAN", [True, "no", 1], {}, [True, False, True]),
        ("DATE", [date(2026, 4, 3), "25/01/2026"], {}, [date(2026, 4, 3), date(2026, 1, 25)]),
        ("DATE", [date(2026, 4, 3), "2026-03-04"], {"dateformat": "%Y-%d-%m"}, [date(2026, 4, 3)] * 2),
        ("TIMESTAMPTZ", [datetime(2026, 7, 1, 12)], {}, [datetime(2026, 7, 1, 10, tzinfo=UTC)]),
        ("TIMESTAMPTZ", [date(2026, 7, 2), "2026-07-01T22:00Z"], {}, [datetime(2026, 7, 1, 22, tzinfo=UTC)] * 2),
        ("TIMESTAMP", [datetime(2026, 7, 1, 1, 2, 3, 4000)], {}, [datetime(2026, 7, 1, 1, 2, 3, 4000)]),
        ("TIME", [time(9, 5), "9:05"], {}, [time(9, 5)] * 2),
        ("INTERVAL", [timedelta(hours=2), "PT2H"], {}, [pa.MonthDayNano([0, 0, 7200 * 10**9])] * 2),
        ("UUID", [str(UUID(int=1)), None], {}, [UUID(int=1).bytes, None]),
        ("JSONB", ['{"a": 1}', 2], {}, ['{"a": 1}', "2"]),
    ],
)
def test_a_column_of_a_sheet_may_mix_text_and_other_cells(read, sql, cells, options, expected):
    assert read("f.xlsx", column_of(*cells), {"v": sql}, **options) == [(value,) for value in expected]


def test_a_number_shown_with_leading_zeros_keeps_them_as_text(read):
    content = column_of(501, number_format="00000")
    assert read("f.xlsx", content, {"v": "TEXT"}) == [("00501",)]
    assert read("f.xlsx", content, {"v": "INTEGER"}) == [(501,)]


@pytest.mark.parametrize(
    ("sql", "cell", "message"),
    [
        ("TEXT", "#N/A", "#N/A: that is an Excel error"),
        ("FLOAT8", "#DIV/0!", "#DIV/0!: that is an Excel error"),
        ("INTEGER", "=1+1", "=1+1: the formula has no saved result"),
        ("BIGINT", 4111111111111110, "4111111111111110: Excel keeps 15 digits"),
        ("TEXT", 1.23456789012345e18, "1.23456789012345e+18: Excel keeps 15 digits"),
        ("INTEGER", 1.5, "1.5: it is not a whole number"),
        ("INTEGER", date(2026, 4, 3), "2026-04-03"),
        ("FLOAT8", "1.234", "'1.234': that could be decimals or thousands"),
        ("DATE", 46115, "46115: that is a plain number; give the cell a date or time format"),
        ("DATE", datetime(2026, 4, 3, 12), "2026-04-03 12:00:00: the time of day would be lost"),
    ],
)
def test_a_doubtful_cell_is_refused_with_its_row_in_the_sheet(read, monkeypatch, sql, cell, message):
    monkeypatch.setattr(excel, "BLOCK_ROWS", 1)
    with pytest.raises(DataError) as refusal:
        read("f.xlsx", workbook([["Title"], ["v", "n"], [None, 1], [], [cell]]), {"v": sql})
    assert f"f.xlsx: column 'v' is {value_type(sql).sql} but row 5 holds {message}" in str(refusal.value)


def test_a_formula_is_its_saved_result(read):
    calculated = with_xml(formulas(2, 0, "text", "empty"), rb' fullCalcOnLoad="1"|empty', b"")
    assert read("f.xlsx", calculated, {"v": "TEXT"}) == [("2",), ("0",), ("text",)]


def test_the_zero_that_stands_in_for_a_result_is_refused(read):
    with pytest.raises(DataError, match=r"row 3 holds =B1\+1: the formula has no saved result"):
        read("f.xlsx", formulas(2, 0), {"v": "INTEGER"})


FAULTY_FILES = [
    ("f.zip", zipped({"a.csv": CSV, "b.csv": CSV}), {}, r"holds 2 files \('a.csv', 'b.csv'\)"),
    ("f.zip", zipped({"__MACOSX/._a.csv": CSV}), {}, "holds no data file"),
    ("f.csv.gz", CSV, {}, "not a .gz file"),
    ("f.csv.gz", gzip.compress(b""), {}, "it is empty"),
    ("f.tar.gz", gzip.compress(CSV), {}, ".tar archives are not read"),
    ("f.json", ARRAY + "\n" + ARRAY, {}, "line 3 has .* in place of the end of the file"),
    ("f.json", "[[1, 2]]", {}, "line 1 has .* in place of an object"),
    ("f.json", ARRAY.replace("},", "}"), {}, "line 2 has .* in place of ','"),
    ("f.json", '[{"code": "a"}]', {}, "no column 'amount'"),
    ("f.json", '[{"amount": 1}, {"amount": 0.125}]', {}, "column 'amount' .* row 2 holds 0.125"),
    ("f.json", r'[{"code": "\ud83d"}]', {}, "row 1 holds .* not valid Unicode"),
    ("f.json", '{\n"rows": []\n}', {}, "one array of objects"),
    ("f.xlsx", b"", {}, "the file is empty"),
    ("f.xlsx", CSV, {}, "not an .xlsx workbook"),
    ("f.xlsx", workbook(SHEET)[:-100], {}, "cut short"),
    ("f.xlsx", with_xml(workbook(SHEET), rb'<row r="3".*', b""), {}, "cut short"),
    ("f.xlsx", workbook([]), {}, "it is empty"),
    ("f.xlsx", workbook(SHEET), {"remove_top_rows": 3}, "empty below remove_top_rows"),
    ("f.xlsx", workbook(A=SHEET, B=[], C=SHEET), {}, r"2 sheets with values \('A', 'C'\).* sheet='A'"),
    ("f.xlsx", workbook(A=SHEET, B=[]), {"sheet": "C"}, r"no sheet 'C' \(it has 'A', 'B'\)"),
    ("f.xlsx", workbook([["code", "amounts"]]), {}, "the header in row 1 has no column 'amount'"),
    ("f.xlsx", workbook(SHEET + SHEET), {}, "row 4 repeats the header"),
    ("f.xlsx", workbook(SHEET), {"types": {"amount": "FLOAT8!"}}, "row 3 holds NULL"),
    ("f.xlsx", formulas("#REF!"), {"types": {"v": "TEXT"}}, "row 2 holds #REF!: that is an Excel error"),
]


@pytest.mark.parametrize(("name", "content", "options", "message"), FAULTY_FILES, ids=[it[3] for it in FAULTY_FILES])
def test_a_faulty_file_is_refused(read, name, content, options, message):
    with pytest.raises(DataError, match=f"{name}: .*{message}"):
        read(name, content, **options)


def test_only_a_workbook_imports_openpyxl():
    code = "import sys, bollhav.files.reading; print('openpyxl' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
