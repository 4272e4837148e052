"""What the real libraries send when they log in, seen from a listener that each test starts."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing

import pymssql
import pytest
import trustme

from bollhav.engine.connections import connect
from bollhav.errors import DefinitionError
from bollhav.mssql import connection
from bollhav.mssql.errors import ServerError
from bollhav.mssql.pymssql_driver import PymssqlDriver
from tests.unit.mssql.endpoint import HANG_UP, WRONG_PASSWORD, Endpoint

REFUSED = r"^Login failed for user 'me'\. \(error 18456\)$"
KEEPS_ONE_REFUSAL = pymssql.VERSION < (2, 4)  # in each process
if KEEPS_ONE_REFUSAL:
    REFUSED += "|kept only the reason for an earlier refusal"
ASKING_FOR_A_CHECK = ["Encrypt=yes", "TrustServerCertificate=no", "Encrypt=yes;TrustServerCertificate=no"]


@pytest.fixture(scope="module")
def issuer():
    return trustme.CA()


@pytest.fixture(scope="module")
def certificates(issuer):
    return {
        "trusted": issuer.issue_cert("localhost"),
        "untrusted": trustme.CA().issue_cert("localhost"),
        "another's": issuer.issue_cert("other.test"),
        None: None,
    }


@pytest.fixture(autouse=True)
def system(issuer, tmp_path, monkeypatch):
    """A system that trusts the issuer, and a user with an empty freetds.conf."""
    issuer.cert_pem.write_to_path(tmp_path / "ca.pem")
    (tmp_path / "freetds.conf").touch()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setenv("FREETDSCONF", str(tmp_path / "freetds.conf"))


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    monkeypatch.setattr(connection.time, "sleep", (taken := []).append)
    return taken


@pytest.fixture
def listen(certificates):
    with ExitStack() as stack:
        yield lambda name, **keywords: stack.enter_context(closing(Endpoint(certificates[name], **keywords)))


@pytest.fixture(params=["pymssql", "pyodbc"])
def log_in(request):
    library = "Library=pymssql"
    if request.param == "pyodbc":
        if "FreeTDS" not in pytest.importorskip("pyodbc", exc_type=ImportError).drivers():
            pytest.skip("FreeTDS's ODBC driver is not installed")
        library = "Library=pyodbc;Driver=FreeTDS"

    def log_in(endpoint, options="", *, fails=REFUSED, host="localhost"):
        with pytest.raises(ServerError, match=fails):
            connect(f"Server={host},{endpoint.port};UID=me;PWD={{a; b}};{library};{options}")
        return endpoint.logins

    return log_in


pymssql_only = pytest.mark.parametrize("log_in", ["pymssql"], indirect=True)


@pytest.mark.parametrize("options", ["", "Encrypt=yes;TrustServerCertificate=yes", "encryption=require"])
def test_everything_is_encrypted_by_default_and_a_wrong_password_is_not_blamed_on_that(listen, log_in, options, pauses):
    [login] = log_in(listen("untrusted"), options)
    assert (login.encrypts_everything, login.password, pauses) == (True, "a; b", [])


def test_a_server_with_no_tls_gets_no_password_unless_the_user_says_so(listen, log_in, pauses):
    endpoint = listen(None)
    assert log_in(endpoint, fails="no encrypted connection.*say Encrypt=no") == []
    assert (endpoint.connections, pauses) == (1, [])
    [login] = log_in(endpoint, "Encrypt=no")
    assert not login.encrypts_everything


@pytest.mark.parametrize("options", ASKING_FOR_A_CHECK)
def test_a_trusted_certificate_passes_the_check(listen, log_in, options):
    [login] = log_in(listen("trusted"), options)
    assert login.encrypts_everything


@pytest.mark.parametrize("options", ASKING_FOR_A_CHECK)
@pytest.mark.parametrize("certificate", ["untrusted", "another's"])
def test_any_other_certificate_gets_no_password(listen, log_in, options, certificate, pauses):
    assert log_in(listen(certificate), options, fails="trusted certificate.*TrustServerCertificate=yes") == []
    assert pauses == []


@pymssql_only
def test_a_string_for_driver_18_is_checked_as_that_driver_would(listen, log_in):
    driver = "Driver={ODBC Driver 18 for SQL Server}"
    assert log_in(listen("untrusted"), driver, fails="trusted certificate") == []
    assert len(log_in(listen("trusted"), driver)) == 1


@pymssql_only
def test_strict_encryption_uses_the_systems_certificates(listen, log_in):
    if not PymssqlDriver.has_strict_encryption:
        with pytest.raises(DefinitionError, match=r"needs pymssql 2\.5\.1"):
            log_in(listen("trusted", strict=True), "Encrypt=strict")
        return
    assert len(log_in(listen("trusted", strict=True), "Encrypt=strict")) == 1
    assert log_in(listen("untrusted", strict=True), "Encrypt=strict", fails="trusted certificate") == []


def test_a_private_issuer_may_be_named_in_the_string_or_in_freetds_conf(listen, log_in, tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert log_in(listen("trusted"), "Encrypt=yes", fails="trusted certificate") == []
    assert len(log_in(listen("trusted"), f"ca_file={tmp_path}/ca.pem")) == 1
    with pytest.raises(DefinitionError, match=r"nowhere\.pem, does not exist"):
        log_in(listen("trusted"), f"ca_file={tmp_path}/nowhere.pem")
    (tmp_path / "freetds.conf").write_text(f"[global]\n\tca file = {tmp_path}/ca.pem ; ours\n")
    assert len(log_in(listen("trusted"), "Encrypt=yes")) == 1
    assert log_in(listen("untrusted"), fails="no encrypted connection") == []


def test_freetds_conf_may_name_a_host_but_not_turn_encryption_off(listen, log_in, tmp_path):
    (tmp_path / "freetds.conf").write_text(
        "[global]\nencryption = off\n[LocalHost]\n  host = 127.0.0.1\nlanguage=Dansk"
    )
    [login] = log_in(listen("untrusted"))
    assert (login.encrypts_everything, login.language) == (True, "Dansk")
    assert os.environ["FREETDSCONF"] == str(tmp_path / "freetds.conf")


def test_a_protocol_with_no_encryption_is_refused(listen, log_in):
    with pytest.raises(DefinitionError, match=r"TDS 7\.0 has no encryption"):
        log_in(listen("trusted"), "tds_version=7.0")


@pytest.mark.parametrize(("options", "language"), [("", ""), ("Language=Svenska", "Svenska")])
def test_the_login_keeps_its_own_language_unless_one_is_named(listen, log_in, options, language):
    [login] = log_in(listen("trusted"), options)
    assert login.language == language


def test_a_port_wins_over_an_instance(listen, log_in):
    assert len(log_in(listen("trusted"), host="localhost\\reports")) == 1


def test_the_first_refusal_in_a_process_is_understood_by_every_release(listen):
    endpoint = listen("trusted", answers=[40613])
    code = "import sys; from bollhav.engine.connections import connect; connect(sys.argv[1])"
    dsn = f"mssql://me:secret@localhost:{endpoint.port}/dw?ConnectRetryCount=1"
    said = subprocess.run([sys.executable, "-c", code, dsn], capture_output=True, text=True).stderr
    assert "localhost: The database is not currently available. (error 40613); trying again in 1 s" in said
    assert len(endpoint.logins) == 2


needs_each_refusal = pytest.mark.skipif(KEEPS_ONE_REFUSAL, reason="this pymssql reports one refusal in a process")


@needs_each_refusal
@pytest.mark.parametrize("number", [40613, 40197, 40501, 10928, 10929, 49918, 49919, 49920])
def test_a_busy_server_is_tried_again(listen, log_in, number, pauses):
    assert len(log_in(listen("trusted", answers=(number, number, WRONG_PASSWORD)))) == 3
    assert pauses == [1, 2]


@pymssql_only
def test_a_server_that_hangs_up_is_tried_again(listen, log_in, pauses):
    assert len(log_in(listen("trusted", answers=(HANG_UP, WRONG_PASSWORD)))) == 1
    assert pauses == [1]


@needs_each_refusal
def test_it_gives_up_after_a_minute_or_when_told(listen, log_in, pauses):
    log_in(listen("trusted", answers=[40613]), fails=r"not currently available\. \(error 40613\)")
    assert sum(pauses) == 60
    pauses.clear()
    (gone := listen("trusted")).close()
    log_in(gone, "ConnectRetryCount=2", fails="Unable to connect")
    assert pauses == [1, 2]
