"""Break a reply in the live page, and play a recorded one back so that the bot need not be asked again."""
