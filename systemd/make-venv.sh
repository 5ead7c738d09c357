#!/bin/bash
# make-venv.sh VENV PIP_ARGUMENT...   Makes the environment if need be, then installs into it.
#
# On a Pi, or with SYSTEM_PACKAGES=yes, it sees the system's packages, since picamera2 and lgpio come
# only from apt, and it keeps the system's numpy, since they are compiled against that one.
set -euo pipefail
venv=$1
shift

fail() {
    echo "upcard: $*" >&2
    exit 1
}

python=${PYTHON:-python3}
options=()
if [ "${SYSTEM_PACKAGES:-}" = yes ] || grep -qs '^Raspberry Pi' /sys/firmware/devicetree/base/model; then
    python=/usr/bin/python3
    options=(--system-site-packages)
    # pip's own numpy or picamera2 would hide the ones that apt brings later.
    [ "${SYSTEM_PACKAGES:-}" = yes ] || [ -d /usr/lib/python3/dist-packages/picamera2 ] ||
        fail "first run: sudo apt install --no-install-recommends python3-picamera2 python3-libcamera python3-lgpio python3-venv"
fi

if ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
        fail "Python 3.11 or later is needed; name one like this: make PYTHON=python3.12"
    "$python" -c 'import ensurepip' 2>/dev/null || fail "first run: sudo apt install python3-venv"
    "$python" -m venv ${options[@]+"${options[@]}"} "$venv"
fi

if [ ${#options[@]} -gt 0 ]; then
    numpy=$("$python" -I -c 'import numpy; print(numpy.__version__)' 2>/dev/null) ||
        fail "first run: sudo apt install python3-numpy"
    echo "numpy==$numpy" >"$venv/constraints.txt"
    # In the environment's own pip.conf, so that a later `pip install` by hand keeps it too.
    printf '[install]\nconstraint = %s\n' \
        "$("$python" -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).resolve().as_uri())' "$venv/constraints.txt")" \
        >"$venv/pip.conf"
    set -- --constraint "$venv/constraints.txt" "$@"
fi

pip=("$venv/bin/python" -m pip install --disable-pip-version-check --prefer-binary)
# The 32-bit Raspberry Pi OS runs on a 64-bit kernel, so pip would look for an OpenCV wheel that is not there.
if [ "$(uname -m)" = aarch64 ] && [ "$(getconf LONG_BIT)" = 32 ]; then
    pip=(linux32 "${pip[@]}")
fi
"${pip[@]}" "$@"
