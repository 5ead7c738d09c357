#!/bin/bash
# Installs Upcard as a service, or upgrades it. The data in /var/lib/upcard is kept.
# The new version is built beside the old one, which goes on working if anything fails.
set -euo pipefail
umask 022
project=$(cd "$(dirname "$0")/.." && pwd)
. "$project/systemd/common.sh"

step() {
    printf '\n== %s\n' "$*"
}

install_packages() {
    step "System packages"
    apt-get update || echo "Going on with the package lists that are already here."
    local packages=(python3-venv python3-numpy) package
    # picamera2 needs a newer libcamera than its package asks for, so that is named too, and so upgraded.
    for package in python3-picamera2 python3-libcamera python3-lgpio; do
        if [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]]; then
            packages+=("$package")
        else
            echo "This system has no $package; Pi cameras and LEDs need Raspberry Pi OS."
        fi
    done
    if [ "$(dpkg --print-architecture)" = armhf ]; then # PyPI has no 32-bit wheels of these
        packages+=(python3-av python3-opencv python3-pil python3-flask)
    fi
    # A fresh card may still be running its own first update.
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends \
        "${packages[@]}" || fail "apt could not install ${packages[*]}; check the network and run this again"
}

make_user() {
    local group
    for group in upcard video gpio; do
        getent group "$group" >/dev/null || groupadd --system "$group"
    done
    id upcard &>/dev/null ||
        useradd --system --gid upcard --home-dir "$DATA" --no-create-home --shell /usr/sbin/nologin upcard
    usermod --append --groups video,gpio upcard
    install --directory --mode 0755 "$DATA"
    chown --recursive --no-dereference upcard:upcard "$DATA"
}

as_service() {
    (cd "$DATA" && runuser -u upcard -- env UPCARD_HOME="$DATA" "$@")
}

build() {
    step "Upcard and its Python packages"
    SYSTEM_PACKAGES=yes bash "$project/systemd/make-venv.sh" "$release" --no-cache-dir "$project" ||
        fail "pip could not install Upcard; check the network and the free space, and run this again"
    as_service "$release/bin/python" -m service.doctor.libraries ||
        fail "the new version cannot use its libraries, so it was not installed"
}

switch_over() {
    step "The service"
    sync # the new files must be on the card before the link points at them
    ln --symbolic --force --no-dereference "$release" "$PREFIX/next"
    mv --no-target-directory "$PREFIX/next" "$PREFIX/current"
    trap - EXIT
    ln --symbolic --force "$PREFIX/current/bin/upcard" "$COMMAND"
    install --mode 0644 "$project"/systemd/upcard{.service,-power@.socket,-power@.service} "$UNITS"
    systemctl enable upcard.service
    if systemd_is_running; then
        systemctl daemon-reload
        if ! systemctl restart upcard.service; then
            journalctl --unit upcard.service --lines 10 --no-pager >&2
            fail "the service did not start; for the cause and its fix, run: sudo upcard doctor"
        fi
    else
        echo "systemd is not running here, so the service will start at the next boot."
    fi
    find "$PREFIX" -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
    sync
}

need_root install-service
command -v apt-get >/dev/null || fail "the installer needs Raspberry Pi OS or Debian; elsewhere use: make run"
mkdir -p "$PREFIX"
exec 9<"$PREFIX"
flock --nonblock 9 || fail "another installation is running"
install_packages
make_user
release=$(mktemp --directory "$PREFIX/release-XXXXXX")
trap 'rm -rf "$release"' EXIT
chmod 0755 "$release"
build
switch_over
step "Upcard is installed. Pair a phone:"
as_service "$COMMAND" pair
echo "For a new code, run: sudo upcard pair"
