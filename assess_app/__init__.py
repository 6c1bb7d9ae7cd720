"""What the dashboard's pages share, and the `assess` command."""
