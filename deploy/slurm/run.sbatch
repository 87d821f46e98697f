#!/usr/bin/env bash
# Runs one experiment on all nodes of an allocation. Near the time limit it stops, requeues itself
# and later carries on, unless it has got nowhere. DIR must be on a file system that the nodes share.
#
#   sbatch --nodes 4 --cpus-per-task 32 run.sbatch FILE DIR [OPTIONS OF deme run]...
#
#SBATCH --job-name=deme
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 2)); then
  echo "Usage: sbatch run.sbatch FILE DIR [OPTIONS OF deme run]..." >&2
  exit 2
fi
experiment=$1
out=$(realpath -m -- "$2")
shift 2

# Each attempt has credentials of its own, which only this user can read.
mkdir -p "$(dirname "$out")"
keys=$(mktemp -d "$out.keys.XXXXXX")
trap 'rm -rf "$keys"' EXIT
deme credentials --out "$keys" >/dev/null

# The rows of runs.csv say how far each run has got.
progress() { { tail -n +2 "$out/runs.csv" 2>/dev/null || true; } | cksum; }
progress_before=$(progress)

deme run "$experiment" --out "$out" --resume --threads 0 --listen :0 \
  --credentials "$keys/coordinator.credentials" --address-file "$keys/address" "$@" &
run=$!

out_of_time=false
trap 'out_of_time=true; kill -TERM "$run" 2>/dev/null || true' USR1
trap : TERM # Slurm sends it to `deme run` too, which needs a moment to save.

running() { kill -0 "$run" 2>/dev/null; }
while running && [[ ! -e $keys/address ]]; do sleep 0.2; done

if running; then
  # shellcheck source=/dev/null
  source "$keys/address"
  export DEME_COORDINATOR
  # Workers may run programs, since this run takes no other job than the user's own.
  # A worker would dial for ever, so each node first sees whether it can reach the run at all.
  # shellcheck disable=SC2016
  work='deme jobs --patience "${DEME_PATIENCE:-1m}" --credentials "$0/client.credentials" >/dev/null &&
    exec deme worker --credentials "$0/worker.credentials" --exit-with-run --allow-programs'
  # The run outlives single workers and nodes, but would wait in vain once all have failed.
  {
    srun --kill-on-bad-exit=0 --no-kill --wait=0 --cpus-per-task "$SLURM_CPUS_PER_TASK" \
      bash -c "$work" "$keys" || { touch "$keys/no-workers" && kill -TERM "$run"; } 2>/dev/null
  } &
fi

# A signal ends a wait early.
while running; do wait "$run" || true; done
status=0
wait "$run" || status=$?

if ((status == 0)); then
  exit 0
elif ! $out_of_time; then
  if [[ -e $keys/no-workers ]]; then
    echo "Giving up: no node's worker is left for the run at $DEME_COORDINATOR. See above for why." >&2
  fi
elif [[ $(progress) == "$progress_before" ]]; then
  echo "Giving up: the time limit is near, and no run has advanced since the job started." \
    "Look above for workers' errors, or ask for more --time." >&2
else
  echo "The time limit is near. Requeueing, to carry on from $out." >&2
  rm -rf "$keys"
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
