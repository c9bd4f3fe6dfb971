"""Sites as users meet them: borehole tables in; text, JSON and the site workbook out."""
