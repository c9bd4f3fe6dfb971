"""The files that put the worksheet functions into Excel: their VBA, the add-in and its installer."""
