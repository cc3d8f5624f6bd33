"""What the rating site says, and at which addresses. What is only for the officer is left out here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from batch.disk.folder import file_stem
from batch.model.event import PLAIN_GAME
from batch.model.list_results import Publication
from batch.model.messages import Message, Text
from batch.reports.documents.distinct_values import map_distinct
from batch.reports.documents.earlier_ratings import at_changes
from batch.reports.documents.printed_rows import with_rounding_remarks
from batch.reports.documents.public import for_public, public_publication, without_minors_years
from batch.reports.documents.published_tables import in_words
from batch.reports.documents.site_event_parts import part_texts
from batch.reports.documents.worded import with_corrections
from batch.reports.words import say, speaking, term, words
from batch.reports.words.languages import ENGLISH


@dataclass(frozen=True)
class Site:
    """All that the site shows, made fit for the public."""

    source: Publication
    people: pd.DataFrame  # by person, for everybody: `name`, `details`, and `page`, which is "" for one without
    moved: dict[str, str]  # from a player's former page to the present one
    # One for each event and list: `at`, `month`, `speed`, `event`, `start`, `end`, `page`, `stem`, `goes_on`, and
    # `part`, which says what the list has of an event that is not whole there.
    events: pd.DataFrame
    games: pd.DataFrame  # with `event`, a position in `events`
    months: pd.DataFrame
    earlier: pd.DataFrame  # the ratings before the opening, where they change
    corrections: pd.DataFrame  # of the lists that have not been reissued since
    norms: pd.DataFrame  # those achieved, with their `event` and its `page`
    judged_norms: pd.DataFrame  # what each event's pages show, with the player's `name` and `page`

    def links(self, people: Iterable[int], folder: str) -> np.ndarray:
        """An address for each person, or "" for one who has no page or is not known."""
        people = np.asarray(people, dtype=int)
        pages = np.where(people >= 0, self.people["page"].to_numpy()[people.clip(0)], "")
        return np.where(pages == "", "", folder + pages) if folder else pages

    def names(self, people: Iterable[int]) -> np.ndarray:
        return self.people["name"].to_numpy()[np.asarray(people, dtype=int)]


def site_of(source: Publication) -> Site:
    pages = _player_pages(source)
    source = public_publication(source)
    history = source.history
    by_event = history.games.groupby(["at", "month", "speed"], observed=True)
    games = history.games.assign(reason=_remarks(history.games["reason"]), event=by_event.ngroup())
    played = by_event.agg(first=("day", "min"), last=("day", "max"), players=("person", "nunique")).reset_index()
    events = _events(played, source.events)
    events["part"] = part_texts(events, games)
    corrections = history.corrections.assign(cause=in_words(history.corrections["cause"], public=True))
    working = in_words(with_corrections(history.months, corrections), public=True)
    last_pages = events[events["speed"] == "standard"].drop_duplicates("at", keep="last").set_index("at")
    norms = source.norms.join(last_pages[["event", "page"]], on="at", how="inner")
    everybody = _everybody(source)
    people = _people(everybody, source, pages)
    # An earlier part's verdicts, with games still to play, are out of date.
    judged = source.judged_norms.astype({"person": int, "at": int, "month": object})
    judged = judged[judged["month"] == judged["at"].map(last_pages["month"]).astype(object)]
    return Site(
        source=source,
        people=people,
        moved=_moved_pages(everybody, source.labels, pages),
        events=events,
        games=games,
        months=history.months.assign(working=with_rounding_remarks(working, history)),
        earlier=at_changes(history.earlier),
        corrections=corrections[corrections["is_open"]],
        norms=norms,
        judged_norms=judged.join(people[["name", "page"]], on="person"),
    )


def _remarks(reasons: pd.Series) -> pd.Series:
    """The games' reasons in words for the public, only where they say something: most games are simply played."""

    def remark(why: Message) -> str:
        if why == PLAIN_GAME:
            return ""
        return words(for_public(why.params["remark"] if why.code == "game.remark" else why))

    return pd.Series(map_distinct(reasons, remark), reasons.index, dtype="category")


def _player_pages(source: Publication) -> pd.Series:
    """Each listed person's address. A hidden player keeps one, which is never shown, so that no namesake's changes."""
    listed = source.history.people.loc[np.unique(source.history.months["person"])]
    return pd.Series(addresses(_labels(listed)), listed.index, dtype=object)


