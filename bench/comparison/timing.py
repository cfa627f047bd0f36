"""Running programs and measuring them."""

import os
import shlex
import signal
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from threading import Timer

TIME_LIMIT_SECONDS = 120


class Failure(Exception):
    """A program did not build, did not end well, or printed the wrong output."""


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    env: dict[str, str] = field(default_factory=dict)
    cwd: Path | None = None

    def __str__(self) -> str:
        return shlex.join([f"{name}={value}" for name, value in self.env.items()] + list(self.argv))


@dataclass
class Timing:
    """The samples of one command, one for each round."""
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    peak_mb: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.wall)

    @property
    def cores(self) -> float:
        return sum(self.cpu) / sum(self.wall)

    @property
    def memory(self) -> float:
        return max(self.peak_mb)

    @property
    def spread(self) -> float:
        return (max(self.wall) - min(self.wall)) / self.seconds


def run(command: Command, timing: Timing | None = None) -> bytes:
    """Runs `command` once, adds a sample to `timing`, and returns the standard output."""
    with tempfile.NamedTemporaryFile("r") as usage:
        # A child of this process would inherit its peak memory, so the small GNU time stands between.
        argv = ["time", "--format=%U %S %M", f"--output={usage.name}", *command.argv]
        start = time.perf_counter()
        with subprocess.Popen(argv, env=os.environ | command.env, cwd=command.cwd, start_new_session=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            watchdog = Timer(TIME_LIMIT_SECONDS, os.killpg, (process.pid, signal.SIGKILL))
            watchdog.start()
            try:
                output, errors = process.communicate()
            except KeyboardInterrupt:
                os.killpg(process.pid, signal.SIGKILL)
                raise
            finally:
                watchdog.cancel()
        wall = time.perf_counter() - start
        if process.returncode != 0:
            how = "ran out of time" if wall >= TIME_LIMIT_SECONDS else f"exited with {process.returncode}"
            raise Failure(f"{command} {how}\n{(errors or output).decode(errors='replace')[-2000:]}")
        user, system, peak_kb = map(float, usage.read().split())
    if timing is not None:
        timing.wall.append(wall)
        timing.cpu.append(user + system)
        timing.peak_mb.append(peak_kb / 1024)
    return output


def run_checked(command: Command, expected: bytes, timing: Timing | None = None) -> None:
    output = run(command, timing)
    if output != expected:
        raise Failure(f"{command} printed {output!r} instead of {expected!r}")


def interleave(commands: dict[str, tuple[Command, bytes]], rounds: int) -> dict[str, Timing]:
    """Runs each command once a round and checks its output. Each round starts one command later."""
    names = list(commands)
    timings = {name: Timing() for name in names}
    for start in range(rounds):
        for step in range(len(names)):
            name = names[(start + step) % len(names)]
            run_checked(*commands[name], timings[name])
    return timings
