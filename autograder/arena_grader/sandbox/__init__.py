"""Where students' code runs.

The modules that run beside it (warm, shell, kernel_launcher, confinement and syscalls) must not
import `lambda_arena`: there, that name belongs to the assignment's own copy, which has no answer.
"""
