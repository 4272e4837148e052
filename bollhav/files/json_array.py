"""A .json file that is one array of objects.

The json module decodes one object at a time, so memory stays flat and values are read exactly as in JSON Lines.
"""

import re
from collections.abc import Iterator, Sequence
from json import JSONDecodeError
from typing import Any, TextIO

import pyarrow as pa

from bollhav.errors import DataError
from bollhav.files.json_objects import DECODER, read_objects
from bollhav.files.layout import FileLayout
from bollhav.values.types import LiveColumn

_CHUNK_CHARACTERS = 2**20
_LONGEST_TOKEN = len(r"\ud83d\ude00")  # apart from strings and numbers
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


def is_json_array(layout: FileLayout) -> bool:
    with layout.open_text() as file:
        return _Cursor(file, layout.remove_top_rows).peek() == "["


def read_json_array(layout: FileLayout, columns: Sequence[LiveColumn]) -> Iterator[pa.Table]:
    return read_objects(layout, columns, _numbered_objects(layout), "row")


def _numbered_objects(layout: FileLayout) -> Iterator[tuple[int, dict[str, Any]]]:
    with layout.open_text() as file:
        cursor = _Cursor(file, layout.remove_top_rows)
        cursor.take("[")
        number = 0
        while cursor.peek() != "]":
            if number:
                cursor.take(",")
            number += 1
            yield number, cursor.take_object()
        cursor.take("]")
        if cursor.peek():
            raise cursor.unexpected("the end of the file")


class _Cursor:
    """A position in a JSON text, of which only the part being read is in memory."""

    def __init__(self, file: TextIO, skip_lines: int) -> None:
        for _ in range(skip_lines):
            file.readline()
        self._file = file
        self._text = ""
        self._position = 0
        self._lines_before = skip_lines

    def peek(self) -> str:
        """Moves past white space and returns the next character, or "" at the end of the file."""
        while not (found := _NOT_SPACE.search(self._text, self._position)):
            if not self._read_more():
                return ""
        self._position = found.start()
        return found[0]

    def take(self, character: str) -> None:
        if self.peek() != character:
            raise self.unexpected(repr(character))
        self._position += 1

    def take_object(self) -> Any:
        if self.peek() != "{":
            raise self.unexpected("an object")
        while True:
            try:
                row, self._position = DECODER.raw_decode(self._text, self._position)
                return row
            except JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos >= len(self._text) - _LONGEST_TOKEN
                if not (may_go_on and self._read_more()):
                    raise self._not_json(error.pos, error.msg) from None
            except (ValueError, RecursionError) as error:
                raise self._not_json(self._position, str(error)) from None

    def unexpected(self, expected: str) -> DataError:
        if not self.peek():
            return DataError("the array has no closing ']': the file is cut short, as after a transfer that broke off")
        found = self._text[self._position : self._position + 40]
        return DataError(
            f"line {self._line_at(self._position)} has {found!r} in place of {expected}; "
            "the file must be one JSON array with an object for each row"
        )

    def _not_json(self, position: int, reason: str) -> DataError:
        near = self._text[max(position - 20, 0) : position + 20]
        return DataError(f"line {self._line_at(position)} is not JSON near {near!r} ({reason})")

    def _line_at(self, position: int) -> int:
        return self._lines_before + self._text.count("\n", 0, position) + 1

    def _read_more(self) -> bool:
        """Drops the text that has been read and adds more. Returns False at the end of the file."""
        # Doubling what is unread keeps a very long object from being decoded many times over.
        more = self._file.read(max(_CHUNK_CHARACTERS, len(self._text) - self._position))
        if more:
            self._lines_before += self._text.count("\n", 0, self._position)
            self._text = self._text[self._position :] + more
            self._position = 0
        return bool(more)
