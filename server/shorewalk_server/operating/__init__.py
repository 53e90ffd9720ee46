"""Running a server: its commands, backups, tunnels, start at log-in and metrics."""
