"""From a URL, an ODBC connection string or a connection's extras to the settings that `connection.connect` takes."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from bollhav.errors import DefinitionError, did_you_mean

_URL = re.compile(r"(mssql(\+\w+)?|sqlserver)://", re.IGNORECASE)
_ODBC = re.compile(r"(?![\w+]+://)(.*;)?\s*(driver|server|data source|address|dsn)\s*=", re.IGNORECASE | re.DOTALL)
_ODBC_PAIR = re.compile(r"[\s;]*([^=;]+?)\s*=\s*(?:\{((?:[^}]|\}\})*)\}\s*|([^;{][^;]*)?)(?:;[\s;]*|$)")
_SERVER = re.compile(r"(?:tcp:)?([^,]+?)(?:\s*,\s*(\d+))?", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"(\[.+\]|[^:]+):(\d+)")
_YES, _NO = ("yes", "true", "1"), ("no", "false", "0")
# "mandatory" is Microsoft's Encrypt=yes. It is FreeTDS's "require", and also implies a checked certificate.
_ENCRYPTION_BY_STRENGTH = ("default", "off", "request", "require", "mandatory", "strict")
_ENCRYPT = {
    **dict.fromkeys((*_NO, "optional"), "request"),
    **dict.fromkeys(_YES, "mandatory"),
    **{level: level for level in _ENCRYPTION_BY_STRENGTH},
}
_ENTRA_METHODS = ("Msi", "ServicePrincipal", "Password", "Integrated")
_AUTHENTICATION = {
    "sqlpassword": "SqlPassword",
    "activedirectorymanagedidentity": "ActiveDirectoryMsi",
    **{f"activedirectory{method.lower()}": f"ActiveDirectory{method}" for method in _ENTRA_METHODS},
}
# Keywords that only Microsoft's ODBC driver has, so that any of them has the connection opened with pyodbc.
_IMPLY_A_CHECK = ("Authentication", "DSN", "HostNameInCertificate", "ServerCertificate")
_ONLY_ODBC = (
    *_IMPLY_A_CHECK,
    *("ClientCertificate", "ClientKey", "ServerSPN", "Failover_Partner", "IpAddressPreference"),
    *("KeepAlive", "KeepAliveInterval", "LongAsMax", "WSID"),
)


def _spelling(key: str) -> str:
    return re.sub(r"[\s_]", "", key).lower()


def _one_of(meanings: Mapping[str, Any]) -> Callable[[object], Any]:
    return lambda value: meanings[str(value).strip().lower()]


_flag = _one_of({**dict.fromkeys(_YES, True), **dict.fromkeys(_NO, False)})


def _authentication(value: object) -> str:
    if method := _AUTHENTICATION.get(_spelling(str(value)).strip("\"'")):
        return method
    known = ", ".join(sorted(set(_AUTHENTICATION.values())))
    raise DefinitionError(f"the option 'Authentication' cannot be {value!r}; the ODBC driver takes {known}")


def _count(value: Any) -> int:
    if int(value) < 0:
        raise ValueError
    return int(value)


def _statements(value: Any) -> str:
    return value if isinstance(value, str) else "\n".join(value)


def _pyodbc_arguments(value: Any) -> dict[str, Any]:
    """Reads the `connect_kwargs` of an Airflow connection. No message quotes them, as they may hold a token."""
    try:
        given = dict(json.loads(value) if isinstance(value, str) else value)
        if "attrs_before" in given:
            given["attrs_before"] = {int(key): int(it) for key, it in given["attrs_before"].items()}
    except (AttributeError, TypeError, ValueError):
        raise DefinitionError("connect_kwargs must be an object, and its attrs_before must hold numbers") from None
    if unknown := given.keys() - {"attrs_before", "timeout", "readonly", "autocommit", "ansi"}:
        raise DefinitionError(f"connect_kwargs cannot hold {min(unknown)!r}; give it as an extra of its own")
    return {name: it for name, it in given.items() if name not in ("autocommit", "ansi")}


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
    "connproperties": ("conn_properties", _statements),
    "readonly": ("read_only", _flag),
    "applicationintent": ("read_only", _one_of({"readonly": True, "readwrite": False})),
    "asdict": ("as_dict", _flag),
    "arraysize": ("arraysize", int),
    "usedatetime2": ("use_datetime2", _flag),
    "serversideparams": ("server_side_params", _flag),
    "convertcharset": ("convert_charset", _flag),
    "driver": ("driver", lambda name: str(name).strip("{} ")),
    "library": ("library", _one_of({"pymssql": "pymssql", "pyodbc": "pyodbc"})),
    **dict.fromkeys(("language", "currentlanguage"), ("language", str)),
    "cafile": ("ca_file", str),
    "connectretrycount": ("retries", _count),
    "multisubnetfailover": ("multi_subnet", _flag),
    "connectkwargs": ("connect_kwargs", _pyodbc_arguments),
    **{_spelling(keyword): (keyword, str) for keyword in _ONLY_ODBC},
    "authentication": ("Authentication", _authentication),
    "trustservercertificate": ("trusts_certificate", _flag),
    "trustedconnection": ("trusted", _flag),
}
# These say nothing about how to reach the server, or protect what it sends.
_OF_NO_CONSEQUENCE = {
    *("sqlalchemyscheme", "autocommit", "persistsecurityinfo", "pooling"),
    *("marsconnection", "multipleactiveresultsets", "connectretryinterval", "placeholder"),
}


def is_dsn(dsn: str) -> bool:
    """Whether the DSN names a SQL Server."""
    return bool(_URL.match(dsn) or _ODBC.match(dsn))


def from_dsn(dsn: str) -> dict[str, Any]:
    """No message here quotes the DSN, since it holds the password."""
    return from_options(_url_options(dsn) if _URL.match(dsn) else _odbc_options(dsn))


def from_options(options: list[tuple[str, Any]]) -> dict[str, Any]:
    """Reads named options. Of two values for a setting the later holds, but of two levels of encryption the stronger.

    `encryption` and `verify` are in the result only where the options say or imply something about them.
    """
    settings: dict[str, Any] = {}
    levels = ["default"]
    for key, value in options:
        spelling = _spelling(key)
        if value not in (None, "") and spelling not in _OF_NO_CONSEQUENCE:
            name, meaning = _read(key, spelling, value)
            if name == "encryption":
                levels.append(meaning)
            else:
                settings[name] = meaning
    _settle_library(settings)
    _settle_encryption(settings, max(levels, key=_ENCRYPTION_BY_STRENGTH.index))
    if "server" in settings or "DSN" not in settings.get("odbc", ()):
        settings["server"], settings["port"] = _address(settings.get("server", ""), settings.get("port", 1433))
    if settings.get("trusted"):  # with no login, the drivers use the Kerberos ticket
        settings.pop("user", None)
        settings.pop("password", None)
    return settings


def verifies_by_default(driver: str) -> bool:
    """Whether the ODBC driver of that name checks the server's certificate unless it is told not to."""
    version = re.search(r"ODBC Driver (\d+)", driver, re.IGNORECASE)
    return version is not None and int(version[1]) >= 18


