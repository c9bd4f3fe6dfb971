Attribute VB_Name = "georeduce_macros"
Option Explicit

' Writes the active workbook's study, or the model trained in it, as a workbook that needs no Python.
Public Sub GEO_EXPORT()
    Dim target As Variant, modelFile As String, copyFile As String, report As String
    target = Application.GetSaveAsFilename("springs.xlsx", "Excel workbook (*.xlsx), *.xlsx")
    If VarType(target) = vbBoolean Then Exit Sub
    If LCase$(Right$(target, 5)) <> ".xlsx" Then target = target & ".xlsx"
    If LCase$(target) = LCase$(ActiveWorkbook.FullName) Then
        MsgBox "That is this workbook. Choose another name.", vbExclamation, "georeduce"
        Exit Sub
    End If
    modelFile = Left$(target, Len(target) - 5) & ".json"
    If Dir$(target) <> "" Or Dir$(modelFile) <> "" Then
        If MsgBox("Replace " & target & " and " & modelFile & "?", vbYesNo + vbDefaultButton2, "georeduce") <> vbYes Then Exit Sub
    End If
    copyFile = Environ$("TEMP") & "\georeduce-" & Format$(Now, "yyyymmddhhnnss") & ".xlsm"
    On Error GoTo failed
    Application.Calculate
    ActiveWorkbook.SaveCopyAs copyFile
    report = XLPy.Str(XLPy.Call(XLPy.Module("xl_addin.addin.macros"), "export_sheet", XLPy.Tuple(copyFile, target)))
finish:
    If Dir$(copyFile) <> "" Then Kill copyFile
    MsgBox report, vbInformation, "georeduce"
    Exit Sub
failed:
    report = "Nothing was written: " & Err.Description
    Resume finish
End Sub

' Excel refuses to set a function's help while no workbook is open, as when it loads an add-in.
Public Sub Auto_Open()
    Dim scratch As Workbook, wasSaved As Boolean
    On Error Resume Next
    wasSaved = ThisWorkbook.Saved
    If Workbooks.Count = 0 Then Set scratch = Workbooks.Add
    GeoRegisterHelp
    If Not scratch Is Nothing Then scratch.Close False
    ThisWorkbook.Saved = wasSaved
End Sub
