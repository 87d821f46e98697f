#!/usr/bin/env bash
# Lends workers to a standing coordinator, one for each task of the array. A worker leaves after
# DEME_IDLE_EXIT without work. At the time limit, or on scancel, it hands its work back first.
#
#   export DEME_COORDINATOR=lab.example.org:7420 DEME_CREDENTIALS=~/keys/worker.credentials
#   sbatch --array 1-50 workers.sbatch [OPTIONS OF deme worker]...
#
# With the option --allow-programs they also run jobs' own programs, under your account, for
# everybody who may submit to that coordinator.
#
#SBATCH --job-name=deme-worker
#SBATCH --array=1-4
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

exec deme worker --idle-exit "${DEME_IDLE_EXIT:-10m}" \
  --name "$SLURM_CLUSTER_NAME-${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" "$@"
