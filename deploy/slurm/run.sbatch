#!/usr/bin/env bash
# Runs one experiment on all nodes of an allocation. Near the time limit it stops, requeues itself
# and later carries on. DIR must be on a file system that the nodes share.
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
  # The run outlives single workers and nodes, but would wait in vain once all have failed.
  {
    srun --kill-on-bad-exit=0 --no-kill --wait=0 --cpus-per-task "$SLURM_CPUS_PER_TASK" \
      deme worker --coordinator "$DEME_COORDINATOR" --credentials "$keys/worker.credentials" \
      --exit-with-run || kill -TERM "$run" 2>/dev/null
  } &
fi

# A signal ends a wait early.
while running; do wait "$run" || true; done
status=0
wait "$run" || status=$?

if $out_of_time && ((status != 0)); then
  echo "The time limit is near. Requeueing, to carry on from $out." >&2
  rm -rf "$keys"
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
