#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

python=python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python=python3.11
fi
if ! "$python" -c 'import ensurepip'; then
    apt-get update
    apt-get install -y "$python" "$python-venv"
fi
"$python" -m venv env
env/bin/python -m pip install -r requirements.txt
