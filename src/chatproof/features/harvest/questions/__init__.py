"""Find out which questions the visitors ask, and how often.

`counting` counts each question with the earlier turns that it needs, which `follow_ups` finds. `merging` then joins the
wordings of one question, by their `keywords` and with the local models. `vocabulary` has the English word lists.
"""
