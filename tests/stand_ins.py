"""Outside services, played on the loopback address from their documented contracts. All their entities are invented.

with serving(StandInWikimediaClient()) as server:
    WikimediaClient("nl", contact="", cache=None, wikipedia_url=server.url, wikidata_url=server.url)
"""

import bz2
import gzip
import hashlib
import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Response:
    body: object = b""  # bytes, text, or anything else as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None  # the connection drops after this many bytes


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # the client may have given up
            super().handle()

    def do_GET(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        self.server.requests.append(request)
        response = self.server.answer(request)
        response = response if isinstance(response, Response) else Response(response)
        content = response.body if isinstance(response.body, bytes | str) else json.dumps(response.body)
        content = content.encode() if isinstance(content, str) else content
        self.send_response(response.status)
        for name, value in {"Content-Length": len(content), **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: response.cut_at])
        self.close_connection = response.cut_at is not None

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(answer):
    """A server with its `url`, the `requests` that it got, and an `answer` that a test may replace."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.requests, server.url = answer, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def in_turn(*responses):
    """Gives each response once, and the last one for ever."""
    left = list(responses)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


def _capitalised(text):
    return re.finditer(r"\b[A-Z][a-z]{3,}", text)


def spotlight(request):
    """Links each capitalised word of four letters or more."""
    if not (text := request.form.get("text", "")).strip():
        return Response("java.lang.IllegalArgumentException", 400)
    resources = [
        {
            "@URI": f"http://nl.dbpedia.org/resource/{word[0]}",
            "@types": "Wikidata:Q515,Schema:Place,DBpedia:Place",
            "@surfaceForm": word[0],
            "@offset": str(len(text[: word.start()].encode("utf-16-le")) // 2),
            "@similarityScore": "9.9E-1",
        }
        for word in _capitalised(text)
    ]
    return {"@text": text} | ({"Resources": resources} if resources else {})


def rel(request):
    text = json.loads(request.body)["text"].replace("&amp;", "&")
    return [[word.start(), len(word[0]), word[0], word[0], 0.9, 0.5, "LOC"] for word in _capitalised(text)]


def files(contents):
    """A file server with ranges. `contents` maps paths to bytes, and may be changed."""

    def answer(request):
        if (content := contents.get(request.path)) is None:
            return Response("Not found", 404)
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"'}
        if "Range" not in request.headers or request.headers["If-Range"] != headers["ETag"]:
            return Response(content, headers=headers)
        start = int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(content):
            return Response(status=416)
        headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        return Response(content[start:], 206, headers)

    return answer


_DUMP = b"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="nl">
  <page>
    <title>Zeewijk</title>
    <ns>0</ns>
    <id>1</id>
    <revision><text>Zeewijk is een stad met een [[Haven van Zeewijk|haven]].</text></revision>
  </page>
  <page>
    <title>Haven van Zeewijk</title>
    <ns>0</ns>
    <id>2</id>
    <revision><text>De haven ligt ten noorden van [[Zeewijk|de stad]].</text></revision>
  </page>
</mediawiki>
"""
DUMP_FILES = {
    "/nlwiki/latest/nlwiki-latest-pages-articles-multistream.xml.bz2": bz2.compress(_DUMP),
    "/nlwiki/latest/nlwiki-latest-page_props.sql.gz": gzip.compress(
        b"-- MySQL dump\nINSERT INTO `page_props` VALUES (1,'wikibase_item','Q903',NULL);\n"
    ),
}


@dataclass
class Topic:
    item: str
    title: str
    description: str = ""
    redirects: tuple = ()
    has_article: bool = True
    is_disambiguation: bool = False


TOPICS = (
    Topic("Q901", "Zeewijk (doorverwijspagina)", is_disambiguation=True),
    Topic("Q902", "Haven van Zeewijk", "zeehaven"),
    Topic("Q903", "Zeewijk", "stad aan de kust", redirects=("Seewyck",)),
    Topic("Q904", "Zeewijkse Courant", "dagblad", has_article=False),
    Topic("Q905", "Kustpartij", "politieke partij", redirects=("KP",)),
)


@dataclass
class StandInWikimedia:
    """One Wikipedia and Wikidata at one address. A search ranks topics in their order here."""

    topics: tuple = TOPICS
    site: str = "nlwiki"

    def __call__(self, request):
        actions = {"query": self._query, "wbsearchentities": self._search, "wbgetentities": self._entities}
        return actions[request.query["action"]](request.query)

    def _query(self, asked):
        articles = [topic for topic in self.topics if topic.has_article]
        if "gsrsearch" in asked:
            hits = [topic for topic in articles if asked["gsrsearch"].strip('"').lower() in topic.title.lower()]
            pages = [self._page(topic) | {"index": rank} for rank, topic in enumerate(hits, 1)]
            return {"batchcomplete": True} | ({"query": {"pages": pages[::-1]}} if pages else {})
        query = {"normalized": [], "redirects": [], "pages": []}
        for typed in asked["titles"].split("|"):
            if (title := typed[0].upper() + typed[1:].replace("_", " ")) != typed:
                query["normalized"].append({"from": typed, "to": title})
            topic = next((topic for topic in articles if title in (topic.title, *topic.redirects)), None)
            if topic and topic.title != title:
                query["redirects"].append({"from": title, "to": topic.title})
            query["pages"].append(self._page(topic) if topic else {"ns": 0, "title": title, "missing": True})
        return {"batchcomplete": True, "query": query}

    def _page(self, topic):
        properties = {"wikibase_item": topic.item} | ({"disambiguation": ""} if topic.is_disambiguation else {})
        return {"ns": 0, "title": topic.title, "description": topic.description, "pageprops": properties}

    def _search(self, asked):
        hits = [topic for topic in self.topics if topic.title.lower().startswith(asked["search"].lower())]
        return {"search": [{"id": topic.item, "label": topic.title} for topic in hits], "success": 1}

    def _entities(self, asked):
        if "ids" not in asked:
            return {"entities": {"-1": {"site": asked["sites"], "title": asked["titles"], "missing": ""}}}
        language = self.site.removesuffix("wiki")
        known = {
            topic.item: {
                "labels": {language: {"value": topic.title}},
                "descriptions": {language: {"value": topic.description}},
                "sitelinks": {self.site: {"title": topic.title}} if topic.has_article else {},
            }
            for topic in self.topics
        }
        return {"entities": {id: {"id": id} | known.get(id, {"missing": ""}) for id in asked["ids"].split("|")}}
