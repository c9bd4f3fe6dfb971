"""The published recipe and the paper's mesh, for comparison only. No workbook is built from them."""
