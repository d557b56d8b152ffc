from contextlib import closing

import pytest
from metastore.users import Relay, user_of


@pytest.fixture
def hive(metastore_hive):
    yield metastore_hive
    metastore_hive.reset()


@pytest.fixture
def ours(forager, cluster, metastore, hive):
    """forager, in Hive's database."""
    return user_of(metastore, forager.on(cluster), hive.database)


@pytest.fixture
def relay(metastore):
    with closing(Relay(metastore.port)) as running:
        yield running
