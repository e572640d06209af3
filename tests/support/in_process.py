"""A scratch workspace whose scripts run inside the test's own process, for tests that take hundreds of commands."""

import io
import os
import sys
import time
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from subprocess import CompletedProcess
from unittest import mock

from _dream import cli
from support.scratch import Scratch


class InProcess(Scratch):
    def run(self, script, *arguments):
        command = [f"{script}.py", *map(str, arguments)]
        output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
        with self._surroundings(command), redirect_stdout(output):
            try:
                cli.main(import_module(script).parser())
            except SystemExit as ending:
                code = ending.code
        printed = output.buffer.getvalue().decode()
        assert len(printed) <= 12_000
        return CompletedProcess(command, code, printed, "")

    @contextmanager
    def _surroundings(self, command):
        wanted = {"SIGNAL_DREAMING_NOW": self.now, "SIGNAL_DREAMING_DEBUG": "1", "TZ": "UTC", **self.env}
        before = {name: os.environ.get(name) for name in wanted}
        os.environ.update(wanted)
        time.tzset()
        try:
            # No test cuts the power, and waiting for the disk would be most of their time.
            with mock.patch.object(sys, "argv", command), mock.patch.object(os, "fsync", lambda descriptor: None):
                yield
        finally:
            for name, value in before.items():
                del os.environ[name]
                os.environ.update({} if value is None else {name: value})
            time.tzset()
