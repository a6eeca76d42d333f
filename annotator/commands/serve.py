"""Start the server and its job worker, on this machine's loopback address only."""

import argparse
import gc
import select
import signal
import subprocess
import sys
import threading
import time

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from annotator.commands.listening import listen
from annotator.commands.main import tell
from annotator.demo.setup import set_up_demo
from annotator.site.accounts import first_account_path
from annotator.site.home import HOME, SERVER_ADDRESS

THREADS = 8
CONNECTIONS = 1_000 if hasattr(select, "poll") else 500  # Windows can watch only 512 sockets at once


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: %(default)s)")
    parser.add_argument("--no-demo", action="store_true", help="do not load the demo into a new installation")


def run(args: argparse.Namespace) -> None:
    server, loopback = listen(
        get_wsgi_application(),
        args.port,
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=settings.MAX_UPLOAD_BYTES,
        url_scheme="https" if settings.SESSION_COOKIE_SECURE else "http",
    )
    address = settings.PUBLIC_URL or loopback
    SERVER_ADDRESS.write_text(address, "utf-8")
    welcome = first_account_path()
    if welcome and not args.no_demo:
        set_up_demo(tell)
    threading.Thread(target=_keep_worker_alive, daemon=True).start()

    tell(f"Tellers keeps its data in {HOME}. Stop it with Ctrl+C.")
    tell("Open this link to create the first account. It works once." if welcome else "Tellers is running at")
    print(address + (welcome or "/"), flush=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # Scoring makes many objects that all stay, and at its default pace the collector searches them over and over.
    gc.freeze()
    gc.set_threshold(50_000)
    server.run()


def _keep_worker_alive() -> None:
    """The worker ends when its standard input closes, so it never outlives this process, however that ends."""
    command = [sys.executable, "-P", "-c", _WORKER, *sys.path]
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # like a new session, it keeps Ctrl+C away
    while True:
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, creationflags=group) as worker:
            worker.wait()
        tell("The job worker stopped. It starts again, and resumes its work.")
        time.sleep(2)


# With this process's import path, so that the worker runs this very code from any working folder.
_WORKER = """
import sys
sys.path[:] = sys.argv[1:]
from annotator.commands.main import main
sys.exit(main(["worker", "--until-input-closes"]))
"""
