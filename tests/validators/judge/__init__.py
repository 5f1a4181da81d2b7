"""The judge is asked through the real SDKs, against a server on loopback."""
