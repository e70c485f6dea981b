"""What front ends share: open tables, keys and roles, pushes and analysis workers."""
