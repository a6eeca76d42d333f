"""Finds the scenes where a source marks none."""

from collections.abc import Sequence

from linkers.debate import Role, Speech, count_words

OPENING_WORDS = 100


def derive_scenes(speeches: Sequence[Speech]) -> list[Speech]:
    """The speeches, each in a scene named after its first speech.

    Someone takes the floor with a speech of some length to which the one who had the floor does not reply.
    The chair never takes the floor, and stays in the scene that is going on.
    """
    debaters = [speech for speech in speeches if speech.speaker.role != Role.CHAIR]
    openings = set()
    floor = None
    for speech, following in zip(debaters, [*debaters[1:], None], strict=False):
        is_answered = following is not None and following.speaker == floor
        if floor is None or (speech.speaker != floor and not is_answered and count_words(speech.text) >= OPENING_WORDS):
            openings.add(speech.id)
            floor = speech.speaker

    in_scenes = []
    scene = ""
    for speech in speeches:
        if not scene or speech.id in openings:
            scene = f"{speech.id}.scene"
        in_scenes.append(Speech(speech.id, scene, speech.speaker, speech.text))
    return in_scenes
