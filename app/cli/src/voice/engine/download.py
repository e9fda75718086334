"""Arguments: URL SHA256 PATH. Downloads URL to PATH, unless PATH already has that SHA-256."""

import hashlib
import http.client
import signal
import sys
import urllib.request
from pathlib import Path

BLOCK_BYTES = 4 << 20
TIMEOUT_SECONDS = 120


def has_checksum(path: Path, checksum: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == checksum


def download_file(url: str, path: Path) -> None:
    print(f"Downloading {url}", end=" ", file=sys.stderr, flush=True)
    try:
        with (
            urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as source,
            path.open("wb") as file,
        ):
            while block := source.read(BLOCK_BYTES):
                file.write(block)
                print(".", end="", file=sys.stderr, flush=True)
    finally:
        print(file=sys.stderr)


def main(url: str, checksum: str, path: Path) -> None:
    if has_checksum(path, checksum):
        return
    try:
        download_file(url, path)
    except (OSError, ValueError, http.client.HTTPException) as error:
        sys.exit(str(error))
    if not has_checksum(path, checksum):
        path.unlink()
        sys.exit(f"{url} failed verification: expected SHA-256 {checksum}")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
