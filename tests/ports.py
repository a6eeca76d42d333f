"""Ports for the servers that tests start, which tests in other processes cannot take meanwhile."""

import atexit
import socket
import sys


def reserved_port():
    """A loopback port that stays reserved until this process ends, also while its server starts or restarts.

    Linux gives nobody a port that is bound, but lets a server that names it listen there, if both set SO_REUSEADDR.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    if sys.platform == "linux":
        atexit.register(holder.close)
    else:
        holder.close()
    return port
