"""Sound files. libsndfile decodes them, and raylib is handed only samples that are known to be sound."""

import io
import struct

import numpy as np
import raylib as rl
import soundfile

from venus._play.assets import Source
from venus._play.display import hushed
from venus._play.gpu import Array

_MOST_SAMPLES = 48_000 * 2 * 60 * 20
_RATES = range(1000, 384_001)
_QOA_FRAME, _QOA_SLICE = 5120, 20


def decode(source: Source) -> tuple[Array, int]:
    """16-bit samples, with a column for each of up to two channels, and their rate."""
    data = source.read()
    samples, rate = (_qoa if data.startswith(b"qoaf") else _sound_file)(source, data)
    _check(len(samples), samples.shape[1], rate)
    source.settle(_size(len(samples), min(samples.shape[1], 2), rate))
    return np.ascontiguousarray(samples[:, :2]), rate


def as_wav(samples: Array, rate: int) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format="WAV")
    return file.getvalue()


def _check(frames: int, channels: int, rate: int) -> None:
    if rate not in _RATES:
        raise ValueError(f"its sample rate is {rate:,}, and may be from {_RATES[0]:,} to {_RATES[-1]:,}")
    if not frames * channels:
        raise ValueError("it has no samples")
    # raylib converts a clip to the device's rate, in stereo.
    if max(frames * channels, frames / rate * 48_000 * 2) > _MOST_SAMPLES:
        raise ValueError("it is longer than 20 minutes of stereo at 48 kHz")


def _size(frames: int, channels: int, rate: int) -> int:
    """Its samples, those again as the file that a loop streams, and raylib's own as floats."""
    return frames * channels * 4 + frames * 48_000 // rate * 8


def _sound_file(source: Source, data: bytes) -> tuple[Array, int]:
    try:
        with hushed(), soundfile.SoundFile(io.BytesIO(data)) as file:
            _check(file.frames, file.channels, file.samplerate)
            source.claim(_size(file.frames, file.channels, file.samplerate))
            samples = np.nan_to_num(file.read(dtype="float32", always_2d=True), copy=False)
            return (samples.clip(-1, 1, out=samples) * 32767).astype("i2"), file.samplerate
    except soundfile.LibsndfileError:
        raise ValueError("it is not a valid WAV, Ogg, MP3, FLAC or QOA file") from None


def _qoa(source: Source, data: bytes) -> tuple[Array, int]:
    """Only raylib reads these, so each frame's header is first compared with what it has to be."""
    corrupt = ValueError("it is not a valid QOA file")
    if len(data) < 16:
        raise corrupt
    frames, channels, rate = int.from_bytes(data[4:8]), data[8], int.from_bytes(data[9:12])
    _check(frames, channels, rate)
    source.claim(_size(frames, channels, rate))
    offset = 8
    for start in range(0, frames, _QOA_FRAME):
        count = min(frames - start, _QOA_FRAME)
        size = 8 + channels * (16 + 8 * -(-count // _QOA_SLICE))
        if channels > 8 or data[offset : offset + 8] != data[8:12] + struct.pack(">HH", count, size):
            raise corrupt
        offset += size
    if offset > len(data) or not rl.IsWaveValid(wave := rl.LoadWaveFromMemory(b".qoa", data, len(data))):
        raise corrupt
    samples = np.frombuffer(rl.ffi.buffer(wave.data, wave.frameCount * channels * 2), "i2").copy()
    rl.UnloadWave(wave)
    return samples.reshape(-1, channels), rate
