"""Interjections without a vowel. The model would add one, so they are made from filtered noise and speech."""

from collections.abc import Callable

import numpy as np

from convolution import Array

SAMPLE_RATE = 24_000
NOISE_LEVEL = 0.035
# A vowel that is low-pass filtered at this frequency sounds like a hum with closed lips.
HUM_CUTOFF_HZ = 450
SH_BAND_HZ = (2000, 5000)
S_BAND_HZ = (4500, 8000)


def filter_band(samples: Array, low_hz: float, high_hz: float) -> Array:
    """Applies a band-pass filter whose slopes are 18 dB an octave."""
    frequencies = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE) + 1
    gains = ((1 + (low_hz / frequencies) ** 6) * (1 + (frequencies / high_hz) ** 6)) ** -0.5
    return np.fft.irfft(np.fft.rfft(samples) * gains, len(samples)).astype(np.float32)


def generate_hiss(band_hz: tuple[int, int], envelope: Array) -> Array:
    noise = filter_band(np.random.default_rng(0).standard_normal(len(envelope), np.float32), *band_hz)
    return np.asarray(noise * envelope * (NOISE_LEVEL / noise.std()), np.float32)


def build_envelope(*points: tuple[float, float]) -> Array:
    """Interpolates gains between `points`, each of which is a time in seconds and a gain."""
    times, gains = zip(*points, strict=True)
    return np.asarray(np.interp(np.arange(0, times[-1], 1 / SAMPLE_RATE), times, gains), np.float32)


def generate_interjection(name: str, speak_phonemes: Callable[[str], Array]) -> Array:
    """`name` is one of `VOWELLESS_INTERJECTIONS` in text_normalization.rs."""
    if name == "shh":
        return generate_hiss(SH_BAND_HZ, build_envelope((0, 0), (0.1, 1), (0.4, 0.8), (0.65, 0)))
    if name == "psst":
        # A burst, the hiss, a closure and its release.
        gains = (0, 0), (0.01, 0.7), (0.03, 0.2), (0.07, 1), (0.3, 0.9), (0.33, 0), (0.39, 0), (0.4, 0.8), (0.46, 0)
        return generate_hiss(S_BAND_HZ, build_envelope(*gains))
    hum = filter_band(speak_phonemes("hˈuːm." if name == "hmm" else "mˈuːn."), 0, HUM_CUTOFF_HZ)
    if name == "zzz":
        # The friction of a voiced fricative pulses with the voice.
        hum += generate_hiss(S_BAND_HZ, np.maximum(hum, 0) / hum.max() * 2)
    return hum
