"""Plain typed data. This package imports nothing else of chatproof."""
