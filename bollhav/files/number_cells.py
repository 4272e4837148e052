"""Numbers as people write them: either decimal mark, and separators between thousands."""

import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import offsets_and_bytes
from bollhav.values.types import Kind, LiveColumn
from bollhav.values.unfit import refuse

_SPACES = "[ '\u2019\u00a0\u2009\u202f]"
_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_SHORTENED = r"^-?\d[.,]?\d{0,5}E\+[1-9]\d$"  # how a spreadsheet shows, and saves, a long number


def _spelling(mark: str) -> str:
    other = _OTHER_MARK[mark]
    whole = rf"\d+|[1-9]\d{{0,2}}(([{other}]\d{{3}})+|({_SPACES}\d{{3}})+)|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}}"
    return rf"^[+-]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?$|(?i)^([+-]?inf(inity)?|nan)$"


class NumberCells:
    """Respells one file's numbers plainly. A column's decimal mark is the given one, or the one its values prove."""

    def __init__(self, decimal: str | None, *, point_is_usual: bool) -> None:
        self._given = decimal
        self._point_is_usual = point_is_usual
        self._marks: dict[str, str] = {}

    def learn(self, column: LiveColumn, cells: pa.Array) -> None:
        if self._given or column.name in self._marks:
            return
        for sample in (cells[:100], cells):
            if _has_any(sample, ".,"):
                point, comma = (pc.match_substring_regex(_with_plain_minus(sample), _spelling(mark)) for mark in ".,")
                if (proof := pc.index(pc.xor(point, comma), True).as_py()) >= 0:
                    self._marks[column.name] = "." if point[proof].as_py() else ","
                    return

    def respell(self, column: LiveColumn, cells: pa.Array) -> pa.Array:
        cells = _with_plain_minus(cells)
        if not bytes(offsets_and_bytes(cells)[1]).translate(None, b"0123456789-"):
            return cells
        if column.type.kind is not Kind.FLOAT and _has_any(cells, "E"):
            mend = "a spreadsheet has cut its digits; format the column as a number and save the file again"
            refuse(pc.match_substring_regex(cells, _SHORTENED), mend)
        mark = self._given or self._marks.get(column.name) or self._assume_mark(column, cells)
        misfits = pc.invert(pc.match_substring_regex(cells, _spelling(mark)))
        if misfits.true_count:
            source = "SourceFile's `decimal` is" if self._given else "other values in the column have the decimal mark"
            refuse(
                pc.and_(misfits, pc.match_substring_regex(cells, _spelling(_OTHER_MARK[mark]))), f"{source} {mark!r}"
            )
            refuse(misfits, "write a plain number, or leave the cell empty for NULL")
        if _has_any(cells, f"{_OTHER_MARK[mark]}{_SPACES[1:-1]}"):
            cells = pc.replace_substring_regex(cells, f"[{_OTHER_MARK[mark]}]|{_SPACES}", "")
        return pc.replace_substring(cells, ",", ".") if mark == "," else cells

    def _assume_mark(self, column: LiveColumn, cells: pa.Array) -> str:
        """No value has proved the mark, so any that has a point or a comma could be read either way."""
        doubtful = pc.match_substring_regex(cells, _EITHER_WAY)
        if self._point_is_usual and "," not in self._marks.values() and column.type.kind is not Kind.INTEGER:
            if doubtful.true_count:
                self._marks[column.name] = "."
            doubtful = pc.and_(doubtful, pc.match_substring(cells, ","))
        refuse(doubtful, "that could be decimals or thousands; give SourceFile decimal='.' or decimal=','")
        return "."


def _has_any(cells: pa.Array, characters: str) -> bool:
    data = bytes(offsets_and_bytes(cells)[1])
    return any(character.encode() in data for character in characters)


def _with_plain_minus(cells: pa.Array) -> pa.Array:
    """For a typographer's minus, and an accountant's (19.99) and 19.99-."""
    if _has_any(cells, "\u2212"):
        cells = pc.replace_substring(cells, "\u2212", "-")
    if _has_any(cells, "(") or pc.ends_with(cells, "-").true_count:
        cells = pc.replace_substring_regex(cells, r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2")
    return cells
