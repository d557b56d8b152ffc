"""Runs the program in a real pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
from contextlib import suppress

_PATIENCE_SECONDS = 120


class Terminal:
    """The program with all three streams on a terminal of its own, so that Ctrl-C reaches it."""

    def __init__(self, forager, *arguments):
        self.screen = ""
        self._bytes = b""
        self._seen = 0
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
        self.process = subprocess.Popen(
            forager.command(*arguments),
            cwd=forager.folder,
            env={**forager.env, "TERM": "xterm", **forager.variables},
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def read(self):
        """All that the program shows, once it has ended."""
        with suppress(OSError):  # It has closed its end.
            while True:
                self._receive()
        return self.screen

    def expect(self, pattern):
        """Waits for `pattern` after the last match, and returns what was shown from there to its end."""
        while not (match := re.compile(pattern).search(self.screen, self._seen)):
            self._receive()
        shown, self._seen = self.screen[self._seen : match.end()], match.end()
        return shown

    def edits_lines_itself(self):
        """Whether the terminal is in its ordinary mode, as a program must leave it."""
        return bool(termios.tcgetattr(self._ours)[3] & termios.ICANON)

    def _receive(self):
        assert select.select([self._ours], [], [], _PATIENCE_SECONDS)[0], f"nothing came after {self.screen[-500:]!r}"
        self._bytes += os.read(self._ours, 65536)
        self.screen = self._bytes.decode(errors="replace").replace("\r\n", "\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)
