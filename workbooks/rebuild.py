"""Rebuild the ready-made workbooks: `python workbooks/rebuild.py`, with `--train` to train their models anew."""

import argparse
from pathlib import Path

from live import live_bytes

from xl_addin import api
from xl_addin.files import save

FOLDER = Path(__file__).parent
STUDIES = ("paper-a", "paper-b", "paper-c")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", action="store_true")
    train = parser.parse_args().train
    for name in STUDIES:
        workbook = FOLDER / f"{name}.xlsx"
        if train:
            api.build(name, workbook, force=True)
        else:
            api.export(workbook.with_suffix(".json"), workbook, force=True)
        print(workbook.name)
    save({FOLDER / "live.xlsm": live_bytes()}, force=True)
    print("live.xlsm")
