"""Users' text, made safe to print."""


def inert(text: str) -> str:
    """One line that a terminal can only display: no escapes, controls or changes of direction."""
    words = " ".join(text.split())
    return words if words.isprintable() else "".join(each if each.isprintable() else "\ufffd" for each in words)
