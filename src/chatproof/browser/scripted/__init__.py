"""Stand in for the bot's backend, with the replies that a test has scripted."""
