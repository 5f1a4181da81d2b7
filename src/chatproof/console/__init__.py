"""What the commands share, for cli/ and features/ alike.

Begin with `finish`, in which every command runs. conversation and sampling talk to a bot outside pytest; refusal and
fixed_text find the sentences that it always says.
"""
