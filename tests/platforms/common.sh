# Shared by the checks. Each works on a throwaway copy of a root from `make-root`, and needs to be root.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
base=$(realpath "${1:?give a folder that make-root built}")
shift

# Sets $root to the copy, with the project in /src. KEEP=yes leaves it there afterwards.
copy_root() {
    root=$(mktemp --directory "$base-XXXXXX")
    [ "${KEEP:-}" = yes ] || trap 'rm -rf --one-file-system "$root"' EXIT
    cp --archive "$base/." "$root"
    mkdir "$root/src"
    git -C "$project" ls-files -z --cached --others --exclude-standard |
        tar -C "$project" --null --ignore-failed-read --files-from - -c | tar -C "$root/src" -x
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/throwaway"
    # Whatever this machine needs in order to reach its mirrors.
    cp /etc/hosts /etc/resolv.conf "$root/etc/"
    cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root/etc/mirrors.crt"
    printf '[global]\ncert = /etc/mirrors.crt\n%s\n' "${PIP_INDEX_URL:+index-url = $PIP_INDEX_URL}" \
        >"$root/etc/pip.conf"
}

# Runs a command in /src of the copy. Its mounts and processes end with it.
inside() {
    unshare --mount --pid --fork --kill-child --mount-proc=/proc --root="$root" --wd=/src \
        env -i PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin HOME=/root LANG=C.UTF-8 \
        DEBIAN_FRONTEND=noninteractive \
        bash -ec 'mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts; "$@"; exit' inside "$@"
}
