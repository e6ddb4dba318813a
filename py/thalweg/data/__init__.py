"""Tables as people paste or save them, read into named columns.

`text` (after `decoding`) and `workbook` turn a file into rows of cells. `layout` finds the table
among titles and footers. Each `column` is parsed by `numbers`, `dates` or `times`. `totals` finds
summary rows, and `table` puts it all together and reports every line that was left out.
"""

from thalweg.data.cells import Question

__all__ = ["Question"]
