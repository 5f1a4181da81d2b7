"""From many replies to one question, tell what the bot holds fixed and what it varies, and propose the probe."""
