"""A network camera's address, which keeps its secrets out of everything that prints it."""

import re

from device.errors import BadInput

HIDDEN = "***"
SCHEMES = ("http", "https", "rtsp")


class Address(str):
    """As text it has `***` for its login and its parameters, so it is safe in any log, answer or file.

    Two addresses that differ only there are equal, so a comparison cannot be used to guess a password.
    """

    scheme: str
    host: str
    port: int
    login: tuple[str, str] | None  # as it was typed, so perhaps with %-escapes
    path: str  # with its parameters

    @property
    def place(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def is_whole(self) -> bool:
        """False if it has `***` in place of a secret, as when it comes from the settings' public copy."""
        return self.login != (HIDDEN, "") and not self.path.endswith(HIDDEN)


def looks_like_address(text: str) -> bool:
    """True for a misspelt address too, or the error for a missing file would print its password."""
    begins_as_one = re.match(r"(?i)[a-z][a-z0-9+]+:/|[0-9]+(\.[0-9]+){3}[:/]", text)
    return bool(begins_as_one or re.search(r"[^\\]{2}:.*@|[?/]\w+=", text))


def parse_address(text: str) -> Address:
    """Raises BadInput, which never quotes a secret."""
    scheme, _, rest = text.partition("://")
    login, _, rest = rest.rpartition("@")
    if _is_unclear(login):
        raise BadInput(
            "is unclear; in a password write ? as %3F and / as %2F, and after the host write @ as %40"
        )
    found = re.fullmatch(r"(?a)([\w.-]+|\[[\w:.%]+\])(?::([0-9]{1,5}))?([/?].*)?", rest)
    if scheme.lower() not in SCHEMES or not found or not 0 < int(found[2] or 1) < 65536:
        raise BadInput('must be an address like "http://HOST:8080/video" or "rtsp://USER:PASSWORD@HOST/live"')
    address = Address(without_secrets(text))
    address.scheme, address.host, address.path = scheme.lower(), found[1], found[3] or ""
    address.port = int(found[2] or {"http": 80, "https": 443, "rtsp": 554}[address.scheme])
    user, _, password = login.partition(":")
    address.login = (user, password) if login else None
    return address


def without_secrets(text: str) -> str:
    """A line of text with `***` for the login and parameters of any address in it, even a misspelt one."""
    head, slashes, rest = text.partition("://")
    if not slashes:
        return re.sub(r"([:/].*?)(\?|=).+", rf"\1\2{HIDDEN}", re.sub(r":.*@", f":{HIDDEN}@", text))
    login, _, rest = rest.rpartition("@")
    if _is_unclear(login):
        return head + slashes + HIDDEN
    return head + slashes + (f"{HIDDEN}@" if login else "") + re.sub(r"([?=]).+", rf"\1{HIDDEN}", rest)


def _is_unclear(login: str) -> bool:
    """A login runs to the last @, since passwords are pasted unescaped. True if that @ may be in the path."""
    return re.search(r"\?|/.*=|^[^:]*/", login) is not None
