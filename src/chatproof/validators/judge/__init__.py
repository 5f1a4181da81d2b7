"""A language model as judge. Begin with judge.py. A provider's SDK is imported only when a verdict is not cached."""
