# shellcheck shell=bash
# Reporting and waiting, for every deployment test.

step() { printf '[%(%T)T] %s\n' -1 "$*" >&2; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect WHAT ACTUAL EXPECTED
expect() {
  [[ $2 == "$3" ]] || fail "$1: \"$2\" instead of \"$3\""
  step "ok: $1"
}

# await WHAT COMMAND...: repeats the command until it succeeds, for at most five minutes.
await() {
  local what=$1 deadline=$((SECONDS + 300)) output
  shift
  until output=$("$@" 2>&1); do
    ((SECONDS < deadline)) || fail "still waiting for $what"$'\n'"$output"
    sleep 1
  done
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$*"$'\n'"$(tail -n 60 <<<"$output")"
}

# digest_of FOLDER
digest_of() { sed -nE 's/.*"digest": *"([^"]+)".*/\1/p' "$1/manifest.json" | grep .; }
