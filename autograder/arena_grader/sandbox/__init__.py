"""Where students' code runs.

    runner        hands each thread a process, and a folder for it to work in
    forked        the grader's side of a warm process that forks a child for each run
    spawned       the same where there is no `fork`: a warm process for each run, started ahead
    warm          what those processes do; `libraries` and `exercise` make them warm
    shell         runs the cells
    confinement   what the code may touch; `syscalls` and `unprivileged` are two of its layers

To the modules that run beside students' code, `lambda_arena` is a copy without the answers: see
`course.library.write_grading_library`.
"""
