Attribute VB_Name = "georeduce_support"
Option Explicit
Option Private Module

' xlwings cannot return error values, so Python sends the text #N/A and this makes it the real one.
Public Function GeoCells(ByVal result As Variant) As Variant
    Dim rowAt As Long, columnAt As Long
    For rowAt = LBound(result, 1) To UBound(result, 1)
        For columnAt = LBound(result, 2) To UBound(result, 2)
            If VarType(result(rowAt, columnAt)) = vbString Then
                If result(rowAt, columnAt) = "#N/A" Then result(rowAt, columnAt) = CVErr(2042)
            End If
        Next columnAt
    Next rowAt
    GeoCells = result
End Function

' For when Python does not answer at all.
Public Function GeoFailure(ByVal rowCount As Long, ByVal columnCount As Long, ByVal reason As String) As Variant
    Dim result() As Variant, rowAt As Long, columnAt As Long
    ReDim result(1 To rowCount, 1 To columnCount)
    For rowAt = 1 To rowCount
        For columnAt = 1 To columnCount
            result(rowAt, columnAt) = CVErr(2042)
        Next columnAt
    Next rowAt
    result(1, columnCount) = reason
    GeoFailure = result
End Function

' The function wizard calls a function at every keystroke. Excel greys its toolbar while a dialog is open.
Public Function GeoInWizard() As Boolean
    GeoInWizard = False
    On Error Resume Next
    GeoInWizard = Not Application.CommandBars("Standard").Controls(1).Enabled
End Function
