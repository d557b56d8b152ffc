"""Fixtures for runs against clusters that are too slow to start for `make test`. docs/testing.md is their manual."""

import pytest

from testbed import secured
from testbed.cluster import TESTS
from tests.system.conftest import (  # noqa: F401
    acid_hive,
    cluster,
    forager,
    hdfs,
    hdfs_dir,
    metastore,
    metastore_hive,
    module_forager,
    table,
    unique,
)


def pytest_collection_modifyitems(items):
    """Each older HBase starts once, for all its tests. On every cluster the disruptive ones run last."""

    def place(item):
        kind = item.callspec.params.get("cluster") if hasattr(item, "callspec") else None
        return kind.version if kind else "", item.get_closest_marker("disruptive") is not None

    items.sort(key=place)


@pytest.fixture(scope="session")
def secured_cluster():
    with secured.attach_or_start(TESTS) as running:
        yield running
