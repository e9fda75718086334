"""One-dimensional convolutions of arrays with the shape (time, channel)."""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]

# The DFT length that needs the fewest operations, by kernel size.
DFT_LENGTHS = {3: 12, 7: 24, 11: 32}
# Blocks that are transformed together. More of them would overflow the processor's cache.
BLOCKS_PER_BATCH = 90


@functools.cache
def build_transforms(kernel_size: int) -> tuple[Array, Array, Array]:
    """Returns matrices for which `output @ ((kernel @ w) * (input @ x))` correlates a block x with w.

    They are real DFTs, expanded so that each complex product takes three real multiplications.
    """
    length = DFT_LENGTHS[kernel_size]
    angles = 2 * np.pi / length * np.outer(np.arange(length // 2 + 1), np.arange(length))
    cos, sin, inner = np.cos(angles), np.sin(angles), slice(1, -1)
    weights = np.full((len(angles), 1), 2 / length)
    weights[[0, -1]] /= 2
    input_matrix = np.vstack([cos - sin, cos[inner], -sin[inner]])
    kernel_matrix = np.vstack([cos, (sin - cos)[inner], (cos + sin)[inner]])[:, :kernel_size]
    output_matrix = np.vstack([weights * (cos - sin), -(weights * sin)[inner], -(weights * cos)[inner]]).T
    output_matrix = output_matrix[: length - kernel_size + 1]
    return (
        np.ascontiguousarray(input_matrix, np.float32),
        np.ascontiguousarray(kernel_matrix, np.float32),
        np.ascontiguousarray(output_matrix, np.float32),
    )


class FastConvolution:
    """A length-preserving, dilated convolution by overlap-save, with a third of the direct form's multiplications."""

    def __init__(self, kernel: Array, dilation: int) -> None:
        """`kernel` has the shape (output channel, input channel, tap)."""
        self.input_matrix, kernel_matrix, self.output_matrix = build_transforms(kernel.shape[2])
        self.spectra = np.tensordot(kernel_matrix, kernel.T, 1)
        self.dilation, self.padding = dilation, kernel.shape[2] // 2 * dilation

    def apply(self, signal: Array) -> Array:
        (length, channel_count), dilation = signal.shape, self.dilation
        hop, product_count = self.output_matrix.shape
        block_count = -(-length // (hop * dilation))
        padded = np.zeros((block_count * hop * dilation + 2 * self.padding, channel_count), np.float32)
        padded[self.padding : self.padding + length] = signal
        # The phases of a dilated convolution are independent, so they are laid side by side.
        rows = padded.reshape(-1, dilation * channel_count)
        blocks = sliding_window_view(rows, self.input_matrix.shape[1], 0)[::hop].transpose(0, 2, 1)
        output = np.empty((block_count, hop, dilation * self.spectra.shape[2]), np.float32)
        batch_count = max(block_count * dilation // BLOCKS_PER_BATCH, 1)
        for inputs, outputs in zip(np.array_split(blocks, batch_count), np.array_split(output, batch_count)):
            spectra = np.empty((product_count, len(inputs), rows.shape[1]), np.float32)
            np.matmul(self.input_matrix, inputs, out=spectra.transpose(1, 0, 2))
            products = spectra.reshape(product_count, -1, channel_count) @ self.spectra
            np.matmul(
                self.output_matrix, products.reshape(product_count, len(inputs), -1).transpose(1, 0, 2), out=outputs
            )
        return output.reshape(-1, self.spectra.shape[2])[:length]


def convolve_transposed(signal: Array, kernel: Array, stride: int) -> Array:
    """Upsamples `signal` by `stride`, without cropping. `kernel` has the shape (input channel, tap, output channel)."""
    overlap_count = kernel.shape[1] // stride
    frames = (signal @ kernel.reshape(len(kernel), -1)).reshape(len(signal), overlap_count, -1)
    output = np.zeros((len(signal) + overlap_count - 1, frames.shape[2]), np.float32)
    for index in range(overlap_count):
        output[index : index + len(signal)] += frames[:, index]
    return output.reshape(-1, kernel.shape[2])
