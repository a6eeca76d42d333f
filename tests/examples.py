"""Runs the examples of a page in docs/, from the Markdown itself."""

import io
import re
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


def run_examples(page, before=lambda code, names: None):
    """In order and in one namespace, which is returned. Python must print the `text` block that follows it."""
    names = {}
    for language, code, shown in EXAMPLE.findall((DOCS / page).read_text(encoding="utf-8")):
        before(code, names)
        if language == "sh":
            subprocess.run(["sh", "-e", "-c", code], check=True)
            continue
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(code, page, "exec"), names)
        assert printed.getvalue() == shown, f"{code}\nprints\n{printed.getvalue()}"
    return names


if __name__ == "__main__":
    sys.modules["django"] = None  # importing it now fails
    run_examples(sys.argv[1])
