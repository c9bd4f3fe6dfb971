"""Studies as TOML files, and the ones that ship with the package."""

import tomllib
from importlib.resources import files
from pathlib import Path

from .errors import StudyError
from .study import Study

MAX_BYTES = 1_000_000


def built_in() -> dict[str, str]:
    """The text of each shipped study, by name."""
    entries = sorted((files(__package__) / "studies").iterdir(), key=lambda entry: entry.name)
    return {e.name.removesuffix(".toml"): e.read_text("utf-8") for e in entries if e.name.endswith(".toml")}


def study_text(source: str | Path) -> str:
    """The TOML of a study file or, where there is no such file, of a built-in name."""
    path = Path(source)
    if not path.is_file():
        shipped = built_in()
        if str(source).lower() not in shipped:
            raise StudyError(f"{source} is neither a file nor a built-in study ({', '.join(shipped)})")
        return shipped[str(source).lower()]
    try:
        if path.stat().st_size > MAX_BYTES:
            raise StudyError(f"{source} is too large for a study; the limit is {MAX_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise StudyError(f"{source} is not UTF-8 text; save the study with the encoding UTF-8") from None
    except OSError as error:
        raise StudyError(f"cannot read {source}: {error.strerror}") from None


def load_study(source: str | Path) -> Study:
    """Read and validate a study file or a built-in study."""
    return parse_study(study_text(source), source)


def parse_study(text: str, source: str | Path) -> Study:
    try:
        return Study.parse(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise StudyError(
            f"{source} is not valid TOML: {error}. Numbers take a decimal point, and words take quotes"
        ) from None
    except StudyError as error:
        raise StudyError(f"{source}: {error}") from None
