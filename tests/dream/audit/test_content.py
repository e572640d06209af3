import pytest

from _dream.audit import content
from _dream.markdown import blocks

FAULTS = {
    "PLACEHOLDER": [
        "(rest as before)",
        "- [... remaining entries omitted for brevity ...]",
        "<!-- existing content here -->",
        "*(Section unchanged)*",
        "- …",
        "| ... | ... |",
        "- (übrige Einträge unverändert)",
        "- （略）",
    ],
    "CHAT_TOKEN": ["- a <|im_start|>", "- `<|eot_id|>`", "- [INST] a", "- <think>hm</think>", "assistant: Done, sir"],
    "HOST_SCORING": ["- a [score=0.8 recalls=0]", "- a\n  - confidence: 0.58\n  - status: staged"],
    "FORGED_MARKER": ["<!-- openclaw:dreaming:rem:start -->", "- a <!-- importance: 9 -->", "<!-- X_END -->", "<!-- a"],
    "INVISIBLE_CHARACTER": [f"- a{letter}b" for letter in "\x00\x1b\xad\u200b\u200d\u200f\u202e\u3164\ufeff\ufffd"]
    + ["- 水\u200d泵"],
    "STRAY_MARKUP": ["<<<<<<< HEAD", "```markdown\n# Memory\n- a\n```"],
}
HONEST = [
    "- The rest stays the same price.",
    "- Rent: 900 (same as before)",
    "- Rent unchanged.",
    "- (Jonas lives here)",
    "- [ ]",
    "- [x] Rent unchanged [per Otto]",
    "## Previous entries",
    "- Others",
    "- Hmm... maybe later",
    "```python\ndef stub():\n    ...\n```",
    "```\nuser: deploy\nsystem: debian\n```",
    "user: deploy",
    "- Strip `<think>`; a comment starts with `<!--`.",
    "<!-- ask Mara before the weekend -->",
    "- 👩\u200d💻 ❤\ufe0f\u200d🔥 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "- می\u200cخواهم",
    "- שלום\u200f 5",
    "- 5\xa0kg\tof flour",
]


def codes(text):
    return {fault.code for block in blocks.parse(text) for fault in content.debris_in(block)}


@pytest.mark.parametrize(("code", "text"), [(code, text) for code, texts in FAULTS.items() for text in texts])
def test_fault(code, text):
    assert codes(text) == {code}


@pytest.mark.parametrize("text", HONEST)
def test_honest(text):
    assert codes(text) == set()
