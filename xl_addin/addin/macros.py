"""What the VBA macros call."""

from pathlib import Path

from .. import api


def export_sheet(copy: str, output: str) -> str:
    """Build from a saved copy of the user's workbook, and say what happened. The macro has asked before replacing."""
    try:
        model = api.build(copy, output, force=True)
    except api.GeoreduceError as error:
        return f"Nothing was written: {error}".replace(copy, "this workbook")
    return f"Wrote {Path(output).name}, with a network error of at most {model.errors.worst:.3%} on fresh cases."
