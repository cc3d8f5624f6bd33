"""What is said of an archive fits the case: the events behind a sum, the cure of a question, two namesakes."""

from archives import archive, event
from desk import ratingdesk

from batch.desk.act_words import what_was_done
from batch.facts.answers import Change
from batch.reports.words import words

OPENING = "ID,Name,Rating,Born,K\n1,John Marlow,1900,1965,20\n2,Bo Birch,1900,1970,20\n3,Cy Cedar,1900,1970,20\n"


def test_one_events_explanation_names_the_months_other_events():
    archive(OPENING)
    event("Winter Cup", "2025-01-10", "John Marlow,Bo Birch,1-0")
    event("Club Night", "2025-01-20", "John Marlow,Cy Cedar,1-0")
    event("Spring Cup", "2025-02-20", "John Marlow,Cy Cedar,1-0")
    text = " ".join(ratingdesk("explain", "archive", "--player", "1", "--event", "cup").stdout.split())
    assert "not shown here, in: Club Night. The games add up to +20.00." in text
    assert text.count("not shown here") == 1


def test_accepting_suggestions_is_recommended_only_where_it_answers_the_question():
    archive(OPENING)
    event("Son", "2025-01-10", "John Marlow,1,2010,Bo Birch,1-0", "White,WhiteID,White born,Black,Result")
    said = ratingdesk("list", "archive", "--format", "csv").output
    assert ("identity-open" in said, "--accept-suggestions" in said) == (True, False)
    event("Son", "2025-01-10", "John Marlowe,Bo Birch,1-0")
    assert "--accept-suggestions" in ratingdesk("list", "archive", "--format", "csv").output
    assert "Accepted 1 " in ratingdesk("list", "archive", "--format", "csv", "--accept-suggestions").output


def test_namesakes_are_told_apart_when_an_answer_is_undone():
    row = {"name": "John Marlow", "known_id": "1", "born": "2010", "same_as": "John Marlow [ID 2, 2010]"}
    said = words(what_was_done([Change("Identities", row, None)]))
    assert said.endswith("John Marlow [ID 1, 2010] was taken to be the same person as John Marlow [ID 2, 2010].")
