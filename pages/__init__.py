"""Page objects of the site under test."""
