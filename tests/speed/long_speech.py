"""Both rounds on one invented speech with thousands of phrases, through the addresses that the pages use.

Each figure is the CPU time in milliseconds, with 2,170 and with 8,695 phrases.
"""

import os
import secrets
import time

from tests.ferry_debate import DAYLIGHT, HARBOUR, REGISTER, write_debate
from tests.installation import Installation

SIZES = (2_170, 8_695)
DELIVERY = 2_000  # the most answers that one request takes
SENTENCE = "We ask what Daylight wants now. "


def measure(folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.site.settings"
    from django.test.utils import setup_test_environment

    from annotator.site.database import open_database

    open_database()
    setup_test_environment()  # admits the test client's host name
    small, large = (both_rounds(folder, size) for size in SIZES)
    return {name: [small[name], large[name]] for name in small}


def make_project(folder, size):
    """A debate whose last speech has `size` phrases. Returns the project and that speech's scene."""
    from annotator.corpus.loading import create_load, perform_load
    from annotator.rounds.models import Project

    path = write_debate(folder)
    text = path.read_text(encoding="utf-8").replace(">ferry<", f">long-{size}<")
    last = "I thank Mr Demirant, and I share the worry of Daylight about Rotterdam."
    path.write_text(text.replace(last, SENTENCE * size), encoding="utf-8")
    perform_load(create_load([path, REGISTER], "The ferry"))
    tellers, name = Installation(os.environ["TELLERS_HOME"]), f"Speech of {size}"
    tellers.run("project", "create", name, "--whole-debates", "--words=1000000", "--system=parties")
    tellers.run("run", name)
    project = Project.objects.get(name=name)
    return project, project.scenes.order_by("words").last()


def both_rounds(folder, size):
    from annotator.rounds.seats import take_seat
    from annotator.rounds.stages import open_consensus
    from tests.cast import Person

    project, scene = make_project(folder, size)
    ada, ben = people = [Person(f"{name} {size}", project) for name in ("Ada", "Ben")]
    for seat, person in zip(project.seats.all(), people, strict=True):
        take_seat(seat.invitation, person.user)
    phrases = list(scene.phrases.order_by("start").values_list("speech", "start", "end"))
    assert len(phrases) == size
    times = {}

    def timed(name, work):
        began = time.process_time()
        result = work()
        times[name] = round((time.process_time() - began) * 1000, 1)
        return result

    def save(person, places, **fields):
        answers = [
            {"key": secrets.token_hex(16), "speech": speech, "start": start, "end": end, "revision": 1, **fields}
            for speech, start, end in places
        ]
        for at in range(0, len(answers), DELIVERY):
            assert person.deliver(*answers[at : at + DELIVERY], scene=scene.number).json()["refused"] == {}

    other = project.scenes.exclude(pk=scene.pk).first().number
    link, counter = ({"verdict": "link", "uris": [uri]} for uri in (DAYLIGHT, HARBOUR))
    ada.get("search", other, q="day")  # opens the register, which only the first request waits for
    save(ada, phrases[:1], **link)
    timed("save", lambda: save(ada, phrases[1:-1], **link))
    timed("one_more_save", lambda: save(ada, phrases[-1:], **link))
    timed("save_added", lambda: save(ada, [(speech, end + 1, end + 6) for speech, _, end in phrases], verdict="nil"))
    timed("save_not_offered", lambda: save(ben, phrases, **counter))
    timed("state", lambda: ada.state(scene.number))
    timed("same_words", lambda: ada.get("workbench", other, elsewhere="").json())
    timed("search", lambda: ada.get("search", scene.number, q="day").json())
    timed("submit", lambda: ada.deliver(scene=scene.number, submit=True))
    ben.deliver(scene=scene.number, submit=True)
    assert open_consensus(project.pk)
    timed("propose", lambda: save(ada, phrases, step="proposal", **link))
    timed("consensus_state", lambda: ben.state(scene.number, "consensus"))
    return times
