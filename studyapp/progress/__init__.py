"""The review schedule, the misconception profile and the rounds built from them."""
