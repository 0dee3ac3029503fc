"""Where students' code runs.

To the modules that run beside it (warm, exercise, shell, the launchers, confinement and syscalls),
`lambda_arena` is a copy without the answers: see `course.library.write_grading_library`.
"""
