"""Calls into a long-lived JVM. java/Service.java is the other end and describes the messages."""

import json
import socket
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from testbed import install
from testbed.processes import Processes


class JavaError(Exception):
    """What the Java side threw."""


def _encode(value: object) -> object:
    if isinstance(value, bytes | bytearray):
        return {"$bytes": value.decode("latin-1")}
    if isinstance(value, Path):
        return f"file://{value.absolute()}"
    return vars(value)


def _decode(value: dict[str, Any]) -> object:
    return value["$bytes"].encode("latin-1") if "$bytes" in value else value


class Service:
    """One connection, which has an object of its own in the JVM."""

    def __init__(self, port: int) -> None:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            self._stream = connection.makefile("rwb")
        self._turn = threading.Lock()

    @staticmethod
    def connect(processes: Processes, name: str, command: Sequence[str]) -> "Service":
        """Connects to the process `name`, which `command` starts if it does not run yet."""
        port_file = processes.log(name).with_suffix(".port")
        with install.locked(port_file.with_suffix(".lock")):
            if processes.pid(name) is None:
                port_file.unlink(missing_ok=True)
                processes.start(name, [*command, str(port_file)])
            processes.wait_until(name, port_file.exists)
        return Service(int(port_file.read_text()))

    def call(self, method: str, *arguments: object) -> Any:
        with self._turn:
            self._stream.write(json.dumps([method, *arguments], default=_encode).encode() + b"\n")
            self._stream.flush()
            line = self._stream.readline()
        if not line:
            raise ConnectionError(f"The JVM ended during {method}: see the cluster's logs folder")
        reply = json.loads(line, object_hook=_decode)
        if "error" in reply:
            raise JavaError(reply["error"])
        return reply.get("result")

    def close(self) -> None:
        self._stream.close()
