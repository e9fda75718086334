"""Converts text to Kokoro's phoneme alphabet, with eSpeak NG."""

import ctypes
import re

import espeakng_loader  # type: ignore[import-untyped]

AUDIO_OUTPUT_SYNCHRONOUS = 2
CHARS_UTF8 = 1
# IPA, with `^` between the letters of a diphthong or an affricate.
PHONEME_MODE = 0x02 | 0x80 | ord("^") << 8
# Phonemes in `[[ ]]`, or the punctuation after a word, which eSpeak NG would drop.
LITERAL_PATTERN = re.compile(r"\[\[(.*?)\]\]|([.,;:!?…]+(?: |$))")

COMMON_SYMBOLS = {"a^ɪ": "I", "a^ʊ": "W", "e^ɪ": "A", "ɔ^ɪ": "Y", "o^ʊ": "O", "ə^ʊ": "Q", "d^ʒ": "ʤ", "t^ʃ": "ʧ"}
ENGLISH_SYMBOLS = COMMON_SYMBOLS | {"ə^l": "ᵊl", "n\u0329": "ᵊn", "ʲ": "", "r": "ɹ", "x": "k"}
# Replacements by eSpeak NG voice, which are applied in order.
SYMBOLS = {
    "en-us": ENGLISH_SYMBOLS | {"ɚ": "əɹ", "ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ː": "", "o": "ɔ", "ɾ": "T", "ʔ": "t"},
    "en": ENGLISH_SYMBOLS | {"e^ə": "ɛː", "i^ə": "ɪə", "æ": "a"},
    "es": COMMON_SYMBOLS | {"t^s": "ʦ"},
}


class Phonemiser:
    def __init__(self) -> None:
        self.library = ctypes.CDLL(espeakng_loader.get_library_path())
        self.library.espeak_TextToPhonemes.restype = ctypes.c_char_p
        self.library.espeak_Initialize(AUDIO_OUTPUT_SYNCHRONOUS, 0, espeakng_loader.get_data_path().encode(), 0)

    def convert_text(self, text: str, dialect: str) -> str:
        """`dialect` is a key of `SYMBOLS`."""
        if self.library.espeak_SetVoiceByName(dialect.encode()):
            raise ValueError(f"eSpeak NG has no voice named {dialect}")
        phonemes, start = "", 0
        for literal in LITERAL_PATTERN.finditer(text):
            phonemes += self.convert_words(text[start : literal.start()], dialect)
            phonemes = phonemes.rstrip() + literal[2] if literal[2] else f"{phonemes} {literal[1]} "
            start = literal.end()
        phonemes = " ".join((phonemes + self.convert_words(text[start:], dialect)).split())
        # Without a stress mark, the model omits a leading "I".
        return re.sub(r"^I", "ˌI", phonemes)

    def convert_words(self, words: str, dialect: str) -> str:
        buffer = ctypes.create_string_buffer(words.encode())
        cursor, clauses = ctypes.c_void_p(ctypes.addressof(buffer)), []
        while cursor.value:
            clauses.append(self.library.espeak_TextToPhonemes(ctypes.byref(cursor), CHARS_UTF8, PHONEME_MODE).decode())
        # A word of another language is marked with that language's name in parentheses.
        phonemes = re.sub(r"\(.*?\)", "", " ".join(clauses))
        for symbol, replacement in SYMBOLS[dialect].items():
            phonemes = phonemes.replace(symbol, replacement)
        return phonemes.replace("^", "")