def _read(key: str, spelling: str, value: Any) -> tuple[str, Any]:
    if spelling not in _OPTIONS:
        raise DefinitionError(
            f"there is no option {key!r}{did_you_mean(spelling, _OPTIONS)}; leave it out, "
            "or open a connection yourself and pass it to your @model_lifecycle function"
        )
    name, parse = _OPTIONS[spelling]
    try:
        return name, parse(value)
    except DefinitionError:
        raise
    except (KeyError, TypeError, ValueError):
        raise DefinitionError(f"the option {key!r} cannot be {value!r}") from None


def _settle_library(settings: dict[str, Any]) -> None:
    if keywords := {name: settings.pop(name) for name in _ONLY_ODBC if name in settings}:
        settings["odbc"] = keywords
    if needs_odbc := [*keywords, *settings.keys() & {"connect_kwargs"}]:
        if settings.get("library") == "pymssql":
            raise DefinitionError(f"pymssql has no counterpart of the option {needs_odbc[0]!r}")
        settings["library"] = "pyodbc"


def _settle_encryption(settings: dict[str, Any], level: str) -> None:
    trusts_any = settings.pop("trusts_certificate", None)
    if level != "default":
        settings["encryption"] = "require" if level == "mandatory" else level
    if level == "strict":
        settings["verify"] = True
    elif level in ("off", "request"):
        settings["verify"] = False
    elif trusts_any is not None:
        settings["verify"] = not trusts_any
    elif (
        level == "mandatory"
        or "ca_file" in settings
        or verifies_by_default(settings.get("driver", ""))
        or any(keyword in _IMPLY_A_CHECK for keyword in settings.get("odbc", ()))
    ):
        settings["verify"] = True


def _address(server: str, port: int) -> tuple[str, str]:
    """Returns the host and the port. The host keeps the name of its instance only where no port leads to that."""
    if not server.strip():
        raise DefinitionError("it names no host")
    if not (parts := _HOST_AND_PORT.fullmatch(server.strip()) or _SERVER.fullmatch(server.strip())):
        raise DefinitionError(f"{server!r} is not a host like db, db,1433 or db\\instance")
    host, _, instance = parts[1].partition("\\")
    host = "localhost" if host in (".", "(local)") else host.strip("[]")
    # Beside an instance, 1433 in a field of its own is only what the form suggested.
    if instance and not parts[2] and port == 1433:
        return f"{host}\\{instance}", "1433"
    return host, str(parts[2] or port)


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
    options: list[tuple[str, Any]] = [(key, unquote(part or "")) for key, part in parts.items()]
    options.append(("port", port))
    if url.scheme == "mssql+pyodbc":
        options.append(("library", "pyodbc"))
    for key, value in parse_qsl(url.query):
        options += _odbc_options(value) if key == "odbc_connect" else [(key, value)]  # as SQLAlchemy has it
    return options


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
