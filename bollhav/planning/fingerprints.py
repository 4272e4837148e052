"""What a model computes, in a form that tells an edit from mere reformatting. It needs no SQL parser."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model
from bollhav.definition.sources import SourceFile, SourceHardcoded
from bollhav.definition.sql_text import REF, tokens
from bollhav.planning.run import ModelRun

# What a query that is built in Python may take from the clock, or from chance.
_FLEETING = re.compile(r"\d{4}-\d\d-\d\d[\d T:.+Z-]*|\b(?:19|20)\d{6}\b|\b\d{10,}(?:\.\d+)?|[0-9a-f-]{32,36}")


@dataclass(frozen=True)
class Fingerprint:
    query: str | None = None  # as it is written; None where there is none, or no two renderings agree
    columns: Mapping[str, str] = field(default_factory=dict)  # each one's type, by name
    content: str | None = None  # a digest of what the whole table is loaded from: a file, rows or a mirrored table
    code: str | None = None  # a digest of the model's own file, where its query holds what may be the present time
    from_production: Sequence[str] = ()  # the inputs that a sandbox reads there
    has_found_columns: bool = False  # the database has told its columns, which may change with no edit

    @cached_property
    def key(self) -> str:
        """Equal for two fingerprints between which there is nothing to find."""
        query = _words(self.query or "", loosely=self.code is not None)
        return digest(query, sorted(self.columns.items()), self.content, self.code, *self.from_production)

    @property
    def edition(self) -> str:
        """Equal for two fingerprints of the same code."""
        return (replace(self, columns={}) if self.has_found_columns else self).key

    def differences(self, before: Fingerprint, renamed: Mapping[str, str], moved: Mapping[str, str]) -> list[str]:
        """Returns in what ways the model now gives other rows than it did `before`.

        `renamed` has the new name of each renamed column, and `moved` that of each renamed input.
        """
        found = []
        if self.query and before.query:
            loosely = self.code is not None and self.code == before.code
            if _words(self.query, loosely) not in {_words(it, loosely) for it in before._spellings(moved)}:
                found.append("its query")
        if before.columns and set(self.columns) - {renamed.get(name, name) for name in before.columns}:
            found.append("its columns")
        if self.content and before.content and self.content != before.content:
            found.append("its data")
        if list(self.from_production) != list(before.from_production):
            found.append("where it reads its inputs")
        return found

    def filled_from(self, before: Fingerprint) -> Fingerprint:
        """Returns it with what could not be found out this time, such as a file that is away, as it was before."""
        return replace(
            self,
            query=self.query or before.query,
            columns=self.columns or before.columns,
            content=self.content or before.content,
        )

    def _spellings(self, moved: Mapping[str, str]) -> list[str]:
        query = self.query or ""
        return [query, REF.sub(lambda ref: f"{{{{ ref('{moved.get(ref['name'], ref['name'])}') }}}}", query)]


def fingerprint_of(run: ModelRun) -> Fingerprint:
    model, query = run.model, _query(run)
    may_hold_the_time = query is not None and not model.is_sql_file and _FLEETING.search(query) is not None
    return Fingerprint(
        query,
        {} if model.target.finds_columns else {column.name: column.sql_type for column in model.target.columns},
        _content(model),
        _file_digest(Path(model.origin[0])) or "unknown" if may_hold_the_time else None,
        sorted(model.from_production),
        run.declared_target.finds_columns,
    )


def edited_at(model: Model) -> datetime | None:
    """Returns when the file that defines the model, or the file that it loads, was last written."""
    files = [Path(model.origin[0]), *filter(None, [_seed_file(model)])]
    times = [file.stat().st_mtime for file in files if file.is_file()]
    return datetime.fromtimestamp(max(times)).astimezone() if times else None


def _query(run: ModelRun) -> str | None:
    model = run.model
    if model.read or model.mirror or model.query is None:
        return None
    if isinstance(model.query, str):
        return model.query
    bounds = (datetime(2024, 2, 13, tzinfo=model.tz), datetime(2024, 2, 14, tzinfo=model.tz))
    with suppress(Exception):  # the user's function may take only its real windows
        first, second = (run.query_template(*(bounds if model.batching else (None, None))) for _ in range(2))
        if _words(first, loosely=True) == _words(second, loosely=True):
            return first if first == second else _FLEETING.sub("?", first)
    return None


def _content(model: Model) -> str | None:
    if model.mirror:
        return digest(model.upstream[0].name, *model.foreign_connections)
    if model.batching or not model.repeatable:
        return None  # there a file that gains rows is the normal course
    if file := _seed_file(model):
        return _file_digest(file)
    written_out = [source.type for source in model.upstream if isinstance(source.type, SourceHardcoded)]
    return digest(*((it.rows, _words(it.sql or "", loosely=False)) for it in written_out)) if written_out else None


def _seed_file(model: Model) -> Path | None:
    files = [source.type for source in model.upstream if isinstance(source.type, SourceFile)]
    return model.path_of(files[0].path) if len(files) == 1 and not model.batching else None


def _file_digest(path: Path) -> str | None:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return None


@lru_cache(maxsize=4096)
def _words(query: str, loosely: bool) -> str:
    """Returns a query without its comments, its spacing and the case of its keywords."""
    words = []
    for token in tokens(query):
        if ref := REF.fullmatch(token):
            words.append(f"ref({ref['name']})")
        elif token.startswith("{{"):
            words.append("".join(token.split()))
        else:
            words.append(token.lower() if token[-1] not in "'\"]$" else token)
    text = " ".join(words).rstrip("; ")
    return _FLEETING.sub("?", text) if loosely else text
