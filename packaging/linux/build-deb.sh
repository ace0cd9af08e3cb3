#!/usr/bin/env bash
# Wraps dist/iris-desktop, as PyInstaller leaves it, in a Debian package under dist/.
set -euo pipefail
cd "$(dirname "$0")/../.."
version=$(dist/iris-desktop/iris-desktop --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT

mkdir -p "$root"/{DEBIAN,opt,usr/bin}
cp -a dist/iris-desktop "$root/opt/"
ln -s /opt/iris-desktop/iris-desktop "$root/usr/bin/iris-desktop"
install -Dm644 -t "$root/usr/share/applications" packaging/linux/iris-desktop.desktop
install -Dm644 -t "$root/usr/lib/systemd/user" packaging/linux/iris-desktop-kiosk.service
install -Dm644 -t "$root/usr/share/iris-desktop" packaging/linux/iris-desktop-kiosk.desktop
install -Dm644 resources/icon.svg "$root/usr/share/icons/hicolor/scalable/apps/iris-desktop.svg"
install -Dm644 dist/iris-desktop/_internal/THIRD-PARTY-NOTICES.txt "$root/usr/share/doc/iris-desktop/copyright"
cat >"$root/DEBIAN/control" <<CONTROL
Package: iris-desktop
Version: $version
Architecture: $architecture
Maintainer: Iris Desktop maintainers
Section: utils
Priority: optional
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: libc6 (>= $(getconf GNU_LIBC_VERSION | cut -d' ' -f2)), libstdc++6, zlib1g, libsqlite3-0, libssl3, libffi8,
 libbz2-1.0, liblzma5, libzstd1, libexpat1, libuuid1, libgl1, libegl1, libglib2.0-0, libdbus-1-3, libfontconfig1,
 libxkbcommon0, libxcb-cursor0, libxcb-icccm4, libxcb-keysyms1, libxcb-shape0, libxkbcommon-x11-0, fonts-dejavu-core
Description: iris recognition through an ordinary USB camera
 Enrols people into an encrypted gallery and identifies them live.
CONTROL
chmod 755 "$root"
dpkg-deb --root-owner-group -Zzstd -z6 --build "$root" "dist/iris-desktop_${version}_$architecture.deb"
