from contextlib import closing

import pytest
from hbase.relay import Relay
from hbase.tables import Space


@pytest.fixture
def sql(forager, cluster):
    """forager, with the cluster's settings."""
    return forager.on(cluster)


@pytest.fixture
def relay(cluster):
    with closing(Relay(cluster)) as running:
        yield running


@pytest.fixture(scope="session")
def shared_table(judge, unique):
    """An HBase table of two regions with a family for each test, since making a table takes a second."""
    name = unique("shared")
    judge.create(name, *(f"f{number}" for number in range(40)), splits=["m"])
    return name, iter(f"f{number}" for number in range(40))


@pytest.fixture
def space(shared_table, judge):
    """A family of the shared table that no other test uses."""
    name, families = shared_table
    return Space(judge, name, next(families))
