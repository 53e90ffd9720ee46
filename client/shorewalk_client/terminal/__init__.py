"""Playing in a terminal. The two front ends, `plain` and `screen`, share one `Controller` and one set of `commands`.

Nothing here is public. Only `screen` imports Textual.
"""
