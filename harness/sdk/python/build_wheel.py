"""Packs this package and a binary for this system into a wheel: build_wheel.py BINARY BUILD FOLDER.

It prints the wheel's path. It needs Python 3.11 and nothing else, so that a release is built offline.
"""

import base64
import hashlib
import platform
import re
import sys
import zipfile
from pathlib import Path

import tomllib


def build(binary: Path, build_name: str, folder: Path) -> Path:
    here = Path(__file__).parent
    project = tomllib.loads((here / "pyproject.toml").read_text())["project"]
    version = project["version"] + "+" + ".".join(re.findall(r"[a-z0-9]+", build_name.lower()))
    system = {"Linux": "linux", "Darwin": "macosx_12_0"}[platform.system()]
    stem, tag = f"earlymark-{version}", f"py3-none-{system}_{platform.machine()}"
    metadata = [
        "Metadata-Version: 2.1",
        "Name: earlymark",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {dependency}" for dependency in project["dependencies"]),
    ]
    files = {f"earlymark/{path.name}": path.read_bytes() for path in sorted(here.glob("earlymark/*.*"))}
    files[f"{stem}.data/scripts/earlymark"] = binary.read_bytes()
    files[f"{stem}.dist-info/LICENSE"] = (here / "../../../LICENSE").read_bytes()
    files[f"{stem}.dist-info/METADATA"] = "\n".join([*metadata, ""]).encode()
    files[f"{stem}.dist-info/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = "".join(f"{name},sha256={checksum(data)},{len(data)}\n" for name, data in files.items())
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    path = folder / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def checksum(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


if __name__ == "__main__":
    print(build(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])))
