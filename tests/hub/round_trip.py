"""A real JupyterHub on 127.0.0.1, from release to fetched feedback. See docs/jupyterhub.md.

Run it as root, in a throwaway machine. It makes three accounts and a group, and removes them.
"""

import csv
import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

REPO = Path(__file__).resolve().parents[2]
TOKEN = secrets.token_hex()
WORK = {"course_id": "lambda_arena", "assignment_id": "rpsls"}
# The shipped config, on free ports, with a token in place of three logins.
OVERLAY = """
load_subconfig({config!r})
c.JupyterHub.bind_url = "http://127.0.0.1:{0}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.services = [{{"name": "test", "api_token": {token!r}}}]
c.JupyterHub.load_roles = [
    {{"name": "test", "services": ["test"], "scopes": ["admin:users", "servers", "access:servers"]}}
]
"""
failures = []


def check(claim, holds):
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        failures.append(claim)


class Hub:
    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}"
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"token {TOKEN}"}
        request = urllib.request.Request(
            self._url + quote(path, "/?="), data, headers, method=method
        )
        with self._opener.open(request, timeout=300) as response:
            return json.loads(response.read() or "null")

    def wait_for(self, path, is_ready=bool):
        for _ in range(240):
            with suppress(OSError):
                if is_ready(self.ask("GET", path)):
                    return
            time.sleep(1)
        raise TimeoutError(path)


class User:
    def __init__(self, name, programs):
        self.name, self._programs, self._account = name, programs, pwd.getpwnam(name)
        self.home = Path(self._account.pw_dir)

    def start(self, hub):
        self._hub = hub
        hub.ask("POST", f"/hub/api/users/{self.name}")
        hub.ask("POST", f"/hub/api/users/{self.name}/server")
        hub.wait_for(f"/hub/api/users/{self.name}", lambda user: user["server"])

    def ask(self, method, path, body=None):
        """What JupyterLab's pages ask of this user's server."""
        return self._hub.ask(method, f"/user/{self.name}/{path}", body)

    def shell(self, script, check=True):
        """As in a terminal, under the strictest umask that a server might set."""
        account = self._account
        return subprocess.run(
            ["sh", "-ec", script],
            cwd=self.home,
            env={"HOME": str(self.home), "PATH": f"{self._programs}:/usr/bin:/bin"},
            user=account.pw_uid,
            group=account.pw_gid,
            extra_groups=os.getgrouplist(self.name, account.pw_gid),
            umask=0o077,
            check=check,
            stdout=subprocess.PIPE,
            stderr=None if check else subprocess.DEVNULL,
            text=True,
        )


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def running_hub(home):
    ports, log = free_ports(3), home / "hub.log"
    config = home / "test_config.py"
    config.touch(mode=0o600)
    config.write_text(
        OVERLAY.format(*ports, config=str(home / "jupyterhub_config.py"), token=TOKEN)
    )
    log.touch(mode=0o600)
    with log.open("w") as output:
        command = [home / "students/bin/jupyterhub", "-f", config]
        process = subprocess.Popen(command, cwd=home, stdout=output, stderr=output)
    try:
        hub = Hub(ports[0])
        hub.wait_for("/hub/api")
        print("JupyterHub", hub.ask("GET", "/hub/api")["version"], flush=True)
        yield hub
    except BaseException:
        print(log.read_text()[-6000:], file=sys.stderr)
        raise
    finally:
        process.terminate()  # it stops its proxy and the users' servers
        process.wait(120)


