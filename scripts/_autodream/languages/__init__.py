"""One table for each language, and the code that reads text by them. table.py says how to add one."""

from .chinese import CHINESE
from .english import ENGLISH
from .german import GERMAN

LANGUAGES = (ENGLISH, GERMAN, CHINESE)
