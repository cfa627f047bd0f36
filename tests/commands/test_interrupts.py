"""A signal to `beans` alone ends the C++ compiler with its children, and leaves nothing behind."""

import os
import select
import signal
import subprocess

from harness import BEANS, HELLO, CommandTest

PATIENCE = 120  # seconds, after which a test fails and does not hang


class Interrupts(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("hello.lean", HELLO)
        # It never finishes and has a child. Both ignore the signals, and hold a FIFO open while they live.
        self.write_script("compiler", f"""
            #!/bin/sh
            trap '' INT TERM HUP
            exec 3> '{self.directory}/alive'
            touch "$TMPDIR/litter"
            sleep {2 * PATIENCE} &
            echo started >&3
            wait
        """)
        os.mkfifo(self.directory / "alive")
        self.environment |= {"BEANS_CACHE_DIR": "cache", "BEANS_CXX": str(self.directory / "compiler")}

    def interrupt(self, number: signal.Signals, *arguments: str) -> int:
        """Signals a command that is compiling, and waits for it. Gives the FIFO's reading end."""
        alive = os.open(self.directory / "alive", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, alive)
        command = ["env", "--default-signal", str(BEANS), *arguments]
        with subprocess.Popen(command, cwd=self.directory, env=self.environment,
                              stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as beans:
            self.addCleanup(beans.kill)
            started = select.select([alive], [], [], PATIENCE)[0]
            beans.send_signal(number)
            self.assertEqual([bool(started), beans.wait(PATIENCE)], [True, -number])
        os.read(alive, 4096)
        return alive

    def test_every_command_cleans_up_before_it_ends(self) -> None:
        for number, command in [(signal.SIGINT, "run"), (signal.SIGTERM, "run"), (signal.SIGHUP, "run"),
                                (signal.SIGTERM, "build -o hello"), (signal.SIGINT, "stress"),
                                (signal.SIGTERM, "bench")]:
            with self.subTest(f"{number.name} {command}"):
                alive = self.interrupt(number, *command.split(), "hello.lean")
                self.assertEqual(os.read(alive, 1), b"")  # raises while there is a writer
                self.assertEqual(os.listdir(self.directory / "cache"), [])
                self.assertFalse((self.directory / "hello").exists())

    def test_compiler_ends_after_a_kill_too(self) -> None:
        alive = self.interrupt(signal.SIGKILL, "run", "hello.lean")
        said = b"started"
        while said:  # a second compiler may have started meanwhile
            select.select([alive], [], [], PATIENCE)
            said = os.read(alive, 4096)  # raises while there is a silent writer
