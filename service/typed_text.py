"""Text files as editors, word processors and Windows save them."""

import codecs
import io
import re
from typing import TextIO

COMMENT_OR_STRING = r"""#.*|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
# A pair may be half straight, since an editor curls only the quote that was typed again.
_TYPESET = re.compile(
    COMMENT_OR_STRING
    + r"""|["“”„«](?P<double>[^"“”»\n]*)["“”»]|['‘’‚](?P<single>[^'‘’\n]*)['‘’]"""
    + r"|(?P<space>[\xa0\u2000-\u200a\u202f\u205f\u3000])|(?P<unseen>[\u200b-\u200f\u2060\ufeff])"
)


def _encoding_of(start: bytes) -> str:
    """From a file's first two bytes or more. It is taken to begin with a byte-order mark or in ASCII."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def decoded(content: bytes) -> str:
    """With every kind of line end made a plain one."""
    try:
        text = content.decode(_encoding_of(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def text_stream(stream: io.BufferedReader) -> TextIO:
    """Like `decoded`, for lines that are answered as they come. A byte that is not text becomes a mark."""
    return io.TextIOWrapper(stream, _encoding_of(stream.peek(2)), errors="replace")


def straightened(text: str) -> str:
    """TOML or JSON with plain quotes and spaces. What is in a comment or a proper string stays as it is."""

    def plain(found: re.Match[str]) -> str:
        kind = found.lastgroup
        if kind is None:
            return found[0]
        return {"double": f'"{found[kind]}"', "single": f"'{found[kind]}'", "space": " ", "unseen": ""}[kind]

    return _TYPESET.sub(plain, text)
