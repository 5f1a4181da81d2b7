"""Runs the local embedding and NLI models for the checks. Begin with steps.py, and then local_models.py."""
