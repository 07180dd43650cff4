"""Read a server's address, in whichever form the user copied it."""

import re

LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")  # This machine's names.


def base_of(base_url: str) -> str:
    """Return a URL without its query string, its trailing slash, and any final "/chat/completions"
    or "/completions", all of which a user may have copied from a service's documentation.
    """
    return re.sub(r"(/chat)?/completions$", "", base_url.partition("?")[0].rstrip("/"))


def request_url(base_url: str, chat: bool) -> str:
    """Return the URL that requests go to, for error messages and the cache key. It is `base_url`
    with the route "/chat/completions" if `chat`, or else "/completions", in place of any such route
    that it had. Its query string is kept.
    """
    _, mark, query = base_url.partition("?")
    return f"{base_of(base_url)}/{'chat/completions' if chat else 'completions'}{mark}{query}"
