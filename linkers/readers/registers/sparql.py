"""Asking Wikidata's query service, and reading the values in its rows."""

import datetime
import re
from contextlib import suppress

import orjson

from linkers.identity import WIKIDATA
from linkers.readers.files.dates import read_period
from linkers.remote.http import Client

ENDPOINT = "https://query.wikidata.org/sparql"

Row = dict[str, dict[str, str]]  # a variable that is unbound is absent

_ITEM = re.compile(re.escape(WIKIDATA) + r"Q\d+")
_DAY = re.compile(r"\+?(\d{4}-\d\d-\d\d)T")
_CHARACTERS_BY_PRECISION = {"9": 4, "10": 7, "11": 10}  # a year, a month, a day; a decade or century says too little


class Service:
    def __init__(self, endpoint: str, client: Client) -> None:
        self._endpoint, self._client = endpoint, client

    def select(self, query: str) -> list[Row]:
        params = {"query": " ".join(query.split())}
        return self._client.get(self._endpoint, _rows, params=params, accept="application/sparql-results+json")


def item_in(row: Row, name: str) -> str:
    """An item's URI. Empty if the variable is unbound, or an "unknown value", which comes as a made-up node."""
    value = row.get(name, {}).get("value", "")
    return value if _ITEM.fullmatch(value) else ""


def day_in(row: Row, name: str, side: int) -> datetime.date | None:
    """The first (0) or last (1) day that a date can mean. Without a precision, 1 January is taken for a bare year."""
    if day := _DAY.match(row.get(name, {}).get("value", "")):
        precision = row.get(name + "Precision", {}).get("value", "9" if day[1].endswith("-01-01") else "11")
        with suppress(KeyError, ValueError):
            return read_period(day[1][: _CHARACTERS_BY_PRECISION[precision]])[side]
    return None


def _rows(reply: bytes) -> list[Row]:
    try:
        rows: list[Row] = orjson.loads(reply)["results"]["bindings"]
        if all(isinstance(cell["value"], str) for row in rows for cell in row.values()):
            return rows
    except orjson.JSONDecodeError:  # when time is up, the service breaks off a reply that began as a success
        raise ValueError("it is not JSON, or breaks off because the query took too long") from None
    except (KeyError, TypeError, AttributeError):
        pass
    raise ValueError("it is not the result of a SPARQL query")
