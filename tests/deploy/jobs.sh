# shellcheck shell=bash
# Submits jobs of each model to DEME_COORDINATOR, and follows them.
#
# A fault proves nothing once the jobs are done, so those that meet faults are endless. What they
# have computed is checked by `deme verify`, and then shorter jobs must give the expected digests.

models=(ecosystem evolution)
# Weeks of work.
declare -A endless=([ecosystem]=replicates=1000000000 [evolution]=evolution.generations=10000000)
declare -A job_of

submit_endless_jobs() {
  local model
  for model in "${models[@]}"; do
    job_of[$model]=$(deme submit "/tests/experiments/$model.yaml" --set "${endless[$model]}")
  done
}

# holds COMMAND FILTER: whether jq's filter is true of what `deme COMMAND --json` prints.
holds() { deme "$1" --json | jq --exit-status "$2"; }

# await_working COUNT: that many workers are connected, and each has finished a task.
await_working() {
  await "$1 working workers" holds workers "length == $1 and all(.tasks_done > 0)"
  step "ok: $1 worker(s) at work"
}

# expect_progress WHEN: each job gets further than it is now.
expect_progress() {
  local job so_far
  for job in "${job_of[@]}"; do
    so_far=$(deme status "$job" --json | jq .done)
    await "job $job to go on $1" holds jobs "any(.id == $job and .done > $so_far)"
  done
  step "ok: both jobs go on $1"
}

# expect_verified FOLDER
expect_verified() {
  quietly deme verify "$1"
  step "ok: $1 is what deme computes afresh"
}

# expect_digest NAME FOLDER
expect_digest() {
  local digest
  digest=$(digest_of "$2") || fail "$2 has no digest"
  expect "$1 has the digest of deme run" "$digest" "$(<"/expected/$1")"
}

# The shorter jobs come first, since a worker that has nothing to do may leave.
finish_jobs() {
  local model
  local -A short_job_of
  for model in "${models[@]}"; do
    short_job_of[$model]=$(deme submit "/tests/experiments/$model.yaml")
  done
  quietly deme cancel "${job_of[@]}"
  quietly timeout 1200 deme wait "${short_job_of[@]}"
  for model in "${models[@]}"; do
    quietly deme fetch "${short_job_of[$model]}" --out "fetched-$model"
    expect_digest "$model" "fetched-$model"
    quietly deme fetch "${job_of[$model]}" --out "partial-$model"
    expect_verified "partial-$model"
  done
}
