"""This module removes a query's closing semicolon, so that the query can stand in parentheses."""

import re
from collections.abc import Iterator

_NAME_START = r"A-Za-z_\x80-\U0010ffff"
_ESCAPED_STRING = r"'(?:[^'\\]|\\.|'')*+'"
_TOKENS = rf"""
    (?P<blank>\s+|--[^\n\r]*|;)
    | (?P<comment>/\*)
    | [eE]{_ESCAPED_STRING}
    | STRING
    | "[^"]*"
    | (?P<tag>\$(?:[{_NAME_START}][{_NAME_START}0-9]*)?\$).*?(?P=tag)
    | [{_NAME_START}][{_NAME_START}0-9$]*
    | ."""
_COMMENT_MARKS = re.compile(r"/\*|\*/")


def without_ending(query: str, has_standard_strings: bool) -> str:
    """Return the query without the semicolons, comments and spaces that follow its last token.

    `has_standard_strings` is the setting standard_conforming_strings.

    >>> without_ending("SELECT ';--'; -- last year's", True)
    "SELECT ';--'"
    """
    return query[: max(_token_ends(query, has_standard_strings), default=0)]


def _token_ends(query: str, has_standard_strings: bool) -> Iterator[int]:
    """Yield the end position of each token of a query, skipping spaces, comments and semicolons."""
    string = "'[^']*'" if has_standard_strings else _ESCAPED_STRING
    tokens = re.compile(_TOKENS.replace("STRING", string), re.VERBOSE | re.DOTALL | re.ASCII)
    place = 0
    while token := tokens.match(query, place):
        place = token.end()
        if token["comment"]:
            place = _comment_end(query, token.start())
        if place < 0:
            # The unclosed comment is kept, so that PostgreSQL reports it as an error.
            yield len(query)
            return
        if not (token["blank"] or token["comment"]):
            yield place


def _comment_end(query: str, start: int) -> int:
    """Return where the comment at `start` ends, or -1 if it does not. Comments may be nested."""
    depth = 0
    for mark in _COMMENT_MARKS.finditer(query, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return -1
