"""Faults for a command's file operations, injected into a forked child. The product has no hook for them."""

import errno
import gc
import multiprocessing
import os
import signal
import sys
from contextlib import suppress
from typing import NamedTuple

from _dream import files

KILL, FULL, EIO = "kill", "ENOSPC", "EIO"
FAULTS = (KILL, FULL, EIO)

_BY_PATH = ("mkdir", "rmdir", "unlink", "replace")
_BY_DESCRIPTOR = ("write", "fchown", "fchmod", "fsync", "close")
_NEED_SPACE = ("create", "mkdir", "write")
_CHANGES = ("os.mkdir", "os.rmdir", "os.remove", "os.rename", "os.chmod", "os.truncate", "os.link", "os.symlink")


class Outcome(NamedTuple):
    result: dict  # None after a kill
    operations: list  # each a name and a path, as far as the command came


class _Disk:
    """Stands in for `os` in the one module that writes.

    A kill lands before the operation, or half-way through a write. A full disk stays full; EIO happens once.
    """

    def __init__(self, fault, is_due):
        self.fault, self.is_due = fault, is_due
        self.operations, self.paths, self.written = [], {}, set()
        self.has_struck = self.is_acting = False

    def __getattr__(self, name):
        if name in _BY_PATH:
            return lambda *arguments: self._by_path(name, *arguments)
        if name in _BY_DESCRIPTOR:
            return lambda *arguments: self._by_descriptor(name, *arguments)
        return getattr(os, name)

    def open(self, path, flags, *mode):
        if flags & os.O_CREAT:
            self._step("create", path)
        descriptor = self._act("open", path, flags, *mode)
        self.paths[descriptor] = path
        (self.written.add if flags & os.O_CREAT else self.written.discard)(descriptor)
        return descriptor

    def watch(self, event, arguments):
        """A write that went round this layer would have no crash points."""
        writes = event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        assert self.is_acting or not writes, f"{event} {arguments} did not go through files.py"

    def _by_path(self, name, *arguments):
        path = arguments[-1] if name == "replace" else arguments[0]
        if name != "unlink" or os.path.lexists(path):
            self._step(name, path)
        return self._act(name, *arguments)

    def _by_descriptor(self, name, descriptor, *arguments):
        if name == "write" and self.operations[-1] != ("write", self.paths[descriptor]):
            arguments = [arguments[0][: max(1, len(arguments[0]) // 2)]]  # so that every file has a point in its middle
        if name != "close" or descriptor in self.written:
            self._step(name, self.paths[descriptor])
        return self._act(name, descriptor, *arguments)

    def _act(self, name, *arguments):
        self.is_acting = True
        try:
            return getattr(os, name)(*arguments)
        finally:
            self.is_acting = False

    def _step(self, name, path):
        strikes = not self.has_struck and self.is_due(len(self.operations), name, path)
        self.has_struck |= strikes
        self.operations.append((name, path))
        if strikes and self.fault == KILL:
            os.kill(os.getpid(), signal.SIGKILL)
        if strikes or (self.has_struck and self.fault == FULL and name in _NEED_SPACE):
            number = getattr(errno, self.fault)
            raise OSError(number, os.strerror(number), path)


def at_point(number):
    return lambda count, name, path: count == number


def before(operation, ending):
    """The first time that this is done to a path that ends so."""
    return lambda count, name, path: name == operation and path.endswith(ending)


def interrupted(command, fault=None, is_due=lambda *_: False):
    """Call `command`, which runs a script in process, in a child whose disk has that fault."""
    forking = multiprocessing.get_context("fork")
    receiving, sending = forking.Pipe(duplex=False)

    def with_the_fault():
        gc.disable()  # a collection would copy every page of the parent
        sys.dont_write_bytecode = True
        files.os = disk = _Disk(fault, is_due)
        sys.addaudithook(disk.watch)
        sending.send(Outcome(command(), disk.operations))

    child = forking.Process(target=with_the_fault)
    child.start()
    sending.close()
    outcome = Outcome(None, [])
    with receiving, suppress(EOFError):
        outcome = receiving.recv()
    child.join()
    assert child.exitcode == (-signal.SIGKILL if fault == KILL else 0), outcome.result
    return outcome
