"""Puts a web application on a port of the loopback address."""

import errno
import logging
import socket
from typing import Any
from wsgiref.types import WSGIApplication

from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from linkers.errors import UserError


def listen(application: WSGIApplication, port: int, **options: Any) -> tuple[BaseWSGIServer | MultiSocketServer, str]:
    """The server, ready to `run`, and its address. The options are waitress's."""
    if not 0 <= port <= 65535:
        raise UserError("A port is a number from 0 to 65535.")
    try:
        # Waitress would set SO_REUSEADDR first, with which Windows lets a second server take a port that is in use.
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise UserError(f"Port {port} is in use. Choose another with --port.") from error
    logging.getLogger("waitress.queue").disabled = True  # a request that waits for a thread is no news
    return create_server(application, sockets=[listener], **options), f"http://127.0.0.1:{listener.getsockname()[1]}"