def answer(student, mistake=("", ""), name="rpsls.ipynb"):
    """Fetch the handout, and save the model answer in it, maybe with a mistake or another name."""
    student.ask("POST", "assignments/fetch", WORK)
    saved = student.ask("GET", "api/contents/rpsls/rpsls.ipynb")
    source = json.loads((REPO / "source/rpsls/rpsls.ipynb").read_bytes())
    models = {cell["id"]: "".join(cell["source"]) for cell in source["cells"]}
    for cell in saved["content"]["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            lines = models[cell["id"]].replace(*mistake).splitlines()
            cell["source"] = "\n".join(line for line in lines if "###" not in line)
    student.ask("PUT", "api/contents/rpsls/rpsls.ipynb", saved)
    if name != "rpsls.ipynb":
        student.ask("PATCH", "api/contents/rpsls/rpsls.ipynb", {"path": f"rpsls/{name}"})
    check(f"{name} is submitted", student.ask("POST", "assignments/submit", WORK)["success"])


def fetched_feedback(student):
    """The pages for the latest attempt."""
    student.ask("POST", "assignments/fetch_feedback", WORK)
    pages = sorted(student.home.glob("rpsls/feedback/*/*.html"))
    return "".join(page.read_text("utf-8") for page in pages if page.parent == pages[-1].parent)


def scores_of(teacher):
    rows = csv.DictReader(teacher.shell("arena export rpsls").stdout.splitlines())
    return {row["student_id"]: float(row["score"]) for row in rows}


def round_trip(home, hub, teacher, right, wrong):
    setup = (REPO / "docs/jupyterhub.md").read_text("utf-8").split("```sh\n")[2].split("```")[0]
    teacher.shell(f"{setup}\narena build rpsls")
    for user in (teacher, right, wrong):
        user.start(hub)

    def press(button):
        done = teacher.ask("POST", f"formgrader/api/assignment/rpsls/{button}", {})
        check(f"Formgrader's {button} succeeds", done["success"] or print(done))

    press("release")
    answer(right)
    answer(wrong, ("% 5", "% 4"), "my answers.ipynb")
    ran = right.shell("cd rpsls; jupyter execute rpsls.ipynb", check=False)
    check("the handout runs in the students' environment", ran.returncode == 0)
    inbound, database = home / "exchange/lambda_arena/inbound", home / "state/jupyterhub.sqlite"
    for secret in (teacher.home / "course", home / "instructors", wrong.home, inbound, database):
        refused = right.shell(f"test -r {secret}", check=False).returncode
        check(f"a student cannot read {secret.name}", secret.exists() and refused)
    try:
        right.ask("GET", "formgrader/api/assignments")
        status = 200
    except urllib.error.HTTPError as error:
        status = error.code
    check("a student has no Formgrader", status == 404)

    press("collect")
    # From the home folder, so only ~/.jupyter can say where the course is.
    print(teacher.shell("arena grade; arena feedback").stdout)
    scores = scores_of(teacher)
    check(f"the scores are right: {scores}", 0 < scores[wrong.name] < scores[right.name] == 100)
    press("release_feedback")
    page = fetched_feedback(right)
    check("feedback written under umask 077 is fetched", right.name in page)
    check("it is that student's alone", page and wrong.name not in page)
    page = fetched_feedback(wrong)
    check("a renamed notebook's feedback is fetched", "What to look at" in page)

    # A second attempt under the right name, and a request, with the commands behind the buttons.
    wrong.ask("PATCH", "api/contents/rpsls/my answers.ipynb", {"path": "rpsls/rpsls.ipynb"})
    answer(wrong)
    sheet = teacher.shell("arena marks rpsls -o marks.csv >&2; cat marks.csv").stdout
    cell = next(csv.DictReader(sheet.splitlines()))["cell"]
    teacher.shell(
        "cd course; nbgrader collect rpsls --update --quiet; arena grade;"
        f"arena regrade rpsls --student {right.name} --reason Asked --cell {cell} --comment Reread;"
        "arena feedback; nbgrader release_feedback rpsls --quiet"
    )
    check("the second attempt counts", scores_of(teacher)[wrong.name] == 100)
    page = fetched_feedback(wrong)
    check("its own feedback is fetched", page and "What to look at" not in page)
    check("a regrade's comment is fetched", "Reread" in fetched_feedback(right))


def install(home, group):
    subprocess.run(["sh", REPO / "hub/install.sh", home, group], check=True)


def main():
    if os.geteuid():
        return "Run this as root: it makes, and then removes, three system accounts."
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it still tidies up
    # groupadd and useradd fail on a name that exists, and only what they made is removed.
    group = f"arena-{secrets.token_hex(3)}"
    with ExitStack() as afterwards:
        home = Path(tempfile.mkdtemp(prefix="arena-hub-"))
        afterwards.callback(shutil.rmtree, home)
        home.chmod(0o755)
        subprocess.run(["groupadd", group], check=True)
        afterwards.callback(subprocess.run, ["groupdel", group])
        install(home, group)
        users = []
        for suffix, role in (("teacher", "instructors"), ("a", "students"), ("b", "students")):
            name = f"{group}-{suffix}"
            groups = ["--groups", group] if role == "instructors" else []
            subprocess.run(["useradd", "-m", "-d", home / name, *groups, name], check=True)
            afterwards.callback(subprocess.run, ["userdel", name])
            (home / name).chmod(0o700)
            users.append(User(name, home / role / "bin"))
        with running_hub(home) as hub:
            round_trip(home, hub, *users)
    return f"{len(failures)} failed" if failures else 0


if __name__ == "__main__":
    sys.exit(main())
