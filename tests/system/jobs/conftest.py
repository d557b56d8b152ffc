import pytest
from jobs.files import Jobs, site


@pytest.fixture
def jobs(forager):
    return Jobs(forager)


@pytest.fixture(scope="session")
def hbase_conf(cluster):
    return site(cluster, "hbase.zookeeper.quorum", "hbase.zookeeper.property.clientPort")


@pytest.fixture(scope="session")
def hadoop_conf(cluster):
    return site(cluster, "fs.defaultFS", "dfs.namenode.http-address")
