"""Users' text in places where Streamlit reads Markdown."""

import re

# Links, emoji, icons and arrows are found after backslashes are removed, so only a code span stops them.
_NEEDS_CODE_SPAN = re.compile(r":\S|www\.|@|--|->|<-|[<>~]=|\$")
_SPECIAL = re.compile(r"[\\`*\[\]<>~|&#]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?= |$)")


def literal(text: object) -> str:
    """Markdown that shows `text` as it is, on one line."""
    words = [
        _code_span(word) if _NEEDS_CODE_SPAN.search(word) else _escaped(word) for word in str(text).split()
    ]
    return _LIST_MARKER.sub(r"\1\\\2", " ".join(words))


def _escaped(word: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", word)


def _code_span(word: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"
