"""Stable hashes, and random generators that are seeded by their purpose."""

import hashlib
import json
from random import Random


def digest(*parts: object) -> str:
    """Return the SHA-256 hash, in hexadecimal, of any values that JSON can hold. It is the same in
    every run.
    """
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def stream(*purpose: object) -> Random:
    """Return a new random generator whose seed is the hash of the arguments.

    Each purpose has its own generator, so one random choice never shifts another.
    """
    return Random(digest(*purpose))
