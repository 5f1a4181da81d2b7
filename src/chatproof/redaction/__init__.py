"""Finds secrets, and keeps them out of everything that is written. Begin with `secrets.Secrets`.

A suite has one `Secrets`. Values are added to it as they become known, and every output asks it to redact its text.
Checks see the real text, so redaction comes last. `search` finds a known value in a text, however it is encoded.

A new kind of secret goes into:

- `configuration`, if it is in the configuration, the environment or the command line;
- `credentials`, if a cookie, a header, an address or a tool's arguments hold it;
- `page_tokens`, if it is in a page's storage, scripts or traffic;
- `tokens`, if its shape alone gives it away, as that of a JWT does.

A new output needs nothing if it is made from a `Result`, which is redacted before any report sees it. For other
data, call `Secrets.redact` or `Secrets.redact_model`, or `file_content.scrub_content` for the bytes of a file. The
terminal, Playwright's `traces` and `allure` each have a module here, as other programs write those.

This package needs neither a browser nor pytest. `browser.session` hands it what a page holds and masks screenshots,
and `plugin` applies it to pytest's reports.
"""
