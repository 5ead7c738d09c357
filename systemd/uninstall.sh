#!/bin/bash
# Removes the service and the program. Settings, decks, pairings and history stay, unless --purge is given.
set -euo pipefail
. "$(dirname "$0")/common.sh"
need_root uninstall-service

if [ -e "$UNITS/upcard.service" ]; then
    if systemd_is_running; then systemctl stop upcard.service 'upcard-power@*.socket'; fi
    systemctl disable upcard.service
    rm -f "$UNITS"/upcard{.service,-power@.socket,-power@.service}
    if systemd_is_running; then systemctl daemon-reload; fi
fi
if [[ $(readlink "$COMMAND") == "$PREFIX"/* ]]; then rm "$COMMAND"; fi
rm -rf "$PREFIX"

if [ "${1:-}" = --purge ]; then
    rm -rf "$DATA"
    if id upcard &>/dev/null; then userdel upcard; fi
    if getent group upcard >/dev/null; then groupdel upcard; fi
    echo "Upcard and its data are removed."
elif [ -d "$DATA" ]; then
    echo "Upcard is removed. Its data is still in $DATA; to delete that too, run:"
    echo "sudo make uninstall-service PURGE=yes"
else
    echo "Upcard is not installed."
fi
