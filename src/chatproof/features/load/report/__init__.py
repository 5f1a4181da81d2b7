"""What a load test found, for the terminal and as files."""
