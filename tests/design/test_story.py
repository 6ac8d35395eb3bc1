from demo import build
from demo.stage import Stage
from demo.stories import design
from ordinance.design.findings import Status
from reviews.design import reading, record
from reviews.models import Application


def test_the_demo_has_a_complete_summary_with_a_miss_in_each_state(db, settings, monkeypatch):
    settings.DEMO = True
    play = Stage.play
    monkeypatch.setattr(Stage, "play", lambda stage, every: play(stage, design.STORIES))
    build.open_demo("http://127.0.0.1:8000")

    draft, filed = (Application.objects.get(state=state) for state in ("draft", "waiting"))
    lines = record.marked(record.filed(filed))
    missed = [(bool(line.comment), bool(line.accepted_because)) for line in lines if line.check.misses]
    assert missed == [(True, False), (False, True), (False, False)]
    assert Status.NEEDS_FIGURE not in {line.check.status for line in lines}
    assert not reading.read(draft.design_drafts.get().typed).problems
