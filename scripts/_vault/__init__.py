"""The vault sync: `pages` says what to write, `placement` where, `links` and `region` how, and `sync` does it."""
