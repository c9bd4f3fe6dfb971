"""The HTML report: the paper's results made again, and every method side by side."""
