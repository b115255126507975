"""Where the `doe-np` command starts, and `python -m doe_np` too."""

import os
import signal


def run() -> None:
    # Ctrl-C in the middle of an import would print a traceback, and there is no work to lose yet.
    usual = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    from doe_np.cli import main

    signal.signal(signal.SIGINT, usual)
    main(prog_name="doe-np")


if __name__ == "__main__":
    run()