def _everybody(source: Publication) -> pd.DataFrame:
    """The people, numbered from 0 without gaps, so that a person is also a position."""
    people = source.history.people
    last_person = max([0, *people.index[-1:], *source.history.games["other"].nlargest(1)])
    texts = people[["id", "name", "title", "federation"]].astype(object)
    return texts.reindex(range(last_person + 1), fill_value="").assign(born=people["born"])


def _moved_pages(everybody: pd.DataFrame, published_as: pd.DataFrame, pages: pd.Series) -> dict[str, str]:
    """From the address of each former ID or name to the player's page, unless somebody else has it now."""
    published_as = published_as[published_as["person"].isin(pages.index)]
    labels = _labels(published_as)
    is_former = labels != published_as["person"].map(_labels(everybody))
    in_use = {*pages, "index.html"}
    moved = {}
    for label, person in zip(labels[is_former], published_as["person"][is_former], strict=True):
        page = f"{file_stem(label)}.html"
        if page not in in_use:
            moved[page] = pages[person]
    return moved


def _people(everybody: pd.DataFrame, source: Publication, pages: pd.Series) -> pd.DataFrame:
    """The frame `Site.people`."""
    # The newest list's year, since the age groups of two years together could tell the year of birth.
    known = without_minors_years(everybody, max(int(frozen.month[:4]) for frozen in source.lists))
    years = {born: say("site.born", born=born) for born in known["born"].dropna().unique()}
    ages = known["born"].map(years).astype(object).fillna(known["age_group"].map(term))
    ids = ("ID " + known["id"]).where(known["id"] != "", "")
    details = zip(known["title"], known["federation"], ids, ages, strict=True)
    people = pd.DataFrame(
        {
            "name": known["name"].mask(known["name"] == "", known["id"]),
            "details": [" · ".join(filter(None, parts)) for parts in details],
            "page": pages.reindex(known.index, fill_value=""),
        },
        dtype=object,
    )
    people.loc[people.index.intersection(source.hidden.people)] = [say("event.withheld"), "", ""]
    return people


def _labels(people: pd.DataFrame) -> pd.Series:
    """What each person's address is made from: the ID, or else the name."""
    return people["id"].mask(people["id"] == "", people["name"])


def _events(played: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """The frame `Site.events`, from the `first` and `last` day of each event's games on a list.

    Events of one name in a month share a `stem`, and their pages add the first day and the speed to it.
    """
    known = known.loc[played["at"]].set_axis(played.index)
    is_whole = (played["first"] == known["start"]) & ~played["at"].duplicated(keep=False)
    last = played["last"].mask(is_whole & ~known["by_game_date"], known["end"])
    events = played.astype({"month": str, "speed": str}).assign(
        start=[str(date.fromordinal(day)) for day in played["first"]],
        end=[str(date.fromordinal(day)) for day in last],
        place=known["place"],
        goes_on=known["goes_on"],
        event=in_words(known["label"], public=True),
    )
    with speaking(ENGLISH):  # so that an address is the same in every language
        names = zip(events["month"], in_words(known["label"].map(_in_address), public=True), strict=True)
        stems = pd.Series([file_stem(f"{month} {name}") for month, name in names], events.index, dtype=object)
    days = zip(stems, stems.duplicated(keep=False), events["start"], events["speed"], strict=True)
    pages = _numbered(f"{stem}_{day}-{speed}" if is_shared else stem for stem, is_shared, day, speed in days)
    return events.assign(stem=stems, page=pd.Series(pages, events.index, dtype=object))


def _in_address(label: Text) -> Text:
    """An event's name in its address. A list of games goes without its start, which a late game would move."""
    if isinstance(label, Message) and label.code == "event.games":
        return f"Rated games{label.params['section']}"
    return label


def addresses(labels: Iterable[str]) -> list[str]:
    """A file name for each label. They are safe, and differ even where case does not count."""
    return _numbered(label if label.isascii() and label.isdigit() else file_stem(label) for label in labels)


def _numbered(stems: Iterable[str]) -> list[str]:
    """The pages' names, with a number added to a stem that has been used."""
    seen: Counter[str] = Counter(["index"])
    names = []
    for stem in stems:
        seen[stem] += 1
        names.append(f"{stem}.html" if seen[stem] == 1 else f"{stem}_{seen[stem]}.html")
    return names
