"""Freeze the installed AutoOpt, and wrap it in this platform's installer."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

HERE = Path(__file__).resolve().parent
VERSION = version("autoopt-desktop")
ICON = Path(str(files("autoopt_desktop") / "resources" / "autoopt.svg"))


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def draw_icons(folder: Path) -> None:
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(folder / "autoopt.png"))
    for suffix in ("ico", "icns"):
        Image.open(folder / "autoopt.png").save(folder / f"autoopt.{suffix}")


def debian_package(frozen: Path, work: Path, out: Path) -> Path:
    architecture = run("dpkg", "--print-architecture")
    package = out / f"autoopt_{VERSION}_{architecture}.deb"
    with tempfile.TemporaryDirectory(dir=work) as folder:
        root = Path(folder)
        root.chmod(0o755)
        shutil.copytree(frozen / "autoopt", root / "opt/autoopt", symlinks=True)
        for source, target in {
            HERE / "linux/autoopt.desktop": "usr/share/applications/autoopt.desktop",
            ICON: "usr/share/icons/hicolor/scalable/apps/autoopt.svg",
            frozen / "autoopt/_internal/NOTICES.txt": "usr/share/doc/autoopt/copyright",
        }.items():
            (root / target).parent.mkdir(parents=True)
            shutil.copy(source, root / target)
        for name in ("usr/bin", "DEBIAN"):
            (root / name).mkdir()
        for program in ("autoopt", "autoopt-desktop"):
            (root / "usr/bin" / program).symlink_to(f"/opt/autoopt/{program}")
        control = (HERE / "linux/control").read_text(encoding="utf-8")
        (root / "DEBIAN/control").write_text(
            control.format(
                version=VERSION,
                architecture=architecture,
                kilobytes=size(root) // 1024,
                glibc=platform.libc_ver()[1],
            ),
            encoding="utf-8",
        )
        run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z9", "--build", root, package)
    return package


def windows_installer(frozen: Path, work: Path, out: Path) -> Path:
    usual = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    run(
        shutil.which("iscc") or usual,
        *(
            f"/DVersion={VERSION}",
            f"/DBundle={frozen / 'autoopt'}",
            f"/DIcon={work / 'autoopt.ico'}",
        ),
        *(f"/O{out}", HERE / "windows/installer.iss"),
    )
    return out / f"AutoOpt-{VERSION}-setup.exe"


def disk_image(frozen: Path, work: Path, out: Path) -> Path:
    image = out / f"AutoOpt-{VERSION}-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory(dir=work) as folder:
        run("ditto", frozen / "AutoOpt.app", Path(folder, "AutoOpt.app"))
        Path(folder, "Applications").symlink_to("/Applications")
        run("hdiutil", "create", "-ov", "-volname", "AutoOpt", "-srcfolder", folder, image)
    if profile := os.environ.get("AUTOOPT_NOTARY_PROFILE"):
        run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
        run("xcrun", "stapler", "staple", image)
    return image


def size(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--translator", action="store_true", help="bundle the language model too")
    parser.add_argument("--work", type=Path, default="build", help="default: build")
    parser.add_argument("--out", type=Path, default="dist", help="default: dist")
    parser.add_argument("--no-installer", action="store_true", help="stop at the frozen folder")
    call = parser.parse_args()
    work, out = call.work.resolve(), call.out.resolve()
    for folder in (work, out):
        folder.mkdir(parents=True, exist_ok=True)

    draw_icons(work)
    frozen = work / "frozen"
    run(
        *(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"),
        *("--workpath", work, "--distpath", frozen, HERE / "autoopt.spec"),
        *("--", "--icons", work, *["--translator"] * call.translator),
    )
    print(f"{frozen / 'autoopt'}: {size(frozen / 'autoopt') / 1e6:.0f} MB")
    if not call.no_installer:
        wrap = {"win32": windows_installer, "darwin": disk_image}.get(sys.platform, debian_package)
        installer = wrap(frozen, work, out)
        print(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
