"""A real Ollama with a tiny model, on the loopback address. It proves the protocol, and says nothing of quality."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.environment import MODELS, require
from tests.installation import wait_for
from tests.ports import reserved_port

MODEL = "smollm2"
WEIGHTS = MODELS / "SmolLM2-135M-Instruct"  # .ci/run fetches them
PROGRAM = shutil.which("ollama", path=f"/opt/tellers-ollama/bin{os.pathsep}{os.environ.get('PATH', '')}")


@contextmanager
def ollama(folder):
    """Gives the server's address. All that it stores is in `folder`."""
    require(PROGRAM and (WEIGHTS / "model.safetensors").exists(), f"Ollama, and the model in {WEIGHTS}")
    address = f"http://127.0.0.1:{reserved_port()}"
    environment = {"PATH": os.defpath, "HOME": str(folder), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    source = shutil.copytree(WEIGHTS, folder / "source", ignore=shutil.ignore_patterns(".*"))
    # Its threads wait for each other by spinning, which is very slow on cores that other tests are using.
    (source / "Modelfile").write_text("FROM .\nPARAMETER num_thread 1\n")

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(f"{address}/api/version", trust_env=False).is_success

    with (folder / "log").open("wb") as log:
        server = subprocess.Popen([PROGRAM, "serve"], env=environment, stdout=log, stderr=log)
        try:
            wait_for(answers)
            subprocess.run([PROGRAM, "create", MODEL], cwd=source, env=environment, stdout=log, stderr=log, check=True)
            yield address
        finally:
            server.terminate()
            server.wait()
            for weights in (source, folder / ".ollama"):  # pytest keeps its last folders, and these are large
                shutil.rmtree(weights, ignore_errors=True)
