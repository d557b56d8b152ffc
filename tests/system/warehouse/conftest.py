"""A place for tables, on local disk or on HDFS, that tests treat alike."""

import shutil
from pathlib import Path

import pytest


class Place:
    """A folder that holds the warehouse as `w`, and a forager whose default file system is that folder's."""

    def __init__(self, forager, root):
        self.forager = forager
        self.root = root
        self.options = ("--hiveconf", f"hive.metastore.warehouse.dir={root}/w")

    def run(self, script, *options):
        return self.forager.run(script, *self.options, *options)

    def rows(self, script, *options):
        return self.run(script, *options).rows

    def lines(self, script):
        """The rows with blanks between their values, sorted."""
        return sorted(" ".join(row) for row in self.rows(script))

    def fails(self, script, *options):
        return self.forager.fails(script, *self.options, *options)


class LocalPlace(Place):
    def path(self, name):
        return Path(self.root, name)

    def url(self, name):
        return f"file://{self.path(name)}"

    def put(self, name, content):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    def get(self, name):
        return self.path(name).read_bytes()

    def exists(self, name):
        return self.path(name).exists()

    def names(self, name):
        return sorted(entry.name for entry in self.path(name).iterdir())

    def files(self, name):
        """The size of each file at any depth, hidden ones too, by its path from the folder."""
        found = (path for path in self.path(name).rglob("*") if path.is_file())
        return {str(path.relative_to(self.path(name))): path.stat().st_size for path in found}

    def remove(self, name):
        shutil.rmtree(self.path(name))


class HdfsPlace(Place):
    def __init__(self, forager, root, hdfs):
        super().__init__(forager, root)
        self.hdfs = hdfs

    def path(self, name):
        return f"{self.root}/{name}"

    def url(self, name):
        return self.hdfs.url(self.path(name))

    def put(self, name, content):
        self.hdfs.put(self.path(name), content)

    def get(self, name):
        return self.hdfs.get(self.path(name))

    def exists(self, name):
        return self.hdfs.exists(self.path(name))

    def names(self, name):
        return self.hdfs.names(self.path(name))

    def files(self, name):
        folder = self.path(name).rstrip("/")
        return {path.split(f"{folder}/", 1)[1]: size for path, size in self.hdfs.files(folder).items()}

    def remove(self, name):
        self.hdfs.remove(self.path(name))


@pytest.fixture
def local(forager, tmp_path):
    (tmp_path / "home").mkdir()
    return LocalPlace(forager.with_env(HOME=str(tmp_path / "home")), tmp_path / "data")


@pytest.fixture
def remote(forager, cluster, hdfs, hdfs_dir):
    return HdfsPlace(forager.on(cluster), hdfs_dir, hdfs)


@pytest.fixture(params=["local", "remote"])
def place(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def numbers():
    """numbers(place, 1000) makes the table `numbers` of n from 0 to 999, in no order."""

    def make(place, count):
        place.put("numbers/all", "".join(f"{n * 7919 % count}\n" for n in range(count)))
        place.run(f"CREATE EXTERNAL TABLE numbers (n INT) LOCATION '{place.path('numbers')}'")

    return make
