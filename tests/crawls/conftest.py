from ipaddress import ip_network

import pytest

from tests.loopback import LoopbackServer


@pytest.fixture
def site(db, configure):
    configure(allowed_networks=(ip_network("127.0.0.0/8"),))
    with LoopbackServer() as server:
        yield server
