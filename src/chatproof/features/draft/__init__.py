"""`chatproof draft` writes probes from a site's own pages."""
