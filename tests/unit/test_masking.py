"""Secrets in an exception's text reach no log, state or JSON."""

import pytest

from bollhav import masking
from bollhav.masking import printable


@pytest.fixture(autouse=True)
def no_password_is_known(monkeypatch):
    monkeypatch.setattr(masking, "_passwords", set())


def test_a_password_that_is_also_a_secrets_name_uncovers_nothing():
    masking.remember("secret")
    assert printable("client_secret=s3cr3t") == "client_***=***"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GET https://api.example/v1?api_key=s3cr3t&page=2", "GET https://api.example/v1?api_key=***&page=2"),
        ("?access_token=s3cr3t failed", "?access_token=*** failed"),
        ("blob?sv=2020&sig=s3%2Bcr3t", "blob?sv=2020&sig=***"),
        ("client_secret=s3cr3t", "client_secret=***"),
        ("PGPASSWORD=s3cr3t psql", "PGPASSWORD=*** psql"),
        ("Pwd={s3;cr3t};Server=db", "Pwd=***;Server=db"),
        ("{'user': 'me', 'password': 's3 cr3t'}", "{'user': 'me', 'password': ***}"),
        ('{"token": "s3cr3t"}', '{"token": ***}'),
        ("{'Authorization': 'Bearer s3.cr3t-x'}", "{'Authorization': 'Bearer ***'}"),
        ("https://s3cr3t@git.example/repo", "https://***@git.example/repo"),
        ("postgresql://me:s3cr3t@db/dw", "postgresql://me:***@db/dw"),
        ("postgresql://me@db/dw has no key=value for design=1", "postgresql://me@db/dw has no key=value for design=1"),
    ],
)
def test_secrets_are_masked_and_nothing_else(text, expected):
    assert printable(text) == expected
