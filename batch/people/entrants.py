"""Who is who in a game list, which writes a player out again for every game, and not always alike."""

import numpy as np
import pandas as pd

from batch.model.ages import generations_apart
from batch.model.event import LONGEST_EVENT_DAYS, EventInfo, of_players
from batch.model.events import Events
from batch.model.names import id_keys, name_key
from batch.model.schemas import NOBODY, RATING_COLUMNS
from batch.people.directory import Directory
from batch.people.likeness import is_cut_from

# Every name is compared with every other, and among more than these many are alike by chance.
MOST_NAMES_COMPARED = 3_000
_UNKNOWN = -1  # in a column of whole numbers


def merge_spellings(events: Events, will_ask: bool) -> None:
    """Makes one entrant of each player in a game list: by number, else by ID, else by name. Adds `person`.

    If the officer can be asked, two names or generations under one ID stay two entries, so that each is examined.
    """
    in_game_list = _in_game_list(events)
    if not in_game_list.any():
        events.players = events.players.assign(person=events.players.index)
        return
    events.players = _with_fullest_names(events.players, in_game_list)
    spellings = _spellings(events, in_game_list)
    players = _earliest_facts(events, spellings["player"], by_month=will_ask)
    has_merged = len(players) < len(spellings)
    if has_merged and not will_ask:
        names = spellings.groupby("player")["name"].nunique()
        _report_varying(events, players[names > 1], "name-varies")

    first_spellings = spellings.drop_duplicates("player").reset_index(names="seat")  # by player
    is_listed, goes_by_number = first_spellings["in_game_list"], first_spellings["goes_by_number"]
    rank = _start_ranks(players, first_spellings)
    number = rank.mask(goes_by_number, players["start_no"].fillna(0).astype(int))
    players["no"] = number.where(is_listed, players["no"])

    spellings["entry"], spellings["other_year"] = spellings["player"], np.nan
    if has_merged and will_ask:
        born, first_born = events.players["born"], spellings["player"].map(players["born"])
        spellings["other_year"] = born.where(generations_apart(born, first_born) & (events.players["id"] != ""))
        spellings["entry"] = spellings.groupby(["player", "name", "other_year"], sort=False, dropna=False).ngroup()
    _make_entries(events, players, spellings, rank)

    if not will_ask:
        goes_by_name = is_listed & ~goes_by_number & (players["id"] == "")
        for event in players["event"][goes_by_name].unique():
            _report_similar_names(events, event, events.players_of(event))


def report_spellings(events: Events, people: np.ndarray, wanted: np.ndarray) -> None:
    """Reports two names that an archive has taken for one person, and like names that it has taken for two.

    `people` has the archive's person in each seat. Only the `wanted` seats are looked at.
    """
    seats = events.players[["event", "name", "id", "row", "start_no", "person"]].assign(in_archive=people)
    seats = seats[wanted & _in_game_list(events)]
    later = seats[seats["person"] != seats.index]
    respelt = later[(later["in_archive"] == people[later["person"]]) & later["start_no"].isna()]
    _report_varying(events, seats[seats.index.isin(respelt["person"])], "name-varies")
    for event in seats["event"][seats["start_no"].isna() & (seats["id"] == "")].unique():
        _report_similar_names(events, event, seats[seats["event"] == event].drop_duplicates("in_archive"))


def _in_game_list(events: Events) -> np.ndarray:
    """By seat: whether its event is a game list."""
    return events.spread([info.is_game_list for info in events.infos]).astype(bool)


def _with_fullest_names(seats: pd.DataFrame, in_game_list: np.ndarray) -> pd.DataFrame:
    """The seats, with each name that is cut in some rounds replaced by the fuller one of its start number or ID."""
    seats = seats.copy(deep=False)
    for key, is_known in (("start_no", seats["start_no"].notna()), ("id", seats["id"] != "")):
        rows = seats.loc[in_game_list & is_known, ["event", key, "name"]]
        rows = rows[rows.duplicated(["event", key], keep=False)]
        if rows.empty:
            continue
        longest = rows.assign(length=rows["name"].str.len()).groupby(["event", key])["length"].transform("idxmax")
        pairs = zip(rows.index, rows["name"], rows["name"][longest], strict=True)
        fuller = {seat: full for seat, name, full in pairs if name != full and is_cut_from(name, full)}
        if fuller:
            seats.loc[list(fuller), "name"] = list(fuller.values())
    return seats


