"""Fixtures for whole runs against real servers. docs/testing.md is their manual."""

import itertools
import secrets
import shutil
from contextlib import closing

import pytest
from hbase.tables import Space

from testbed.cluster import TESTS, attach_or_start, named_folder
from testbed.forager import Forager
from testbed.metastore import Metastore
from testbed.mongodb import MongoDb
from testbed.processes import Processes

RUN = f"r{secrets.token_hex(4)}"


def pytest_addoption(parser):
    parser.addoption("--record", choices=["new", "all"], help="ask real Hive for the differential suite's answers")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("disruptive") is not None)


@pytest.fixture(scope="session")
def cluster():
    with attach_or_start(TESTS) as running:
        yield running
        if named_folder():
            running.judge.drop_later(f".*{RUN}.*")
            running.hdfs.remove(f"/tmp/{RUN}")


@pytest.fixture(scope="session")
def judge(cluster):
    return cluster.judge


@pytest.fixture(scope="session")
def hdfs(cluster):
    return cluster.hdfs


@pytest.fixture(scope="session")
def hive(cluster):
    with closing(cluster.hive()) as session:
        yield session


@pytest.fixture(scope="session")
def hive_shanghai(cluster):
    with closing(cluster.hive("Asia/Shanghai")) as session:
        yield session


@pytest.fixture(scope="session")
def metastore(cluster):
    return Metastore.of(cluster)


@pytest.fixture(scope="session")
def metastore_hive(cluster, metastore):
    with closing(metastore.hive(cluster)) as session:
        yield session


@pytest.fixture(scope="session")
def acid_hive(cluster, metastore):
    with closing(metastore.hive(cluster, transactions=True)) as session:
        yield session


@pytest.fixture(scope="session")
def mongodb(tmp_path_factory):
    """Starts deployments of MongoDB, which last for the run."""
    folder = tmp_path_factory.mktemp("mongodb")
    processes = Processes(folder, detached=False)
    yield MongoDb(folder, processes)
    processes.stop_all()
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def mongo(mongodb):
    return mongodb.standalone()


@pytest.fixture(scope="session")
def secured(mongodb):
    """A server that demands TLS and a login, where `reader` may read the collection db.c."""
    deployment, _ = mongodb.secured()
    deployment.client.db.command("createUser", "reader", pwd="s3cr@t", roles=["read"])
    deployment.client.db.c.insert_many({"_id": n, "pad": "x" * 100} for n in range(2000))
    return deployment


@pytest.fixture
def collection(mongo, unique):
    """A new collection, in a database of its own."""
    return mongo.client[unique("db")].things


@pytest.fixture(autouse=True)
def _reset_hive_settings(request):
    """What one test SETs in Hive does not reach the next."""
    names = ("hive", "hive_shanghai", "metastore_hive", "acid_hive")
    sessions = [request.getfixturevalue(name) for name in names if name in request.fixturenames]
    yield
    for session in sessions:
        session.reset()


@pytest.fixture(scope="session")
def unique():
    """unique("people") is a name for a table or namespace that no other test or run uses."""
    numbers = itertools.count(1)
    return lambda stem="t": f"{stem}_{RUN}_{next(numbers)}"


@pytest.fixture
def table(unique):
    return unique()


@pytest.fixture(scope="session")
def spaces(judge, unique):
    """Families of shared HBase tables of two regions, since making a table takes a second."""

    def each():
        while True:
            name, families = unique("shared"), [f"f{number}" for number in range(40)]
            judge.create(name, *families, splits=["m"])
            yield from (Space(judge, name, family) for family in families)

    return each()


@pytest.fixture
def space(spaces):
    """A family that no other test uses."""
    return next(spaces)


@pytest.fixture
def hdfs_dir(hdfs, unique):
    """The path of a new, empty folder on HDFS."""
    path = f"/tmp/{RUN}/{unique('folder')}"
    hdfs.mkdir(path)
    return path


@pytest.fixture
def forager(tmp_path):
    return Forager(tmp_path)


@pytest.fixture(scope="module")
def module_forager(tmp_path_factory):
    """For tables that a module's tests share."""
    return Forager(tmp_path_factory.mktemp("forager"))
