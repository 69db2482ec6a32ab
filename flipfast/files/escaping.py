"""Escapes users' text, so that a terminal, a spreadsheet or a JSON parser treats it as plain text."""


def printable(text: str, allowed: str = "") -> str:
    """Spell out control characters, so that a terminal shows them and does not obey them."""
    if text.isprintable():
        return text
    return "".join([repr(c)[1:-1] if _is_control(c) and c not in allowed else c for c in text])


def _is_control(c: str) -> bool:
    reorders_text = "\u202a" <= c <= "\u202e" or "\u2066" <= c <= "\u2069"
    is_no_character = "\ud800" <= c <= "\udfff" or c in "\ufffe\uffff"  # XML cannot hold these
    return c < " " or "\x7f" <= c <= "\x9f" or reorders_text or is_no_character


def csv_field(text: str, allowed: str = "\t\r\n") -> str:
    """Quote a text for CSV if it needs that, and guard it against being run as a formula."""
    if not text:
        return ""
    guard = "'" if text[0] in "=+-@\t\r" else ""  # a spreadsheet would run these
    text = guard + printable(text, allowed)
    # Semicolons and tabs too: where they are the delimiter, what follows one must not start a cell.
    return '"' + text.replace('"', '""') + '"' if any(map(text.__contains__, '",;\t\r\n')) else text


def json_string(text: str) -> str:
    """Write a text as a JSON string, or as null if it is empty."""
    from json.encoder import encode_basestring, encode_basestring_ascii

    if not text:
        return "null"
    return encode_basestring(text) if text.isprintable() else encode_basestring_ascii(text)
