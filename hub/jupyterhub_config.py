"""A hub for one course, on this machine's own accounts. It lies in the folder that install.sh made."""

import os
import pwd
from pathlib import Path

c = get_config()  # noqa: F821
home = Path(__file__).resolve().parent

# Put a web server with HTTPS in front of this address.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.db_url = f"sqlite:///{home / 'state/jupyterhub.sqlite'}"
c.JupyterHub.cookie_secret_file = str(home / "state/jupyterhub_cookie_secret")
c.ConfigurableHTTPProxy.command = [str(home / "proxy/node_modules/.bin/configurable-http-proxy")]
c.ConfigurableHTTPProxy.pid_file = str(home / "state/proxy.pid")

# Anyone with an account and a password on this machine may log in.
c.Authenticator.allow_all = True

# A whole class may start at once.
c.Spawner.http_timeout = c.Spawner.start_timeout = 180


def choose_environment(spawner):
    """Instructors are the members of the group that owns instructors/."""
    account = pwd.getpwnam(spawner.user.name)
    groups = os.getgrouplist(account.pw_name, account.pw_gid)
    role = "instructors" if (home / "instructors").stat().st_gid in groups else "students"
    programs = home / role / "bin"
    spawner.cmd = [str(programs / "jupyterhub-singleuser")]
    spawner.environment["PATH"] = f"{programs}:/usr/local/bin:/usr/bin:/bin"


c.Spawner.pre_spawn_hook = choose_environment
