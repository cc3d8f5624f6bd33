"""The first `publish` of a long archive, against `import pandas`."""

import shutil
from pathlib import Path

from timing import IMPORT_PANDAS, RATINGDESK, generate, once, ratio, side_by_side


def first_publish() -> None:
    """publish, with the site: ten years at once, 3,000 crosstables, 2,000 players"""
    generate("rating_list(2000).to_csv('opening.csv', index=False)")
    once((*RATINGDESK, "init", "unpublished", "--opening", "opening.csv", "--month", "2016-01"))
    generate("months_of_events(Path('unpublished/events'), range(120))")

    def start_again(_: int) -> None:
        if Path("decade").exists():
            shutil.rmtree("decade")
        shutil.copytree("unpublished", "decade")

    commands = {"publish": (*RATINGDESK, "publish", "decade"), "import pandas": IMPORT_PANDAS}
    ratio(side_by_side(commands, 3, before=start_again), "publish", "import pandas", "70")
