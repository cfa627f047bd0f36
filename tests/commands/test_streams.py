"""Programs beside pipes, FIFOs, sockets and terminals. With one worker, a call that holds it hangs."""

import fcntl
import os
import pty
import select
import socket
import subprocess
import tempfile
import tty
from pathlib import Path
from typing import Any

from harness import BEANS, CommandTest

PATIENCE = 60  # seconds after which a program counts as hung
FLOOD = "".join(f"line {i}\n" for i in range(100000)).encode()
WAYS_OUT = {"return": 0, "exit": 3, "throw": 1, "overflow": 1}


def raw_terminal() -> tuple[int, int]:
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    return ours, theirs


def socket_pair() -> tuple[int, int]:
    ours, theirs = socket.socketpair()
    return ours.detach(), theirs.detach()


def nonblocking_pipe() -> tuple[int, int]:
    return os.pipe2(os.O_NONBLOCK)


class Streams(CommandTest):
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="beans-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.program = Path(scratch.name) / "streams"
        source = Path(__file__).with_name("streams.lean")
        subprocess.run([BEANS, "build", source, "-o", cls.program], check=True, timeout=500)

    def setUp(self) -> None:
        super().setUp()
        self.environment["BEANS_WORKERS"] = "1"
        self.signal = self.fifo("signal")
        self.pipe = self.fifo("pipe")

    def fifo(self, name: str) -> int:
        os.mkfifo(self.directory / name)
        return self.closing(os.open(self.directory / name, os.O_RDWR))

    def closing(self, descriptor: int) -> int:
        self.addCleanup(os.close, descriptor)
        return descriptor

    def start(self, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen([self.program, *arguments], cwd=self.directory, env=self.environment,
                                   **streams)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def read_some(self, descriptor: int, most: int) -> bytes:
        self.assertTrue(select.select([descriptor], [], [], PATIENCE)[0], "the program hangs")
        return os.read(descriptor, most)

    def expect(self, descriptor: int, wanted: bytes) -> None:
        received = bytearray()
        while (missing := len(wanted) - len(received)) and (part := self.read_some(descriptor, missing)):
            received += part
        self.assertTrue(received == wanted, f"got {len(received)} bytes, ending in {received[-60:]!r}")

    def test_a_write_that_waits_holds_no_worker(self) -> None:
        for connect in (os.pipe, nonblocking_pipe, socket_pair, raw_terminal):
            for case, stream in (("stdout", "stdout"), ("once", "stdout"), ("stderr", "stderr"),
                                 ("trace", "stderr")):
                with self.subTest(connect=connect.__name__, case=case):
                    ours, theirs = map(self.closing, connect())
                    flags = fcntl.fcntl(theirs, fcntl.F_GETFL)
                    process = self.start("flood", case, **{stream: theirs})
                    self.expect(self.signal, b"alive\n")
                    self.assertEqual(fcntl.fcntl(theirs, fcntl.F_GETFL), flags)
                    self.expect(ours, FLOOD)
                    self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_flush_that_waits_holds_no_worker(self) -> None:
        size = fcntl.fcntl(self.pipe, fcntl.F_GETPIPE_SZ)
        for case in ("flush", "drop"):
            with self.subTest(case):
                process = self.start(case, str(size))
                self.expect(self.signal, b"alive\n")
                self.expect(self.pipe, b"x" * size + b"last\n")
                self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_read_that_waits_holds_no_worker(self) -> None:
        for connect in (lambda: os.pipe()[::-1], lambda: nonblocking_pipe()[::-1], socket_pair, raw_terminal):
            ours, theirs = map(self.closing, connect())
            process = self.start("echo", stdin=theirs, stdout=subprocess.PIPE)
            self.expect(self.signal, b"alive\n")
            os.write(ours, b"answer\n")
            self.assertEqual(process.communicate(timeout=PATIENCE)[0], b"answer\n")

    def test_one_read_takes_all_of_a_long_pipe(self) -> None:
        text = FLOOD.decode() * 3
        self.assertTrue(self.execute(self.program, "copy", stdin=text).stdout == text)

    def test_a_terminal_shows_prompts_and_lines_at_once(self) -> None:
        ours, theirs = map(self.closing, raw_terminal())
        process = self.start("ask", stdin=theirs, stdout=theirs)
        self.expect(ours, b"name? ")
        os.write(ours, b"you\n\n")
        self.expect(ours, b"hello you\n")
        self.assertEqual(process.wait(PATIENCE), 0)

    def test_the_order_of_output_and_errors(self) -> None:
        process = self.start("order", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(process.communicate(timeout=PATIENCE)[0],
                         b"two\none\nthree\nuncaught exception: thrown\n")
        ours, theirs = map(self.closing, raw_terminal())
        self.start("order", stdout=theirs, stderr=theirs)
        self.expect(ours, b"one\ntwo\nthree\nuncaught exception: thrown\n")

    def test_a_closed_pipe_is_an_exception(self) -> None:
        run = self.execute("bash", "-c", 'set -o pipefail; "$0" endless | head -1', self.program, status=1)
        self.assertEqual(run.stdout, "yes\n")
        self.assertEqual(run.stderr,
                         "finally\nuncaught exception: resource vanished (error code: 32, broken pipe)\n")

    def test_every_way_out_flushes(self) -> None:
        for way, status in WAYS_OUT.items():
            with self.subTest(way):
                run = self.execute(self.program, "unflushed", way, status=status)
                self.assertEqual(run.stdout, "printed")
                self.assertEqual((self.directory / "file").read_text(encoding="utf-8"), "kept")

    def test_every_way_out_returns_what_was_read_ahead(self) -> None:
        self.write("lines", "one\ntwo\nthree\n")
        for way in WAYS_OUT:
            with self.subTest(way):
                run = self.execute("sh", "-c", '("$0" first "$1"; echo then; cat) < lines', self.program, way)
                self.assertEqual(run.stdout, "one\nthen\ntwo\nthree\n")

    def test_the_end_does_not_wait_for_a_task_that_is_stuck_in_a_transfer(self) -> None:
        silent, _ = map(self.closing, os.pipe())
        for way in ("exit", "overflow"):
            with self.subTest(way):
                process = self.start("stuck", way, stdin=silent, stdout=subprocess.PIPE,
                                     stderr=subprocess.PIPE)
                self.assertEqual(process.communicate(timeout=PATIENCE)[0], b"printed")
                self.assertEqual(process.returncode, WAYS_OUT[way])

    def test_an_exit_during_a_flush_loses_and_repeats_nothing(self) -> None:
        process = self.start("exit_beside_flood", stdout=subprocess.PIPE)
        printed = int(self.read_some(self.signal, 100))
        output = process.communicate(timeout=PATIENCE)[0]
        self.assertTrue(FLOOD.startswith(output) and output.endswith(b"\n"), output[-60:])
        self.assertGreaterEqual(output.count(b"\n"), printed)

    def test_what_counts_as_shared(self) -> None:
        labels = ("twice", "marked", "marked again", "persistent")
        self.assertEqual(self.execute(self.program, "counts").stderr.splitlines(),
                         [f"shared RC {label}" for label in labels])
