"""A trained model as a workbook of native formulas."""
