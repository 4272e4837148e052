"""Reading a file of SQL statements, each under a line `-- name: ...`."""

import re
from importlib.resources import files


def named_statements(package: str | None, file_name: str) -> dict[str, str]:
    text = files(str(package)).joinpath(file_name).read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)$", text, flags=re.MULTILINE)
    bodies = (re.sub(r"(?m)^\s*--.*\n", "", body).strip() for body in parts[1::2])
    return dict(zip(parts[::2], bodies, strict=True))
