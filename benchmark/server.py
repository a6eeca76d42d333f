"""A project on a Tellers server, from a notebook: download its text, upload links, and read the scores."""

import io
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import httpx

from benchmark.formats.jsonl import parse_jsonl, write_jsonl
from benchmark.scoring.leakage import Learning
from linkers.errors import UserError
from linkers.functions import FunctionLinker, LinkFunction
from linkers.links import LinkedSpeech, LinkedSpeeches
from linkers.notebook import ShownAsTable
from linkers.remote.http import public_address, web_address
from linkers.systems import link


class Scores(ShownAsTable[dict[str, Any]]):
    """A record for each system, as the API gives it. A ratio that is only known as a range is shown as that."""

    source = ""

    def rows(self) -> Iterator[dict[str, object]]:
        for record in self:
            ratios = {name: record.get(f"{name}_range", record[name]) for name in ("precision", "recall", "f1")}
            learned = record.get("learned_from_text")
            label = f"{record['name']} ({Learning(**learned).remark})" if learned else record["name"]
            yield {"system": label, **{name: _rounded(value) for name, value in ratios.items()}}

    def __repr__(self) -> str:
        return f"{self.source} F1: " + ", ".join(f"{row['system']} {row['f1']}" for row in self.rows())


class ServedProject:
    def __init__(self, address: str, name: str | int, token: str) -> None:
        self._api, self._token = f"{str(web_address(address)).rstrip('/').removesuffix('/api')}/api", token
        projects = self._call("GET", "/projects", params={"limit": 1000}).json()["items"]
        found = [each for each in projects if str(each["id"]) == str(name)]  # as in commands, a number comes first
        found += [each for each in projects if each["name"].casefold() == str(name).casefold()]
        if not found:
            raise UserError(f"You have no project {name!r}. Yours: {', '.join(p['name'] for p in projects) or 'none'}.")
        self._path, self._is_imported = f"/projects/{found[0]['id']}", found[0]["is_imported"]

    def text(self) -> LinkedSpeeches:
        """The speeches to link, without links."""
        path = f"{self._path}/sample"
        if self._is_imported:
            latest = self._call("GET", f"{self._path}/releases").json()["items"][0]["number"]
            path = f"{self._path}/releases/{latest}/gold.jsonl"
        speeches = parse_jsonl(io.BytesIO(self._call("GET", path).content), "the project's text")
        return LinkedSpeeches(replace(speech, links=()) for speech in speeches)

    def score(self, linker: LinkFunction | list[LinkedSpeech], name: str = "") -> Scores:
        """Upload a run, or the links that a function finds in the text, and return every system's scores.

        The name is by default the function's. It replaces an earlier upload of that name, and makes the next release.
        """
        if not (name := name or (FunctionLinker(linker).name if callable(linker) else "")):
            raise UserError('Give the run a name: score(run, "mine").')
        write_jsonl(link(self.text(), linker) if callable(linker) else linker, content := io.BytesIO())
        file = ("notebook.jsonl", content.getvalue())
        uploaded = self._call("POST", f"{self._path}/outputs", data={"name": name}, files={"file": file}).json()
        print(*uploaded["messages"], sep="\n", file=sys.stderr)
        scores = Scores()
        scores.source = "No release scores it yet."
        if uploaded["release"]:
            report = self._call("GET", f"{self._path}/releases/{uploaded['release']}/scores").json()
            scores += (each for each in report["runs"] if "," not in each["name"])  # without the preference orders
            scores.source = report["source"]
        return scores

    def _call(self, method: str, path: str, **request: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._token}"}
        try:
            response = httpx.request(method, self._api + path, headers=headers, timeout=600, **request)
        except httpx.HTTPError as error:
            raise UserError(f"{public_address(self._api)} does not answer ({type(error).__name__}).") from None
        if not response.headers.get("Content-Type", "").startswith("application/json"):
            raise UserError(f"{public_address(self._api)} answered {response.status_code}, and not as Tellers does.")
        if not response.is_success:
            raise UserError(response.json().get("detail", f"The server answered {response.status_code}."))
        return response


def open_project(address: str, name: str | int, token: str = "") -> ServedProject:
    """The project of this name or number on the server at `address`. The token is by default `TELLERS_TOKEN`."""
    token = (token or os.environ.get("TELLERS_TOKEN", "")).strip()
    if not (token and token.isascii() and token.isprintable()):
        raise UserError("Give a token for the API, or set TELLERS_TOKEN. Make one on your page of tokens.")
    return ServedProject(address, name, token)


def _rounded(ratio: float | list[float] | None) -> str:
    if isinstance(ratio, list):
        return "–".join(map(_rounded, ratio))
    return "undefined" if ratio is None else f"{ratio:.3f}"
