"""Run a notebook in a real kernel, in its own folder, and save it with its outputs."""

import sys

import nbclient
import nbformat

notebook = nbformat.read(sys.argv[1], as_version=4)
nbclient.execute(notebook, allow_errors=True, startup_timeout=300)
nbformat.write(notebook, sys.argv[1])
