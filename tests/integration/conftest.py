import pytest

from tests.kit import Warehouse


@pytest.fixture
def dw(dsn):
    return Warehouse(dsn)


@pytest.fixture(params=["state in the target", "state elsewhere"])
def any_dw(request, dsn, postgres):
    return Warehouse(dsn, postgres.create_database() if request.param == "state elsewhere" else None)
