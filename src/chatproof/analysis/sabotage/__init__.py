"""Break replies on purpose, and see which breaks a probe does not notice."""
