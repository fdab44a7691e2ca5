"""Read an email: its headers, its body, and its attachments as documents of their own."""

from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from .transcript import Transcript, one_line

_HEADERS = ("Subject", "From", "To", "Cc", "Date")


def read_mail(path: Path, encoding: str) -> Transcript:
    message = message_from_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    if not message.keys():
        raise ValueError("not an email: it has no headers")
    transcript = Transcript()
    for name in _HEADERS:
        if value := one_line(str(message.get(name, ""))):
            transcript.add(f"{name}: {value}", {"header": name}, "\n")
    for part in _shown_parts(message):
        title, kind = part.get_filename(), part.get_content_type()
        if kind == "message/rfc822":
            transcript.attachments.append((f"{Path(title or 'message').stem}.eml", _content(part).as_bytes()))
        elif title or kind not in ("text/plain", "text/html"):
            # A picture within the body, such as a logo, is not an attachment to its reader.
            if title and (part.is_attachment() or part.get_content_maintype() != "image"):
                transcript.attachments.append((one_line(title), _bytes(part)))
        elif kind == "text/html":
            from .web_pages import add_html  # Plain mail needs no extra.

            add_html(transcript, _text(part))
        else:
            transcript.add(_text(part), {"part": "body", "line": 1})
    return transcript


def _shown_parts(part: Any) -> Iterator[EmailMessage]:
    """Of alternatives, the richest: a table is a table only in the HTML one."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        readable = [child for child in children if child.get_body() is not None]
        children = readable[-1:]
    for child in children:
        yield from _shown_parts(child)


def _content(part: EmailMessage) -> Any:
    return part.get_content()


def _bytes(part: EmailMessage) -> bytes:
    """A text attachment goes on in UTF-8, since its charset is declared only here."""
    if part.get_content_maintype() == "text" and part.get_content_charset():
        return str(_content(part)).encode()
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _text(part: EmailMessage) -> str:
    content = _bytes(part).decode("utf-8-sig")
    return content.replace("\r\n", "\n")
