"""Building a register, and `tellers link` on one debate with one."""

import cProfile
import gc
import pstats
import subprocess
import sys
import time
from dataclasses import replace

from linkers import identity
from linkers.readers.registers import read_list
from linkers.register import Register, names
from tests.environment import ROOT, SHARED

DATA = SHARED / "data"
REPEATS = 5


def measure(folder):
    dutch, british = DATA / "registers/nl-members.csv", DATA / "registers/uk-members.csv"
    terms = read_list(british).terms
    tenfold = [_renamed(term, letter) for letter in "abcdefghij" for term in terms]
    debate = DATA / "proceedings/politicalmashup/nl/pm3.xml"
    link = [sys.executable, ROOT / "manage.py", "link", debate, "--system", "specialist", "--register", dutch]
    return {
        "nl_ms": _fastest(lambda: Register(read_list(dutch).terms)),
        "uk_terms": len(terms),
        "uk_merge_ms": _fastest(lambda: Register(terms)),
        "uk_tenfold_merge_ms": _fastest(lambda: Register(tenfold)),
        "uk_tenfold_calls_ratio": round(_calls(lambda: Register(tenfold)) / _calls(lambda: Register(terms)), 1),
        "link_one_debate_ms": _fastest(
            lambda: subprocess.run(link, check=True, capture_output=True), clock=time.perf_counter
        ),
    }


def _renamed(term, letter):
    same_as = tuple(uri + letter for uri in term.same_as)
    surname = term.surname and term.surname + letter
    return replace(term, uri=term.uri + letter, name=term.name + letter, surname=surname, same_as=same_as)


def empty_caches():
    """A command builds its register once. Repeats would find a small one in the caches, and a large one not.

    Nor should a large one alone pay for collecting what the rounds before it left behind.
    """
    for function in (*vars(identity).values(), *vars(names).values()):
        if hasattr(function, "cache_clear"):
            function.cache_clear()
    gc.collect()


def _calls(work):
    """The work itself, without the time that a larger heap loses to the garbage collector and the processor's cache."""
    empty_caches()
    with cProfile.Profile() as profile:
        work()
    return pstats.Stats(profile).total_calls


def _fastest(work, clock=time.process_time):
    times = []
    for _ in range(REPEATS):
        empty_caches()
        start = clock()
        work()
        times.append(clock() - start)
    return round(min(times) * 1000)
