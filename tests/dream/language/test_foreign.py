import pytest

from _dream.language.foreign import is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Internet is nog niet geregeld, maar de sleutels van het huis wel.",
        "Pengguna alergi udang dan tidak makan pedas.",
        "Użytkownik wymienił opony, zimowe zostały.",
        "Насос заменили вчера.",
        "明後日に納品する。",
        "모레 배송 예정.",
        "कल दो दिन के लिए दिल्ली।",
    ],
)
def test_foreign(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Zoë, José",
        "Met at the café",
        "Backups: example.com, example.de",
        "The van is late.",
        "Größere Tür nötig.",
        "明天开会。",
    ],
)
def test_not_foreign(text):
    assert not is_foreign(text)
