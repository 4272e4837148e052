"""From a URL, an ODBC connection string or a connection's extras to pymssql's arguments."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from bollhav.errors import DefinitionError, did_you_mean

_URL = re.compile(r"(mssql(\+\w+)?|sqlserver)://", re.IGNORECASE)
_ODBC = re.compile(r"(?![\w+]+://)(.*;)?\s*(driver|server|data source|address)\s*=", re.IGNORECASE | re.DOTALL)
_ODBC_PAIR = re.compile(r"[\s;]*([^=;]+?)\s*=\s*(?:\{((?:[^}]|\}\})*)\}\s*|([^;{][^;]*)?)(?:;[\s;]*|$)")
_SERVER = re.compile(r"(?:tcp:)?(.+?)(?:\s*,\s*(\d+))?", re.IGNORECASE)
_YES, _NO = ("yes", "true", "1"), ("no", "false", "0")
_ENCRYPTION_BY_STRENGTH = ("default", "off", "request", "require", "strict")
_ENCRYPT = {
    **dict.fromkeys((*_NO, "optional"), "request"),
    **dict.fromkeys((*_YES, "mandatory"), "require"),
    **{level: level for level in _ENCRYPTION_BY_STRENGTH},
}


def _one_of(meanings: Mapping[str, Any]) -> Callable[[object], Any]:
    return lambda value: meanings[str(value).strip().lower()]


_flag = _one_of({**dict.fromkeys(_YES, True), **dict.fromkeys(_NO, False)})

# By spelling without case, spaces and underscores: the setting that it means, and how to read its value.
_OPTIONS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    **dict.fromkeys(("server", "host", "address", "datasource"), ("server", str)),
    **dict.fromkeys(("user", "uid", "userid"), ("user", str)),
    **dict.fromkeys(("password", "pwd"), ("password", str)),
    **dict.fromkeys(("database", "initialcatalog"), ("database", str)),
    **dict.fromkeys(("appname", "app", "applicationname"), ("appname", str)),
    **dict.fromkeys(("logintimeout", "connecttimeout", "connectiontimeout"), ("login_timeout", int)),
    **dict.fromkeys(("charset", "clientcharset"), ("charset", str)),
    **dict.fromkeys(("encrypt", "encryption"), ("encryption", _one_of(_ENCRYPT))),
    "port": ("port", int),
    "timeout": ("timeout", int),
    "tdsversion": ("tds_version", str),
    "packetsize": ("packet_size", int),
    "connproperties": ("conn_properties", lambda statements: statements),
    "readonly": ("read_only", _flag),
    "applicationintent": ("read_only", _one_of({"readonly": True, "readwrite": False})),
    "asdict": ("as_dict", _flag),
    "arraysize": ("arraysize", int),
    "usedatetime2": ("use_datetime2", _flag),
    "serversideparams": ("server_side_params", _flag),
    "convertcharset": ("convert_charset", _flag),
    "driver": ("driver", str),
    "trustservercertificate": ("trusts_certificate", _flag),
    "trustedconnection": ("trusted", _flag),
}
# These say nothing about how pymssql should reach the server, or protect what it sends.
_OF_NO_CONSEQUENCE = {
    *("sqlalchemyscheme", "autocommit", "persistsecurityinfo", "pooling"),
    *("marsconnection", "multipleactiveresultsets", "multisubnetfailover"),
}


def is_dsn(dsn: str) -> bool:
    """Whether the DSN names a SQL Server."""
    return bool(_URL.match(dsn) or _ODBC.match(dsn))


def from_dsn(dsn: str) -> dict[str, Any]:
    """No message here quotes the DSN, since it holds the password."""
    return from_options(_url_options(dsn) if _URL.match(dsn) else _odbc_options(dsn))


def from_options(options: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two values for a setting the later one holds, but of two levels of encryption the stronger."""
    settings: dict[str, Any] = {}
    levels = []
    for key, value in options:
        spelling = _spelling(key)
        if value not in (None, "") and spelling not in _OF_NO_CONSEQUENCE:
            name, settings[name] = _read(key, spelling, value)
            levels += [settings[name]] * (name == "encryption")
    if levels:
        settings["encryption"] = max(levels, key=_ENCRYPTION_BY_STRENGTH.index)
    _translate_odbc(settings)
    if not (server := _SERVER.fullmatch(settings.get("server", "").strip())):
        raise DefinitionError("it names no host")
    return {**settings, "server": server[1], "port": str(server[2] or settings.get("port", 1433))}


def _spelling(key: str) -> str:
    return re.sub(r"[\s_]", "", key).lower()


def _read(key: str, spelling: str, value: Any) -> tuple[str, Any]:
    if spelling not in _OPTIONS:
        raise DefinitionError(
            f"pymssql has no counterpart of the option {key!r}{did_you_mean(spelling, _OPTIONS)}; leave it out, "
            "or open a pyodbc connection yourself and pass it to your @model_lifecycle function"
        )
    name, parse = _OPTIONS[spelling]
    try:
        return name, parse(value)
    except (KeyError, TypeError, ValueError):
        raise DefinitionError(f"the option {key!r} cannot be {value!r}") from None


def _translate_odbc(settings: dict[str, Any]) -> None:
    version = re.search(r"ODBC Driver (\d+)", settings.pop("driver", ""), re.IGNORECASE)
    if version and int(version[1]) >= 18:
        settings.setdefault("encryption", "require")  # that driver's default
    if settings.pop("trusts_certificate", None) is False and settings.get("encryption") == "require":
        raise DefinitionError(
            "TrustServerCertificate=no asks for a checked certificate, which pymssql gives only with Encrypt=strict "
            "(SQL Server 2022, Azure SQL) or with a `ca file` in freetds.conf; use one, or leave the option out"
        )
    if settings.pop("trusted", False):  # with no login, FreeTDS uses the Kerberos ticket
        settings.pop("user", None)
        settings.pop("password", None)


def _url_options(dsn: str) -> list[tuple[str, Any]]:
    try:
        url = urlsplit(dsn)
        port = url.port
        if "@" in url.path or url.fragment or re.search(r"(^|&)[^=]*@", url.query):
            raise ValueError
    except ValueError:
        raise DefinitionError(
            "it is not a DSN like mssql://user:password@host:1433/database; "
            "in a password, write / ? # [ ] as %2F %3F %23 %5B %5D"
        ) from None
    parts = {"server": url.hostname, "user": url.username, "password": url.password, "database": url.path[1:]}
    return [*((key, unquote(part or "")) for key, part in parts.items()), ("port", port), *parse_qsl(url.query)]


def _odbc_options(dsn: str) -> list[tuple[str, Any]]:
    options: list[tuple[str, Any]] = []
    position = 0
    while position < len(dsn):
        if not (pair := _ODBC_PAIR.match(dsn, position)):
            raise DefinitionError("it is not an ODBC string of Key=value pairs; put a value that holds ';' in {braces}")
        follows_password = options and options[-1][0].lower() in ("pwd", "password")
        if follows_password and _spelling(pair[1]) not in {*_OPTIONS, *_OF_NO_CONSEQUENCE}:
            raise DefinitionError("an unknown option follows the password; put a value that holds ';' in {braces}")
        options.append((pair[1], (pair[3] or "").strip() if pair[2] is None else pair[2].replace("}}", "}")))
        position = pair.end()
    return options
