"""Running programs and measuring them."""

import os
import shlex
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Timer


class Failure(Exception):
    """A program did not build, did not end well, or printed the wrong output."""


class OutOfTime(Failure):
    """A program was stopped at its time limit."""


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]
    env: dict[str, str] = field(default_factory=dict)
    cwd: Path | None = None
    time_limit: float = 120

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
        """The best, because whatever else the machine does can only add time."""
        return min(self.wall)

    @property
    def cores(self) -> float:
        return sum(self.cpu) / sum(self.wall)

    @property
    def memory(self) -> float:
        return max(self.peak_mb)

    @property
    def spread(self) -> float:
        return (max(self.wall) - min(self.wall)) / self.seconds


def stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError):  # it has just ended by itself
        os.killpg(process.pid, signal.SIGKILL)


def run(command: Command, timing: Timing | None = None) -> bytes:
    """Runs `command` once, adds a sample to `timing`, and returns the standard output."""
    with tempfile.NamedTemporaryFile("r") as usage:
        # A child of this process would inherit its peak memory, so the small GNU time stands between.
        argv = ["time", "--format=%U %S %M", f"--output={usage.name}", *command.argv]
        start = time.perf_counter()
        with subprocess.Popen(argv, env=os.environ | command.env, cwd=command.cwd, start_new_session=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            watchdog = Timer(command.time_limit, stop, (process,))
            watchdog.start()
            try:
                output, errors = process.communicate()
            except KeyboardInterrupt:
                stop(process)
                raise
            finally:
                watchdog.cancel()
        wall = time.perf_counter() - start
        if process.returncode != 0 and wall >= command.time_limit:
            raise OutOfTime(f"{command} did not end in {command.time_limit:.0f} s")
        if process.returncode != 0:
            last_words = (errors or output).decode(errors="replace")[-2000:]
            raise Failure(f"{command} exited with {process.returncode}\n{last_words}")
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


def interleave(commands: dict[str, tuple[Command, bytes]], rounds: int,
               fewer_rounds: dict[str, int] | None = None) -> dict[str, Timing]:
    """Runs each command once a round and checks its output. Each round starts one command later."""
    names = list(commands)
    timings = {name: Timing() for name in names}
    for start in range(rounds):
        for step in range(len(names)):
            name = names[(start + step) % len(names)]
            if start < (fewer_rounds or {}).get(name, rounds):
                run_checked(*commands[name], timings[name])
    return timings
