"""Where students' code runs.

To the modules that run beside it (warm, exercise, shell, the launchers, confinement and syscalls),
`lambda_arena` is the assignment's own copy, which has no answer, with our checks and guards put in.
"""
