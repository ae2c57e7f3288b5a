"""What goes into a bundle beyond what PyInstaller finds, and what it finds that stays out."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils import hooks

HERE = Path(__file__).resolve().parent
Entry = tuple[str, str, str]  # the path in the bundle, the source, and PyInstaller's kind
PACKAGES = ("autoopt", "autoopt_solver", "autoopt_desktop")

# On Linux, the system's own graphics and C++ libraries must be used, or its drivers fail to load.
# These are Python's, and their versions differ from one distribution to the next.
SYSTEM_LIBRARIES_KEPT = [
    f"lib{name}.so*" for name in ("bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl", "uuid")
] + ["libpython*", "libgomp*"]

_NOT_NEEDED = re.compile(
    # Qt's virtual keyboard is under the GPL alone. The others serve devices that we do not.
    r"plugins/(platforminputcontexts/.*virtualkeyboard|imageformats/(lib)?qpdf|egldevice|generic"
    r"|networkinformation|tls|platformthemes/libqgtk|platforms/libq(egl|linuxfb|minimal|vk|vnc))"
    r"|PySide6/(Qt/)?translations|opencv_videoio_ffmpeg|onnxruntime/capi/libonnxruntime\."
)
_QT_LIBRARY = re.compile(r"PySide6/(Qt/lib/)?(lib)?Qt6\w+\.(dll|so[.\d]*)$|Qt/lib/Qt\w+\.framework")


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    return Path(spec.origin).parent


def modules() -> list[str]:
    """Ours, which child processes import by name, and those that Pyomo imports by name."""
    program = (
        "import sys, pyomo.environ;"
        "print(*(m for m in sys.modules if m.startswith('pyomo.') and '.dependencies.' not in m))"
    )
    pyomo = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    ours = [name for package in PACKAGES for name in hooks.collect_submodules(package)]
    return [*ours, *pyomo.stdout.decode().split(), *hooks.collect_submodules("pymoo.functions")]


def excluded_modules(translator: bool) -> list[str]:
    """What our libraries can make use of, in parts that we never call."""
    unused = """
        autoopt_export cyipopt dask distributed hypothesis IPython lxml markdown_it matplotlib mypy
        networkx numba onnx pandas pip psutil pydantic pygments pytest readline setuptools sympy
        tensorrt tkinter torch transformers PySide6.QtQml PySide6.QtQuick PySide6.QtPdf
        scipy.fft scipy.integrate scipy.interpolate scipy.ndimage scipy.optimize scipy.stats
    """.split()  # noqa: SIM905
    return unused if translator else [*unused, "llama_cpp", "gguf", "yaml"]


def binaries(translator: bool) -> list[tuple[str, str]]:
    """CasADi loads its solvers by name. Of its dozens, only Ipopt is used."""
    plugins = _folder("casadi").glob("libcasadi_nlpsol_ipopt.*")
    found = [(str(path), "casadi") for path in plugins if path.suffix in (".so", ".dylib", ".dll")]
    return found + (hooks.collect_dynamic_libs("llama_cpp") if translator else [])


def data(translator: bool, work: Path) -> list[tuple[str, str]]:
    # `autoopt doctor` reports the libraries' versions, and some look up their own.
    found = hooks.copy_metadata("autoopt-desktop", recursive=True)
    for package in (*PACKAGES, "ziamath", "ziafont", "latex2mathml"):
        found += hooks.collect_data_files(package, excludes=["models/translator"])
    if translator:
        found.append((str(_whole_translator(work)), "autoopt/models/translator"))
    return found


def _whole_translator(work: Path) -> Path:
    """The shipped adapter together with its base, which this downloads if need be."""
    from autoopt import translator
    from autoopt.inference import Models
    from autoopt.inference.manifest import write_manifest

    models, folder = Models(), work / "translator"
    shutil.copytree(models.location("translator"), folder, dirs_exist_ok=True)
    shutil.copy(translator.install(), folder)
    write_manifest(folder, **models.about("translator"))
    return folder


def trim(analysis: Any, work: Path) -> None:
    def without(pattern: re.Pattern[str], entries: list[Any]) -> list[Any]:
        return [entry for entry in entries if not pattern.search(Path(entry[0]).as_posix())]

    # Qt's libraries stay only if a remaining module or plug-in needs them.
    kept = without(_NOT_NEEDED, analysis.binaries)
    by_name = {Path(entry[0]).name: entry for entry in kept if entry[2] != "SYMLINK"}
    needed = without(_QT_LIBRARY, kept)
    for target, source, kind in needed:
        if kind != "SYMLINK" and Path(target).parts[0] == "PySide6":
            names = {Path(name).name for name, _ in get_imports(source)}
            needed += [by_name[n] for n in names if n in by_name and by_name[n] not in needed]
    gone = {Path(target).name for target, _, _ in set(analysis.binaries) - set(needed)}
    if sys.platform == "darwin":  # a framework's resources and links go with it
        gone = {f"{name}.framework" for name in gone} | gone
    analysis.binaries = [
        _without_debugging(_without_metis(entry, work), work)
        for entry in needed
        if gone.isdisjoint(Path(entry[0]).parts)
    ]
    analysis.datas = [
        entry
        for entry in without(_NOT_NEEDED, analysis.datas)
        if gone.isdisjoint(Path(entry[0]).parts)
    ]


def _without_debugging(entry: Entry, work: Path) -> Entry:
    """The libraries that wheels vendor were rewritten by patchelf, and strip can corrupt those."""
    target, source, kind = entry
    if sys.platform != "linux" or kind == "SYMLINK" or ".libs/" in target:
        return entry
    if b".debug_info" not in Path(source).read_bytes():
        return entry
    stripped = work / "stripped" / target
    stripped.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-debug", "-o", stripped, source], check=True)
    return target, str(stripped), kind


def _without_metis(entry: Entry, work: Path) -> Entry:
    """CasADi's wheel holds METIS 4, which may not be redistributed."""
    target, _, kind = entry
    if "coinmetis" not in target or kind == "SYMLINK":
        return entry
    stand_in = work / Path(target).name
    compiler = os.environ.get("CC", "gcc")
    command = [compiler, "-shared", "-fPIC", "-O2", "-o", stand_in, HERE / "metis_stand_in.c"]
    if sys.platform == "darwin":  # its loader refuses a library older than the one linked against
        command += [
            "-compatibility_version",
            "99",
            "-current_version",
            "99",
            "-headerpad_max_install_names",
        ]
    subprocess.run([str(word) for word in command], check=True)
    return target, str(stand_in), kind
