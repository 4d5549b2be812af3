"""A note's Markdown as a tree of elements. The page builds it node by node, so no HTML is ever parsed."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

# Markdown's emphasis can nest without limit, so deeper levels are flattened.
_DEEPEST = 20


class Element(TypedDict):
    tag: str
    start: int | None
    children: list[Element | str]


def render(markdown: str) -> list[Element | str]:
    """HTML, images and links stay as they were typed: a note can neither fetch anything nor disguise an address."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    parser = MarkdownIt("js-default", {"maxNesting": _DEEPEST}).disable(["link", "image", "autolink", "reference"])
    try:
        return _children(SyntaxTreeNode(parser.parse(markdown)), 0)
    except RecursionError:
        return [markdown]


def _children(parent: SyntaxTreeNode, depth: int) -> list[Element | str]:
    parts: list[Element | str] = []
    for node in parent.children:
        if node.type == "text":
            parts.append(node.content)
        elif node.type == "inline" or node.hidden or depth > _DEEPEST:
            parts.extend(_children(node, depth))
        elif node.type in ("fence", "code_block", "code_inline"):
            parts.append(
                Element(tag="code" if node.type == "code_inline" else "pre", start=None, children=[node.content])
            )
        else:
            # The card's own title is the h2.
            tag = "h3" if node.type == "heading" else node.tag
            start = int(node.attrs["start"]) if "start" in node.attrs else None
            parts.append(Element(tag=tag, start=start, children=_children(node, depth + 1)))
    return parts
