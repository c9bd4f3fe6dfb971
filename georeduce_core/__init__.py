"""The numerics of georeduce. Nothing here knows of spreadsheets, and nothing prints."""

__version__ = "0.1.0"
