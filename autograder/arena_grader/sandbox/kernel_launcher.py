"""Confine this process, then become a Jupyter kernel. The first argument is the policy."""

import json
import sys

from arena_grader.sandbox.confinement import Jail


def main() -> None:
    policy = json.loads(sys.argv.pop(1))
    sys.path.insert(0, policy["library"])
    if sys.platform == "linux":
        from arena_grader.sandbox import syscalls

        syscalls.adopt_orphans()
        syscalls.die_with_parent()
    # A kernel's threads reserve far more than they use, so its memory is watched from outside.
    Jail(policy, unix_sockets=True).enter(cap_memory=False)
    from ipykernel.kernelapp import launch_new_instance

    launch_new_instance()


if __name__ == "__main__":
    main()
