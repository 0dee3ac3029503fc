#!/usr/bin/env bash
# Put Wine's folder, a Windows Python and an environment with this checkout's wheel in .venv/windows/.
set -euo pipefail
cd "$(dirname "$0")/../.."
home=$PWD/.venv/windows
packages=$home/env/Lib/site-packages
export WINEPREFIX=$home/wine WINEDEBUG=-all

if ! command -v micromamba >/dev/null; then
    echo "Windows' Python comes from conda-forge: install micromamba first." >&2
    exit 1
fi
if ! command -v wine >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        wine wine64 >/dev/null
fi
if [ ! -e "$home/ready" ]; then
    rm -rf "$home"
    mkdir -p "$home"
    winecfg -v win10 >/dev/null 2>&1 &
    # Python 3.12 aborts in Wine 8's WMI.
    micromamba create --yes --quiet --prefix "$home/python" --platform win-64 -c conda-forge python=3.11
    .venv/bin/python -m pip install --quiet --target "$home/uv" uv==0.13.15
    wait $!
    # As the README says to. There, an environment's python.exe only starts the real one as its child.
    : | wine "$home/python/python.exe" -m venv --without-pip "Z:$home/env" 2>&1 | cat
    touch "$home/ready"
fi

# pip would choose the dependencies for Linux. Wine 8 cannot load a later rpds-py.
sed 's/^rpds-py==.*/rpds-py==0.18.0/' requirements.lock >"$home/versions.txt"
"$home/uv/bin/uv" pip install --quiet --python .venv/bin/python --target "$packages" \
    --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
    --override "$home/versions.txt" --reinstall-package lambda-arena .
cp tests/windows/sitecustomize.py "$packages"
