"""Confine this process, then become a Jupyter kernel. The first argument is the policy."""

import json
import subprocess
import sys

from arena_grader.sandbox.confinement import Jail


def main() -> None:
    """Confine this process by the policy, and start the kernel in it."""
    policy = json.loads(sys.argv.pop(1))
    sys.path.insert(0, policy["library"])
    if sys.platform == "linux":
        from arena_grader.sandbox import syscalls

        syscalls.adopt_orphans()
    # A kernel's threads reserve far more than they use, so its memory is watched from outside.
    Jail(policy, unix_sockets=True).enter(cap_memory=False)
    from ipykernel import kernelapp, zmqshell

    zmqshell.system = _run_through_pipes  # type: ignore[attr-defined, assignment]
    kernelapp.launch_new_instance()


def _run_through_pipes(command: str) -> int:
    """For `!command`. IPython's own way needs a terminal device, and student code gets none."""
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(done.stdout.decode(errors="replace"), end="")
    return done.returncode


if __name__ == "__main__":
    main()
