"""Where Tellers keeps its state, and where it finds the files that it ships with."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries templates/, static/ and fixtures/ inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

HOME = Path(os.environ.get("TELLERS_HOME") or user_data_path("tellers", appauthor=False)).expanduser().resolve()
MODELS = HOME / "models"
KNOWLEDGE_BASES = HOME / "knowledge-bases"
KEPT_KNOWLEDGE_BASES = KNOWLEDGE_BASES / "kept"  # hard links to the versions that projects and runs use
PROFILES = HOME / "profiles"
CACHE = HOME / "cache"
KEYS = HOME / "keys"  # of language models; no backup holds them
UPLOADS = HOME / "uploads"
SERVER_ADDRESS = HOME / "server-address"  # where `tellers serve` last started, for the links that commands print


def secret_key() -> str:
    """This installation's key, made on first use. Only its owner can enter the folder."""
    from filelock import FileLock  # slow to import, and `tellers link` needs no key

    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = HOME / "secret-key"
    with FileLock(HOME / "secret-key.lock"):
        file.touch(mode=0o600)
        if not file.read_text("utf-8"):
            file.write_text(secrets.token_urlsafe(50), "utf-8")
    return file.read_text("utf-8")
