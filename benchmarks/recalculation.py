"""Seconds from an edit of the site workbook to all its results, as JSON. Run by LibreOffice's Python."""

import json
import sys
import time

from tests.addin.office import opened

with opened(*sys.argv[1:]) as book:
    seconds, seen = [], set()
    for width in (21, 22, 23, 24, 25, 26, 27):
        start = time.perf_counter()
        book.NamedRanges.getByName("in_width").ReferredCells.getCellByPosition(0, 0).Value = width
        seen.add(book.Sheets.getByName("Site").getCellRangeByName("G4:K36").getDataArray())
        book.calculate()
        seconds.append(time.perf_counter() - start)
    if len(seen) < len(seconds) or {cells[0][0] for cells in seen} != {"OK"}:
        sys.exit("the workbook did not follow the edits")
    print(json.dumps(seconds))
