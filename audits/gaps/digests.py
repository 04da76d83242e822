import hashlib


def digest_of(shown: object) -> str:
    """For a form to carry what its page showed, where no one record's version stands for that. Sort any sets."""
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
