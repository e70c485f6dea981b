import pytest

from tests.serving import Serving
from tests.web.people import Host


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Serving(tmp_path_factory.mktemp("server") / "tables.db") as serving:
        yield serving
        assert "Traceback" not in serving.output


@pytest.fixture
def host(server):
    with Host(server) as host:
        yield host
