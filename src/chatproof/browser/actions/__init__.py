"""The turns that are not typing: filling in a form, sending files and waiting. Each ends in an ActionTurn."""
