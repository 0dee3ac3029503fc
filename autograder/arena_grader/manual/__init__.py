"""What people decide: marks sheets, regrades, withdrawals and restoring a backup."""
