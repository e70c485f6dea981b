"""What a designer asks next: findings, tuning and sweeps."""
