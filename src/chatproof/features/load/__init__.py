"""From the records of a load test to its figures and its verdict."""
