import os

import httpx

from linkers.remote.cache import Cache

OLD, RECENT, ELSEWHERE, NEW = (
    httpx.Request("GET", f"http://{address}.example/{number}", headers={"Accept": "*/*"})
    for number, address in enumerate(["one", "one", "two", "one"])
)


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def contents(folder):
    return sorted(filter(None, (path.read_bytes() for path in files(folder))))


def test_storing_a_reply_deletes_the_expired_ones_of_every_server(tmp_path):
    cache = Cache(tmp_path)
    for request, reply in (OLD, b"old"), (RECENT, b"recent"), (ELSEWHERE, b"elsewhere"):
        cache.put(request, reply)
    for path in files(tmp_path):
        if path.read_bytes() != b"recent":
            os.utime(path, (0, 0))
    cache.put(NEW, b"new")
    assert contents(tmp_path) == [b"new", b"recent"]


def test_other_files_stay_however_old_they_are(tmp_path):
    cache = Cache(tmp_path)
    server = cache.folder_of(NEW.url)
    for path in server / ("a" * 64), server / "notes.txt", tmp_path / "blobs" / ("a" * 64):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"{path.parent.name} {path.suffix}".strip())
        os.utime(path, (0, 0))
    cache.put(NEW, b"new")
    assert contents(tmp_path) == [b"blobs", b"new", b"one-example .txt"]


def test_a_folder_is_swept_only_once_a_day(tmp_path):
    cache = Cache(tmp_path)
    cache.put(OLD, b"old")
    [reply] = tmp_path.glob("*/[!.]*")
    os.utime(reply, (0, 0))
    cache.put(NEW, b"new")
    assert reply.exists() and cache.get(OLD) is None
