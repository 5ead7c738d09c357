# expect "what is shown" PATTERN COMMAND...: the command's output must match, and hold no traceback.
expect() {
    local what=$1 pattern=$2 output
    shift 2
    output=$("$@" 2>&1) || output+=$'\n'"exit $?"
    if ! grep -Pzq -- "(?s)$pattern" <<<"$output" || grep -q Traceback <<<"$output"; then
        printf '%s\nFAILED: %s\n' "$output" "$what"
        exit 1
    fi
    echo "ok: $what"
}
