# Shared by install.sh and uninstall.sh.
PREFIX=/opt/upcard
DATA=/var/lib/upcard
UNITS=/etc/systemd/system
COMMAND=/usr/local/bin/upcard
PATH=$PATH:/usr/sbin:/sbin

fail() {
    echo "upcard: $*" >&2
    exit 1
}

need_root() {
    [ "$(id -u)" = 0 ] || fail "this needs root; run: sudo make $1"
}

# False in a chroot, as when a card's image is being prepared.
systemd_is_running() {
    [ -d /run/systemd/system ]
}
