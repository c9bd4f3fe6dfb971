"""Run live.xlsm's own VBA wrappers from its own cells in headless LibreOffice. Needs LibreOffice's Python.

xlwings' VBA module, which needs its Windows DLL, gives way to one that calls `windows_server` instead.
Usage: calc_driver.py SOFFICE PYTHON WORKBOOK FOLDER; edits come on standard input, readings go out as JSON.
"""

import json
import sys

import unohelper
from client import MISSING, Client
from com.sun.star.task import XJob
from office import opened

BRIDGE = f"""Option VBASupport 1
Global bridge As Object
Sub Connect(given)
    Set bridge = given
End Sub
Function CallUDF(script, fname, args, book, caller)
    Dim plain(UBound(args)), n, m, answer, result()
    For n = 0 To UBound(args)
        If IsError(args(n)) Then
            plain(n) = CLng({MISSING})
        ElseIf IsObject(args(n)) Then
            plain(n) = args(n).CellRange.getDataArray()
        Else
            plain(n) = args(n)
        End If
    Next
    Dim request As New com.sun.star.beans.NamedValue
    request.Name = fname
    request.Value = plain
    answer = bridge.execute(Array(request))
    ReDim result(UBound(answer), UBound(answer(0)))
    For n = 0 To UBound(answer)
        For m = 0 To UBound(answer(0))
            result(n, m) = answer(n)(m)
        Next
    Next
    CallUDF = result
End Function
"""


class Bridge(unohelper.Base, XJob):
    def __init__(self, client):
        self.client = client

    def execute(self, arguments):
        (call,) = arguments
        rows = self.client(call.Name, *call.Value)
        return tuple(tuple(float(c) if type(c) is int else c for c in row) for row in rows)


def main(soffice, python, workbook, folder):
    with Client(python) as client, opened(soffice, workbook, folder) as book:
        library = book.BasicLibraries.getByName("VBAProject")
        for name in ("xlwings", "Dictionary"):
            library.removeByName(name)
        library.insertByName("XLPy", BRIDGE)
        script = "vnd.sun.star.script:VBAProject.XLPy.Connect?language=Basic&location=document"
        book.getScriptProvider().getScript(script).invoke((Bridge(client),), (), ())
        book.calculateAll()

        def cell(address):
            sheet, place = address.split("!")
            return book.Sheets.getByName(sheet).getCellRangeByName(place)

        readings = []
        for edits, addresses in json.load(sys.stdin):
            for address, text in edits.items():
                cell(address).Formula = text
            cells = map(cell, addresses)
            readings.append([{"value": c.Value, "text": c.String, "error": c.getError()} for c in cells])
        print(json.dumps(readings))


if __name__ == "__main__":
    main(*sys.argv[1:])
