"""Fails if the built site refers to a file that it lacks, or loads one from another host.

Zensical checks the links to pages and pictures, but not the links to any other file.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

REFERENCE = re.compile(r'<(a|img|link|script)\b[^>]*\b(?:href|src)="([^"]*)"')


def problems(site: Path) -> Iterator[str]:
    for page in sorted(site.rglob("*.html")):
        for tag, address in REFERENCE.findall(page.read_text("utf-8")):
            url = urlsplit(address)
            folder = site if url.path.startswith("/") else page.parent
            if url.netloc and tag != "a":
                yield f"{page} loads {address} from another host"
            elif not url.scheme and not (folder / unquote(url.path).lstrip("/")).exists():
                yield f"{page} refers to {address}, which is not in the site"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or None)
