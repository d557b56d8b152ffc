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
    pytest_collection_modifyitems,
    table,
    unique,
)


@pytest.fixture(scope="session")
def secured_cluster():
    with secured.attach_or_start(TESTS) as running:
        yield running
