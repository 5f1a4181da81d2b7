"""Tell that a log-in, a captcha or a refused request stands in the way."""
