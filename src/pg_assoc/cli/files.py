"""This module replaces files and links atomically, so a running server never sees half a change."""

import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    draft = _draft_of(path)
    draft.write_bytes(content)
    draft.replace(path)


def link_atomically(link: Path, target: str) -> None:
    draft = _draft_of(link)
    draft.symlink_to(target)
    draft.replace(link)


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex}")
