# shellcheck shell=bash
# Submits one job of each model to DEME_COORDINATOR, and follows them.

models=(ecosystem evolution)
declare -A job_of

submit_jobs() {
  local model
  for model in "${models[@]}"; do
    job_of[$model]=$(deme submit "/tests/experiments/$model.yaml")
  done
}

# holds COMMAND FILTER: whether jq's filter is true of what `deme COMMAND --json` prints.
holds() { deme "$1" --json | jq --exit-status "$2"; }

# await_working COUNT: that many workers are connected, and each has finished a task.
await_working() {
  await "$1 working workers" holds workers "length == $1 and all(.tasks_done > 0)"
  step "ok: $1 worker(s) at work"
}

# A fault proves nothing once the jobs are done.
expect_unfinished() {
  # A restarted coordinator's jobs are queued until the workers have dialled again.
  await "the jobs to leave the queue" holds jobs 'all(.state != "queued")'
  expect "both jobs were running $1" \
    "$(deme jobs --json | jq -r 'map(.state) | join(" ")')" "running running"
}

# expect_digest NAME FOLDER
expect_digest() {
  local digest
  digest=$(digest_of "$2") || fail "$2 has no digest"
  expect "$1 has the digest of deme run" "$digest" "$(<"/expected/$1")"
}

expect_digests() {
  local model
  for model in "${models[@]}"; do
    quietly timeout 1200 deme wait "${job_of[$model]}"
    quietly deme fetch "${job_of[$model]}" --out "fetched-$model"
    expect_digest "$model" "fetched-$model"
  done
}
