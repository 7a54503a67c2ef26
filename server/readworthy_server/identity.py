"""What makes two pages, or a page and an import, the same thread."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

UNNAMED_SITE = "local"

_MIRROR = re.compile(r"^(?:https?://)?(?:(?:www|old|new|m)\.(?=[^./]+\.))*")
_NOT_IDENTITY = re.compile(
    r"utm_.*|mc_.id|_ga|_gl|(?:fb|g|d|ms|tw|y)clid|gclsrc|igshid|ref|ref_src|share_id|si"  # tracking
    r"|sid|phpsessid|jsessionid|token|access_token|auth"  # sessions
    r"|sort|sort_by|order|orderby",
    re.IGNORECASE,
)


def canonical_site(site: str | None) -> str:
    return _MIRROR.sub("", (site or "").strip().lower()).rstrip("/") or UNNAMED_SITE


def canonical_url(url: str) -> str:
    """The address without credentials, fragment, tracking, session or sorting parameters."""
    parts = urlsplit(url)
    query = sorted(
        pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _NOT_IDENTITY.fullmatch(pair[0])
    )
    return parts._replace(netloc=parts.netloc.rpartition("@")[2].lower(), query=urlencode(query), fragment="").geturl()


def identify(url: str, site: str | None, thread_id: str | None) -> tuple[str, str]:
    """The site and thread id, from the address where the page did not name them."""
    parts = urlsplit(canonical_url(url))
    from_url = (parts.path.rstrip("/") or "/") + (f"?{parts.query}" if parts.query else "")
    return canonical_site(site or parts.netloc), thread_id or from_url
