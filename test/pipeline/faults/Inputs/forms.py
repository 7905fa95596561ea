"""Writes plain.cu into the folder `argv[1]` as editors save it. A repair must commute with each form."""
import sys
from collections.abc import Callable
from pathlib import Path

FORMS: dict[str, Callable[[bytes], bytes]] = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "latin-1": lambda text: text.replace(b"note", "café".encode("latin-1")),
    # The second byte of the first character is a backslash.
    "gbk": lambda text: text.replace(b"note", "誠和".encode("gbk")),
    "no-final-newline": lambda text: text.rstrip(),
    "résumé of 2": lambda text: text,
}

folder = Path(sys.argv[1])
folder.mkdir()
for name, form in FORMS.items():
    (folder / f"{name}.cu").write_bytes(form(Path("plain.cu").read_bytes()))
