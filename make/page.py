"""Build the page's bundle if its sources have changed. While they have not, this needs no Node."""

import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "client" / "web"
STAMP = ROOT / "client" / "shorewalk_client" / "bundle" / "sources.sha256"


def digest() -> str:
    """By content, because a checkout gives files new times, and on Windows new line ends."""
    sources = [path for path in (PAGE / "src").rglob("[!.]*") if path.is_file() and not path.name.endswith(".d.ts")]
    sources += [PAGE / "tools" / "bundle.mjs", PAGE / "package-lock.json", PAGE / "tsconfig.json"]
    total = hashlib.sha256()
    for name in sorted(path.relative_to(PAGE).as_posix() for path in sources):
        total.update(name.encode() + (PAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return total.hexdigest()


def main() -> None:
    sources = digest()
    if "--force" not in sys.argv and STAMP.is_file() and STAMP.read_text().strip() == sources:
        return
    print("Building the page's bundle from its sources.", flush=True)
    try:
        subprocess.run(["make", "--silent", "page-packages"], cwd=ROOT, check=True)
        subprocess.run(["node", PAGE / "tools" / "bundle.mjs", PAGE / "src", STAMP.parent], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The page's sources have changed, and its bundle could not be built: {error}")
    STAMP.write_text(f"{sources}\n", newline="\n")


if __name__ == "__main__":
    main()
