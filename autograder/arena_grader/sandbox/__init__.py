"""Where students' code runs.

On the grader's side:

    runner         hands each thread a process, and a folder for it to work in
    settings       what the course asks for: limits, secrets, and modules to load ahead
    forked         talks to a warm process that forks a child for each run
    spawned        the same where there is no `fork`: a warm process for each run, started ahead
    messages       what those two send and receive
    given_figures  draws the instructor's opening figures once for the whole class

Beside students' code, started by `warm_launcher` or, for `--kernel`, by `kernel_launcher`:

    warm           receives one run's cells and answers; `forking` makes a copy for each run
    shell          runs the cells; `libraries` and `exercise` warm it up
    confinement    what the code may touch, in layers: `landlock`, `syscalls` and `unprivileged`
    addresses      gives objects the same addresses in every run

To the modules that run beside students' code, `lambda_arena` is a copy without the answers: see
`course.library.write_grading_library`.
"""
