"""The manual's own nginx configuration, with TLS, on loopback."""

import re
import shutil
import subprocess

from tests.browser.harness import Server, create_account, wait_for_phrases, wait_until_saved
from tests.environment import ROOT, require
from tests.ferry_debate import REGISTER, write_debate
from tests.ports import reserved_port


def test_annotating_through_a_tls_proxy(home, tmp_path, new_page):
    require(shutil.which("nginx") and shutil.which("openssl"), "nginx and openssl")
    port = reserved_port()
    address = f"https://localhost:{port}"
    certificate = ["-out", tmp_path / "certificate.pem", "-keyout", tmp_path / "key.pem", "-subj", "/CN=localhost"]
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *certificate], check=True)

    server = Server(home, "--no-demo", environment={"TELLERS_URL": address})
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
    ours = {"443": f"127.0.0.1:{port}", "8000": str(server.port), "/etc/tellers": str(tmp_path)}
    site = re.sub("|".join(ours), lambda found: ours[found[0]], site)
    scratch = "".join(f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    configuration = tmp_path / "nginx.conf"
    configuration.write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    )
    with server, subprocess.Popen(["nginx", "-e", "stderr", "-c", configuration]) as proxy:
        try:
            assert "no issues" in server.command("django", "check", "--deploy", "--fail-level", "WARNING")
            server.command("load", write_debate(tmp_path), REGISTER)
            created = server.command("project", "create", "Ferry", "--shortest=0", "--system=parties")
            server.command("run", "Ferry")

            page = new_page(ignore_https_errors=True)
            create_account(page, re.search(rf"{address}/join/\S+", created)[0], "Ada")
            page.get_by_role("link", name="Start annotating").click()
            wait_for_phrases(page)
            page.keyboard.press("1")
            wait_until_saved(page)
            assert server.rows("SELECT text FROM rounds_answer") == [("Daylight",)]
            assert server.rows("SELECT DISTINCT is_scripted FROM rounds_seat") == [(0,)]
            assert all(cookie["secure"] for cookie in page.context.cookies())
            assert "strict-transport-security" in page.reload().headers
        finally:
            proxy.terminate()
