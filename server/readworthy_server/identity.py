"""What makes two pages, or a page and an import, the same thread."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

UNNAMED_SITE = "local"

_MIRROR = re.compile(r"^(?:https?://)?(?:(?:www|old|new|m)\.(?=[^./]+\.))*")
_SESSION = re.compile(r"[0-9a-f]{20,}")
_NOT_IDENTITY = re.compile(
    r"utm_.*|mc_.id|_ga|_gl|(?:fb|g|d|ms|tw|y)clid|gclsrc|igshid|ref|ref_src|share_id|si"  # tracking
    r"|phpsessid|jsessionid|token|access_token|auth"  # sessions
    r"|sort|sort_by|order|orderby",
    re.IGNORECASE,
)


def canonical_site(site: str | None) -> str:
    return _MIRROR.sub("", (site or "").strip().lower()).rstrip("/") or UNNAMED_SITE


def canonical_url(url: str, thread_id: str | None = None) -> str:
    """The address with only what names the thread, and so fit to be shown to its other readers."""
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if _names_thread(*pair, thread_id)]
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""  # some forums route by fragment
    host = parts.netloc.rpartition("@")[2].lower()
    return parts._replace(netloc=host, query=urlencode(sorted(query)), fragment=route).geturl()


def identify(url: str, site: str | None, thread_id: str | None) -> tuple[str, str]:
    """The site and thread id, from the address where the page did not name them."""
    parts = urlsplit(canonical_url(url))
    from_url = parts._replace(scheme="", netloc="", path=parts.path.rstrip("/") or "/").geturl()
    return canonical_site(site or parts.netloc), thread_id or from_url


def _names_thread(name: str, value: str, thread_id: str | None) -> bool:
    if thread_id:
        return value == thread_id
    if name.lower() in ("s", "sid"):  # a session on some forums, a story on others
        return not _SESSION.fullmatch(value)
    return not _NOT_IDENTITY.fullmatch(name)
