"""From settings to the connection string of an ODBC driver."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bollhav.errors import DefinitionError
from bollhav.mssql.settings import verifies_by_default

_ENCRYPT = {"off": "no", "request": "no", "require": "yes", "strict": "strict"}
_ONLY_PYMSSQL = ("as_dict", "arraysize", "use_datetime2", "server_side_params", "convert_charset", "packet_size")


def is_freetds(driver: str) -> bool:
    return "freetds" in driver.lower()


def pick_driver(settings: Mapping[str, Any], installed: Sequence[str]) -> str:
    """Returns the driver that the settings name, or else Microsoft's newest, or else FreeTDS.

    Only a registered name is taken. A path would let whoever edits a connection load any library into a worker.
    """
    for option in _ONLY_PYMSSQL:
        if option in settings:
            raise DefinitionError(f"the option {option!r} is pymssql's, and this connection is opened with pyodbc")
    microsofts = sorted(name for name in installed if re.fullmatch(r"ODBC Driver \d+ for SQL Server", name))
    usable = [*reversed(microsofts), *filter(is_freetds, installed)]
    if named := settings.get("driver"):
        usable = [name for name in usable if name.lower() == named.lower()]
    if not usable:
        raise DefinitionError(
            f"{named or 'ODBC Driver 18 for SQL Server'!r} is not an installed ODBC driver for SQL Server; "
            f"odbcinst.ini has {', '.join(installed) or 'none'}"
        )
    if is_freetds(usable[0]) and settings.get("odbc"):
        raise DefinitionError(
            f"FreeTDS has no {' or '.join(settings['odbc'])}; that needs Microsoft's ODBC Driver 18 for SQL Server"
        )
    return usable[0]


def microsoft_string(settings: Mapping[str, Any], driver: str) -> str:
    """Returns the connection string for Microsoft's driver."""
    if "ca_file" in settings:
        raise DefinitionError("Microsoft's driver takes no ca_file; add it to the system's, or give ServerCertificate")
    server = settings.get("server")
    if server and "\\" not in server:
        server = f"tcp:{server},{settings['port']}"
    keywords = settings.get("odbc", {})
    return _join(
        {
            "Driver": None if "DSN" in keywords else driver,  # a data source names its own
            **keywords,
            "Server": server,
            **_login(settings),
            "Encrypt": _ENCRYPT[settings.get("encryption", "require")],
            "TrustServerCertificate": "no" if settings.get("verify", verifies_by_default(driver)) else "yes",
            "Trusted_Connection": "yes" if settings.get("trusted") else None,
            "MultiSubnetFailover": "yes" if settings.get("multi_subnet") else None,
            "Language": settings.get("language"),
        }
    )


def freetds_string(settings: Mapping[str, Any], driver: str, section: str) -> str:
    """Returns the connection string for FreeTDS, which finds the host and its encryption in a section of its file."""
    return _join(
        {
            "Driver": driver,
            "ServerName": section,
            **_login(settings),
            "ClientCharset": "UTF-8",
            "TDS_Version": settings.get("tds_version"),
        }
    )


def _login(settings: Mapping[str, Any]) -> dict[str, str | None]:
    return {
        "Database": settings.get("database"),
        "UID": settings.get("user"),
        "PWD": settings.get("password"),
        "APP": settings.get("appname"),
        "ApplicationIntent": "ReadOnly" if settings.get("read_only") else None,
    }


def _join(keywords: Mapping[str, str | None]) -> str:
    return ";".join(f"{name}={_quoted(value)}" for name, value in keywords.items() if value is not None)


def _quoted(value: str) -> str:
    return value if re.fullmatch(r"[\w.,:\\-]+", value) else "{" + value.replace("}", "}}") + "}"
