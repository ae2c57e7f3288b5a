"""NOTICES.txt: the licences of exactly what a bundle holds."""

import re
import subprocess
import sys
import sysconfig
from importlib import metadata
from importlib.resources import files
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Of the solvers that CasADi's wheel carries, only Ipopt and what it links to are bundled.
_UNUSED_BY_CASADI = re.compile(r"casadi/include/licenses/(?!casadi/|ipopt|mumps|openblas)")

_PREFACE = """\
AutoOpt is under the Apache License 2.0. Its trained weights have notices of their own, below.
This installer also holds the works listed here, each under its own licence.

Qt, PySide6, FFmpeg, CasADi, libheif and libde265 are under the GNU Lesser General Public License,
and Ipopt under the Eclipse Public License. They are unmodified shared libraries in the folder
_internal, where you may replace them with builds of your own. Their source is published at
download.qt.io, ffmpeg.org, github.com/casadi/casadi, github.com/strukturag and
github.com/coin-or/Ipopt. For three years, whoever gave you this installer will supply that source
on request.
"""


def write(analysis: Any, folder: Path) -> Path:
    bundled = {Path(source) for _, source, _ in (*analysis.binaries, *analysis.datas) if source}
    names = {Path(target).parts[0].split(".")[0] for target, _, _ in analysis.datas}
    owners = metadata.packages_distributions()
    used = {owner for name in names for owner in owners.get(name, ())} | {"pyinstaller"}

    sections = [_PREFACE, _section("AutoOpt", [HERE.parent / "LICENSE"])]
    models = Path(str(files("autoopt") / "models"))
    for notice in sorted(path for path in bundled if models in path.parents):
        if _LICENCE_FILE.search(notice.name):
            sections.append(_section(f"The weights of the {notice.parent.name} model", [notice]))
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    texts = [folder / "LICENSE.txt" for folder in python if (folder / "LICENSE.txt").exists()]
    sections.append(_section(f"Python {sys.version.split()[0]}", texts[:1]))
    sections += [
        _of_distribution(name) for name in sorted(used - {"autoopt-desktop"}, key=str.lower)
    ]
    if sys.platform == "linux":
        sections += map(_of_system_package, _system_packages(bundled))
    # Qt's wheels carry no licence texts.
    sections += [_section(path.stem, [path]) for path in sorted((HERE / "licences").iterdir())]

    path = folder / "NOTICES.txt"
    path.write_text("\n".join(sections), encoding="utf-8")
    return path


def _of_distribution(name: str) -> str:
    distribution = metadata.distribution(name)
    about = distribution.metadata
    licence = about.get("License-Expression") or about.get("License") or ""
    texts = [
        Path(str(file.locate()))
        for file in distribution.files or ()
        if _LICENCE_FILE.search(str(file))
        and file.suffix not in (".py", ".pyc")
        and not _UNUSED_BY_CASADI.match(file.as_posix())
    ]
    title = f"{name} {distribution.version}: {licence.partition(chr(10))[0][:80]}"
    return _section(title.rstrip(": "), texts)


def _system_packages(bundled: set[Path]) -> list[str]:
    """The Debian packages that Python's own libraries, such as OpenSSL, were taken from."""
    folders = ("/lib/", "/usr/lib/")
    patterns = [
        f"*/{path.name}" for path in bundled if str(path).startswith(folders) and ".so" in path.name
    ]
    found = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True)
    return sorted(set(re.findall(r"^(lib[^:,\s]+|zlib1g)", found.stdout, re.MULTILINE)))


def _of_system_package(name: str) -> str:
    return _section(name, list(Path("/usr/share/doc", name).glob("copyright")))


def _section(title: str, texts: list[Path]) -> str:
    bodies = dict.fromkeys(path.read_text(encoding="utf-8", errors="replace") for path in texts)
    return "\n".join(["=" * 100, title, "=" * 100, *bodies])
