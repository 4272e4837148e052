"""Opening a pymssql connection."""

from collections.abc import Mapping
from typing import Any

import pymssql

from bollhav.errors import TargetError

# Without use_datetime2, pymssql cuts a query's datetime parameters to milliseconds.
_DEFAULTS = {"appname": "bollhav", "login_timeout": 15, "use_datetime2": True}


def connect(settings: Mapping[str, Any], autocommit: bool = True) -> Any:
    """`settings` come from `bollhav.mssql.settings`."""
    arguments: dict[str, Any] = {**_DEFAULTS, **settings, "autocommit": autocommit}
    try:
        return pymssql.connect(**arguments)
    except pymssql.OperationalError as error:
        if settings.get("encryption") in ("require", "strict") and "TDS server connection failed" in str(error):
            raise TargetError(
                f"{settings['server']} gave no encrypted connection (encryption={settings['encryption']}): {error}"
            ) from None
        raise
