from contextlib import contextmanager

import pytest

from testbed.metastore import Metastore
from testbed.processes import Processes


@pytest.fixture(scope="session")
def own_metastore(tmp_path_factory):
    """Starts a Metastore, with its warehouse on local disk, for as long as a context."""

    @contextmanager
    def run(settings, server):
        folder = tmp_path_factory.mktemp("metastore")
        processes = Processes(folder, detached=False)
        try:
            yield Metastore.connect(processes, folder / "metastore", settings, server)
        finally:
            processes.stop_all()

    return run
