import io
from pathlib import Path

from pools import Pool


def test_the_desk_shows_health_writes_its_reports_and_compares_rules(officer):
    Pool(junior_lead=150, players=100, months=6, rounds=7).write()
    desk = officer()
    for _ in range(3):  # the snapshot and then the study may each be under way
        text = desk.text("/health")
    assert 'The age group "Under 20" scored more' in text
    assert desk.client.get(f"{desk.root}/health?speed=blitz").status_code == 404

    desk.post("/health", {"speed": "standard"})
    assert "Health of the standard list" in desk.text("/reports")
    assert Path("archive/reports/health-standard.xlsx").is_file()

    wild = (io.BytesIO(b'extends = "elo"\nk_rules = [{ k = 200 }]\n'), "wild.toml")
    desk.post("/compare", {"speed": "standard", "rules": "elo", "own_rules": wild})
    assert "fide predicted the games better than wild.toml" in desk.text("/reports")
    desk.post("/compare", {"speed": "standard", "rules": "no such rules"}, status=400)
