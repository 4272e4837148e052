"""A `.sql` file with a `/* bollhav` comment at its top, as a model."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

from bollhav.definition.model import Model
from bollhav.definition.settings import SettingError, Settings, line_of, read_settings, read_text
from bollhav.definition.short_forms import model_from, over_defaults
from bollhav.definition.sql_text import BOUND, REF, tokens
from bollhav.errors import DefinitionError

_OTHER_COMMENTS = r"(?:\s|--.*|/\*(?!\s*bollhav\b)[\s\S]*?\*/)*+"  # such as a licence
_OPENING = re.compile(rf"{_OTHER_COMMENTS}/\*\s*bollhav\b", re.IGNORECASE)
_FIRST_WORD = re.compile(r"\s*/\*\s*(\w+)")
_FIRST_BYTES = 65_536
_NO_LETTERS = bytes([0, *range(128, 256)])
# A cron such as "*/5 * * * *" stands in quotes, and does not end the comment.
_IN_COMMENT = re.compile(r'''"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#(?:(?!\*/).)*|\*/''')


def is_model_file(path: Path) -> bool:
    """Returns whether our comment comes before a file's SQL, in whatever encoding. No other file is read further."""
    with path.open("rb") as file:
        letters = file.read(_FIRST_BYTES).translate(None, _NO_LETTERS)
    if _OPENING.match(letters.decode()):
        return True
    word = _FIRST_WORD.match(letters.decode())
    if word and get_close_matches(word[1].lower(), ["bollhav"], cutoff=0.8):
        raise DefinitionError(f"{path}: its comment begins with {word[1]!r}; write /* bollhav to make it a model")
    return False


def model_in(path: Path, root: Path, defaults: Callable[[Path], Settings]) -> Model:
    """Returns a file's model. Its schema is the first folder below `root`, unless it says otherwise."""
    text = read_text(path)
    opening = _OPENING.match(text)
    if opening is None:
        raise DefinitionError(f"{path}, line 1: the file is not UTF-8; save it in that encoding")
    first_line, end = text.count("\n", 0, opening.end()) + 1, _end_of_comment(text, opening.end())
    if end is None:
        raise DefinitionError(f"{path}, line {first_line}: the comment is never closed with */")
    comment = text[opening.end() : end]
    # With the comment's lines left blank, a line of the query is that line of the file.
    query = "\n" * text.count("\n", 0, end) + text[end + 2 :]
    folders = path.parts[len(root.parts) : -1]
    shared = {"schema": folders[0] if folders else None, **defaults(path.parent), "name": path.stem}
    settings = over_defaults(shared, read_settings(comment, path, first_line))
    _check_query(query, path, has_windows=bool(settings.get("chunk")) and not settings.get("view"))
    try:
        return model_from(settings, (str(path), 1), query=query)
    except DefinitionError as error:
        line = first_line + (line_of(error.key, comment) if isinstance(error, SettingError) else 0)
        raise DefinitionError(f"{path}, line {line}: {error}") from None


def _end_of_comment(text: str, position: int) -> int | None:
    for piece in _IN_COMMENT.finditer(text, position):
        if piece[0] == "*/":
            return piece.start()
    return None


def _check_query(query: str, path: Path, *, has_windows: bool) -> None:
    """Refuses a file with no query, or with a placeholder that we would not fill in."""

    def refuse(problem: str, at: int) -> DefinitionError:
        return DefinitionError(f"{path}, line {query.count(chr(10), 0, at) + 1}: {problem}")

    if next(tokens(query), None) is None:
        raise refuse("a SELECT must follow the comment", len(query.rstrip()))
    is_usual = query.count("{{") == len(REF.findall(query)) + (len(BOUND.findall(query)) if has_windows else 0)
    for token in () if is_usual else tokens(query):
        if BOUND.fullmatch(token) and not has_windows:
            raise refuse(f'{token} needs windows; give the model a chunk, such as "@daily"', query.index(token))
        if token.startswith("{{") and not (BOUND.fullmatch(token) or REF.fullmatch(token)):
            known = "{{ since }}, {{ until }} and {{ ref('schema.table') }}"
            raise refuse(f"{token} is not one of {known}", query.index(token))
