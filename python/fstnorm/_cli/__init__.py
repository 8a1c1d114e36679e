"""The `fstnorm` command: parses the arguments, runs one subcommand, and reports its errors."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from fstnorm._cli.arguments import parse
from fstnorm._errors import FstnormError
from fstnorm._io.printable import printable

_ENDINGS = ("SIGTERM", "SIGHUP", "SIGQUIT")
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    # NumPy's idle threads would spin beside the work, which needs none of them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # An exception, unlike the default handler, lets half-written files be removed.
    for ending in signal.Signals:
        # Under nohup, a hang-up stays ignored.
        if ending.name in _ENDINGS and signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        if not sys.stdout:
            raise FstnormError("standard output is closed")
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except MemoryError:
        _report("out of memory")
        return 1
    except FstnormError as error:
        _report(str(error))
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _report(f"{place}{error.strerror or error}")
        _discard_output()
        return 1
    return 0


def _report(problem: str) -> None:
    if sys.stderr:
        print(f"fstnorm: {printable(problem)}", file=sys.stderr)


def _discard_output() -> None:
    """Python flushes standard output on exit, and would report the same failure again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
