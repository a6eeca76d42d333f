"""The workbench's saves alone, with fewer answers than `workbench` gives."""

from tests.browser.harness import Server, chromium, create_account
from tests.environment import new_home
from tests.speed._keys import make_project
from tests.speed.workbench import USABLE, saving, scenes_by_size


def measure(folder):
    with Server(new_home(folder), "--no-demo") as server, chromium() as browser:
        [invitation, _] = make_project(server, annotators=2)
        page = browser.new_page()
        page.add_init_script(USABLE)
        create_account(page, server.url + invitation, "In the browser")
        *_, (largest, _, _) = scenes_by_size(server)
        return saving(page, f"{server.url}/projects/1/scenes/{largest}/", answers=200)
