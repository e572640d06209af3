"""The vault sync: `pages` says what to write, `placement` where, `links` and `region` how, and `sync` does it."""

from .folder import notes_holding

__all__ = ["notes_holding"]
