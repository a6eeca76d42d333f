"""What can befall a command, set up in its own process before it starts. See `before` in `tests.warm_start`."""

import itertools
import os
import resource
import signal
import sys

_FILE_CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "os.chmod"}


def kill_at(step, log):
    """Kill the process just before its commit or change to a file with this number. `log` gets a line for each."""
    from django.db.backends.signals import connection_created

    steps, written = itertools.count(), os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)

    def take(what):
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)
        os.write(written, f"{what}\n".encode())

    def audit(event, args):
        is_writing = event == "open" and not isinstance(args[0], int) and args[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_writing or event in _FILE_CHANGES) and not _changes_nothing(event, str(args[0])):
            take(f"{event} {args[0]}")

    def trace(connection, **_):
        def statement(sql):
            is_write = sql.startswith(("INSERT", "UPDATE", "DELETE"))
            if sql == "COMMIT" or (is_write and not connection.in_atomic_block):
                take(" ".join(sql.split()[:3]))

        if connection.vendor == "sqlite":
            connection.connection.set_trace_callback(statement)

    sys.addaudithook(audit)
    connection_created.connect(trace, weak=False)


def _changes_nothing(event, path):
    is_made = event == "os.mkdir" and os.path.isdir(path)  # noqa: PTH112
    return is_made or "__pycache__" in path or path.endswith((".lock", os.devnull))


def limit_files_to(size):
    """Writing past this size fails, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
