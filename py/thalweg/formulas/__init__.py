"""Typed formulas: from text to a tree, and from the tree to derivatives, MathML and Python.

`reading` is the entry point, with `models` for fits and `relations` for constraints. `headers` and
`pasted` remove what stands before the formula, `tokens` splits it up, `names` decides which words
are products, and `parsing` builds the `tree`. `lowering` turns that into a `graph` of `primitives`,
to which `derivatives` adds terms, and a `tape` evaluates them.

Nothing here evaluates text as code. Only reading needs lark.
"""
