"""Runs an experiment in this process."""

from deme import _native
from deme._arguments import AnyPath, path, thread_count
from deme._errors import Error, InputError, Interrupted, JobError
from deme._experiment import Experiment, Keys, read
from deme._progress import Progress
from deme._results import Folder, Results, opened


def run(
    experiment: Experiment,
    out: AnyPath | None = None,
    *,
    overrides: Keys | None = None,
    threads: int | None = None,
    resume: bool = False,
    progress: bool | None = None,
) -> Results:
    """Runs an experiment on this machine, as `deme run` does.

    Args:
        experiment: A dict with the keys of an experiment file, or such a file's path.
        out: The result folder. By default a temporary one, which lasts as long as the results.
        overrides: Other values for dotted keys, as with `--set`.
        threads: By default as many as this process may use.
        resume: Carry on from what `out` holds, if anything. Counts may be larger.
        progress: Whether to show a bar. By default only in a terminal or a notebook.

    Raises:
        InputError: The experiment or an argument is wrong.
        JobError: The job failed or timed out.
        Interrupted: Ctrl-C was pressed. Like JobError, it has the partial `results`.
    """
    if resume and out is None:
        raise InputError("needs `out`, the folder to carry on from", "resume")
    complete = read(experiment, overrides, path(out, "out").absolute() if resume and out else None)
    with Folder(out) as folder:
        try:
            with Progress(progress) as bar:
                ended = _native.run(
                    complete, folder.path, thread_count(threads), bool(resume), bar.show
                )
        except KeyboardInterrupt as interrupt:
            try:
                partial = opened(folder)
            except Error:  # It had not begun.
                raise interrupt from None
            raise Interrupted(partial) from None
    results = Results(folder, ended)
    if results.partial:
        raise JobError(results.status, results)
    return results
