"""The generalists' accuracy, their speed beside the lab's recipe, and the builder's on a generated dump."""

from tests.speed import _aida, _dump, _dutch, generalist_speed

DUMP_MEGABYTES = 1000
DUTCH_WIKIPEDIA_MEGABYTES = 10_000  # of XML: an assumption, since no real dump was at hand


def measure(folder):
    aida = _aida.measure(folder)
    speed = generalist_speed.with_kb(folder / "whole.kb")
    dutch = _dutch.measure(folder)
    builder = _dump.measure(folder, DUMP_MEGABYTES)
    builder["dutch_wikipedia_minutes"] = round(DUTCH_WIKIPEDIA_MEGABYTES / builder["mb_per_second"] / 60)
    return speed | {"builder": builder, "aida": aida, "dutch": dutch}
