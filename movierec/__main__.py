"""Where the program starts."""

import os
import signal


def main() -> None:
    # While modules load there is nothing to put back, and an interruption would be a traceback.
    usual = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    from movierec.cli import main as program

    signal.signal(signal.SIGINT, usual)
    program.main()


if __name__ == "__main__":
    main()
