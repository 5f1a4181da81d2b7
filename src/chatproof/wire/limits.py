"""How large a reply may be. All conversations share one thread, which a larger one would hold up."""

MOST_CHARACTERS = 100_000
MOST_ELEMENTS = 10_000
MOST_MARKUP = 2_000_000
MOST_RESPONSE = 10_000_000
# What is stored of a reply that is over a limit.
OPENING = 2000

# The reason that is given for a reply over each limit.
OVER = {
    "characters": f"the reply ran past the limit of {MOST_CHARACTERS:,} characters",
    "elements": f"the reply's markup ran past the limit of {MOST_ELEMENTS:,} elements",
    "markup": f"the reply's markup ran past the limit of {MOST_MARKUP:,} characters",
    "response": f"the response to the question ran past the limit of {MOST_RESPONSE // 1_000_000} MB",
}
