import pytest
from documents import dump_table, encode


@pytest.fixture
def uri(mongo, collection):
    return mongo.uri(collection.full_name)


@pytest.fixture
def dumped(forager, tmp_path):
    """dumped(documents, columns, mapping) makes the table t over a file of them, and returns that file."""

    def make(documents, columns, mapping=None, properties=None):
        file = tmp_path / "things.bson"
        file.write_bytes(documents if isinstance(documents, bytes) else encode(documents))
        forager.run("DROP TABLE t;" + dump_table(columns, file, mapping, properties))
        return file

    return make
