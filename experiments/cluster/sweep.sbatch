#!/bin/bash
# Shares one sweep among the tasks of a Slurm job array. The config, its data and the folder must be on a file
# system that every node sees.
#
#   sbatch sweep.sbatch ablation.yaml results [KEY=VALUE ...]
#   sbatch --array=1-32 sweep.sbatch ablation.yaml results
#
# The last task to end writes results/report.html. If a task ran out of time, `ilsvm report results` names the
# missing runs, and submitting again does only those.

#SBATCH --job-name=ilsvm-sweep
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --time=01:00:00

set -euo pipefail
config=$1
folder=$2
shift 2

# With exec, Slurm's SIGTERM at the time limit reaches ilsvm, which saves its long runs.
exec ilsvm sweep "$config" "$@" "threads=$SLURM_CPUS_PER_TASK" --out "$folder" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
