"""Manifold's editor trees (TipTap), as text with quotes, code and links marked as the extension marks them."""

from typing import Any

_DEEPEST = 50
_BLOCK_HOLDERS = ("doc", "blockquote", "listItem", "bulletList", "orderedList")


def plain_text(node: Any, depth: int = 0) -> str:
    if not isinstance(node, dict) or depth > _DEEPEST:
        return node if isinstance(node, str) else ""
    kind = node.get("type")
    if kind == "text":
        return _marked(str(node.get("text", "")), _list(node, "marks"))
    if kind == "hardBreak":
        return "\n"
    if kind == "mention":
        return f"@{_attribute(node, 'label')}"
    if kind in ("contract-mention", "iframe", "linkPreview"):
        return _attribute(node, "label") or _attribute(node, "src") or _attribute(node, "url")

    parts = [plain_text(child, depth + 1) for child in _list(node, "content")]
    text = "\n\n".join(filter(None, parts)) if kind in _BLOCK_HOLDERS else "".join(parts)
    if kind == "blockquote":
        return "\n".join(f"> {line}" for line in text.splitlines() if line)
    return f"```\n{text}\n```" if kind == "codeBlock" else text


def _marked(text: str, marks: list[Any]) -> str:
    for mark in marks:
        kind = mark.get("type") if isinstance(mark, dict) else None
        if kind == "code":
            text = f"`{text}`"
        elif kind == "link" and (address := _attribute(mark, "href")) not in text:
            text = f"[{text}]({address})"
    return text


def _list(node: dict[str, Any], name: str) -> list[Any]:
    return found if isinstance(found := node.get(name), list) else []


def _attribute(node: dict[str, Any], name: str) -> str:
    found = attributes.get(name) if isinstance(attributes := node.get("attrs"), dict) else None
    return found if isinstance(found, str) else ""
