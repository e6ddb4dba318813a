"""Tables as people paste or save them, read into named columns.

`decoding` gives a file's text, and `text` and `workbook` rows of cells. `layout` finds the table
in them. A `column` is read by `numbers`, `dates` or `times`.
`totals` finds rows that sum up others, and `table` accounts for every line.
"""

from thalweg.data.cells import Question

__all__ = ["Question"]