def _name_order(names: pd.Series, wanted: np.ndarray) -> np.ndarray:
    """A number for each `wanted` name, in the alphabet's order. Spellings of one name share it."""
    keys = []
    for name in names[wanted].tolist():
        key = name if name.isdigit() else name_key(name) or name
        keys.append(key[:200].encode())  # numpy sorts short bytes several times faster than pandas sorts text
    order = np.zeros(len(names), dtype=int)
    order[wanted] = np.unique(np.array(keys), return_inverse=True)[1]
    return order


def _spellings(events: Events, in_game_list: np.ndarray) -> pd.DataFrame:
    """By seat: its `player`, numbered from the earliest, and whether its event `goes_by_number` to tell players apart.

    It also has `event`, `in_game_list`, and the `name` as its number in the alphabet's order.
    """
    seats = events.players
    spellings = seats[["event"]].assign(name=_name_order(seats["name"], in_game_list), in_game_list=in_game_list)
    ids = id_keys(seats["id"])
    id_number = pd.Series(pd.factorize(ids)[0], seats.index).where(ids != "")

    # A name takes the ID that it has on other rows, unless two IDs share it.
    of_name = id_number.groupby([spellings["event"], spellings["name"]], sort=False)
    lowest, highest = of_name.transform("min"), of_name.transform("max")
    id_number = id_number.mask(lowest == highest, lowest)
    for seat in seats[in_game_list & id_number.isna() & (lowest < highest)].itertuples():
        events.report(seat.event, "unclear-player", seat.row, name=seat.name)

    # Start numbers are used only if every seat of the event has one, and no two names share one.
    start_no = seats["start_no"].fillna(_UNKNOWN).astype(int)
    names_with_number = spellings.groupby(["event", start_no], sort=False)["name"].transform("nunique")
    unusable_numbers = events.count(seats, (start_no < 0) | (names_with_number > 1))
    goes_by_number = in_game_list & events.spread(unusable_numbers == 0)

    # Each seat goes by the first of these that applies.
    ways = [~in_game_list, goes_by_number, id_number.notna()]
    identity = seats[["event"]].assign(
        way=np.select(ways, [0, 1, 2], default=3),
        value=np.select(ways, [seats.index, start_no, id_number], default=spellings["name"]).astype(int),
    )
    player = identity.groupby(["event", "way", "value"], sort=False).ngroup()
    return spellings.assign(player=player, goes_by_number=goes_by_number)


def _start_ranks(players: pd.DataFrame, first_spellings: pd.DataFrame) -> pd.Series:
    """Each player's place in their event, from 1: by start number, or else by rating and name as on a start list.

    So the order of a game list's rows does not matter. Any other event keeps its order.
    """
    rating = pd.Series(np.nan, players.index)
    for key in RATING_COLUMNS:
        rating = rating.fillna(players[key])
    place = (-rating.fillna(0)).mask(first_spellings["goes_by_number"], players["start_no"])
    place = place.where(first_spellings["in_game_list"], first_spellings["seat"])
    in_order = first_spellings.assign(place=place).sort_values(["event", "place", "name"])
    return in_order.groupby("event").cumcount().sort_index() + 1


