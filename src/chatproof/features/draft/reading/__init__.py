"""Read a page's own content: `lines` cuts its HTML into lines, and `content` keeps those that are about the page."""
