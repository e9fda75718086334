"""Compares the convolutions with their definitions, on seeded random arrays."""

import unittest

import numpy as np

from convolution import DFT_LENGTHS, FastConvolution, convolve_transposed


class ConvolutionTest(unittest.TestCase):
    def test_fast_convolution_equals_direct_form(self) -> None:
        random = np.random.default_rng(1)
        for _ in range(50):
            size, dilation = int(random.choice(list(DFT_LENGTHS))), int(random.integers(1, 6))
            signal = random.standard_normal((int(random.integers(1, 6000)), 4), np.float32)
            kernel = random.standard_normal((3, 4, size), np.float32)
            padded = np.pad(signal, [(size // 2 * dilation,) * 2, (0, 0)])
            expected = sum(padded[tap * dilation :][: len(signal)] @ kernel[:, :, tap].T for tap in range(size))
            np.testing.assert_allclose(FastConvolution(kernel, dilation).apply(signal), expected, atol=1e-4)

    def test_transposed_convolution_adds_a_kernel_for_each_frame(self) -> None:
        random = np.random.default_rng(2)
        signal, kernel = random.standard_normal((9, 4), np.float32), random.standard_normal((4, 12, 3), np.float32)
        expected = np.zeros((8 * 6 + 12, 3))
        for index, frame in enumerate(signal):
            expected[index * 6 :][:12] += np.tensordot(frame, kernel, 1)
        np.testing.assert_allclose(convolve_transposed(signal, kernel, 6), expected, atol=1e-5)