def _make_entries(events: Events, players: pd.DataFrame, spellings: pd.DataFrame, rank: pd.Series) -> None:
    """Replaces the event's seats with one row for each `entry` of the spellings, in the order of `rank`."""
    entries = spellings.drop_duplicates("entry").reset_index(names="seat")
    entries["rank"] = entries["player"].map(rank)
    entries = entries.sort_values(["event", "rank"], ignore_index=True)
    entries["position"] = entries.index

    names = events.players["name"].take(entries["seat"]).reset_index(drop=True)
    first_entry = entries.groupby("player")["position"].transform("first")
    events.players = players.take(entries["player"]).reset_index(drop=True).assign(name=names, person=first_entry)
    events.players["born"] = entries["other_year"].fillna(events.players["born"])

    new_seat = spellings["entry"].map(entries.set_index("entry")["position"])
    events.games = events.games.assign(
        player=of_players(new_seat, events.games["player"], NOBODY).astype(np.int32),
        opponent=of_players(new_seat, events.games["opponent"], NOBODY).astype(np.int32),
    )


def _earliest_facts(events: Events, player_in_seat: pd.Series, by_month: bool) -> pd.DataFrame:
    """A row for each player, with the first of each fact that any of their rows gives. Reports ratings that vary.

    Where games are rated `by_month`, a rating may well change from one month to the next.
    """
    seats, games = events.players, events.games
    players = seats.copy(deep=False)
    if not player_in_seat.is_unique:
        players = seats.replace("", np.nan).groupby(player_in_seat).first().reset_index(drop=True)
        players = players.fillna({key: "" for key in seats if seats[key].dtype.kind == "O"}).astype(seats.dtypes)

    varies = pd.Series(False, players.index)
    first_rated_side = pd.Series(np.nan, players.index)
    for key in RATING_COLUMNS:
        if key not in games:
            continue
        sides = pd.DataFrame({"player": of_players(player_in_seat, games["player"], NOBODY), "rating": games[key]})
        rated = sides[sides["rating"] > 0].reset_index(names="side").groupby("player")
        ratings = rated["rating"].agg(["first", "min", "max"]).reindex(players.index).astype(float)
        is_shown_unrated = players.index.isin(sides["player"][sides["rating"] == 0])
        players[key] = ratings["first"].fillna(players[key].mask(is_shown_unrated, 0))
        varies |= ratings["min"] < ratings["max"]
        first_rated_side = np.fmin(first_rated_side, rated["side"].first().reindex(players.index))

    # A player's row is the first that has their rating.
    first_rated_side = first_rated_side.dropna().astype(int)
    players.loc[first_rated_side.index, "row"] = games["row"].take(first_rated_side).to_numpy()
    if by_month:
        varies &= ~events.spread([_goes_on_for_months(info) for info in events.infos], players).astype(bool)
    _report_varying(events, players[varies], "rating-varies")
    return players


def _goes_on_for_months(info: EventInfo) -> bool:
    """Whether the event's games are rated by their own dates, and those lie in several months."""
    is_split = info.by_game_date or info.days > LONGEST_EVENT_DAYS
    return is_split and bool(info.start and info.end and info.start.replace(day=1) != info.end.replace(day=1))


def _report_varying(events: Events, players: pd.DataFrame, code: str) -> None:
    """Reports one problem for each event, which names those of its `players`."""
    for event, rows in players.sort_values("name").groupby("event"):
        events.report(event, code, rows["row"].iloc[0], players=len(rows), names=rows["name"].tolist())


def _report_similar_names(events: Events, event: int, players: pd.DataFrame) -> None:
    """Reports like names, since a misspelling splits a player's games. Two who played at once are two people."""
    if len(players) > MOST_NAMES_COMPARED:
        return
    known = Directory.of(players)
    pairs = set()
    for position, name in enumerate(known.names):
        if not known.ids[position]:
            pairs |= {(min(position, other), max(position, other)) for other in known.near(name)}
    if not pairs:
        return

    games = events.games_of(event)
    occasion = games["round"].where(games["round"] > 0, -games["slot"])  # without rounds, the game itself
    occasions_by_seat = occasion.groupby(games["player"]).agg(set)
    occasions = [occasions_by_seat.get(seat, set()) for seat in players.index]
    for first, second in sorted(pairs):
        if occasions[first].isdisjoint(occasions[second]):
            rarer = first if len(occasions[first]) < len(occasions[second]) else second
            row = players["row"].iat[rarer]
            events.report(event, "similar-names", row, one=known.names[first], other=known.names[second])
