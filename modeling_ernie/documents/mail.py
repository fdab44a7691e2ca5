"""Read an email: its headers, its body, and its attachments as documents of their own."""

import io
import mimetypes
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import Any

from ..data.text_files import UTF_8, decoded
from .plain import meant_encoding
from .transcript import Transcript, one_line

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_ENCRYPTED = ("application/pgp-encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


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
        if kind in _ENCRYPTED:
            transcript.problems.append("left out the body: encrypted or sealed; save a plain copy")
            break
        if kind == "message/rfc822":
            forwarded = part.get_content().as_bytes()
            transcript.attachments.append((f"{Path(title or 'message').stem}.eml", forwarded))
        elif title or kind not in ("text/plain", "text/html"):
            # A picture within the body, such as a logo, is not an attachment to its reader.
            if part.is_attachment() or part.get_content_maintype() != "image":
                name = one_line(title or f"attachment{mimetypes.guess_extension(kind) or '.bin'}")
                transcript.attachments.append((name, _attached_bytes(part, encoding)))
        elif kind == "text/html":
            from .web_pages import add_html  # Plain mail needs no extra.

            add_html(transcript, _text(part, encoding))
        else:
            transcript.add(_text(part, encoding), {"part": "body", "line": 1})
    return transcript


def _shown_parts(part: Any) -> Iterator[Any]:
    """Of alternatives, the richest: a table is a table only in the HTML one."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        readable = [child for child in children if child.get_body() is not None]
        children = readable[-1:]
    elif part.get_content_subtype() == "signed":  # The second part is the signature.
        children = children[:1]
    for child in children:
        yield from _shown_parts(child)


def _payload(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _attached_bytes(part: EmailMessage, encoding: str) -> bytes:
    """A text attachment goes on in UTF-8, since its charset is declared only here."""
    if part.get_content_maintype() == "text" and part.get_content_charset():
        with suppress(UnicodeDecodeError):  # Its own reader then complains, at no cost to the email.
            return _text(part, encoding).encode()
    return _payload(part)


def _text(part: EmailMessage, encoding: str) -> str:
    content, meant = _payload(part), meant_encoding(part.get_content_charset(), encoding)
    # UTF-8 is often labelled wrongly. ASCII proves nothing: some charsets are written in it.
    with suppress(UnicodeDecodeError):
        meant = meant if content.decode().isascii() else UTF_8
    return decoded(io.BufferedReader(io.BytesIO(content)), meant).read()
