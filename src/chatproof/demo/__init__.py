"""A small site to test: a fictional software company, whose bot has retrieval, a tool and a model.

Begin with `bot`. A question comes in through `server` or `signalr_hub`, `bot` answers it with `retrieval`, `tools`
and a `scripted_model` or a `real_model`, and `streaming` sends the answer out. The page is in static/.
"""
