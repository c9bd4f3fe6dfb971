"""Rebuild the ready-made workbooks from their models: python -m workbooks.rebuild"""

import argparse
from pathlib import Path

from georeduce_core.site import model as site_model
from xl_addin import api
from xl_addin.files import save
from xl_addin.terminal import progress_bars

from .live import live_bytes

FOLDER = Path(__file__).parent
STUDIES = ("paper-a", "paper-b", "paper-c", "sloping-raft", "clay-footing")
TANK = api.Foundation("circle", 20, 0.6, 32000, 20, 80, "continues", founding_depth=0.5, water_table=2)


def write_site(output):
    (result,) = api.site(FOLDER / "tank-borehole.csv", TANK, output=output, force=True)
    if result["status"] != "OK":
        raise RuntimeError(result["status"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", nargs="+", default=[], choices=[*STUDIES, "site"], help="train these models anew")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with progress_bars() as progress:
        if "site" in arguments.train:
            from georeduce_core.site.training import train_sites

            trained = train_sites(arguments.seed, -1, progress)
            save({Path(site_model.__file__).with_name(site_model.FILE): trained.to_json().encode()}, force=True)
        for name in STUDIES:
            workbook = FOLDER / f"{name}.xlsx"
            if name in arguments.train:
                api.build(name, workbook, arguments.seed, True, progress, jobs=-1)
            else:
                api.export(workbook.with_suffix(".json"), workbook, force=True)
    write_site(FOLDER / "site.xlsx")
    save({FOLDER / "live.xlsm": live_bytes()}, force=True)


if __name__ == "__main__":
    main()
