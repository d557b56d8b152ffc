"""stopwatch.py FILE COMMAND...: runs COMMAND and writes its wall seconds, CPU seconds and peak bytes to FILE.

Linux starts a child's peak memory at its parent's, so the parent has to be this small script and not the harness.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
    wall = time.perf_counter() - start
    with open(sys.argv[1], "w") as file:
        print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
