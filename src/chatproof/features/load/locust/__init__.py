"""Play probes as many conversations at once, on Locust. Only the process of `swarm` imports that."""
