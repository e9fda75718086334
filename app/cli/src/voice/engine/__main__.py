"""Synthesises speech with Kokoro. The arguments are the paths of the model and of its tokenizer.

Each line of input is JSON: `text`, `voices` (to blend), `dialect` and `speed`. Each response is the
sample count (u32) and that many samples (f32) at 24 kHz, all little-endian.
"""

import json
import signal
import struct
import sys
import textwrap
from pathlib import Path

import numpy as np

from convolution import Array
from interjections import generate_interjection
from model import Model
from phonemes import Phonemiser

STYLES_PATH = Path(__file__).with_name("styles.npz")
# The model's limit. A longer sentence is split between words.
MAX_PHONEME_COUNT = 510
# With most voices the model overestimates the last phoneme's duration, and fills it with a stray vowel.
FINAL_SPEED_FACTOR = 1.7
# These voices would lose their last consonant at that speed.
ACCURATE_VOICES = {"am_fenrir", "bm_lewis"}


class Synthesiser:
    def __init__(self, model_path: Path, tokenizer_path: Path) -> None:
        self.model, self.phonemiser = Model(model_path, tokenizer_path), Phonemiser()
        self.styles = dict(np.load(STYLES_PATH))

    def synthesise_sentence(self, text: str, voices: list[str], dialect: str, speed: float) -> Array:
        def speak_phonemes(phonemes: str) -> Array:
            style = np.mean([self.select_style(voice, len(phonemes)) for voice in voices], 0)
            final_factor = 1.0 if voices[0] in ACCURATE_VOICES else FINAL_SPEED_FACTOR
            return self.model.synthesise_phonemes(phonemes, style, speed, final_factor)

        if text.startswith("<"):
            return generate_interjection(text.strip("<>"), speak_phonemes)
        passages = textwrap.wrap(self.phonemiser.convert_text(text, dialect), MAX_PHONEME_COUNT)
        return np.concatenate([np.zeros(0, np.float32), *map(speak_phonemes, passages)])

    def select_style(self, voice: str, phoneme_count: int) -> Array:
        """Returns the style vector that `voice` has for the length nearest to `phoneme_count`."""
        index = np.abs(np.log(self.styles["phoneme_counts"] / phoneme_count)).argmin()
        return np.asarray(self.styles[voice][index], np.float32)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    synthesiser = Synthesiser(Path(sys.argv[1]), Path(sys.argv[2]))
    for line in sys.stdin.buffer:
        samples = synthesiser.synthesise_sentence(**json.loads(line))
        sys.stdout.buffer.write(struct.pack("<I", len(samples)) + samples.astype("<f4").tobytes())
        sys.stdout.buffer.flush()
