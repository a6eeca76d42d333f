"""Runs that are long enough to spread, in real processes, of which some are killed."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil
import pytest
from distributed import Client

from tests.environment import ROOT, new_home
from tests.installation import Installation, give_empty_database, shell, wait_for
from tests.ports import reserved_port
from tests.samples import DEBATE, REGISTER

DEBATES = 60
# The specialist, but noting which process linked each debate. While the folder "tickets" exists, a debate waits until
# it can take one from there. The run is spread after two debates, one to a batch, however quick the machine is.
PLUG_IN = """
import os, time
from contextlib import suppress
from pathlib import Path
from linkers.parallel import linking
from linkers.specialist.builders import specialist

HOME = Path(__file__).parent

def may_go_on():
    if not (HOME / "tickets").exists():
        return True
    with suppress(FileNotFoundError, StopIteration):
        next((HOME / "tickets").iterdir()).unlink()
        return True

class Slow:
    def __init__(self, resources):
        self.linker = specialist(resources)
        linking.TRIAL_SECONDS, linking.BATCH_SECONDS, linking.START_SECONDS = 0, 0, float("-inf")

    def link(self, debate):
        with open(HOME / "pids", "a") as pids:
            print(os.getpid(), file=pids)
        while not may_go_on():
            time.sleep(0.02)
        return self.linker.link(debate)
"""
TASK = """
from django_tasks import task
from annotator.corpus.runs import models, perform_run

@task()
def link(run_id):
    perform_run(models.Run.objects.get(pk=run_id))
