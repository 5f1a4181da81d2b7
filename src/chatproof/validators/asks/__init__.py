"""What a bot's reply asks of the visitor. benchmarks/fit_asks.py fits the weights, and measures them."""
