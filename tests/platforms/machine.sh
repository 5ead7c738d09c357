# Shared by the steps that run in check-service's virtual machine. Emulation is slow, so nothing is timed.
grep -q 'upcard.steps=' /proc/cmdline || { echo "these steps are only for check-service's machine" >&2 && exit 1; }
. /src/tests/platforms/expect.sh
trap '[ $? = 0 ] || journalctl --boot --lines 60 --no-pager' EXIT

# eventually PATTERN COMMAND...: prints the command's output once it matches, or at last.
eventually() {
    local pattern=$1 output
    shift
    for _ in $(seq 100); do
        output=$("$@" 2>&1) && grep -Pzq -- "(?s)$pattern" <<<"$output" && break || sleep 2
    done
    echo "$output"
}
becomes() { expect "$1" "$2" eventually "${@:2}"; }
api() { curl --silent "${@:2}" "http://127.0.0.1:8021/api/$1"; }
