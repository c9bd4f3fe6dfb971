"""Ranges of cells as studies, inputs and models, and results as ranges. Nothing here needs xlwings."""
