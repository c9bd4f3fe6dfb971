"""Saving results without losing anything, and opening model files."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from uuid import uuid4

from georeduce_core.errors import ModelError, OutputError
from georeduce_core.surrogate.model import Model

MAX_MODEL_BYTES = 20_000_000


def check_free(paths: Iterable[Path], force: bool) -> None:
    """Refuse before any long work what `save` would refuse after it."""
    for path in paths:
        if path.is_dir():
            raise OutputError(f"{path} is a folder; give a file name")
        if not path.parent.is_dir():
            raise OutputError(f"the folder {path.parent} does not exist")
        if path.exists() and not force:
            raise OutputError(f"{path} exists already; choose another name, or replace it with --force")


def save(contents: Mapping[Path, bytes | Iterable[bytes]], force: bool) -> None:
    """Write every file beside its place first, and only then move each in, whole."""
    check_free(contents, force)
    drafts = {path: path.with_name(f".{uuid4().hex}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            content = contents[path]
            with draft.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        hint = "; if it is open in Excel, close it" if isinstance(error, PermissionError) else ""
        raise OutputError(f"cannot write {path}: {error.strerror}{hint}") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def workbook_path(output: str | Path) -> Path:
    if Path(output).suffix.lower() != ".xlsx":
        raise OutputError(f"{output} must end in .xlsx")
    return Path(output)


def check_csv(path: Path, force: bool) -> None:
    if path.suffix.lower() not in (".csv", ".txt"):
        raise OutputError(f"{path} must end in .csv")
    check_free([path], force)


def save_csv(path: Path, text: str, force: bool) -> None:
    """Beyond ASCII it takes a byte-order mark, without which Excel misreads it."""
    check_csv(path, force)
    save({path: text.encode("ascii" if text.isascii() else "utf-8-sig")}, force)


def load_model(path: str | Path) -> Model:
    """Read a model file, and check that it still gives the results that it gave when trained."""
    try:
        if Path(path).stat().st_size > MAX_MODEL_BYTES:
            raise ModelError(f"it is too large for a model; the limit is {MAX_MODEL_BYTES:,} bytes")
        return Model.parse(json.loads(Path(path).read_bytes()))
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from None
    except ValueError:
        raise ModelError(f"{path} is not a model: give the .json file that build wrote beside the workbook") from None
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None
