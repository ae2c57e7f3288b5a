"""PyInstaller's recipe for one folder that holds the window and the command. build.py runs it."""

import argparse
import os
import sys
from importlib.metadata import version
from pathlib import Path

sys.path.insert(0, SPECPATH)
import contents
import notices

parser = argparse.ArgumentParser()
parser.add_argument("--icons", type=Path, required=True)
parser.add_argument("--translator", action="store_true")
call = parser.parse_args()
here, work = Path(SPECPATH), Path(workpath)

analysis = Analysis(
    [str(here / "launch.py")],
    binaries=contents.binaries(call.translator),
    datas=contents.data(call.translator, work),
    hiddenimports=contents.modules(),
    excludes=contents.excluded_modules(call.translator),
    noarchive=True,  # an archive of the modules would be stored once in each of the two programs
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(contents.SYSTEM_LIBRARIES_KEPT)
contents.trim(analysis, work)
analysis.datas.append(("NOTICES.txt", str(notices.write(analysis, work)), "DATA"))

archive = PYZ(analysis.pure)
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=name == "autoopt",
        icon=str(call.icons / "autoopt.ico") if sys.platform == "win32" else None,
        codesign_identity=os.environ.get("AUTOOPT_SIGNING_IDENTITY"),
        entitlements_file=str(here / "macos/entitlements.plist"),
    )
    for name in ("autoopt", "autoopt-desktop")
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="autoopt")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="AutoOpt.app",
        icon=str(call.icons / "autoopt.icns"),
        bundle_identifier="app.autoopt.desktop",
        version=version("autoopt-desktop"),
        info_plist={
            "CFBundleExecutable": "autoopt-desktop",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.0",
            "NSCameraUsageDescription": "AutoOpt reads the problem that you show to the camera.",
        },
    )
