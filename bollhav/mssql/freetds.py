"""What FreeTDS takes only from its configuration file: the certificates to trust, and the login's language.

pymssql 2.3 also ignores its own `encryption` argument. So each connection is opened under a file of its own.
"""

import configparser
import os
import re
import ssl
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from bollhav.errors import DefinitionError

_VARIABLE = "FREETDSCONF"
_USUAL_FILES = ("~/.config/freetds.conf", "~/.freetds.conf", "/etc/freetds/freetds.conf", "/etc/freetds.conf")
_USUAL_CERTIFICATES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")
_LONGEST_LINE = 254
_WITHOUT_TLS = ("4.2", "5.0", "7.0")

_one_at_a_time = threading.Lock()  # the variable belongs to the whole process


@contextmanager
def configured(settings: Mapping[str, Any]) -> Iterator[str]:
    """Has FreeTDS follow these settings while the block runs. Yields the name of the section that holds them."""
    host, _, instance = settings["server"].partition("\\")
    with _one_at_a_time, NamedTemporaryFile("w", encoding="utf-8", prefix="bollhav-freetds-") as file:
        options = _options(settings, _users_options(host))
        options.setdefault("host", host)
        if instance:
            options.pop("port", None)
            options["instance"] = instance
        else:
            options.pop("instance", None)
            options["port"] = settings["port"]
        lines = [f"[{host}]", *(f"{name} = {value}" for name, value in options.items())]
        for line in lines:
            # FreeTDS would cut the line there, or read the rest as another setting.
            if re.search(r"[;#\n]", line) or len(line.encode()) > _LONGEST_LINE:
                raise DefinitionError(f"FreeTDS cannot take {line!r}, which is too long or holds ; or # or a new line")
        file.write("\n".join(lines) + "\n")
        file.flush()
        users_file = os.environ.get(_VARIABLE)
        os.environ[_VARIABLE] = file.name
        try:
            yield host
        finally:
            if users_file is None:
                del os.environ[_VARIABLE]
            else:
                os.environ[_VARIABLE] = users_file


def _options(settings: Mapping[str, Any], users: Mapping[str, str]) -> dict[str, str]:
    # An empty language means the login's own, where FreeTDS would ask for us_english.
    options = {"language": "", **users}
    if "language" in settings:
        options["language"] = settings["language"]
    if users.get("encryption") != "strict":
        options["encryption"] = settings.get("encryption", "require")
    # With no version given, FreeTDS answers a failed handshake by trying again in Sybase's protocol.
    if users.get("tds version") != "8.0":
        options["tds version"] = "7.4"
    if settings.get("tds_version") in _WITHOUT_TLS and options["encryption"] in ("require", "strict"):
        raise DefinitionError(f"TDS {settings['tds_version']} has no encryption; leave tds_version out")
    if settings.get("verify"):
        options["ca file"] = _certificates(settings.get("ca_file") or users.get("ca file"))
    return options


def _users_options(host: str) -> dict[str, str]:
    """Reads what the user's own freetds.conf says of this host. FreeTDS reads no other file once it has ours."""
    paths = [os.environ.get(_VARIABLE), *_USUAL_FILES]
    if prefix := os.environ.get("FREETDS"):
        paths.insert(1, f"{prefix}/etc/freetds.conf")
    for path in (Path(it).expanduser() for it in paths if it):
        if os.access(path, os.R_OK):
            parser = configparser.ConfigParser(delimiters="=", strict=False, allow_no_value=True, interpolation=None)
            # Indentation means nothing to FreeTDS, and a comment may begin anywhere.
            lines = [re.split("[;#]", line)[0].strip() for line in path.read_text(errors="replace").splitlines()]
            try:
                parser.read_file(["[global]", *lines], str(path))
            except configparser.Error as error:
                raise DefinitionError(f"{path} cannot be read: {error}") from None
            sections = ["global", *(name for name in parser.sections() if name.lower() == host.lower())]
            return {" ".join(name.split()): value for it in sections for name, value in parser.items(it) if value}
    return {}


def _certificates(named: str | None) -> str:
    """Returns the file of trusted certificates. The OpenSSL in pymssql's wheel looks only where Red Hat has them."""
    if named and named != "system":
        if not Path(named).is_file():
            raise DefinitionError(f"the file of trusted certificates, {named}, does not exist")
        return named
    for path in (ssl.get_default_verify_paths().cafile, *_USUAL_CERTIFICATES):
        if path and Path(path).is_file():
            return path
    raise DefinitionError("this system has no trusted certificates; install ca-certificates, or give a ca_file")
