"""Tells whether something is stored already."""

import hashlib

import orjson


def digest_of(value: object, size: int = 32) -> str:
    """Equal for equal dataclasses, in any process. It has two characters for each byte of `size`."""
    return hashlib.blake2b(orjson.dumps(value), digest_size=size).hexdigest()
