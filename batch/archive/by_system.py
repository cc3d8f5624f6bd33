"""Moves a US Chess or Glicko list on by a period's games, or one event's."""

import numpy as np
import pandas as pd

from batch.archive.periods import KEPT, Period, both_sides, without_undecided
from batch.archive.state import State
from batch.model.event import SYSTEM_FACTS
from batch.rules.rating import change_ratings
from batch.rules.systems import system_of


def rate_by_system(state: State, games: pd.DataFrame, period: Period) -> None:
    """For the systems that start from the ratings as they stand, whenever an event began."""
    record, edition = period.record, period.record.edition
    sides = both_sides(games, state, period)
    # Time alone moves some figures, so a whole period takes in those who did not play.
    chosen = state.players.index if edition.per == "period" else pd.Index(np.unique(sides["person"]))
    players = state.players.loc[chosen]
    guest_rating = (
        sides.sort_values("start", kind="stable")
        .groupby("person")["in_file"]
        .first()
        .reindex(chosen)
        .where(players["rating"].isna())
    )
    is_member = ~period.people["pending"][chosen] & (guest_rating.isna() | period.guests_join)
    of_guests = period.as_guests.loc[guest_rating.dropna().index, ["rated_games", "peak", *SYSTEM_FACTS]]
    players = players.fillna(of_guests) if len(of_guests) else players
    players = players.assign(rating=players["rating"].fillna(guest_rating), k_source="").reset_index(drop=True)
    position = chosen.get_indexer(sides["person"])
    opponent_rating = players["rating"].to_numpy()[np.roll(position, len(games))]
    sides = without_undecided(sides, opponent_rating, period)
    ruled = sides["left_out"].astype(str).where(sides["own"], "rated for the opponent only")
    played = sides.assign(player=position, opponent=np.roll(position, len(games)), left_out=ruled)
    rated, played = change_ratings(players.assign(person=players.index), played, edition)
    rated = rated.set_axis(chosen)[is_member.to_numpy() & rated["rating_reached"].notna().to_numpy()]
    active = rated[rated["games"] > 0]

    joining = guest_rating[active.index].dropna()
    record.joined_at[joining.index] = joining
    carried = rated[[key for key in SYSTEM_FACTS if key in rated]].assign(rating=rated["rating_reached"])
    state.update(carried[state.players["rating"][rated.index].notna() | (rated["games"] > 0)])
    earlier = active["rated_games"].mask(active["rating"].isna(), 0)
    state.update(pd.DataFrame({"rated_games": earlier + active["games"], "last_played": record.month}))
    record.games[active.index] += active["games"].to_numpy(record.games.dtype)
    record.change[active.index] += active["change"].fillna(0)
    if period.keep is not None:
        kept = active[period.keep[active.index]]
        record.note(kept.index, system_of(edition).working(kept, edition))
        played = played.assign(person=sides["person"], other=sides["other"])
        record.sides.append(played.loc[sides["own"] & period.keep[sides["person"]], KEPT])
