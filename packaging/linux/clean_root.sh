#!/usr/bin/env bash
# Installs the Debian package in a minimal Debian that has no Python, and tries it with no network.
# usage (as root, with debootstrap and xvfb): clean_root.sh PACKAGE.deb FOLDER
# FOLDER is made if it does not exist, and left behind.
set -euo pipefail
package=$(realpath "$1")
root=$(realpath "$2")
here=$(dirname "$(realpath "$0")")

[ -e "$root" ] || debootstrap --variant=minbase bookworm "$root"
cp "$package" "$root/tmp/autoopt.deb"
cp "$here/../smoke.sh" "$root/tmp/"
chroot "$root" apt-get update -qq
chroot "$root" apt-get install -qq --reinstall --no-install-recommends /tmp/autoopt.deb >/dev/null
if compgen -G "$root/usr/bin/python*"; then
    echo "The root has a Python, so it proves nothing." >&2
    exit 1
fi

# The X server stays outside, so that its libraries cannot hide one that the package forgot.
mkdir -p "$root/tmp/.X11-unix"
# shellcheck disable=SC2016
xvfb-run --auto-servernum --server-args "-screen 0 1280x800x24" unshare --net --mount bash -ec '
    mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix"
    mount -t proc proc "$0/proc"
    mount -t tmpfs tmpfs "$0/dev/shm"
    cp "$XAUTHORITY" "$0/tmp/Xauthority"
    chroot "$0" env -i PATH=/usr/bin HOME=/root DISPLAY="$DISPLAY" XAUTHORITY=/tmp/Xauthority \
        bash /tmp/smoke.sh /usr/bin
' "$root"
