"""Two runs -> what regressed, and what is only noise."""
