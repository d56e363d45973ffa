"""Rules on the tool list, which is rendered ahead of everything else."""