"""
START = """
import os, sys; sys.path.insert(0, os.environ["TELLERS_HOME"])  # a warm start does not read PYTHONPATH
from annotator.corpus.corpus_runs import start_corpus_run
from annotator.corpus.runs import perform_run
run = start_corpus_run({!r}, RegisterFile.objects.all(), "")
"""
LINK = START + "perform_run(run)"
ENQUEUE = START + "import slow_task; slow_task.link.enqueue(run.pk)"
SHORT = "from linkers.parallel import linking; linking.START_SECONDS = 3600"  # also on a slow machine
LINKS = """
select speech_id, start, "end", uri, score, reason from corpus_link link
join corpus_run run on run.id = link.run_id left join corpus_entity entity on entity.id = entity_id
where run.system = ? order by 1, 2, 3
"""


class Corpus(Installation):
    def __init__(self, home, cluster=""):
        super().__init__(home, PYTHONPATH=f"{home}:{ROOT}", TELLERS_DASK=cluster)

    def let_through(self, debates):
        """Returns when that many more are linked."""
        done = self.state()[1]
        for number in range(debates):
            (self.home / f"tickets/{done + number}").touch()
        wait_for(lambda: self.state()[1] == done + debates)

    def let_all_through(self):
        (self.home / "tickets").rmdir()

    def rows(self, query, *parameters):
        with closing(sqlite3.connect(self.home / "tellers.sqlite3", timeout=20)) as database:
            return database.execute(query, parameters).fetchall()

    def state(self):
        return self.rows("select status, done, message from corpus_run where system = 'slow'")[0]

    def pids(self):
        """Of the processes that linked, in the order in which they began."""
        return list(dict.fromkeys(map(int, (self.home / "pids").read_text().split())))

    def wait_until_spread(self):
        wait_for(self.pids)
        self.let_through(3)
        assert len(self.pids()) > 1

    def assert_finished_with(self, links):
        assert self.state() == ("finished", DEBATES, "")
        assert self.rows(LINKS, "slow") == links != []


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    """A data folder with the debates, for each test to copy."""
    debates, home = tmp_path_factory.mktemp("debates"), new_home(tmp_path_factory.mktemp("loaded"))
    for number in range(DEBATES):  # which differ, so that links under the wrong debate would show
        text = DEBATE.read_text().replace('pm:id="', f'pm:id="{number}-')
        (debates / f"{number}.xml").write_text(text.replace("Voorzitter", "Ja. " * number + "Voorzitter"))
    give_empty_database(home)
    Corpus(home).run("load", debates, REGISTER)
    return home


@pytest.fixture(scope="module")
def short_run_links(loaded, tmp_path_factory):
    home = shutil.copytree(loaded, tmp_path_factory.mktemp("short") / "home", symlinks=True)
    corpus = Corpus(home, cluster="nonsense://")  # a short run must not ask for the cluster
    corpus.python(SHORT + LINK.format("specialist"))
    assert corpus.rows("select status from corpus_run where system = 'specialist'") == [("finished",)]
    return corpus.rows(LINKS, "specialist")


@pytest.fixture
def corpus(loaded, tmp_path):
    home = shutil.copytree(loaded, tmp_path / "home", symlinks=True)
    (home / "slow.py").write_text(PLUG_IN)
    (home / "slow_task.py").write_text(TASK)
    (home / "pids").touch()
    (home / "tickets").mkdir()
    (package := home / "slow-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: slow\nVersion: 1\nSummary: Slow\n")
    (package / "entry_points.txt").write_text("[tellers.systems]\nslow = slow:Slow\n")
    return Corpus(home)


@contextmanager
def dask_cluster(corpus):
    """The scheduler, and two workers by their process ids."""
    address = f"tcp://127.0.0.1:{reserved_port()}"
    with ExitStack() as stack:

        def start(*args):
            command = [sys.executable, "-m", "dask", *args, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, env=corpus.environment, cwd=corpus.home))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--host", address)
        workers = [start("worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        corpus.environment["TELLERS_DASK"] = address
        yield scheduler, {worker.pid: worker for worker in workers}


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_dask_cluster_that_loses_a_worker_gives_the_links_of_a_local_run(corpus, short_run_links):
    with dask_cluster(corpus) as (_, workers), corpus.running(*shell(LINK.format("slow"))) as command:
        corpus.wait_until_spread()
        wait_for(lambda: workers.keys() <= set(corpus.pids()))
        workers[corpus.pids()[-1]].kill()
        corpus.let_all_through()
        assert command.wait(120) == 0
    assert set(corpus.pids()) == {command.pid, *workers}
    corpus.assert_finished_with(short_run_links)


def test_a_run_that_loses_its_scheduler_says_so(corpus):
    with dask_cluster(corpus) as (scheduler, _), corpus.running(*shell(LINK.format("slow"))) as command:
        corpus.wait_until_spread()
        scheduler.kill()
        assert command.wait(120) == 0
    status, done, message = corpus.state()
    assert status == "failed" and done == 3 and "went away" in message


def test_killing_the_job_worker_and_then_the_server_loses_and_doubles_nothing(corpus, short_run_links):
    corpus.python(ENQUEUE.format("slow"))
    with corpus.running("serve", "--port", 0, "--no-demo") as server:
        corpus.wait_until_spread()
        worker = psutil.Process(corpus.pids()[0])
        family = worker.children()
        worker.kill()
        wait_for(lambda: all(map(has_ended, [worker, *family])))
        corpus.let_through(3)
        family = psutil.Process(server.pid).children(recursive=True)
    wait_for(lambda: all(map(has_ended, family)))
    assert corpus.state()[1] == 6
    corpus.let_all_through()
    with corpus.running("serve", "--port", 0, "--no-demo"):
        wait_for(lambda: corpus.state()[0] == "finished")
    corpus.assert_finished_with(short_run_links)


def test_a_run_that_loses_a_process_says_so_and_resumes(corpus, short_run_links):
    with corpus.running(*shell(LINK.format("slow"))) as command:
        corpus.wait_until_spread()
        psutil.Process(corpus.pids()[1]).kill()
        assert command.wait(120) == 0
    assert corpus.state()[0] == "failed" and "was killed" in corpus.state()[2]
    corpus.let_all_through()
    corpus.python(LINK.format("slow"))
    corpus.assert_finished_with(short_run_links)
