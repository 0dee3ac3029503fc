#!/bin/sh
# As root: sh hub/install.sh FOLDER GROUP, where GROUP is the instructors'. Safe to run again.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 FOLDER GROUP" >&2; exit 2; }
getent group "$2" >/dev/null || { echo "there is no group $2: make it with groupadd" >&2; exit 1; }
kit=$(cd "$(dirname "$0")/.." && pwd)
python=${PYTHON:-/usr/bin/python3}  # every user must be able to run it
umask 022
mkdir -p "$1"
cd "$1"

# The package holds the answers, so its environment is closed before anything is put in it.
install -d -m 750 -g "$2" instructors
install -d -m 1777 exchange
install -d -m 700 state
for role in students instructors; do
    "$python" -m venv $role
    install -D -m 644 "$kit/hub/nbgrader_config.py" $role/etc/jupyter/nbgrader_config.py
done
pinned="-m pip install --quiet --constraint"
students/bin/python $pinned "$kit/requirements.lock" "jupyterhub>=6.1,<7" jupyterlab nbgrader ipywidgets matplotlib
instructors/bin/python $pinned "$kit/requirements.lock" "jupyterhub>=6.1,<7" "$kit"
npm install --silent --prefix proxy configurable-http-proxy@5

for tool in formgrader course_list; do
    students/bin/jupyter-server extension disable --sys-prefix nbgrader.server_extensions.$tool
done
for tool in formgrader course-list create-assignment; do
    students/bin/jupyter-labextension disable --level=sys_prefix @jupyter/nbgrader:$tool
done
[ -e jupyterhub_config.py ] || cp "$kit/hub/jupyterhub_config.py" .
