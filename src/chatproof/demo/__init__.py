"""A small site to test: a fictional software company, whose bot is an orchestrator, retrieval, a tool and a model."""
