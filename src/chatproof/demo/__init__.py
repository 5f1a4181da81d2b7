"""A small site to test: a fictional software company, whose bot has retrieval, a tool and a model.

Begin with `bot`. A question comes in through `server`, and `bot` answers it with `retrieval`, `tools` and a
`scripted_model` or a real `model`. Before that, `attachments`, `hand_over` and `returns` may answer without a model.
The page is in static/.
"""
