"""Running movierec in a pseudo-terminal, and reading its screen."""

import time

import pytest

from tests.support import COMMAND, hear_ctrl_c

PATIENCE = 120  # seconds; only a failing test waits so long
ENTER, DOWN, CTRL_C, CTRL_D = "\r", "\x1b[B", "\x03", "\x04"

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
pexpect = pytest.importorskip("pexpect")
pyte = pytest.importorskip("pyte")


class Terminal:
    """So tall that nothing scrolls away, unless `rows` is that of a real screen."""

    def __init__(self, movierec, *args, env=None, rows=300, columns=80, **options):
        settings = {**movierec.env, "TERM": "xterm-256color", "LINES": str(min(rows, 35))}
        settings["COLUMNS"] = str(columns)
        for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
            settings.pop(name, None)
        self.process = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *map(str, args)],
            env=settings | (env or {}),
            dimensions=(rows, columns),
            encoding="utf-8",
            **{"preexec_fn": hear_ctrl_c} | options,
        )
        self.process.delaybeforesend = None
        self.screen = pyte.Screen(columns, rows)
        self.screen.write_process_input = self.process.send  # says where the cursor is
        self.raw = ""
        self._stream = pyte.Stream(self.screen)
        self._mark = 0

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.close(force=True)

    @property
    def lines(self):
        rows = (self.screen.buffer[row] for row in range(max(self.screen.buffer, default=0) + 1))
        return [
            "".join(row[at].data for at in range(max(row, default=0) + 1)).rstrip() for row in rows
        ]

    @property
    def text(self):
        return "\n".join(self.lines).rstrip()

    def send(self, keys):
        self.process.send(keys)

    def wait(self, text):
        """The lines from the last text that was waited for, up to the next line with this one."""
        deadline = time.monotonic() + PATIENCE
        while True:
            lines = self.lines
            for row in range(self._mark, len(lines)):
                if text in lines[row]:
                    first, self._mark = self._mark, row
                    return "\n".join(lines[first : row + 1])
            assert self._read(deadline), f"{text!r} never came:\n{self.text}"

    def asked(self, text):
        """As `wait`, for a question that is erased, with the line above it, once answered."""
        lines = self.wait(text)
        self._mark -= 1
        return lines

    def shows(self, *texts):
        """The screen as it stands once it has all of these. For one that scrolls."""
        deadline = time.monotonic() + PATIENCE
        while not all(text in self.text for text in texts):
            assert self._read(deadline), f"{texts!r} never came:\n{self.text}"
        return self.text

    def pick(self, question, label):
        """Move down an open list to the label, and take it."""
        self.wait(f"{question} (Use arrow keys)")
        asked = self._mark
        self._mark += 1
        self.wait(label)
        self.send(DOWN * (self._mark - asked - 1) + ENTER)
        deadline = time.monotonic() + PATIENCE
        while label not in self.lines[asked].partition(question)[2]:
            assert self._read(deadline), self.text
        self._mark = asked + 1

    def finish(self, code=0):
        """The last screen of a program that exited with `code` and left the terminal in order."""
        deadline = time.monotonic() + PATIENCE
        while self._read(deadline):
            pass
        modes = termios.tcgetattr(self.process.child_fd)[3]
        assert self.process.wait() == code, self.text
        assert "Traceback" not in self.raw
        assert all(modes & mode for mode in (termios.ECHO, termios.ICANON, termios.ISIG))
        assert not self.screen.cursor.hidden
        return self.text

    def _read(self, deadline):
        try:
            data = self.process.read_nonblocking(65536, max(deadline - time.monotonic(), 0))
        except pexpect.EOF:
            return False
        except pexpect.TIMEOUT:
            pytest.fail(f"The screen stayed at:\n{self.text}")
        self.raw += data
        self._stream.feed(data)
        return True
