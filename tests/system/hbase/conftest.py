from contextlib import closing

import pytest
from hbase.relay import Relay


@pytest.fixture
def sql(forager, cluster):
    """forager, with the cluster's settings."""
    return forager.on(cluster)


@pytest.fixture
def relay(cluster):
    with closing(Relay(cluster)) as running:
        yield running
