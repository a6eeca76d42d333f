"""A real MediaWiki on the loopback address, from Debian's packages. It has neither Wikibase nor CirrusSearch."""

import gzip
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

from linkers.generalist.words import page_title
from tests.ports import reserved_port

PROGRAM = Path("/usr/share/mediawiki")
IS_INSTALLED = PROGRAM.is_dir() and bool(shutil.which("php"))
# It must call no other site, and need not survive a power cut.
_SETTINGS = """
$wgPingback = false;
$wgJobRunRate = 0;
$wgMainCacheType = CACHE_NONE;
$wgCacheDirectory = '{folder}/cache';
$wgDBservers = [[
    'type' => 'sqlite', 'dbname' => $wgDBname, 'dbDirectory' => $wgSQLiteDataDir, 'load' => 1, 'flags' => DBO_DEFAULT,
    'variables' => ['synchronous' => 'OFF'],
]];
"""


class MediaWiki:
    def __init__(self, folder):
        self.folder = folder
        self._environment = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}

    def install(self, language, pages):
        """`pages` holds wikitext by title."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self._run(
            "install",
            *("--dbtype", "sqlite", "--dbpath", self.folder, "--dbname", f"{language}wiki", "--confpath", self.folder),
            *("--lang", language, "--server", "http://127.0.0.1", "--scriptpath", "", "--pass", "not-a-secret-at-all"),
            *("Testwiki", "Admin"),
        )
        with (self.folder / "LocalSettings.php").open("a") as settings:
            settings.write(_SETTINGS.format(folder=self.folder))
        xml = "".join(
            f"<page><title>{escape(title)}</title><revision><timestamp>2020-01-01T00:00:00Z</timestamp>"
            f"<contributor><ip>127.0.0.1</ip></contributor><text>{escape(text)}</text></revision></page>"
            for title, text in pages.items()
        )
        (self.folder / "import.xml").write_text(f"<mediawiki>{xml}</mediawiki>", encoding="utf-8")
        self._run("importDump", "--no-updates", self.folder / "import.xml")
        self._run("refreshLinks", "--old-redirects-only")
        self._run("rebuildtextindex")
        with closing(sqlite3.connect(self.folder / f"{language}wiki.sqlite")) as database:
            database.execute("ANALYZE")  # without it, a search takes seconds
        return self

    def dump(self):
        self._run("dumpBackup", "--current", "--quiet", f"--output=file:{self.folder / 'dump.xml'}")
        return self.folder / "dump.xml"

    @contextmanager
    def serving(self):
        """Gives the address of its API."""
        port = reserved_port()
        command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", PROGRAM]
        with subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL) as server:
            try:
                while server.poll() is None:
                    with socket.socket() as client:
                        if not client.connect_ex(("127.0.0.1", port)):
                            break
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}/api.php"
            finally:
                server.terminate()

    def _run(self, script, *arguments):
        command = ["php", PROGRAM / "maintenance" / f"{script}.php", *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr


def read_articles(path):
    """The records of a file in `linking/wiki-links`."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def pages_of(articles, left_out):
    """The articles as wikitext, and a stub for each page that they or those left out link to."""
    pages = {page_title(link["page"]): "." for article in articles + left_out for link in article["links"]}
    for article in articles:
        text, end = "", 0
        for link in sorted(article["links"], key=lambda link: link["start"]):
            if link["start"] >= end:
                text += f"{article['text'][end : link['start']]}[[{page_title(link['page'])}|{link['mention']}]]"
                end = link["end"]
        pages[page_title(article["title"])] = text + article["text"][end:]
    return pages
