import numpy as np
import pytest
from support import check, noise

from clvsip import radar


def phasor(turns):
    return np.exp(2j * np.pi * turns)


def test_steps(backend):
    frame = noise(np.random.default_rng(1), (2, 8, 64), "complex64")
    replica = radar.chirp(16, 1.0, -0.25, 0.5 / 16)
    time = np.arange(16)
    check(replica, phasor(-0.25 * time + 0.25 / 16 * time**2), dtype=np.complex64)
    compressed = radar.PulseCompression(frame.shape, replica, circular=True)(frame)
    expected = np.fft.ifft(np.fft.fft(frame) * np.fft.fft(np.asarray(replica), 64).conj())
    check(compressed, expected)
    window = np.hamming(8)
    cube = radar.DopplerFilter(frame.shape, window)(compressed)
    check(
        cube, np.fft.fftshift(np.fft.fft(expected * window[:, None], axis=1), 1), dtype=np.complex64
    )


def test_a_target_is_found_with_its_angle(backend):
    channel, pulse, sample = np.ogrid[:4, :32, :64]
    target = phasor(0.5 * np.sin(0.3) * channel + 5 / 32 * pulse + 20 / 64 * sample)
    frame = 3 * target + noise(np.random.default_rng(2), target.shape, "complex64")
    plan = radar.RangeDoppler(frame.shape)
    power, cube = plan.with_cube(frame)
    check(plan(frame), (abs(np.asarray(cube)) ** 2).sum(0))
    detector = plan.detector(false_alarm_rate=1e-8)
    assert detector(power)[["range_bin", "doppler_bin"]].tolist() == [(20, 5)]
    assert detector.hits(power)[16 + 5, 20]

    found = detector.strongest(power, 2)
    assert found.list()["range_bin"][0] == found.range_bin[0] == 20
    azimuths = np.linspace(-1, 1, 21)
    steering = radar.steering_vectors(0.5 * np.arange(4), azimuths)
    assert radar.bartlett(radar.snapshots(cube, found), steering)[0].argmax() == 13


def test_angle_spectra(on_cpu):
    steering = np.asarray(radar.steering_vectors(0.5 * np.arange(6), np.linspace(-1, 1, 21)))
    covariance = (np.outer(steering[4], steering[4].conj()) + 0.01 * np.eye(6))[None]
    assert radar.capon(covariance, steering).argmax() == 4
    assert radar.music(covariance, steering, 1).argmax() == 4
    assert radar.cluster([[0, 0], [9, 9], [0, 1], [20, 0], [9, 8]], 1.5, 2).tolist() == [
        0,
        1,
        0,
        -1,
        1,
    ]


def test_cross_ambiguity_peaks_at_the_echo(on_cpu):
    reference = noise(np.random.default_rng(3), 512, "complex64")
    echo = np.roll(reference, 7) * phasor(3 / 512 * np.arange(512))
    assert divmod(int(abs(radar.cross_ambiguity(echo, reference, 16, 10)).argmax()), 10) == (
        8 + 3,
        7,
    )


def test_backprojection_focuses_a_point(on_cpu):
    frequencies = 1e10 + 5e6 * np.arange(32)
    track = np.stack([np.full(16, -5e3), 10.0 * np.arange(16), np.full(16, 3e3)], 1)
    ranges = np.linalg.norm(track, axis=1)
    delays = 2 * (np.linalg.norm(track - [3, -1.5, 0], axis=1) - ranges) / 299_792_458
    history = phasor(-np.outer(delays, frequencies))
    image = radar.Backprojection(frequencies).ground(history, np.c_[track, ranges], 16, 0.5)
    assert divmod(int(abs(image).argmax()), 16) == (8 - 3, 8 + 6)


def test_mistakes_are_named(on_cpu):
    with pytest.raises(TypeError, match="no option 'gaurd'"):
        radar.Cfar((32, 32), gaurd=1)
    with pytest.raises(ValueError, match="cell_averaging"):
        radar.Cfar((32, 32), rule="mean")
    with pytest.raises(ValueError, match="64"):
        radar.RangeDoppler((1, 8, 64))(np.zeros((1, 8, 32)))
    with pytest.raises(TypeError, match="real"):
        radar.Cfar((32, 32))(np.zeros((32, 32), complex))
